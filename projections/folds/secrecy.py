"""Folds of concealment, and of the registry of secret names."""

from decklog import events as ev
from decklog.projections.folds.registry import register_fold
from decklog.projections.state import State


def register_name(state: State, name: str, *, is_secret: bool = True) -> None:
    """Make `name` the newest key of `state.secret_names`, so that it overrides other spellings."""
    state.secret_names.pop(name, None)
    state.secret_names[name] = is_secret


def register_hidden_names(state: State, *sheets: ev.Sheet | ev.Weapon) -> None:
    for sheet in sheets:
        if sheet.hidden:
            register_name(state, sheet.name)


@register_fold(ev.NameDeclassified)
def fold_name_declassified(state: State, event: ev.NameDeclassified) -> None:
    register_name(state, event.name, is_secret=False)


@register_fold(ev.Concealed)
def fold_concealed(state: State, event: ev.Concealed) -> None:
    hidden = {"hidden": True}
    for member_id in event.members:
        if person := state.people.get(member_id):
            person.sheet = person.sheet.model_copy(update=hidden)
        else:
            ship = state.ships[member_id]
            ship.sheet = ship.sheet.model_copy(update=hidden)
