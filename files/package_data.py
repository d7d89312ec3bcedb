"""Reads the data files that are installed with decklog's packages."""

from pkgutil import get_data  # `importlib.resources` takes 8 ms to import


def read_package_text(package: str, path: str) -> str:
    """Return the UTF-8 text of the file `path`, which is relative to `package`."""
    data = get_data(package, path)
    assert data is not None
    return data.decode()
