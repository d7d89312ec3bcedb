"""Parse and serialize the TOML of fleet files and rulebooks, without interpreting its keys."""

import re
import tomllib
from typing import Any

lazy import tomlkit

from decklog.actions.base.field_types import MAX_FILE_LENGTH
from decklog.actions.base.input_validation import to_slug
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import join_messages
from decklog.parsers.validation import validate_text
from decklog.text.formatting import UNPRINTABLE_PATTERN
from decklog.text.normalization import normalize_signs

MAX_TOML_LINE_LENGTH = 5_000

TomlTable = dict[str, Any]

# ASCII-quoted strings and comments match first, as `verbatim`, so their contents are preserved.
_TYPOGRAPHY = re.compile(
    r"""(?P<verbatim>"{3}(?s:\\.|[^\\])*?(?:"{3,5}|\\?\Z) | '{3}(?s:.)*?(?:'{3,5}|\Z)
          | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#.*)
      | (?P<fence>^```.*)  # a Markdown code fence, copied from a chat
      | [“„](?P<double>.*?)[”“"](?=[^\S\n]*(?:[,\]}\#]|$))
      | ‘(?P<single>.*?)[’'](?=[^\S\n]*(?:[,\]}\#]|$))
      | [“„‘].* | [^\x00-\x7f]""",
    re.VERBOSE | re.MULTILINE,
)
# Each pattern is matched against the invalid line, a newline, and tomllib's error message.
_SYNTAX_HINTS = (
    (r"\nCannot (overwrite|declare)", "It is given twice. "),
    (r"^\[?[\w.-]+ \w", "Write a name of several words with hyphens. "),
    (r"^.*=", "Dice and other text go in quotes, and numbers have no commas. "),
)


def has_fleet_tables(text: str) -> bool:
    """Return whether `text` has a table header of a fleet file, such as `[[ship]]`."""
    return bool(re.search(r"(?im)^[ \t]*\[\[? ?(?:ships?|person|people) ?\]", text))


def normalize_key(key: str) -> str:
    """Return the canonical `key`: `Min Crew`, `min-crew` and `min_crew` are equivalent."""
    return to_slug(key.replace("_", " "))


def parse_toml(text: str, hint: str) -> TomlTable:
    """Parse `text`, reading typographic quotes and dashes outside strings as their ASCII forms.

    Floats are returned as strings, because `1.000` may mean a thousand. `hint` ends the hint of a
    syntax error.
    """
    text = validate_text(text, "A TOML file", MAX_FILE_LENGTH).replace("\r\n", "\n")
    lines = text.split("\n")
    for line_number, line in enumerate(lines, 1):
        if len(line) > MAX_TOML_LINE_LENGTH:
            problem = f"Line {line_number} is over {MAX_TOML_LINE_LENGTH:,} characters long."
            raise InvalidInputError(problem, "Split it.")
    try:
        return tomllib.loads(_TYPOGRAPHY.sub(_normalize_typography, text), parse_float=str)
    except RecursionError:
        raise InvalidInputError("This is not TOML: it is nested too deeply.", hint) from None
    except ValueError as error:
        raise _build_syntax_error(error, lines, hint) from None


def _normalize_typography(match: re.Match[str]) -> str:
    string_value = match["single"] if match["double"] is None else match["double"]
    if string_value is not None:
        return tomlkit.string(string_value).as_string()
    if match["fence"]:
        return ""
    return match["verbatim"] or normalize_signs(match[0])


def _build_syntax_error(error: ValueError, lines: list[str], hint: str) -> InvalidInputError:
    location = re.search(r"at line (\d+)", str(error))
    line = (lines[int(location[1]) - 1] if location else lines[-1]).strip()[:80]
    excerpt = f" It says '{line}'." if line else ""
    syntax_hint = next(
        (text for pattern, text in _SYNTAX_HINTS if re.search(pattern, f"{line}\n{error}")), ""
    )
    return InvalidInputError(
        f"This is not TOML: {error}.{excerpt}", join_messages((syntax_hint, hint), separator="")
    )


def serialize_toml(table: TomlTable, heading: str | None = None) -> str:
    """Serialize `table`, under a dotted `heading` if one is given.

    A list is an array of tables, a tuple an array of values, and a dict an inline table. None and
    empty lists are omitted.
    """
    document = _convert_table(table)
    for key in reversed(heading.split(".") if heading else ()):
        document = {key: document}
    # tomlkit leaves C1 controls and bidirectional overrides unescaped, and terminals act on them.
    return UNPRINTABLE_PATTERN.sub(_escape_unless_newline, tomlkit.dumps(document))


def _convert_table(table: TomlTable) -> TomlTable:
    return {
        key.replace("_", "-"): _convert_value(value)
        for key, value in table.items()
        if value is not None and value != []
    }


def _convert_value(value: object) -> object:
    if isinstance(value, list):
        return [_convert_table(table) for table in value]
    if isinstance(value, dict):
        inline_table = tomlkit.inline_table()
        inline_table.update(_convert_table(value))
        return inline_table
    return value


def _escape_unless_newline(character: re.Match[str]) -> str:
    return "\n" if character[0] == "\n" else f"\\u{ord(character[0]):04x}"
