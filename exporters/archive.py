"""The `jsonl` archive format: a header, each entry's stored text and checksum, and a footer."""

import json
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import deque
from collections.abc import Iterator
from typing import Any, BinaryIO

from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option, format_message

ARCHIVE_VERSION = 1

_DESCRIPTIONS = {
    "archive": "A campaign's complete log, secrets included. `decklog import` reads it.",
    "extract": "Part of a campaign's log, secrets included. It cannot be imported.",
}
_HEADER_PATTERN = re.compile(rb'\{"decklog": ?"(archive|extract)"')
_ENTRY_PREFIX_PATTERN = re.compile(r'\{"checksum": ?"([0-9a-f]{32})", ?"entry":')
_ENTRY_NUMBER_PATTERN = re.compile(
    (_ENTRY_PREFIX_PATTERN.pattern + r' ?\{"number": ?([0-9]{1,15})').encode()
)
_ENVELOPE_BYTES = 64  # the most that a line adds to an entry's text

_FORMAT_OPTION = cite_option("format", "jsonl")
_EXPORT_AGAIN_HINT = format_message(
    t"Export it again with {cite_command('decklog export', _FORMAT_OPTION, '-o FILE')}."
)


class ArchiveLineError(InvalidInputError):
    """A line of an archive is invalid. The entries before it are valid, and can be salvaged."""


def format_header(*, extract: bool) -> str:
    """Return the first line. It has no campaign name or time, so equal logs give equal bytes."""
    kind = "extract" if extract else "archive"
    return _format_line(decklog=kind, version=ARCHIVE_VERSION, about=_DESCRIPTIONS[kind])


def format_entry_line(checksum: str, body: str) -> str:
    return f'{{"checksum":"{checksum}","entry":{body}}}\n'


def format_damage_line(problem: str, text: str | None = None) -> str:
    """Return a line that marks corruption. `text` is the row's body, which may not be JSON."""
    return _format_line(damage=problem, text=text) if text else _format_line(damage=problem)


def format_footer(entry_count: int, last_checksum: str) -> str:
    return _format_line(entries=entry_count, checksum=last_checksum)


def find_last_entry(file: BinaryIO) -> tuple[int, str] | None:
    """Return the last entry's number and checksum if `file` is an archive or an extract.

    Invalid lines are ignored.
    """
    if not _HEADER_PATTERN.search(file.readline(_ENVELOPE_BYTES)):
        return None
    matches = deque(filter(None, map(_ENTRY_NUMBER_PATTERN.match, file)), maxlen=1)
    if not matches:
        return None
    checksum, number = matches[-1].groups()
    return int(number), checksum.decode()


class ArchiveReader:
    """Iterates over each entry's checksum and stored text, and validates the header and footer."""

    def __init__(self, file: BinaryIO, max_entry_bytes: int) -> None:
        self.line_number = 0
        self.bytes_read = 0
        self._file = file
        self._max_entry_bytes = max_entry_bytes
        self._lines = self._read_lines()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        self._validate_header(next(self._lines, ""))
        entry_count, checksum = 0, ""
        for line in self._lines:
            prefix = _ENTRY_PREFIX_PATTERN.match(line)
            if not prefix or not line.endswith("}"):
                self._validate_footer(line, entry_count, checksum)
                return
            entry_count, checksum = entry_count + 1, prefix[1]
            yield checksum, line[prefix.end() : -1]
        raise self.build_line_error("The archive stops here, without its footer: it was cut short.")

    def build_line_error(self, problem: str) -> ArchiveLineError:
        """Return an error that reports `problem` at the current line."""
        return ArchiveLineError(f"Line {self.line_number}: {problem}", _EXPORT_AGAIN_HINT)

    def _read_lines(self) -> Iterator[str]:
        """Yield each line that is not blank, without its line ending or a leading BOM."""
        max_line_bytes = self._max_entry_bytes + _ENVELOPE_BYTES
        while raw_line := self._file.readline(max_line_bytes):
            self.line_number += 1
            self.bytes_read += len(raw_line)
            if len(raw_line) == max_line_bytes and not raw_line.endswith(b"\n"):
                megabytes = self._max_entry_bytes // 2**20
                raise self.build_line_error(f"It is longer than the limit of {megabytes} MB.")
            try:
                line = raw_line.removeprefix(BOM_UTF8 if self.line_number == 1 else b"").decode()
            except UnicodeDecodeError:
                is_utf16 = raw_line.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
                problem = "It is UTF-16, not UTF-8 text." if is_utf16 else "It is not UTF-8 text."
                raise self.build_line_error(problem) from None
            if line and not line.isspace():
                yield line.rstrip("\r\n")

    def _validate_header(self, line: str) -> None:
        fields = _parse_json_object(line)
        if fields.get("decklog") == "extract":
            raise InvalidInputError(
                "Line 1: This is an extract, which is only part of a log.",
                t"Export the whole campaign, "
                t"without {cite_option('session')} or {cite_option('encounter')}.",
            )
        if not line:
            raise InvalidInputError("The file is empty.", _EXPORT_AGAIN_HINT)
        if fields.get("decklog") != "archive":
            raise InvalidInputError(
                f"Line {self.line_number}: This is not the header of a decklog archive.",
                t"{cite_command('import')} reads what {cite_command('export', _FORMAT_OPTION)} "
                t"writes. {cite_command('restore')} reads a backup.",
            )
        if (version := json.dumps(fields.get("version"))) != str(ARCHIVE_VERSION):
            raise InvalidInputError(
                f"Line {self.line_number}: Its version is {version[:20]}, "
                f"and this decklog reads version {ARCHIVE_VERSION}.",
                "Upgrade decklog to import it.",
            )

    def _validate_footer(self, line: str, entry_count: int, last_checksum: str) -> None:
        """Raise unless `line`, the first that is not an entry, is a valid footer and the last."""
        fields = _parse_json_object(line)
        if "damage" in fields:
            problem = f"The log was damaged when it was exported. {fields['damage']!s:.200}"
        elif "entry" in fields:
            problem = "Its checksum field, or the layout of the line, was changed."
        elif "entries" not in fields:
            problem = "It is neither a complete entry nor the footer."
        elif fields["entries"] != entry_count:
            problem = (
                f"Its entries field says {fields['entries']!s:.20}, "
                f"but the archive has {entry_count}."
            )
        elif fields.get("checksum") != last_checksum:
            problem = "Its checksum field is not that of the last entry."
        elif next(self._lines, None):
            problem = "There is more text after the footer."
        else:
            return
        raise self.build_line_error(problem)


def _format_line(**fields: object) -> str:
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _parse_json_object(line: str) -> dict[str, Any]:
    """Return the JSON object in `line`, or an empty one if `line` is anything else."""
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        return {}
    return value if isinstance(value, dict) else {}
