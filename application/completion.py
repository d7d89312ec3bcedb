"""The candidate values of an action's parameter, for tab completion."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress

from decklog.actions import Action
from decklog.actions.base.parameters import Parameter, get_parameters
from decklog.actions.base.selectors import MultipleReference, OwnerReference
from decklog.application.campaign import Campaign
from decklog.application.game_systems import find_parameter_overrides
from decklog.errors.exceptions import Refusal
from decklog.events import CAMPAIGN, Id
from decklog.projections.state import State
from decklog.rules.availability.field_values import get_suggested_values
from decklog.text.matching import find_unique_match


def list_candidate_values(
    action_type: type[Action],
    parameter: Parameter,
    arguments: Mapping[str, object],
    open_campaign: Callable[[], AbstractContextManager[Campaign]],
) -> list[str]:
    """Return the distinct values for `parameter`, given the `arguments` entered so far.

    `open_campaign` is called only if the values depend on the campaign. If it raises `Refusal`,
    the result has only the built-in values.
    """
    field_name, reference = parameter.field_name, parameter.entity_reference
    if parameter.choices:
        return list(find_parameter_overrides(open_campaign).rename_choices(parameter).choices)
    values = get_suggested_values(State(), action_type, field_name)
    if parameter.kind == "name" or values:
        with suppress(Refusal), open_campaign() as campaign:
            values = get_suggested_values(campaign.state(), action_type, field_name)
            if reference:
                owner_id = _find_owner_id(campaign, action_type, arguments)
                for kind in reference.kinds:
                    values += campaign.names(kind, owner_id).values()
    if library := parameter.library_reference:
        with suppress(Refusal), open_campaign() as campaign:
            items = campaign.list_library(library.kind, retired=library.is_retired)
            values += (item["source"] for item in items)
    if isinstance(reference, MultipleReference) and "person" in reference.kinds and values:
        values.append("party")
    if isinstance(reference, OwnerReference):
        values.append(CAMPAIGN)
    return list(dict.fromkeys(values))


def _find_owner_id(
    campaign: Campaign, action_type: type[Action], arguments: Mapping[str, object]
) -> Id | None:
    """Return the id of the first ship or person named, whose engines or conditions to list."""
    parameter = next(item for item in get_parameters(action_type) if item.entity_reference)
    query = arguments.get(parameter.field_name)
    if parameter.entity_reference and isinstance(query, str):
        names = {
            entity_id: name
            for kind in parameter.entity_reference.kinds
            for entity_id, name in campaign.names(kind).items()
        }
        with suppress(Refusal):
            return find_unique_match(query, names, "name")
    return None
