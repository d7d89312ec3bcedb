"""Render log entries, and an action's reply: its entry, its reminders and the next commands."""

from collections.abc import Iterable, Iterator
from typing import Any

from decklog import events as ev
from decklog.cli.context import CliContext
from decklog.cli.rendering.tables import render_table
from decklog.cli.terminal import StyledText, align_left, join_styled, print_warning, style_text
from decklog.text.words import strip_links
lazy from decklog.application.results import Reply
lazy from decklog.cli.typed_options import format_typed_input
lazy from decklog.projections.narrative.grouping import abridge_runs, group_volleys
lazy from decklog.projections.narrative.groups import ShotTable, TextItem
lazy from decklog.projections.status import Status

GUTTER_WIDTH = 6  # columns of the left margin, which has the entry's number
GUTTER = " " * GUTTER_WIDTH
_MAX_PADDED_CELL_WIDTH = 42


def _get_type_names(*event_types: type[ev.Event]) -> list[str]:
    return [event_type.model_fields["type"].default for event_type in event_types]


# Values of `TextItem.type`: an event type, or the type of a group of events.
_OUTCOME_TYPES = (
    *_get_type_names(ev.SuccessGained, ev.SuccessNegated, ev.RoundTied, ev.RollWon, ev.TurnBegan),
    *_get_type_names(ev.PartDamaged, ev.PersonDamaged, ev.RangeReached),
    "volley",
)
_MILESTONE_TYPES = _get_type_names(
    *(ev.ChaseEnded, ev.ComplicationBegan, ev.BoardingBegan, ev.BoardingWon),
    *(ev.PartStateChanged, ev.ShipStateChanged, ev.PersonStateChanged),
    *(ev.EnginesSilenced, ev.FightBegan, ev.Surrendered, ev.EncounterWon),
)
_MULTILINE_TYPES = _get_type_names(ev.Noted, ev.Remembered)
_QUOTED_TYPE = "quoted"
_STYLES_BY_TYPE: dict[str, dict[str, Any]] = {
    **{item_type: {"bold": True} for item_type in _OUTCOME_TYPES},
    **{item_type: {"bold": True, "fg": "yellow"} for item_type in _MILESTONE_TYPES},
    _QUOTED_TYPE: {"dim": True},
}


def render_entry(label: str, items: Iterable[TextItem], **style: Any) -> Iterator[StyledText]:
    """Yield an entry's lines, with `label` in the gutter. `style` replaces the styles by type."""
    margin = f"{label:<{GUTTER_WIDTH - 1}} "
    for item in group_volleys(list(items)):
        if isinstance(item, ShotTable):
            rows = render_table(item.head, item.rows, align=_align_shot_cell)
            yield from (join_styled(margin, row) for row in rows)
            continue
        indent = "  " if item.type == _QUOTED_TYPE else ""
        item_style = style or _STYLES_BY_TYPE.get(item.type)
        item_text = strip_links(item.text)
        for text in item_text.splitlines() if item.type in _MULTILINE_TYPES else [item_text]:
            styled_text = style_text(text, **item_style) if item_style else text
            yield join_styled(style_text(margin, dim=True), indent, styled_text)
            margin = " " * len(margin)


def _align_shot_cell(cell: str, width: int) -> str:
    """Limit the padding, so that a critical hit's long sum does not widen every other row."""
    return align_left(cell, min(width, _MAX_PADDED_CELL_WIDTH))


def render_reply(reply: Reply) -> Iterator[str]:
    yield from render_entry(f"#{reply.entry}", abridge_runs(reply.lines))
    for text in (*reply.reminders, *reply.turn_summary):
        yield style_text(GUTTER + text, bold=True)
    if reply.secret:
        yield style_text(f"{GUTTER}(secret)", fg="magenta")
    yield from render_reply_guidance(reply)


def print_reply(cli: CliContext, reply: Reply) -> None:
    reply.cite_input = lambda item: format_typed_input(cli.typed_args, item)
    cli.print_result(reply.to_json, lambda: render_reply(reply))
    for warning in reply.warnings:
        print_warning(warning)


def render_reply_guidance(reply: Reply) -> Iterator[StyledText]:
    return _render_guidance(reply.decisions, reply.next, reply.ships)


def render_status_guidance(status: Status) -> Iterator[StyledText]:
    flagships = status["encounter"]["ships"] if status["encounter"] else ()
    return _render_guidance(status["decisions"], status["next"], flagships)


def _render_guidance(
    decisions: list[str], command_names: list[str], flagships: Iterable[str]
) -> Iterator[StyledText]:
    """Yield the pending `decisions`, and a line that lists the commands that can come next."""
    for decision in decisions:
        yield style_text(f"! {decision}", fg="yellow")
    usages = {
        "round": f"round [R R] ({', then '.join(flagships)})",
        "ship add": "ship add NAME (a chase takes two ships)",
    }
    commands = " · ".join(usages.get(name, name) for name in command_names)
    yield style_text(f"Next: {commands}", fg="cyan")
