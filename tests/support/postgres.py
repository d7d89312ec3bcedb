"""A temporary PostgreSQL server that listens only on a Unix socket in its own directory."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp

import psycopg

PASSWORD = "yo-ho-hunter2"
TERMINATE_OTHER_BACKENDS_SQL = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
    "WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
)


def find_binaries():
    """Return the directory that contains `initdb`, or None if it is not installed."""
    initdb_on_path = shutil.which("initdb")
    debian_paths = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb_path = debian_paths[-1] if debian_paths else initdb_on_path
    return Path(initdb_path).parent if initdb_path else None


class PostgresServer:
    def __init__(self, binary_directory):
        self.directory = Path(mkdtemp(prefix="decklog-pg-"))  # socket paths must be short
        self._binary_directory = binary_directory
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
        (self.directory / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.directory, self._user)
            shutil.chown(self.directory / "password", self._user)
        self._run_program(
            *("initdb", "--no-sync", "--username=gm", "--pwfile=password"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"),
        )

    def _run_program(self, program, *arguments):
        command = [self._binary_directory / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.directory, user=self._user, check=True, capture_output=True
        )

    def start(self):
        options = f"-c listen_addresses='' -k {self.directory} -p 5432"
        self._run_program("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def kill(self):
        """Stop the server as in a crash: no checkpoint, and no clean disconnection of clients."""
        self._run_program("pg_ctl", "stop", "--wait", "--mode=immediate")

    def get_url(self, database_name, password=PASSWORD, directory=None):
        host = directory or self.directory
        return f"postgresql://gm:{password}@/{database_name}?host={host}&port=5432"

    def create_database(self):
        """Reset the schema, which is faster than CREATE DATABASE, and return the URL."""
        with psycopg.connect(self.get_url("postgres"), autocommit=True) as connection:
            connection.execute(TERMINATE_OTHER_BACKENDS_SQL)
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self.get_url("postgres")
