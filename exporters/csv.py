"""Renders the story as CSV, with a row for each event, and no cell that is read as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from io import StringIO

from decklog import events as ev
from decklog.events import Event
from decklog.projections.narrative.records import NarrativeEntry
from decklog.projections.world import World
from decklog.text.formatting import escape_control_characters, round_float
from decklog.text.words import strip_links

_GM_COLUMNS = ("entry", "time", "secret", "encounter")
_COLUMNS = ("date", "session", "scene", "event", "who", "amount", "lead", "minutes", "text")
_WORLD_COLUMNS = ("world_date", "world_time", "location")
# The column `amount` is the first of these numeric fields that an event has.
AMOUNT_FIELDS = ("total", "lost", "amount", "gained", "twenties", "change", "count")
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel decodes UTF-8 in the local code page
_FORMULA_PREFIXES = "=+-@＝＋－＠"
# Where the delimiter is a semicolon, a spreadsheet starts a cell after each one and each newline.
_INNER_FORMULA_PATTERN = re.compile(r'[;\n](?=[ "]*(?:=|[-+@]\S))')


def render_csv(body: Iterable[str], *, is_gm: bool, has_world: bool) -> Iterator[str]:
    """Yield the file in chunks. Only the GM's has times, whose gaps disclose secret entries."""
    columns = (*(_GM_COLUMNS if is_gm else ()), *_COLUMNS, *(_WORLD_COLUMNS if has_world else ()))
    yield BYTE_ORDER_MARK + ",".join(columns) + "\n"
    yield from body


def render_csv_rows(entries: Iterable[NarrativeEntry], *, is_gm: bool, has_world: bool) -> str:
    """Return a row for each record of `entries`."""
    buffer = StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(_build_rows(entries, is_gm, has_world))
    return buffer.getvalue()


def _build_rows(
    entries: Iterable[NarrativeEntry], is_gm: bool, has_world: bool
) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for entry in entries:
        entry_cells: tuple[object, ...] = (_escape_recurring_cell(entry.at[:10]),)
        if is_gm:
            time, secret = escape_cell(entry.at[11:19]), "secret" if entry.secret else ""
            entry_cells = (entry.entry, time, secret, entry.encounter, *entry_cells)
        title = _escape_recurring_cell(entry.encounter_title)
        world_cells = _build_world_cells(entry.world) if has_world else ()
        for record in entry.lines:
            event_type = type(record.event)
            fields = record.event.__dict__  # a field that is withheld or not of this type is absent
            minutes = fields.get("minutes")
            record_cells = (
                # An entry that starts a game session can also end the previous one.
                fields["number"] if event_type is ev.SessionEnded else entry.session,
                title,
                fields["type"],
                _escape_recurring_cell(record.subject_name),
                fields.get(_find_amount_field(event_type)),
                fields.get("lead"),
                None if minutes is None else round_float(minutes),
                escape_cell(strip_links(record.text)),
            )
            rows.append(entry_cells + record_cells + world_cells)
    return rows


def _build_world_cells(world: World | None) -> tuple[str, ...]:
    status = (world or World(None, None)).to_json()
    return tuple(map(_escape_recurring_cell, (status["date"], status["time"], status["location"])))


@cache
def _find_amount_field(event_type: type[Event]) -> str:
    fields = event_type.model_fields
    return next(
        (
            name
            for name in AMOUNT_FIELDS
            if name in fields and fields[name].annotation in (int, ev.Amount)
        ),
        "",
    )


def escape_cell(text: str | None) -> str:
    if not text:
        return ""
    if ";" in text or not text.isprintable():
        text = "\n".join(map(escape_control_characters, text.splitlines()))
        text = _INNER_FORMULA_PATTERN.sub(r"\g<0>'", text)
    return "'" + text if text.lstrip()[:1] in _FORMULA_PREFIXES else text


_escape_recurring_cell = lru_cache(maxsize=256)(escape_cell)
