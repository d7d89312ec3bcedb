"""Renders each page of a wiki as an HTML file, followed by the search page and the assets."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from tempfile import TemporaryFile

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from decklog.exporters.site.markup import PageMarkup
from decklog.exporters.site.search_index import SearchIndexWriter
from decklog.exporters.wiki.pages import Page, PageReference, Recap, Wiki
from decklog.text.formatting import escape_control_characters

_STATIC_FILE_NAMES = ("site.css", "search.js", "compass.svg")
_SEARCH_PAGE = Page(PageReference("index", "Search", "Search"))


def render_site(wiki: Wiki) -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and the content of each file."""
    latest_recap: tuple[Page, Recap] | None = None  # for the front page, which is the last

    def render_page(page: Page, markup: PageMarkup, template_name: str) -> tuple[str, bytes]:
        template = _get_environment().get_template(template_name)
        html = template.render(wiki=wiki, page=page, markup=markup, latest_recap=latest_recap)
        return f"{page.reference.path}.html", html.encode()

    with TemporaryFile() as spool:
        search_index = SearchIndexWriter(spool)
        for page in wiki.pages:
            markup, is_front_page = PageMarkup(page), page.reference.kind == "index"
            recap = next((block for block in page.blocks if isinstance(block, Recap)), None)
            if recap and (page.session or not latest_recap):
                latest_recap = page, recap
            if not is_front_page:  # which only repeats other pages
                search_index.add_page(page, markup.anchors)
            yield render_page(page, markup, "front_page.html" if is_front_page else "article.html")
        yield render_page(_SEARCH_PAGE, PageMarkup(_SEARCH_PAGE), "search.html")
        yield "assets/search-index.js", search_index.finish()
    for name in _STATIC_FILE_NAMES:
        yield (
            f"assets/{name}",
            files("decklog.exporters.site").joinpath("static", name).read_bytes(),
        )


def _finalize_value(value: object) -> object:
    """Escape control characters in every string that a template outputs, except `Markup`."""
    return escape_control_characters(value) if type(value) is str else value


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader("decklog.exporters.site"), PackageLoader("decklog.exporters")]
        ),
        autoescape=True,
        finalize=_finalize_value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "escape_control_characters": escape_control_characters,
        "get_type_name": lambda value: type(value).__name__,
    }
    return environment
