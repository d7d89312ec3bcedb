"""Descriptions of the differences between two sheets, or between two statuses."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from decklog.projections.status import Status
from decklog.text.formatting import round_float

KeyPath = tuple[str, ...]

# Keys that add nothing to a label.
_UNLABELLED_KEYS = {"ships", "people", "parts", "chase", "encounter", "engines", "tallies"}
# Status keys whose values follow from others, and whose changes are therefore not listed.
_DERIVED_KEYS = {
    *("condition", "crew_condition", "crippled_by", "distance", "track", "reason"),
    *("shots_due", "lacking_initiative", "decisions", "next", "legal", "anyway"),
    *("title", "side", "targets", "beaten", "purses"),
}
_DETAIL_TEMPLATES = {"ship": "{}", "value": "{:+}", "initiative": "on {}", "rounds": "rounds: {}"}


def iterate_differences(
    before: Any, after: Any, path: KeyPath = ()
) -> Iterator[tuple[KeyPath, Any, Any]]:
    """Yield the key path, old value and new value of each difference in two nested mappings."""
    if before == after:
        return
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        before, after = _rename_parts(before), _rename_parts(after)
        for key in {**before, **after}:
            if (old := before.get(key)) != (new := after.get(key)):
                yield from iterate_differences(old, new, (*path, key))
    else:
        yield path, before, after


def _rename_parts(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return `values`. If they are a ship's sheet or status, her parts are keyed by name."""
    if not (values.get("part_names") and "parts" in values):
        return values
    names = values["part_names"]
    return {**values, "parts": {names.get(key, key): part for key, part in values["parts"].items()}}


def format_sheet_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Describe each difference between two dumped sheets, like `speed 6 → 7`."""
    return [
        f"{_format_label(path)} {_format_transition(old, new, _format_part_or_weapon)}"
        for path, old, new in iterate_differences(before, after)
        if path != ("crew_given",)
    ]


def format_status_changes(before: Status, after: Status) -> list[str]:
    """Describe each difference, like `lead: 1 → -1` or `Sea Wren sails hp: 300 → 280`."""
    return [
        f"{_format_label(path)}: {_format_status_change(old, new)}"
        for path, old, new in iterate_differences(_index_tallies(before), _index_tallies(after))
        if _DERIVED_KEYS.isdisjoint(path)
    ]


def _index_tallies(status: Status) -> dict[str, Any]:
    """Return `status` with its tallies keyed by label, so that only the changed ones differ."""
    tallies = {
        " ".join(filter(None, (tally["person"] or tally["ship"], tally["name"]))): (
            f"{tally['value']:,}" + (" (secret)" if tally.get("hidden") else "")
        )
        for tally in status["tallies"]
    }
    return {**status, "tallies": tallies}


def _format_label(path: KeyPath) -> str:
    label = " ".join(key for key in path if key not in _UNLABELLED_KEYS) or path[-1]
    return label.replace("_", " ")


def _format_status_change(before: Any, after: Any) -> str:
    if isinstance(value := before or after, Mapping) and not _is_score(value):
        return "gone" if before else "added"
    return _format_transition(before, after, _format_score_or_item)


def _format_transition(
    before: object, after: object, format_mapping: Callable[[Mapping[str, Any]], str]
) -> str:
    return f"{_format_value(before, format_mapping)} → {_format_value(after, format_mapping)}"


def _format_value(value: object, format_mapping: Callable[[Mapping[str, Any]], str]) -> str:
    match value:
        case Mapping():
            return format_mapping(value)
        case list() | tuple():
            return ", ".join(_format_value(item, format_mapping) for item in value) or "none"
        case bool():
            return "yes" if value else "no"
        case float():
            return str(round_float(round(value, 2)))
    return "none" if value is None else str(value)


def _format_part_or_weapon(sheet: Mapping[str, Any]) -> str:
    return str(sheet["name"]) if "name" in sheet else f"{sheet['max']} hp"


def _is_score(mapping: Mapping[str, object]) -> bool:
    return all(isinstance(value, int) for value in mapping.values())


def _format_score_or_item(item: Mapping[str, Any]) -> str:
    """Format the wins of each ship, or a named item like a modifier or condition."""
    if _is_score(item):
        return ", ".join(f"{name} {win_count}" for name, win_count in item.items())
    details = [
        template.format(item[key])
        for key, template in _DETAIL_TEMPLATES.items()
        if item.get(key) is not None
    ]
    if item.get("hidden"):
        details.append("secret")
    return f"{item['name']} ({', '.join(details)})" if details else str(item["name"])
