"""Checks on user-supplied text that every parser applies first."""

import re

from decklog.errors.exceptions import InvalidInputError

# Files are decoded with `surrogateescape`, which maps invalid bytes to surrogates.
_NUL_OR_SURROGATE = re.compile("[\0\ud800-\udfff]")


def check_utf8(text: str) -> None:
    """Raise `InvalidInputError` if `text` was decoded from binary data or another encoding."""
    if _NUL_OR_SURROGATE.search(text):
        raise InvalidInputError("This is not UTF-8 text.", "Save the file as UTF-8.")


def validate_text(text: str, subject: str, max_length: int) -> str:
    """Check a file's length and encoding, and return its `text` without a byte order mark.

    `subject` begins the error message, as in "A stat block".
    """
    if len(text) > max_length:
        problem = f"{subject} is at most {max_length:,} characters long."
        raise InvalidInputError(problem, "Import it in smaller parts.")
    check_utf8(text)
    return text.removeprefix("\ufeff")
