r"""Split a line of a script or of the shell into tokens.

A quote is special only at the start of a token, so `Mara's`, `6"`, `#3` and `C:\logs` are literal.
"""

import re
from collections.abc import Iterator
from typing import IO, Self

from decklog.errors.exceptions import InvalidInputError
from decklog.parsers.validation import check_utf8

MAX_LINE_LENGTH = 50_000

# Each alternative stops at the next quote of its kind outside a word, so matching is linear.
_QUOTED_STRING = re.compile(
    r""" "[^"]*"
      | [“„][^„“”]*[”“]
      | ["“][^"„“”]*["”]
      | '(?:[^']|(?<=\w)'(?=\w))*'(?!\w)
      | ‘(?:[^‘’]|(?<=\w)’(?=\w))*’(?!\w)""",
    re.VERBOSE,
)
# A quote also opens after `=`, `:` or `,`: `--reason="too late"`, `gull:"+2 bless"`, `a,"b 2"`.
_SEGMENT = re.compile(
    rf"""(?P<quoted>{_QUOTED_STRING.pattern}) | [^\s=:,]+[=:,]? | [=:,]""", re.VERBOSE
)
_TOKEN = re.compile(rf"(?P<whitespace>\s*)(?P<source>(?:{_SEGMENT.pattern})+)", re.VERBOSE)
_OPENING_QUOTES = "\"'“„‘"


class Token(str):
    """A token's unquoted value, which keeps its source text for `join_free_text`."""

    source: str
    leading_whitespace: str

    def __new__(cls, source: str, leading_whitespace: str = " ") -> Self:
        token = super().__new__(cls, _SEGMENT.sub(_unquote_segment, source))
        token.source, token.leading_whitespace = source, leading_whitespace
        return token


def _unquote_segment(segment: re.Match[str]) -> str:
    return segment[0][1:-1] if segment["quoted"] else segment[0]


def read_lines(file: IO[str]) -> Iterator[str]:
    """Yield each line of `file` as soon as it is available.

    A line over `MAX_LINE_LENGTH` is truncated, to a length that `tokenize_line` still rejects.
    """
    while line := file.readline(MAX_LINE_LENGTH + 2):
        yield line.rstrip("\r\n")
        while line and not line.endswith("\n"):
            line = file.readline(MAX_LINE_LENGTH)


def tokenize_line(line: str) -> list[str]:
    """Return the tokens of `line`, without a leading `decklog`. A `#` comment line has none."""
    if len(line) > MAX_LINE_LENGTH:
        problem = f"A line is at most {MAX_LINE_LENGTH:,} characters long."
        raise InvalidInputError(problem, "Split it.")
    check_utf8(line)
    if line.lstrip().startswith("#"):
        return []
    for segment in _SEGMENT.finditer(line):
        if not segment["quoted"] and segment[0].startswith('"'):
            problem = f"No closing quotation for {segment[0][:60]}."
            raise InvalidInputError(problem, "Close the quote.")
    tokens: list[str] = [
        Token(match["source"], match["whitespace"]) for match in _TOKEN.finditer(line.rstrip())
    ]
    return tokens[1:] if tokens and tokens[0].lower() == "decklog" else tokens


def tokenize_partial_line(line: str) -> tuple[list[str], str, int]:
    """Return the complete tokens of `line`, the incomplete last token, and that token's offset."""
    for match in _TOKEN.finditer(line.rstrip()):
        start = match.start("source")
        for segment in _SEGMENT.finditer(line, *match.span("source")):
            if not segment["quoted"] and segment[0][0] in _OPENING_QUOTES:
                incomplete = Token(line[start : segment.start()]) + line[segment.start() + 1 :]
                return tokenize_line(line[:start]), incomplete, start
        if match.end() == len(line):
            return tokenize_line(line[:start]), Token(match["source"]), start
    return tokenize_line(line), "", len(line)


def join_free_text(tokens: list[str]) -> str:
    """Return the source text of `tokens`, unquoted only if it is a single quoted string."""
    source = "".join(
        token.leading_whitespace + token.source if isinstance(token, Token) else f" {token}"
        for token in tokens
    ).strip()
    if len(tokens) == 1 and all(segment["quoted"] for segment in _SEGMENT.finditer(source)):
        return tokens[0]
    return source


def quote_token(text: str) -> str:
    """Return source text that tokenizes to the single token `text`."""
    if re.fullmatch(r"[\w./\\~+-]+", text):
        return text
    return '"{}"'.format(text.replace('"', '"\'"\'"'))
