"""The fields that a replacement action inherits from the entry that it amends."""

from decklog.actions import ShipImport
from decklog.actions.base.action import Action
from decklog.actions.ships import SkillAttributesAction
from decklog.application.corrections.decisions import is_secret_decision, load_action
from decklog.events.serialization.entry import Decision

_ACTIONS_WITH_HIDDEN = (ShipImport, SkillAttributesAction)


def retain_omitted_fields(action: Action, base: Decision) -> Action:
    """Return `action` with the value in `base` of each of its `retained_fields` that it omits."""
    recorded_fields = dict(load_action(base)) if base.action else {}
    omitted = (recorded_fields.keys() & action.retained_fields) - action.model_fields_set
    return action.model_copy(update={name: recorded_fields[name] for name in omitted})


def retain_secrecy(action: Action, recorded: Decision, versions: list[Decision]) -> Action:
    """Return `action` with the `secret` and `hidden` of the entry, unless it sets them itself.

    Omitting either option must disclose nothing, even after the entry was struck.
    """
    is_secret = action.secret or is_secret_decision(recorded)
    update: dict[str, bool | None] = {"secret": is_secret}
    if isinstance(action, _ACTIONS_WITH_HIDDEN):
        was_hidden = _find_latest_hidden_value(versions)
        if action.hidden is None and was_hidden:
            update["hidden"] = True
        elif is_secret and action.hidden is False and was_hidden is False:
            update["hidden"] = None  # `--secret` overrides an earlier `--visible`
    return action.model_copy(update=update)


def _find_latest_hidden_value(versions: list[Decision]) -> bool | None:
    for action in map(load_action, versions):
        if isinstance(action, _ACTIONS_WITH_HIDDEN):
            return action.hidden
    return None
