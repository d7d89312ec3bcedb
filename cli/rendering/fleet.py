"""Render the status of ships and people, with bars for their hit points."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from math import ceil

from decklog.cli.terminal import (
    StyledText,
    align_left,
    escape_text,
    join_styled,
    measure_width,
    style_text,
)
from decklog.projections.descriptions import (
    format_attribute,
    format_condition_label,
    format_death_saves,
    format_remaining_time,
)
from decklog.projections.status import ConditionStatus, PersonStatus, ShipStatus, get_part_name
from decklog.text.formatting import compress_ranges, format_count, format_signed

NO_SHIP_HEADING = "Aboard no ship"
_PART_BAR_WIDTH = 20
_PERSON_BAR_WIDTH = 10
_BAR_COLOURS = {"ok": "green", "broken": "yellow", "staggered": "yellow", "disabled": "yellow"}


def render_ship_summary(name: str, ship: ShipStatus) -> StyledText:
    """Return one line with the ship's heading and her damaged parts."""
    damaged_parts = [
        f"{get_part_name(ship, part_name)} "
        + (f"{part['hp']}/{part['max']}" if "hp" in part else part["condition"])
        for part_name, part in ship["parts"].items()
        if part["condition"] != "sound"
    ]
    return join_styled(_render_ship_heading(name, ship), *damaged_parts, separator=" · ")


def render_ship(name: str, ship: ShipStatus, *, show_engines: bool) -> Iterator[str]:
    """Yield the ship's heading, skills and parts. Unmanned engines are always listed."""
    yield _render_ship_heading(name, ship)
    if "command" in ship:
        causes = ", ".join(ship.get("seamanship_penalties", ()))
        yield join_styled(
            f"  Command {format_signed(ship['command'])}",
            f"Seamanship {format_signed(ship['seamanship'])}" + (f" ({causes})" if causes else ""),
            f"aims at the {get_part_name(ship, ship['aim'])}" if ship["engines"] else None,
            separator=" · ",
        )
    for part_name, part in ship["parts"].items():
        label = f"  {get_part_name(ship, part_name):<10}"
        if "hp" not in part:
            yield label + part["condition"]
            continue
        bar = _render_bar(part["hp"], part["max"], part["state"], _PART_BAR_WIDTH)
        yield join_styled(
            join_styled(label, bar),
            f"{part['hp']:>4}/{part['max']:<4}",
            f"AC {part['ac']}" if "ac" in part else None,
            f"threshold {part['threshold']}" if part.get("threshold") else None,
            style_text(part["state"], fg="red") if part["state"] != "ok" else None,
            separator=" ",
        )
    engines = ship.get("engines", {})
    for engine, engine_names in groupby(engines, key=engines.__getitem__):
        is_manned = engine.get("manned", True)
        if show_engines or not is_manned:
            line = (
                f"  {', '.join(compress_ranges(engine_names))}: {engine['type']}, "
                f"{engine['damage']}, attack {format_signed(engine['attack'])}"
            )
            yield line if is_manned else f"{line} (unmanned)"


def _render_ship_heading(name: str, ship: ShipStatus) -> StyledText:
    tags = [ship["type"], "party" if ship["party"] else None, _get_visibility_tag(ship)]
    crew = f"crew {ship.get('crew', ship['crew_condition'])}"
    if ship.get("disabled"):
        crew += f" ({ship['disabled']} disabled)"
    return join_styled(
        join_styled(style_text(name, bold=True), f" ({', '.join(filter(None, tags))})"),
        f"speed {ship['speed']}" if "speed" in ship else None,
        crew,
        format_count(ship["prisoners"], "prisoner") if "prisoners" in ship else None,
        ", ".join(map(_format_condition, ship.get("conditions", ()))),
        style_text(f"crippled: {ship['crippled_by']}", fg="red") if ship["crippled"] else None,
        separator=" · ",
    )


def has_damage_or_conditions(person: PersonStatus) -> bool:
    return bool(person["condition"] != "unhurt" or person.get("nonlethal") or person["conditions"])


def render_people(
    people: Mapping[str, PersonStatus], *, show_details: bool = False
) -> Iterator[StyledText]:
    """Yield one line for each person. `show_details` adds their attributes and weapons."""
    name_width = max((measure_width(escape_text(name)) for name in people), default=0)
    for name, person in people.items():
        health: list[str] = [person["condition"]]  # all that players see of hidden hit points
        if "hp" in person:
            health = [
                _render_bar(person["hp"], person["max"], person["state"], _PERSON_BAR_WIDTH),
                f"{person['hp']:>3}/{person['max']:<3} AC {person['ac']:<2}",
                "" if person["state"] == "ok" else style_text(person["condition"], fg="red"),
            ]
        label = f"  {align_left(escape_text(name), name_width)}"
        yield join_styled(label, *health, _format_notes(person, show_details), separator="  ")


def _format_notes(person: PersonStatus, show_details: bool) -> str:
    notes = [
        f"{person['temporary']} temporary" if person.get("temporary") else None,
        f"{person['nonlethal']} nonlethal" if person.get("nonlethal") else None,
        format_death_saves(**person["death_saves"]) if "death_saves" in person else None,
        *person["roles"],
        _get_visibility_tag(person),
        "prisoner" if person.get("prisoner") else None,
        "absent" if person.get("absent") else None,
        person.get("held"),
        *map(_format_condition, person["conditions"]),
    ]
    if show_details:
        notes += (format_attribute(*item) for item in person.get("figures", {}).items())
        notes += (f"{name} ({summary})" for name, summary in person.get("weapons", {}).items())
    return ", ".join(filter(None, notes))


def _render_bar(hit_points: int, max_hit_points: int, state: str, width: int) -> StyledText:
    """Return a bar that is empty only at 0 hit points or fewer, and full only at the maximum."""
    filled_width = ceil(max(hit_points, 0) * width / max_hit_points)
    if hit_points < max_hit_points:
        filled_width = min(filled_width, width - 1)
    bar = "█" * filled_width + "░" * (width - filled_width)
    return style_text(bar, fg=_BAR_COLOURS.get(state, "red"))


def _get_visibility_tag(entity: ShipStatus | PersonStatus) -> str | None:
    if entity.get("hidden"):
        return "hidden"
    return "unmet" if entity.get("met") is False else None


def _format_condition(condition: ConditionStatus) -> str:
    remaining_time = condition.get("remaining") or format_remaining_time(condition["rounds"])
    name = f"{condition['name']} {condition['hp']}" if "hp" in condition else condition["name"]
    return format_condition_label(name, remaining_time, "hidden" in condition)
