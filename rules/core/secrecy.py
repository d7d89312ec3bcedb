"""The two rules that keep secrets: a secret entry introduces nothing, and a name stays secret."""

from collections.abc import Iterable
from difflib import get_close_matches

from decklog import events as ev
from decklog.actions import Action
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.audience import is_known
from decklog.projections.state import State
from decklog.projections.visibility.knowledge import KnownAttribute, get_known_attributes
from decklog.rules.core.context import DecisionContext
from decklog.text.formatting import compress_ranges, join_words
from decklog.text.matching import find_close_match
from decklog.text.words import get_word_keys
lazy from decklog.rules.core.name_groups import get_name_stem

_MAX_NAMES_LENGTH = 200
_MIN_CONTAINED_SIMILARITY = 0.9  # stricter than for a whole name, since every word is tried


class ConcealmentRequiredError(Exception):
    """A secret action would introduce `ids` to the players.

    `Simulator` catches this, and decides the action again after a `Concealed` event for `ids`.
    """

    def __init__(self, ids: tuple[ev.Id, ...]) -> None:
        super().__init__(ids)
        self.ids = ids


def find_unknown_entities(state: State, action: Action) -> list[ev.Id]:
    """Return the ships and people that `action` refers to, and that the players have not met."""
    referenced_ids = action.get_referenced_ids()
    return [
        id_
        for id_ in (*state.ships, *state.people)
        if id_ in referenced_ids and not is_known(state, id_)
    ]


def check_still_unknown(state: State, ids: Iterable[ev.Id]) -> None:
    """Raise `ConcealmentRequiredError` for those of `ids` that the players know in `state`."""
    remaining_ids = (id_ for id_ in ids if id_ in state.ships or id_ in state.people)
    if introduced_ids := tuple(id_ for id_ in remaining_ids if is_known(state, id_)):
        raise ConcealmentRequiredError(introduced_ids)


def check_nothing_introduced(
    state: State, known_before: set[KnownAttribute], *, is_inherited: bool = False
) -> None:
    """Refuse if `state` shows the players a ship, person, name or side not in `known_before`.

    `is_inherited` means that the entry is secret because of its spell or item, not `--secret`.
    """
    introduced = get_known_attributes(state) - known_before
    if not introduced:
        return
    subjects = {item.subject for item in introduced}
    old_names = {item.subject: str(item.value) for item in known_before if item.attribute == "name"}
    ids = (id_ for id_ in (*state.ships, *state.people) if id_ in subjects)
    names = (old_names.get(id_) or state.get_name(id_) for id_ in ids)
    description = join_words(compress_ranges(names))[:_MAX_NAMES_LENGTH]
    if subjects <= old_names.keys():
        attributes = join_words(sorted({item.attribute for item in introduced}))
        description = f"the new {attributes} of {description}"
    if is_inherited:
        raise RuleViolationError(
            f"The players would see {description}, but the spell or item has a secret name.",
            t"Leave out {cite_option('spell')} and {cite_option('item')}, or first "
            t"{cite_command('declassify')} the entry that made the name secret.",
            parameters=("spell", "item"),
        )
    raise RuleViolationError(
        f"The players would see {description}, so this cannot be secret.",
        t"Leave out {cite_option('secret')}, or first hide them with {cite_command('ship set')} or "
        t"{cite_command('person set')} and {cite_option('hidden')}. "
        t"An entry that is secret already needs {cite_command('declassify')}.",
        parameters=("secret", "hidden"),
    )


def is_secret_name(state: State, name: str) -> bool:
    """Return whether `name` equals or misspells a secret name that was not declassified."""
    if not state.secret_names:
        return False
    secrecy_by_stem = _get_secrecy_by_stem(state)
    if (stem := get_name_stem(name)) in secrecy_by_stem:
        return secrecy_by_stem[stem]
    secret_stems = (key for key, is_secret in secrecy_by_stem.items() if is_secret)
    return find_close_match(stem, secret_stems) is not None


def contains_secret_name(state: State, name: str) -> bool:
    """Return whether some words of `name` spell or misspell a secret name: `Skullport docks`."""
    if state.secret_names.get(name) is False:
        return False
    words = get_word_keys(name.replace("'s", "s"))
    for secret_name in list_secret_names(state):
        secret_words = get_word_keys(secret_name.lower().removeprefix("the ").replace("'s", "s"))
        phrase, length = " ".join(secret_words), len(secret_words)
        runs = [" ".join(words[index : index + length]) for index in range(len(words) - length + 1)]
        if phrase and get_close_matches(phrase, runs, cutoff=_MIN_CONTAINED_SIMILARITY):
            return True
    return False


def list_secret_names(state: State) -> list[str]:
    """Return the names that are secret now, in any spelling that was recorded."""
    secrecy_by_stem = _get_secrecy_by_stem(state)
    return [name for name in state.secret_names if secrecy_by_stem[get_name_stem(name)]]


def _get_secrecy_by_stem(state: State) -> dict[str, bool]:
    return {get_name_stem(name): is_secret for name, is_secret in state.secret_names.items()}


def inherit_secrecy(context: DecisionContext, name: str, *, is_hidden: bool = False) -> None:
    """Make the entry secret if `name` is a secret name, or names something that `is_hidden`.

    An entry that was declassified stays public when it is decided again.
    """
    if context.is_secret or not (is_hidden or is_secret_name(context.state, name)):
        return
    declassification = ev.NameDeclassified(name=name)
    if context.recorded and declassification in context.recorded.events:
        context.emit(declassification)
    else:
        context.update_action(secret=True)
