"""The Jinja environment, with the filters, tests and globals that the templates use."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import partial
from typing import Any

import segno
from jinja2 import ChoiceLoader, Environment, PackageLoader

from decklog.actions.base.action import ACTIONS
from decklog.exporters.balance_chart import BalanceChart
from decklog.projections.amounts import format_change
from decklog.projections.descriptions import format_attribute, format_death_saves
from decklog.projections.history.statements import describe_line, summarize_changes
from decklog.projections.history.statistics import LUCK_EXPLANATION
from decklog.projections.narrative.grouping import group_for_page
from decklog.projections.status import PersonStatus, Status, TallyStatus, get_part_name
from decklog.projections.world import is_destination
from decklog.text.formatting import (
    capitalize_first,
    compress_ranges,
    format_count,
    format_duration,
    format_percent,
    format_signed,
)
from decklog.text.words import strip_links
from decklog.web.forms.labels import current_overrides, get_action_label, get_field_label
from decklog.web.forms.layout import build_menu, needs_form
from decklog.web.fragments import mark_fragment, render_fragment
from decklog.web.links import get_sheet_url, split_note
from decklog.web.message_formatter import format_help_text, format_page_message

_TABS = {
    "Table": "/gm",
    "Log": "/gm/log",
    "History": "/gm/history",
    "Ledger": "/gm/ledger",
    "Statistics": "/gm/stats",
    "Share": "/gm/share",
    "Campaigns": "/gm/campaigns",
}


def _split_by_session(encounters: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return one item for each game session in which each of `encounters` was played."""
    return [
        part | {"number": encounter["number"], "continued": index > 0}
        for encounter in encounters
        for index, part in enumerate(encounter["parts"])
    ]


def _group_by_holder(tallies: Iterable[TallyStatus]) -> dict[str | None, list[TallyStatus]]:
    """Group by the holder's name: None for the campaign, which is first, then ships and people."""
    groups: dict[str | None, list[TallyStatus]] = {}
    for tally in sorted(tallies, key=lambda tally: (bool(tally["person"]), bool(tally["ship"]))):
        groups.setdefault(tally["ship"] or tally["person"], []).append(tally)
    return groups


def _group_people_by_ship(status: Status) -> dict[str | None, list[tuple[str, PersonStatus]]]:
    """Group the people who are not in the turn order by the name of their ship, or by None."""
    ordered_names = (
        {slot["name"] for slot in status["encounter"]["order"]} if status["encounter"] else set()
    )
    groups = defaultdict(list)
    for name, person in status["people"].items():
        if name not in ordered_names:
            groups[person["ship"]].append((name, person))
    return groups


def _format_date(timestamp: str) -> str:
    date = datetime.fromisoformat(timestamp)
    return f"{date.day} {date:%b %Y}"


def _render_qr_code(url: str, title: str) -> str:
    """Return an SVG that is safe to inline: `title` is escaped, and `url` is only drawn."""
    return segno.make_qr(url).svg_inline(omitsize=True, light="#fff", title=title)


_environment = Environment(
    loader=ChoiceLoader([PackageLoader("decklog.web"), PackageLoader("decklog.exporters")]),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters.update(
    part_name=get_part_name,
    capitalize_first=capitalize_first,
    compress_ranges=compress_ranges,
    describe_line=describe_line,
    format_attribute=format_attribute,
    format_change=format_change,
    format_count=format_count,
    format_death_saves=lambda counts: format_death_saves(**counts),
    format_date=_format_date,
    format_duration=format_duration,
    format_help_text=format_help_text,
    format_message=format_page_message,
    format_percent=partial(format_percent, decimals=0),
    format_signed=format_signed,
    format_thousands="{:,}".format,
    get_action_label=get_action_label,
    group_for_page=group_for_page,
    group_by_holder=_group_by_holder,
    group_people_by_ship=_group_people_by_ship,
    mark_fragment=mark_fragment,
    render_qr_code=_render_qr_code,
    split_by_session=_split_by_session,
    split_note=split_note,
    strip_links=strip_links,
    summarize_changes=summarize_changes,
)
_environment.tests["destination"] = is_destination
_environment.tests["hurt"] = lambda person: person["hp"] < person["max"] or person["nonlethal"]
_environment.tests["reworded"] = lambda change: change.before != change.after
_environment.globals.update(
    ACTIONS=ACTIONS,
    BalanceChart=BalanceChart,
    LUCK_EXPLANATION=LUCK_EXPLANATION,
    TABS=_TABS,
    build_menu=build_menu,
    get_field_label=get_field_label,
    get_overrides=current_overrides.get,
    get_sheet_url=get_sheet_url,
    needs_form=needs_form,
    render_fragment=render_fragment,
)


def render_template(template_name: str, /, **context: object) -> str:
    return _environment.get_template(template_name).render(context)
