"""Renders the story as one printable HTML page, with no scripts and no external resources."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from html import escape
from itertools import chain

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from decklog.exporters.charts import ChaseChart
from decklog.exporters.document import (
    Block,
    DocumentMetadata,
    Emphasis,
    Heading,
    Paragraph,
    Recap,
    Table,
)
from decklog.text.formatting import escape_control_characters


def render_html(metadata: DocumentMetadata, body: Iterable[str]) -> Iterator[str]:
    """Yield the file in chunks. `body` is the rendered blocks."""
    return _load_template("page.html").generate(metadata=metadata, body=body)


def render_html_block(block: Block) -> str:
    # Paragraphs are nearly all of a page, and a template would render them several times slower.
    match block:
        case Paragraph():
            return _render_paragraph(block)
        case Heading(level, text, subtitle):
            aside = f'<p class="aside">{_escape_text(subtitle)}</p>\n' if subtitle else ""
            return f"<h{level}>{_escape_text(text)}</h{level}>\n{aside}"
        case ChaseChart():
            return _load_template("chart.html").render(chart=block)
        case Recap(recap_blocks):
            lines = (
                _render_line(paragraph.text, Emphasis.NOTE if paragraph.note else None)
                for paragraph in chain.from_iterable(recap_blocks)
            )
            return f'<div class="recap">\n{"".join(lines)}</div>\n'


def _render_paragraph(paragraph: Paragraph) -> str:
    parts = [
        '<div class="entry secret"><b>secret</b>' if paragraph.is_secret else '<div class="entry">'
    ]
    if paragraph.entry:
        parts.append(f"<small>#{paragraph.entry}</small>")
    for line in paragraph.lines:
        parts.append(
            _render_table(line)
            if isinstance(line, Table)
            else _render_line(line.text, line.emphasis)
        )
    return "".join(parts) + "</div>\n"


def _render_line(text: str, emphasis: Emphasis | None) -> str:
    if emphasis is None:
        return f"<p>{_escape_text(text)}</p>\n"
    lines = text.splitlines() if emphasis is Emphasis.NOTE else (text,)
    return f'<p class="{emphasis}">{"<br>".join(map(_escape_text, lines))}</p>\n'


def _render_table(table: Table) -> str:
    head = "<th>".join(map(_escape_text, table.head))
    rows = "".join(f"<tr><td>{'<td>'.join(map(_escape_text, row))}\n" for row in table.rows)
    return f"<table><tr><th>{head}\n{rows}</table>\n"


@lru_cache(maxsize=4096)  # most cells and many sentences recur
def _escape_text(text: str) -> str:
    return escape(escape_control_characters(text), quote=False)


@cache
def _load_template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("decklog.exporters"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["escape_control_characters"] = escape_control_characters
    return environment.get_template(name)
