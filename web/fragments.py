"""Fragments: the elements of a page that are cached, and are sent again only when they change.

A fragment's root has `data-fragment`, whose value is the length and a hash of the rest of its HTML.
"""

import json
import re
from collections.abc import Callable, Container
from hashlib import blake2b
from threading import Lock

from cachetools import LRUCache, cached
from markupsafe import Markup

_CACHED_CHARACTER_COUNT = 4_000_000
_HASH_BYTE_COUNT = 8
_TAG_NAME_PATTERN = re.compile(r"<\w+")
# User text cannot match: its `<` and `"` are escaped.
_FRAGMENT_PATTERN = re.compile(r'<\w+ data-fragment="(?P<id>(?P<length>\d+)-\w+)"')


def mark_fragment(html: str) -> Markup:
    """Return `html`, which is one element, with its fragment id."""
    _, start, rest = str(html).strip().partition(_TAG_NAME_PATTERN.findall(html, 0, 200)[0])
    digest = blake2b(rest.encode(), digest_size=_HASH_BYTE_COUNT).hexdigest()
    return Markup(f'{start} data-fragment="{len(rest)}-{digest}"{rest}')


def render_fragment(macro: Callable[..., str], *arguments: object) -> Markup:
    """Return the marked output of `macro`, which must be imported without context.

    It is cached by the values of JSON `arguments`, and the identities of other, immutable ones.
    """
    return _render_cached(macro, arguments)[0]


@cached(
    LRUCache(_CACHED_CHARACTER_COUNT, getsizeof=lambda item: len(item[0])),
    key=lambda macro, arguments: (macro, json.dumps(arguments, default=id)),
    lock=Lock(),
)
def _render_cached(
    macro: Callable[..., str], arguments: tuple[object, ...]
) -> tuple[Markup, object]:
    """Return the HTML with `arguments`, so that no other object takes their ids while cached."""
    return mark_fragment(macro(*arguments)), arguments


def omit_fragments(html: str, known_ids: Container[str]) -> str:
    """Return `html` with a placeholder for each fragment that has one of `known_ids`."""
    parts, copied_end, position = list[str](), 0, 0
    while match := _FRAGMENT_PATTERN.search(html, position):
        position = match.end()
        if match["id"] in known_ids:
            parts += (
                html[copied_end : match.start()],
                f'<template data-omitted="{match["id"]}"></template>',
            )
            copied_end = position = position + int(match["length"])
    return "".join(parts) + html[copied_end:]
