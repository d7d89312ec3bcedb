"""Stable ids: what an amended entry creates keeps its id, matched by name and not by position."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from decklog import events as ev
from decklog.actions import ShipImport
from decklog.application.corrections.decisions import get_command_name
from decklog.events import Id
from decklog.events.serialization.entry import Decision
from decklog.rules.core.context import format_id
from decklog.rules.core.name_groups import strip_member_label
from decklog.rules.core.name_resolution import parse_entry_number
from decklog.text.matching import normalize_name

# The fields of `Creation` that must agree, tried in order. Ties go by order of creation.
_KEYS = (
    ("owner", "name", "variant", "attributes"),
    ("owner", "stem", "variant", "attributes"),
    ("owner", "name", "variant"),
    ("owner", "stem", "variant"),
    ("name", "variant"),
    ("stem", "variant"),
    ("owner", "stem"),
    ("stem",),
)
_STEM_KEYS = tuple(key for key in _KEYS if "name" not in key)
_RENAME_KEYS = (("owner", "variant"), ("variant",))
_CREATION_EVENTS = {
    ev.ShipAdded,
    ev.PersonAdded,
    ev.EngineMounted,
    ev.ModifierAdded,
    ev.ConditionAdded,
    ev.InitiativeTaken,
}


class Creation(NamedTuple):
    """A ship, person, engine, modifier, condition or initiative slot that an entry creates."""

    id: Id
    owner: Id | None
    name: str
    stem: str  # the normalized name, without the label of a group's member
    variant: object = None  # what a modifier applies to; otherwise whether it is in a group
    attributes: str = ""  # a person's, to distinguish two groups of one name on one ship

    @property
    def kind(self) -> str:
        """The prefix letter of `id`."""
        return self.id[1]


class EnlargedGroup(NamedTuple):
    """A group to which an amendment adds members."""

    kept_ids: set[Id]
    added_names: list[str]


def _list_creations(decision: Decision) -> list[Creation]:
    """Return what `decision` creates, in order."""
    creations: dict[Id, Creation] = {}
    for creation in filter(None, map(_to_creation, decision.events)):
        if parse_entry_number(creation.id) == decision.number:
            creations.setdefault(creation.id, creation)
    sizes = Counter((item.kind, item.owner, item.stem) for item in creations.values())
    return [
        item._replace(variant=item.variant or sizes[item.kind, item.owner, item.stem] > 1)
        for item in creations.values()
    ]


def _to_creation(event: ev.Event) -> Creation | None:
    """Return the `Creation` for `event`, or None if it creates nothing that needs matching."""
    if type(event) not in _CREATION_EVENTS:  # a failed class pattern is slow on a pydantic model
        return None  # an entry creates at most one encounter and one complication
    match event:
        case ev.ShipAdded(ship=id_, sheet=ship):
            return _build_creation(id_, None, ship.name, has_label=ship.name[0].islower())
        case ev.PersonAdded(person=id_, sheet=person):
            creation = _build_creation(id_, person.ship, person.name, has_label=person.extra)
            return creation._replace(attributes=person.model_dump_json(exclude={"name", "ship"}))
        case ev.EngineMounted(engine=id_, sheet=engine):
            return _build_creation(id_, event.ship, engine.name, has_label=True)
        case ev.ModifierAdded(modifier=id_, sheet=modifier):
            creation = _build_creation(id_, modifier.ship, modifier.name, has_label=False)
            return creation._replace(variant=modifier.applies_to)
        case ev.ConditionAdded(condition=id_, sheet=condition):
            return _build_creation(id_, event.subject_id, condition.name, has_label=False)
        case ev.InitiativeTaken(count=id_, person=person_id):
            return Creation(id_, None, person_id, person_id)
    return None


def _build_creation(id_: Id, owner: Id | None, name: str, *, has_label: bool) -> Creation:
    stem = strip_member_label(name) if has_label else name
    return Creation(id_, owner, name, normalize_name(stem))


def match_ids(versions: Sequence[Decision], revised: Decision) -> dict[Id, Id]:
    """Map the ids that `revised` creates to those of the entry's `versions`, latest first.

    A creation with no match gets an id that no version has used. Unchanged ids are omitted.
    """
    creations = _list_creations(revised)
    if not creations:
        return {}
    latest = _list_creations(versions[0])
    creations_by_id: dict[Id, Creation] = {}
    for item in chain(latest, *map(_list_creations, versions[1:])):
        creations_by_id.setdefault(item.id, item)
    recorded = list(creations_by_id.values())
    # An unchanged action keeps its members in order, even if other entries renumber them.
    keys = _STEM_KEYS if revised.action == versions[0].action else _KEYS
    is_import = ShipImport.command_name in map(get_command_name, (versions[0], revised))
    ids: dict[Id, Id] = {}
    for kind in dict.fromkeys(item.kind for item in creations):  # owners come first
        new, old, previous = (
            [item for item in items if item.kind == kind] for items in (creations, recorded, latest)
        )
        new = [item._replace(owner=ids.get(item.owner or "", item.owner)) for item in new]
        _match_by_keys(new, old, keys, ids)
        if not is_import and _has_single_stem(new) and _has_single_stem(previous):
            _match_by_keys(new, previous, _RENAME_KEYS, ids)
        unused_ids = _iterate_unused_ids(kind, revised.number, {item.id for item in old})
        ids |= {item.id: next(unused_ids) for item in new if item.id not in ids}
    return {default_id: id_ for default_id, id_ in ids.items() if default_id != id_}


def _match_by_keys(
    new: list[Creation], old: list[Creation], keys: Sequence[Sequence[str]], ids: dict[Id, Id]
) -> None:
    """Add to `ids` each unpaired item of `new` that agrees on a key with one of `old`."""
    for fields in keys:
        paired_ids, candidates = set(ids.values()), defaultdict[object, deque[Id]](deque)
        for item in old:
            if item.id not in paired_ids:
                candidates[tuple(getattr(item, field) for field in fields)].append(item.id)
        for item in new:
            matching_ids = candidates[tuple(getattr(item, field) for field in fields)]
            if item.id not in ids and matching_ids:
                ids[item.id] = matching_ids.popleft()


def _has_single_stem(creations: list[Creation]) -> bool:
    """Return whether `creations` share one stem. If so in both versions, a new name is a rename."""
    return len({item.stem for item in creations}) == 1


def _iterate_unused_ids(kind: str, entry_number: int, used_ids: set[Id]) -> Iterator[Id]:
    ids = (format_id(kind, entry_number, ordinal) for ordinal in count(1))
    return (id_ for id_ in ids if id_ not in used_ids)


def find_enlarged_groups(recorded: Decision, revised: Decision) -> list[EnlargedGroup]:
    """Return each group of `recorded` to which `revised` adds members."""
    old_ids = {item.id for item in _list_creations(recorded)}
    groups = defaultdict(list)
    for item in _list_creations(revised):
        groups[item.kind, item.owner, item.stem].append(item)
    return [
        EnlargedGroup(kept_ids, added_names)
        for members in groups.values()
        if len(kept_ids := {item.id for item in members} & old_ids) > 1
        and (added_names := [item.name for item in members if item.id not in old_ids])
    ]
