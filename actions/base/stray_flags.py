"""Detects a flag that was typed inside a text argument, where it would have no effect."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from decklog.actions.base.action import Action
from decklog.actions.base.parameters import get_parameters
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option

_SECRECY_FLAGS = ("secret", "hidden")
_DASHES = "-‐‑‒–—−"
_FLAG_PATTERN = re.compile(
    rf"""(?:--|(?<!\w)[{_DASHES}])(?P<strict>[a-z]+(?:-[a-z]+)?)  # --secret, —secret, spy--secret
       | (?:\s-|[{_DASHES[1:]}]|--)\s?                            # spaced, or joined to a word:
         (?P<loose>[a-z]+(?=\W?$|\st?[0-9])|(?<=--\s)secret\b)    # spy—secret, luck — dice 12""",
    re.VERBOSE | re.IGNORECASE,
)
# `(secret)`, `Secret: ...` and `secret the map is fake`, but not `secret door` or `Secret Cove`.
_SECRET_LABEL = re.compile(r"(?i:[(\[]secret[)\]]|^secret:)|^secret(?= (?:the |an? |[A-Z]))")
# By group of `_FLAG_PATTERN`. A loose match is more often prose, as in "run — hide!"
_MIN_SIMILARITY = {"strict": 0.75, "loose": 0.82}


def check_no_stray_flag(action: Action) -> None:
    """Reject text whose stray flag would leak a secret, or let the app roll a die that was typed.

    Call it only for new input: a recorded action is never checked again.
    """
    texts = list(_iterate_texts(action))
    dice_fields = {
        parameter.option_name: parameter.field_name
        for parameter in get_parameters(type(action))
        if parameter.kind == "dice" and not parameter.is_positional
    }
    for text in texts:
        if not action.secret and (label := _SECRET_LABEL.search(text)):
            raise _build_secrecy_error(label[0], "secret")
    for match in (match for text in texts for match in _FLAG_PATTERN.finditer(text)):
        stray_text = match[0].strip()
        if not action.secret and (flag := _find_similar_flag(match, _SECRECY_FLAGS)):
            is_supported = flag in type(action).model_fields
            raise _build_secrecy_error(stray_text, flag if is_supported else "secret")
        lacks_value = match["loose"] and match.end() + 1 >= len(match.string)
        if not lacks_value and (flag := _find_similar_flag(match, dice_fields)):
            raise InvalidInputError(
                f"The text holds '{stray_text}', and the app would roll that die.",
                t"Give {cite_option(flag)} outside the text and its quotes, or reword it.",
                parameters=(dice_fields[flag],),
            )


def _build_secrecy_error(stray_text: str, flag: str) -> InvalidInputError:
    return InvalidInputError(
        f"The text holds '{stray_text}', and the players would read it.",
        t"If you meant {cite_option(flag)}, give it outside the text and its quotes. "
        t"If not, reword it, or record it with {cite_option('secret')} "
        t"and then {cite_command('declassify')} it.",
        parameters=dict.fromkeys((flag, "secret")),
    )


def _iterate_texts(action: Action) -> Iterator[str]:
    for parameter in get_parameters(type(action)):
        if parameter.kind != "file":
            value = getattr(action, parameter.field_name)
            items = value if isinstance(value, tuple) else (value,)
            yield from (item for item in items if isinstance(item, str))


def _find_similar_flag(match: re.Match[str], flags: Collection[str]) -> str | None:
    """Return the member of `flags` that the matched word equals or misspells."""
    group = "strict" if match["strict"] else "loose"
    close_matches = get_close_matches(match[group].lower(), flags, 1, _MIN_SIMILARITY[group])
    return close_matches[0] if close_matches else None
