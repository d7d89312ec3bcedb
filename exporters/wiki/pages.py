"""The page model. Every string in it is plain text, which a renderer must escape."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from decklog.exporters.balance_chart import BalanceChart
from decklog.exporters.charts import ChaseChart
from decklog.exporters.document import Emphasis
from decklog.projections.narrative.records import SessionInfo

PageKind = Literal["index", "timeline", "ledger", "session", "ship", "person", "location"]


class PageReference(NamedTuple):
    kind: PageKind
    title: str
    path: str  # relative, with `/` and without an extension, like `People/Ada Quill`


class Link(NamedTuple):
    text: str
    target: PageReference


type RichText = Sequence[str | Link]


class Heading(NamedTuple):
    level: int  # from 2, because the page's title is level 1
    text: str
    subtitle: str = ""


class Line(NamedTuple):
    text: RichText  # only that of a note can have line breaks
    emphasis: Emphasis | None = None


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[RichText]]
    numeric_columns: Sequence[int] = ()  # their indexes


class Paragraph(NamedTuple):
    """One entry of the log, or one note."""

    entry: int | None  # None for the players
    is_secret: bool
    lines: Sequence[Line | Table]


class Recap(NamedTuple):
    paragraphs: Sequence[Line]


class Fact(NamedTuple):
    label: str
    value: RichText


class Statistics(NamedTuple):
    """The totals of a career. Each value is a number."""

    facts: Sequence[Fact]


class TimelineItem(NamedTuple):
    """What happened on one in-game date at one location, in one game session."""

    session: PageReference
    date: str | None
    location: Link | str | None
    events: Sequence[Line]


class Timeline(NamedTuple):
    items: Sequence[TimelineItem]


class PageSummary(NamedTuple):
    page: PageReference
    summary: str  # may be empty


class PageList(NamedTuple):
    items: Sequence[PageSummary]


class BalanceFigure(NamedTuple):
    caption: str
    chart: BalanceChart


type Block = (
    Heading
    | Paragraph
    | Recap
    | Table
    | Statistics
    | Timeline
    | PageList
    | ChaseChart
    | BalanceFigure
)


@dataclass(frozen=True)
class Page:
    reference: PageReference
    summary: str = ""  # one line, like `Captain of Black Gull`
    facts: Sequence[Fact] = ()
    blocks: Sequence[Block] = ()
    backlinks: Sequence[PageReference] = ()  # only of a ship, a person or a location
    aliases: Sequence[str] = ()  # former names
    is_party: bool = False
    session: SessionInfo | None = None  # these three are only of a game session
    previous: PageReference | None = None
    next: PageReference | None = None


@dataclass(frozen=True)
class Wiki:
    """`pages` can be iterated once, and builds each game session's page on demand."""

    campaign: str
    is_gm: bool
    contents: Sequence[PageReference]  # of every page, in the order of `pages`
    pages: Iterator[Page]
    withheld_count: int  # the number of entries from which a secret was omitted


INDEX = PageReference("index", "Index", "index")
TIMELINE = PageReference("timeline", "Timeline", "Timeline")
LEDGER = PageReference("ledger", "Ledger", "Ledger")


def iterate_links(page: Page) -> Iterator[Link]:
    """Yield the links in the facts, paragraphs and tables of `page`."""
    for text in (*(fact.value for fact in page.facts), *_iterate_texts(page.blocks)):
        for span in text:
            if type(span) is Link:
                yield span


def _iterate_texts(blocks: Sequence[Block | Line]) -> Iterator[RichText]:
    for block in blocks:
        if type(block) is Line:
            yield block.text
        elif type(block) is Paragraph:
            yield from _iterate_texts(block.lines)
        elif type(block) is Recap:
            yield from _iterate_texts(block.paragraphs)
        elif type(block) is Table:
            for row in block.rows:
                yield from row


def get_plain_text(text: RichText) -> str:
    return "".join([span if isinstance(span, str) else span.text for span in text])
