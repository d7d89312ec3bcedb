"""A thread-safe database connection, with transactions, reconnection and error translation."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import RLock
from time import monotonic
from typing import Any, Self

from sqlalchemy import ClauseElement, Connection, Executable, Table, select
from sqlalchemy.exc import DBAPIError

from decklog.errors.exceptions import CorruptionError, StorageError
from decklog.errors.message import cite_command
from decklog.store import tables
from decklog.store.backends.protocol import Backend
from decklog.store.backends.sqlite import SQLiteBackend
from decklog.store.errors import DisconnectedError, LockTimeoutError, UnknownDatabaseError
lazy from decklog.store.backends.postgresql import PostgreSQLBackend

LOCK_TIMEOUT_SECONDS = 10.0

StatementParameters = Mapping[str, Any] | Sequence[Mapping[str, Any]]

# This also matches malformed URLs. Messages show file paths, and would expose a password.
_SERVER_LOCATION_PATTERN = re.compile(
    r"""://  |  ^postgres(ql)?:  |  password\s*=  |  :[^/\\]*@
      | ^(?=[\w\s]+=) .*? \b  # a keyword/value connection string, as in libpq or ODBC
        (host|hostaddr|port|dbname|user|service|passfile|server|database|dsn|pwd) \s*=""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def create_backend(location: str | Path, create: bool) -> Backend:
    """Return the backend for `location`, without connecting to it."""
    location = str(location).removeprefix("sqlite:///")
    if _SERVER_LOCATION_PATTERN.search(location):
        return PostgreSQLBackend(location)
    return SQLiteBackend(location, create)


@cache
def _get_insert_statement(table: Table) -> ClauseElement:
    return table.insert()


