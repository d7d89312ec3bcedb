"""The words that a sentence can have without taking them from the log.

A formatter joins string literals, numbers and the strings of events. It changes their case, and may
add an `s`. So any other word of a sentence is in an event, or in the state that holds its strings.
"""

import pkgutil
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from importlib.abc import InspectLoader
from importlib.util import find_spec
from types import CodeType

from decklog.text.matching import normalize_name

# The packages whose literals can reach one of the GM's sentences, without their subpackages.
_PACKAGE_NAMES = (
    "dice",
    "events",
    "events.serialization",
    "projections",
    "projections.folds",
    "projections.narrative",
    "projections.narrative.formatters",
    "projections.state",
    "projections.visibility.builders",
    "text",
)
_WORD_PATTERN = re.compile(r"[^\W\d_]+")


def normalize_case(text: str) -> str:
    """Normalize `text`, so that capitalizing it has no effect, even on a dotless i."""
    return (text if text.isascii() else normalize_name(text)).upper()


@lru_cache(maxsize=16)  # a search asks once for each entry
def list_stems(text: str) -> tuple[str, ...]:
    """Return the words of `text` in normalized case, each without a final `S`."""
    return tuple(word.removesuffix("S") for word in _WORD_PATTERN.findall(normalize_case(text)))


def find_logged_stem(text: str) -> str | None:
    """Return the longest stem in `text` that only the log can put in a sentence, if it has one."""
    stems = (stem for stem in list_stems(text) if stem not in _load_vocabulary())
    return max(stems, key=len, default=None)


@cache
def _load_vocabulary() -> str:
    literals = [repr((None, True, False))]
    for package_name in _PACKAGE_NAMES:
        package = import_module(f"decklog.{package_name}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            spec = find_spec(module.name)
            assert spec and isinstance(spec.loader, InspectLoader)
            literals += _iterate_strings(spec.loader.get_code(module.name))
    return " ".join(map(normalize_case, set(literals)))


def _iterate_strings(constant: object) -> Iterator[str]:
    if type(constant) is str:
        yield constant
    elif isinstance(constant, CodeType):
        yield from _iterate_strings(constant.co_consts)
    elif isinstance(constant, (tuple, frozenset)):
        for item in constant:
            yield from _iterate_strings(item)
