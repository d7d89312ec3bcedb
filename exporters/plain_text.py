"""Renders the story as text for Discord or a forum, where it must not act as markup or mentions.

Chats and forums have no escape character in common. So a character that is markup by itself is
replaced by a look-alike, and a sequence that is markup is split by a zero-width space.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from decklog.exporters.document import (
    Block,
    DocumentMetadata,
    Emphasis,
    Heading,
    HeadingLevel,
    Paragraph,
    Recap,
    Table,
)
from decklog.exporters.urls import escape_text_and_urls, percent_encode
from decklog.projections.narrative.recap.structure import RecapParagraph
from decklog.text.formatting import escape_control_characters

_ZERO_WIDTH_SPACE = "\u200b"
_LOOK_ALIKES = {"*": "∗", "`": "ˋ", "_": "＿", "\\": "⧵"}
# A faster superset of `_MARKUP_PATTERN`, which most lines do not match.
_POSSIBLE_MARKUP_PATTERN = re.compile(r"[*`_\\@<|~&]|\[\D|\]\(|:\w+:")
_MARKUP_PATTERN = re.compile(
    r"""[*`] | (?<![a-zA-Z0-9])_ | _(?![a-zA-Z0-9]) | \\(?![a-zA-Z0-9])  # emphasis, code, escapes
      | [@<] | \|(?=\|) | ~(?=~) | &(?=\#?\w+;) | :(?=\w+:)            # mentions, spoilers, emoji
      | \[(?=\D) | \](?=\()                                            # forum tags and links
    """,
    re.VERBOSE,
)
_URL_MARKUP_PATTERN = re.compile(r"[*|\[\]]|~(?=~)|@(?=everyone|here)")
_BLOCK_START_PATTERN = re.compile(r"[-+#>=]|\d+[.)]")
_HEADING_BORDERS = {HeadingLevel.SESSION: "═══", HeadingLevel.ENCOUNTER: "───"}


def render_text(metadata: DocumentMetadata, body: Iterable[str]) -> Iterator[str]:
    """Yield the file in chunks. `body` is the rendered blocks."""
    yield f"{escape_chat_markup(metadata.campaign)}\n"
    if metadata.is_gm:
        yield "The GM's copy: it holds secrets.\n"
    yield from body


def render_text_block(block: Block) -> str:
    match block:
        case Paragraph():
            return _render_paragraph(block)
        case Heading(level, text, subtitle):
            border = _HEADING_BORDERS.get(level, "·")
            aside = f"{escape_chat_markup(subtitle)}\n" if subtitle else ""
            return f"\n{border} {escape_chat_markup(text)} {border}\n{aside}"
        case Recap(recap_blocks):
            texts = ("\n".join(format_recap_paragraphs(block)) for block in recap_blocks)
            return "\n\n".join(texts) + "\n"
    return ""  # a chart


def format_recap_paragraphs(paragraphs: Iterable[RecapParagraph]) -> Iterator[str]:
    for paragraph in paragraphs:
        text = paragraph.text
        yield "\n".join(_quote_lines(text)) if paragraph.note else escape_chat_markup(text)


def _quote_lines(note: str) -> list[str]:
    return [f"│ {escape_chat_markup(line)}" for line in note.splitlines()]


def _render_paragraph(paragraph: Paragraph) -> str:
    label = f"№{paragraph.entry} " if paragraph.entry else ""
    if paragraph.is_secret:
        label += "(secret) "
    lines = []
    for line in paragraph.lines:
        if isinstance(line, Table):
            rows = (line.head, *line.rows)
            lines += [escape_chat_markup(" · ".join(filter(None, row))) for row in rows]
        elif line.emphasis is Emphasis.NOTE:
            lines += _quote_lines(line.text)
        else:
            lines.append(escape_chat_markup(line.text))
    return label + "\n  ".join(lines) + "\n"


@lru_cache(maxsize=4096)  # many sentences recur
def escape_chat_markup(text: str) -> str:
    text = escape_control_characters(text)
    if _POSSIBLE_MARKUP_PATTERN.search(text):
        text = escape_text_and_urls(text, _escape_inline_markup, _escape_url)
    return escape_line_start(text)


def _escape_inline_markup(text: str) -> str:
    return _MARKUP_PATTERN.sub(
        lambda match: _LOOK_ALIKES.get(match[0], match[0] + _ZERO_WIDTH_SPACE), text
    )


def _escape_url(url: str) -> str:
    return percent_encode(url, _URL_MARKUP_PATTERN)


def escape_line_start(text: str) -> str:
    """Return `text` so that it cannot start a list, a heading or a quotation."""
    return _ZERO_WIDTH_SPACE + text if _BLOCK_START_PATTERN.match(text) else text