class Database:
    """One connection to `location`, which is a file path or a `postgresql://` URL.

    With `create`, a missing file and missing tables are created. A database in another format is
    rejected, and left unchanged.
    """

    def __init__(self, location: str | Path, *, create: bool = False) -> None:
        self.location = str(location)
        self.backend = create_backend(location, create)
        self.path = self.backend.path
        self.label = self.backend.label
        self.lock = RLock()
        self._engine = self.backend.create_engine()
        self._driver_errors: tuple[type[Exception], ...] = (DBAPIError, *self.backend.driver_errors)
        self._connection: Connection | None = None
        self._compiled_statements: dict[ClauseElement, tuple[str, Sequence[str]]] = {}
        self._is_closed = False
        self._is_in_transaction = False
        self._transaction_error: StorageError | None = None
        # If this is set on opening, only reads inside `allow_corrupt_reads` are permitted.
        self._corruption_error: CorruptionError | None = None
        self._allows_corrupt_reads = False
        with self.close_on_error():
            self._initialize(create)

    @contextmanager
    def close_on_error(self) -> Iterator[Self]:
        """Close the database if the block raises, and remove it if it is new and still unused."""
        try:
            yield self
        except BaseException:
            if self.backend.is_new:
                self._remove_if_unused()
            self.close()
            raise

    def close(self) -> None:
        with self.lock:
            self._is_closed = True
            self._disconnect()

    def execute(
        self, statement: Executable, parameters: StatementParameters | None = None
    ) -> Sequence[Any]:
        """Execute `statement` and fetch all its rows, because an open cursor blocks writers."""

        def fetch_rows(connection: Connection) -> Sequence[Any]:
            result = connection.execute(statement, parameters)
            return result.all() if result.returns_rows else ()

        with self.lock:
            if self._is_in_transaction or statement.is_select:
                return self.call_with_connection(fetch_rows)
            with self.begin_write():
                return self.call_with_connection(fetch_rows)

    def execute_compiled(self, statement: ClauseElement, **parameters: object) -> Sequence[Any]:
        """Execute a constant `statement` that every action needs, and return its rows as tuples.

        It is compiled once and passed to the driver, because SQLAlchemy's execution takes several
        times as long as the statement. A write must be inside `begin_write`.
        """
        sql, parameter_names = self._compile(statement)
        return self.execute_sql(sql, [parameters[name] for name in parameter_names])

    def insert_rows(self, table: Table, rows: list[tuple[Any, ...]]) -> None:
        """Insert `rows` inside `begin_write`. Each has a plain value for every column, in order.

        The values are bound by position, because binding by name would slow an import.
        """
        sql, _ = self._compile(_get_insert_statement(table))
        self.call_with_connection(lambda connection: connection.exec_driver_sql(sql, rows).close())

    def execute_sql(self, sql: str, *parameters: Sequence[object]) -> Sequence[Any]:
        """Pass `sql` and any `parameters` directly to the driver, and return all its rows."""

        def fetch_rows(connection: Connection) -> Sequence[Any]:
            driver_connection: Any = connection.connection.dbapi_connection
            cursor = driver_connection.execute(sql, *parameters)
            return cursor.fetchall() if cursor.description else ()

        return self.call_with_connection(fetch_rows, is_commit=sql == "COMMIT")

    def call_with_connection[Result](
        self, operation: Callable[[Connection], Result], *, is_commit: bool = False
    ) -> Result:
        """Call `operation`, and raise any driver error as a `StorageError`.

        `operation` is retried while it waits for a lock, and once after a lost connection.
        """
        with self.lock:
            self._prepare_connection()
            deadline = monotonic() + LOCK_TIMEOUT_SECONDS
            while True:
                was_connected = self._connection is not None
                try:
                    return operation(self._connection or self._connect())
                except self._driver_errors as driver_error:
                    cause = getattr(driver_error, "orig", driver_error)
                    error = self.backend.translate_error(cause, is_commit=is_commit)
                except BaseException:
                    # SQLAlchemy invalidates a connection that KeyboardInterrupt interrupts.
                    if not self._is_in_transaction:
                        self._disconnect()
                    raise
                if (
                    isinstance(error, LockTimeoutError)
                    and not self.backend.has_lock_timeout
                    and monotonic() < deadline
                ):
                    continue
                if self._is_in_transaction:
                    # The transaction may have been rolled back, so fail its remaining statements.
                    self._transaction_error = error
                elif isinstance(error, DisconnectedError):
                    self._disconnect()
                    if was_connected:
                        continue  # the server may have restarted
                raise error

    def begin_write(self) -> AbstractContextManager[None]:
        """Start a transaction that is durable once the block ends. SQLite locks before it reads."""
        return self._begin_transaction(self.backend.begin_write_statement)

    def begin_read(self) -> AbstractContextManager[None]:
        """Start a transaction for consistent reads. Keep it short: on SQLite, it blocks writers."""
        return self._begin_transaction(self.backend.begin_read_statement)

    @contextmanager
    def allow_corrupt_reads(self) -> Iterator[None]:
        """Permit reads inside the block even if the database was corrupt when it was opened."""
        with self.lock:
            was_allowed, self._allows_corrupt_reads = self._allows_corrupt_reads, True
            try:
                yield
            finally:
                self._allows_corrupt_reads = was_allowed

    def check_format_version(self) -> None:
        """Raise `StorageError` unless the tables are in the format of this release."""
        rows = self.execute_sql(f"SELECT * FROM {tables.version.name}")
        versions = [str(row[0]) for row in rows]
        if versions != [str(tables.FORMAT_VERSION)]:
            raise StorageError(
                f"{self.label} is in format {' '.join(versions)[:32] or 'unknown'}, from a newer "
                f"decklog; this one reads up to format {tables.FORMAT_VERSION}.",
                "Upgrade decklog to open it. It was not changed.",
            )

    def find_integrity_error(self) -> str | None:
        """Run the backend's integrity check, and describe the first error."""
        return self.backend.find_integrity_error(self.execute_sql)

    @contextmanager
    def _begin_transaction(self, begin_statement: str) -> Iterator[None]:
        """Start a transaction, or join the one that is already open."""
        with self.lock:
            if self._is_in_transaction:
                yield
                return
            try:
                self.execute_sql(begin_statement)
                self._is_in_transaction = True
                yield
                self.execute_sql("COMMIT")
            except BaseException:
                self._roll_back()
                raise
            finally:
                self._is_in_transaction, self._transaction_error = False, None

    def _compile(self, statement: ClauseElement) -> tuple[str, Sequence[str]]:
        """Return the SQL of `statement`, and the names of its positional parameters."""
        if statement not in self._compiled_statements:
            compiled: Any = statement.compile(self._engine)
            self._compiled_statements[statement] = str(compiled), compiled.positiontup
        return self._compiled_statements[statement]

    def _roll_back(self) -> None:
        """Roll back. If the connection's state is unknown, close it, which has the same effect."""
        if self._is_in_transaction and self._connection and not self._connection.invalidated:
            with suppress(StorageError):
                self.execute_sql("ROLLBACK")
                return
        self._disconnect()

    def _prepare_connection(self) -> None:
        """Raise if the database is closed or corrupt, or if the open transaction has failed."""
        if self._is_closed:
            raise StorageError(f"{self.label} has been closed.", "Open the campaign again.")
        if not self._is_in_transaction:
            self._discard_stale_data()
        if self._transaction_error:
            raise self._transaction_error.with_traceback(None)
        if self._corruption_error and not self._allows_corrupt_reads:
            raise self._corruption_error.with_traceback(None)

    def _discard_stale_data(self) -> None:
        """Make the next read see the file at the path, even if it was overwritten or replaced."""
        if self.backend.was_replaced():
            self._disconnect()
            self._corruption_error = None
        elif self._connection and not self._connection.invalidated:
            with suppress(*self._driver_errors):  # the next statement will raise the same error
                self.backend.discard_cached_pages(self._connection.connection.dbapi_connection)

    def _connect(self) -> Connection:
        self._connection = connection = self._engine.connect()
        is_corrupt = self._corruption_error is not None
        try:
            for statement in self.backend.get_setup_statements(LOCK_TIMEOUT_SECONDS, is_corrupt):
                connection.exec_driver_sql(statement).close()
        except BaseException:
            self._disconnect()
            raise
        return connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.invalidate()  # `close` alone would first contact a server that may be down
            connection.close()

    def _initialize(self, create: bool) -> None:
        """Check the format, or `create` the tables. Open a corrupt file for salvage only."""
        try:
            self.check_format_version()
            self.backend.check_not_truncated(self.execute_sql)
        except UnknownDatabaseError:
            if not create:
                raise
            self._create_tables()
            self.check_format_version()
        except CorruptionError as error:
            self._corruption_error = error
            self._disconnect()
            if not self._is_salvageable():
                raise CorruptionError(
                    error.problem,
                    t"None of it can be read. "
                    t"Go back to a backup with {cite_command('decklog restore')}.",
                ) from None

    def _is_salvageable(self) -> bool:
        """Return whether the format version and the list of campaigns are still readable."""
        with self.allow_corrupt_reads(), suppress(StorageError):
            names = [row.name for row in self.execute(select(tables.campaigns))]
            self.check_format_version()
            return bool(names) and all(names)  # a truncated row reads as NULLs
        return False

    def _create_tables(self) -> None:
        if not self.call_with_connection(self.backend.can_create_tables):
            return  # even an empty transaction could change another program's file
        with self.begin_write():
            for statement in self.backend.schema_lock_statements:
                self.execute_sql(statement)
            if not self.call_with_connection(self.backend.can_create_tables):
                return  # another process created them before the lock was acquired
            self.call_with_connection(tables.metadata.create_all)
            for statement in (*tables.INDEXES, *self.backend.append_only_statements):
                self.execute_sql(statement)
            self.execute(tables.version.insert(), {"version_num": str(tables.FORMAT_VERSION)})

    def _remove_if_unused(self) -> None:
        with suppress(StorageError, OSError):
            try:
                # Hold the write lock, so that no other process adds a campaign after the check.
                with self.begin_write():
                    has_no_tables = self.call_with_connection(self.backend.can_create_tables)
                    if has_no_tables or not self.execute(select(tables.campaigns.c.id)):
                        self.backend.remove_database()
            except PermissionError:  # Windows cannot delete an open file
                self._disconnect()
                self.backend.remove_database()
