"""The contents of many files, kept in one temporary file until they are written."""

import weakref
from collections.abc import Iterable, Iterator, Mapping
from tempfile import TemporaryFile


class SpooledFiles(Mapping[str, bytes]):
    """Maps each path of `files` to its content, which is read from disk on each look-up."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._spool = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._extents = {
            path: (self._spool.tell(), self._spool.write(content)) for path, content in files
        }

    def __getitem__(self, path: str) -> bytes:
        offset, size = self._extents[path]
        self._spool.seek(offset)
        return self._spool.read(size)

    def __contains__(self, path: object) -> bool:
        return path in self._extents

    def __iter__(self) -> Iterator[str]:
        return iter(self._extents)

    def __len__(self) -> int:
        return len(self._extents)
