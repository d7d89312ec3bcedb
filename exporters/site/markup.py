"""HTML for the text, paragraphs and tables of a page, which templates would render more slowly."""

import re
from collections import Counter
from functools import lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from decklog.exporters.urls import escape_text_and_urls
from decklog.exporters.wiki.pages import (
    Heading,
    Line,
    Link,
    Page,
    PageReference,
    Paragraph,
    RichText,
    Table,
)
from decklog.text.formatting import escape_control_characters


class PageMarkup:
    """Renders parts of `page`, with links relative to it."""

    def __init__(self, page: Page) -> None:
        self.root_url = "../" * page.reference.path.count("/")
        self.anchors = _build_anchors(page)

    def get_url(self, reference: PageReference) -> str:
        return self.root_url + get_page_url(reference)

    def render_link(self, reference: PageReference) -> Markup:
        return self.render_text([Link(reference.title, reference)])

    def render_text(self, text: RichText) -> Markup:
        return Markup(self._join_spans(text))

    def render_line(self, line: Line) -> Markup:
        return Markup(self._format_line(line))

    def render_paragraph(self, paragraph: Paragraph) -> Markup:
        parts = [f'<div class="entry{" secret" if paragraph.is_secret else ""}">']
        if paragraph.entry:
            parts.append(f"<small>{paragraph.entry}</small>")
        if paragraph.is_secret:
            parts.append("<b>secret</b>")
        parts += [
            self.render_table(line) if isinstance(line, Table) else self._format_line(line)
            for line in paragraph.lines
        ]
        return Markup("".join(parts) + "</div>")

    def render_table(self, table: Table) -> Markup:
        attributes = [
            ' class="number"' if index in table.numeric_columns else ""
            for index in range(len(table.head))
        ]
        head = "".join(
            f"<th{attribute}>{_escape_text(label)}</th>"
            for attribute, label in zip(attributes, table.head, strict=True)
        )
        rows = (
            "".join(
                f"<td{attribute}>{self._join_spans(cell)}</td>"
                for attribute, cell in zip(attributes, row, strict=True)
            )
            for row in table.rows
        )
        body = "".join(f"<tr>{row}</tr>\n" for row in rows)
        return Markup(
            f'<div class="table"><table data-columns="{len(table.head)}">'
            f"<thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table></div>"
        )

    # These return `str`, because constructing `Markup` costs more than they do.
    def _format_line(self, line: Line) -> str:
        attribute = f' class="{line.emphasis}"' if line.emphasis else ""
        return f"<p{attribute}>{self._join_spans(line.text)}</p>"

    def _join_spans(self, text: RichText) -> str:
        html = ""
        for span in text:
            if isinstance(span, str):
                html += _render_plain_text(span)
            else:
                html += _render_page_link(span, self.root_url)
        return html


@lru_cache(maxsize=1024)
def get_page_url(reference: PageReference) -> str:
    """Return the URL of the page, relative to the site's root."""
    return quote(f"{reference.path}.html")


def _build_anchors(page: Page) -> dict[int, str]:
    """Return a unique element id for each heading of `page`, by its index among the blocks."""
    counts = Counter[str]()
    anchors = {}
    for index, block in enumerate(page.blocks):
        if isinstance(block, Heading):
            slug = "-".join(re.findall("[a-z0-9]+", block.text.lower())[:6]) or "section"
            counts[slug] += 1
            anchors[index] = slug if counts[slug] == 1 else f"{slug}_{counts[slug]}"
    return anchors


@lru_cache(maxsize=1024)
def _render_page_link(link: Link, root_url: str) -> str:
    return f'<a href="{root_url}{get_page_url(link.target)}">{_escape_text(link.text)}</a>'


@lru_cache(maxsize=4096)
def _render_plain_text(text: str) -> str:
    return escape_text_and_urls(text, _escape_text, _render_external_link)


def _escape_text(text: str) -> str:
    lines = re.split("\r?\n", text) if "\n" in text else [text]
    return "<br>".join(escape(escape_control_characters(line), quote=False) for line in lines)


def _render_external_link(url: str) -> str:
    return f'<a href="{escape(url)}" rel="noreferrer">{escape(url)}</a>'
