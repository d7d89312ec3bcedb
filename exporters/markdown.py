"""Renders the story as Markdown, with front matter that Obsidian reads as properties."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from decklog.exporters.document import (
    Block,
    DocumentMetadata,
    Emphasis,
    Heading,
    Paragraph,
    Recap,
    Table,
    TextLine,
)
from decklog.exporters.urls import escape_text_and_urls, percent_encode
from decklog.text.formatting import escape_control_characters

_MARKUP_PATTERN = re.compile(
    r"""[\\`*_<>|\#~$^&%=\[:]                        # CommonMark, GitHub and Obsidian syntax,
        (?<!(?<!:):)                                 # a colon only in Dataview's `key:: value`,
        (?<!(?<!\[)\[(?=\d[\d,;a-z\ ]*\](?![(\[])))  # except the faces of dice, as in [4, 6],
        (?<!\ =(?=\ ))                               # and the sign before their total
    """,
    re.VERBOSE,
)
_URL_MARKUP_PATTERN = re.compile(r"[|$\[\]]")  # table cells, and Obsidian's math and links
_BLOCK_START_PATTERN = re.compile(r"[-+:\[]|\d+[.)](?!\S)")
GM_BANNER = "**The GM's copy: it holds secrets.**"
LINE_BREAK = "  \n"
EMPHASIS_DELIMITERS: dict[Emphasis | None, str] = {
    Emphasis.DETAIL: "*",
    Emphasis.TURNING_POINT: "**",
}


def render_markdown(metadata: DocumentMetadata, body: Iterable[str]) -> Iterator[str]:
    """Yield the file in chunks. `body` is the rendered blocks."""
    yield _render_front_matter(metadata)
    yield f"\n# {escape_text(metadata.campaign)}\n"
    if metadata.is_gm:
        yield f"\n{GM_BANNER}\n"
    yield from body


def render_markdown_block(block: Block) -> str:
    match block:
        case Paragraph():
            return _render_paragraph(block)
        case Heading(level, text, subtitle):
            aside = f"\n*{escape_text(subtitle)}*\n" if subtitle else ""
            return f"\n{'#' * level} {escape_text(text)}\n{aside}"
        case Recap(recap_blocks):
            return "".join(
                _render_note(item.text) if item.note else f"\n{escape_text(item.text)}\n"
                for item in chain.from_iterable(recap_blocks)
            )
    return ""  # a chart


def _render_front_matter(metadata: DocumentMetadata) -> str:
    properties = {"title": quote_yaml(metadata.title), "campaign": quote_yaml(metadata.campaign)}
    if session := metadata.session:
        properties |= {"session": str(session.number), "date": session.date}
        if session.world_date:
            properties["world_date"] = quote_yaml(session.world_date)
    properties |= {"audience": "gm" if metadata.is_gm else "players", "tags": "[decklog]"}
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in properties.items()), "---\n"])


def quote_yaml(text: str) -> str:
    """Return a JSON string, which is valid YAML, with no markup for a viewer that renders it."""
    quoted = json.dumps(escape_control_characters(text), ensure_ascii=False)
    return re.sub("[<\\[\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", quoted)


def format_entry_label(entry: int | None, is_secret: bool) -> str:
    return (f"`#{entry}` " if entry else "") + ("**(secret)** " if is_secret else "")


def _render_paragraph(paragraph: Paragraph) -> str:
    label = format_entry_label(paragraph.entry, paragraph.is_secret)
    first = paragraph.lines[0]
    if isinstance(first, TextLine) and first.emphasis is Emphasis.NOTE:
        return _render_note(first.text, label, map(_render_line, paragraph.lines[1:]))
    parts, is_after_table = ["\n", label], False
    for index, line in enumerate(paragraph.lines):
        is_table = type(line) is Table
        if index:
            parts.append("\n\n" if is_table or is_after_table else LINE_BREAK)
        parts.append(_render_line(line))
        is_after_table = is_table
    return "".join(parts) + "\n"


def _render_note(note: str, label: str = "", rendered_lines: Iterable[str] = ()) -> str:
    """Return a block quote of `note`, followed by `rendered_lines`."""
    lines = [*map(escape_text, note.splitlines()), *rendered_lines]
    return f"\n> {label}{(LINE_BREAK + '> ').join(lines)}\n"


def _render_line(line: TextLine | Table) -> str:
    if isinstance(line, Table):
        head, *rows = [" | ".join(map(escape_text, row)) for row in (line.head, *line.rows)]
        return "| " + " |\n| ".join([head, " | ".join("-" * len(line.head)), *rows]) + " |"
    delimiter = EMPHASIS_DELIMITERS.get(line.emphasis, "")
    return f"{delimiter}{escape_text(line.text)}{delimiter}"


@lru_cache(maxsize=4096)  # most cells and many sentences recur
def escape_text(text: str) -> str:
    """Escape `text`, which starts a line."""
    return escape_block_start(escape_inline(text).strip())


def escape_inline(text: str) -> str:
    return escape_text_and_urls(escape_control_characters(text), escape_markup, _format_autolink)


def escape_block_start(text: str) -> str:
    if match := _BLOCK_START_PATTERN.match(text):
        return f"{match[0][:-1]}\\{text[match.end() - 1 :]}"
    return text


def _format_autolink(url: str) -> str:
    return f"<{percent_encode(url, _URL_MARKUP_PATTERN)}>"


def escape_markup(text: str) -> str:
    return _MARKUP_PATTERN.sub(lambda match: "\\" + match[0], text)
