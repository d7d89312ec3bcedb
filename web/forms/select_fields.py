"""Fills a form's name and choice fields with their options and their selected values."""

from collections.abc import Mapping
from typing import Literal

from decklog.actions import Repair
from decklog.actions.base.field_types import split_name_prefix
from decklog.actions.base.selectors import join_ids, split_ids
from decklog.application.availability.draft import ActionDraft, Candidate
from decklog.events import Id
from decklog.text.formatting import join_words
from decklog.web.forms.fields import FormField, PrefixedInput, SelectOption, to_form_values

# Where a form's initial values come from: the button that opened it, the entry that it amends,
# or the same form before a selection changed.
FormSource = Literal["button", "entry", "redrawn"]

_ELSEWHERE_HEADING = "Elsewhere"
_OVERRIDE_HEADING = "As a ruling"
_HEADING_ORDER = ("", _ELSEWHERE_HEADING, _OVERRIDE_HEADING)


def populate_select_field(field: FormField, draft: ActionDraft, source: FormSource) -> None:
    """Set the options and values of `field`, and record its selection in `draft`."""
    parameter = field.parameter
    names = draft.get_names(parameter)
    options = _build_options(draft.list_candidates(parameter), names)
    if parameter.has_name_prefix:
        field.prefixed_inputs = _build_prefixed_inputs(field.values, options, names)
        return
    ids_by_name = {name: id_ for id_, name in names.items()}
    values = [ids_by_name.get(value, value) for value in field.values]
    field.values = split_ids(*values) if parameter.is_multi_select else values
    field.values = _choose_values(field, [option.value for option in options], draft, source)
    field.options = _include_selected_values(options, field.values, names)
    if parameter.is_multi_select:
        main_names = {option.value: option.text for option in field.options if not option.heading}
        field.groups = [
            SelectOption(join_ids(group.ids), group.name or "The party")
            for group in draft.list_groups(parameter, main_names)
        ]
    draft.select(parameter, field.values)


def _build_options(candidates: list[Candidate], names: Mapping[Id, str]) -> list[SelectOption]:
    """Return the options sorted by heading. A heading that all of them share is omitted."""
    options = [
        SelectOption(
            candidate.value,
            names.get(candidate.value) or candidate.value.replace("-", " "),
            _get_heading(candidate),
        )
        for candidate in candidates
    ]
    if len({option.heading for option in options}) == 1:
        return [option._replace(heading="") for option in options]
    return sorted(options, key=lambda option: _HEADING_ORDER.index(option.heading))


def _get_heading(candidate: Candidate) -> str:
    if candidate.needs_override:
        return _OVERRIDE_HEADING
    return _ELSEWHERE_HEADING if candidate.is_elsewhere else ""


def _choose_values(
    field: FormField, valid_values: list[str], draft: ActionDraft, source: FormSource
) -> list[str]:
    """Return the field's values, unless an earlier selection has invalidated them, or a default."""
    parameter, values = field.parameter, field.values
    if source == "redrawn":
        values = [value for value in values if set(split_ids(value)) <= set(valid_values)]
    if values:
        return values
    if parameter.is_required and not (parameter.is_multi_select and len(valid_values) > 1):
        return valid_values[:1]
    if draft.action_type is Repair and len(valid_values) == 1 and source != "entry":
        return valid_values  # with an amount, an empty `part` would mean the structure
    if source != "button":
        return []
    if parameter.is_multi_select:
        default_ids = draft.get_default_selection(parameter)
        return [id_ for id_ in valid_values if id_ in default_ids]
    return to_form_values(draft.find_needed_value(parameter))


def _include_selected_values(
    options: list[SelectOption], values: list[str], names: Mapping[Id, str]
) -> list[SelectOption]:
    """Return options that contain `values` in order, moving or adding them to the front if needed.

    Checkboxes are submitted in page order, which must match the order that was recorded.
    """
    options_by_value = {option.value: option for option in options}
    if values == [value for value in options_by_value if value in values]:
        return options
    selected = (
        options_by_value.get(value)
        or SelectOption(value, join_words(names.get(id_, id_) for id_ in split_ids(value)))
        for value in dict.fromkeys(values)
    )
    unselected = (option for option in options if option.value not in values)
    return [*(option._replace(heading="") for option in selected), *unselected]


def _build_prefixed_inputs(
    values: list[str], options: list[SelectOption], names: Mapping[Id, str]
) -> list[PrefixedInput]:
    """Return an input for each of `values`, and an empty one for each main option without any."""
    inputs = [
        PrefixedInput(SelectOption(id_ or "", names.get(id_ or "", "")), text)
        for id_, text in map(split_name_prefix, values)
    ]
    filled_ids = [item.owner.value for item in inputs]
    inputs += [
        PrefixedInput(option, "")
        for option in options
        if option.value not in filled_ids and not option.heading
    ]
    option_ids = [option.value for option in options]
    if filled_ids == [id_ for id_ in option_ids if id_ in filled_ids]:  # sorting keeps their order
        inputs.sort(key=lambda item: option_ids.index(item.owner.value))
    return inputs
