"""Resolution of the names that a GM types to the ids that the log stores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from decklog.actions import Action
from decklog.actions.base.field_types import (
    MAX_GROUP_SIZE,
    MAX_NAME_LENGTH,
    EntityKind,
    EntityReference,
    split_name_prefix,
)
from decklog.actions.base.input_validation import to_slug
from decklog.actions.base.parameters import get_parameters
from decklog.actions.base.selectors import (
    ID_SEPARATOR,
    CharactersReference,
    InterchangeableReference,
    MultipleReference,
    OwnerReference,
    SideReference,
    WholeGroupReference,
    join_ids,
    split_ids,
)
from decklog.errors.exceptions import InvalidInputError, NotFoundError, Refusal
from decklog.errors.message import cite_command, cite_option, join_messages
from decklog.events import CAMPAIGN, PARTY, Id, Modifier
from decklog.projections.audience import Audience, is_party
from decklog.projections.complications import format_complication
from decklog.projections.players import get_characters
from decklog.projections.sides import format_encounter_title, get_people_present, is_present
from decklog.projections.state import Ship, State
from decklog.text.formatting import compress_ranges, join_words
from decklog.text.matching import find_matches, find_unique_match, normalize_name
lazy from decklog.rules.core.name_groups import find_group_members, strip_member_label
lazy from decklog.rules.core.name_lists import split_name_list
lazy from decklog.rules.rulebook.condition_types import find_condition_type

_PARTY_KEYWORDS = {PARTY, "the party"}
_EVERYONE_KEYWORDS = {"everyone", "everybody"}
_CAMPAIGN_KEYWORDS = {CAMPAIGN, "the campaign"}
_ID_PATTERN = re.compile(r"@[a-z][0-9]+(\.[0-9]+)?")


def parse_entry_number(id_: Id) -> int:
    """Return the number of the entry that created `id_`: 12 for `@p12.3`."""
    return int(id_[2:].partition(".")[0])


def require_unused_name(name: str, used_names: Iterable[str]) -> None:
    """Raise if `name` looks like an id, or equals one of `used_names` after normalization."""
    if _ID_PATTERN.match(name):
        raise InvalidInputError(
            f"'{name}' looks like one of the log's own ids.", "Choose another name."
        )
    key = normalize_name(name)
    for used_name in used_names:
        if normalize_name(used_name) == key:
            raise InvalidInputError(
                f"The name {used_name} is taken.", "Choose another, or rename that one."
            )


def get_used_names(state: State, excluded_id: Id | None = None) -> list[str]:
    """Return the names of ships and people: one namespace, as `damage` and `heal` take either."""
    return [
        entity.sheet.name
        for entities in (state.ships, state.people)
        for id_, entity in entities.items()
        if id_ != excluded_id
    ]


def get_names_of_kind(state: State, kind: EntityKind, owner: Id | None = None) -> dict[Id, str]:
    """Return the name of each entity of `kind` by id. `owner` filters engines and conditions."""
    match kind:
        case "ship":
            return {id_: ship.name for id_, ship in state.ships.items()}
        case "person":
            return {id_: person.name for id_, person in state.people.items()}
        case "engine":
            ships = [ship for ship in state.ships.values() if owner in (None, ship.id)]
            return {id_: sheet.name for ship in ships for id_, sheet in ship.engines.items()}
        case "condition":
            bearer_ids = split_ids(owner) if owner else state.people | state.ships
            return {
                id_: condition.name
                for bearer_id in bearer_ids
                for id_, condition in state.get_entity(bearer_id).conditions.items()
            }
        case "modifier":
            modifiers = state.active_encounter.modifiers if state.active_encounter else {}
            labels = {id_: _format_modifier_label(state, sheet) for id_, sheet in modifiers.items()}
        case "complication":
            complications = state.current_complications.items()
            labels = {id_: format_complication(sheet, state) for id_, sheet in complications}
        case "paused":
            audience = Audience(state, is_gm=True)
            labels = {
                encounter.id: format_encounter_title(audience, encounter)
                for encounter in state.paused_encounters
            }
    return _number_duplicates(labels)


def _format_modifier_label(state: State, modifier: Modifier) -> str:
    suffix = ", speed" if modifier.applies_to == "speed" else ""
    return f"{modifier.name} ({state.get_name(modifier.ship)}{suffix})"


def _number_duplicates(labels: dict[Id, str]) -> dict[Id, str]:
    """Append an ordinal to each repeated label in place, oldest first, so each can be named."""
    total_counts, ordinals = Counter(map(normalize_name, labels.values())), Counter[str]()
    for id_, label in labels.items():
        if total_counts[key := normalize_name(label)] > 1:
            ordinals[key] += 1
            labels[id_] = f"{label} {ordinals[key]}"
    return labels


def get_names_of_kinds(
    state: State, kinds: Iterable[EntityKind], owner: Id | None
) -> dict[Id, str]:
    return {
        id_: name for kind in kinds for id_, name in get_names_of_kind(state, kind, owner).items()
    }


def group_interchangeable_engines(ship: Ship) -> list[list[Id]]:
    """Group the ids of the engines that one entry mounted and that differ only in name."""
    groups = defaultdict(list)
    for id_, sheet in ship.engines.items():
        statistics = (value for field, value in vars(sheet).items() if field != "name")
        groups[parse_entry_number(id_), *statistics].append(id_)
    return list(groups.values())


def resolve_name(
    state: State, query: str, kinds: tuple[EntityKind, ...], owner: Id | None = None
) -> Id:
    """Return the id of the one entity of `kinds` that `query`, a name or an id, identifies."""
    # Fast path: stored actions contain only ids, and listing a large fleet's names is slow.
    if ("ship" in kinds and query in state.ships) or ("person" in kinds and query in state.people):
        return query
    names = get_names_of_kinds(state, kinds, owner)
    if query in names:
        return query
    noun = join_words(("paused encounter" if kind == "paused" else kind for kind in kinds), "or")
    if _ID_PATTERN.fullmatch(query):
        raise NotFoundError(
            f"The {noun} named in this entry is not in play.", t"See {cite_command('status')}."
        )
    try:
        return find_unique_match(query, names, noun)
    except NotFoundError:
        is_role = "person" in kinds and not find_matches(query, names)
        if is_role and len(holder_ids := find_role_holders(state, query)) == 1:
            return holder_ids[0]
        member_names = [names[id_] for id_ in find_group_members(query, names)]
        if not member_names or find_matches(query, names):
            raise
        raise NotFoundError(
            f"'{query}' is a group: {join_words(compress_ranges(member_names))}.",
            f"Name one member, like {member_names[0]}.",
        ) from None


def find_role_holders(state: State, query: str) -> list[Id]:
    """Return everyone with the role `query`. The dead count, so a death never redirects it."""
    role = to_slug(query).removeprefix("the-")
    return [id_ for id_, person in state.people.items() if role in person.sheet.roles]


def resolve_selector(
    state: State,
    query: str,
    kinds: tuple[EntityKind, ...],
    owner: Id | None,
    *,
    selects_whole_group: bool = False,
) -> list[Id]:
    """Resolve a name, a group's plural, `party`, `all` (conditions), or a list of those."""
    if all(map(_ID_PATTERN.fullmatch, ids := split_ids(query))):
        return [resolve_name(state, id_, kinds, owner) for id_ in ids]
    names = get_names_of_kinds(state, kinds, owner)

    def select_item(item: str) -> list[Id]:
        return _select_ids(state, item, kinds, names, selects_whole_group)

    def require_item(item: str) -> list[Id]:
        try:
            return select_item(item) or [resolve_name(state, item, kinds, owner)]
        except Refusal as error:
            error.hint = join_messages((error.hint, _format_selector_hint(item, names)))
            raise

    items = split_name_list(query)
    # A name may itself contain a separator, like `Salt and Pepper`.
    if items in ([], [normalize_name(query)]) or find_matches(query, names):
        return require_item(query)
    return select_item(query) or [id_ for item in items for id_ in require_item(item)]


def _select_ids(
    state: State,
    query: str,
    kinds: tuple[EntityKind, ...],
    names: dict[Id, str],
    selects_whole_group: bool,
) -> list[Id]:
    """Return the ids that one item of a list selects. It selects none if it is ambiguous."""
    key = normalize_name(query)
    is_keyword = "person" in kinds and key in _PARTY_KEYWORDS | _EVERYONE_KEYWORDS
    if is_keyword and key not in map(normalize_name, names.values()):
        return _resolve_party(state) if key in _PARTY_KEYWORDS else _resolve_everyone(state)
    matching_ids = find_matches(query, names)
    if kinds == ("condition",) and key == "all" and not matching_ids:
        return list(names)
    if kinds == ("condition",) and not matching_ids:
        matching_ids = _find_conditions_by_alias(state, query, names)
    member_ids = find_group_members(query, names)
    if member_ids and set(matching_ids) <= set(member_ids):
        return member_ids
    if "person" in kinds and not matching_ids:
        return _find_characters(state, key)
    matching_names = {names[id_] for id_ in matching_ids}
    if selects_whole_group:
        matching_names = set(map(strip_member_label, matching_names))
    # One distinct name has several ids if it is a condition that several people have.
    return matching_ids if len(set(map(normalize_name, matching_names))) == 1 else []


def _find_conditions_by_alias(state: State, alias: str, names: dict[Id, str]) -> list[Id]:
    """Return the ids of the conditions that have the same rulebook type as `alias`."""
    type_name, _ = find_condition_type(state, alias)
    ids = (id_ for id_, name in names.items() if find_condition_type(state, name)[0] == type_name)
    return list(ids) if type_name else []


def _find_characters(state: State, player_key: str) -> list[Id]:
    """Return the characters of the player whose normalized name is `player_key`."""
    return [
        person.id
        for person in get_characters(state)
        if normalize_name(person.sheet.player or "") == player_key
    ]


def is_possible_name(query: str, names: dict[Id, str]) -> bool:
    """Return whether `query`, or each item of it, matches any of `names`, even ambiguously.

    It is cheaper than a failed resolution, which ranks every name for its hint.
    """

    def has_match(item: str) -> bool:
        is_keyword = (
            normalize_name(item) in _PARTY_KEYWORDS | _CAMPAIGN_KEYWORDS | _EVERYONE_KEYWORDS
        )
        return bool(is_keyword or find_matches(item, names) or find_group_members(item, names))

    items = split_name_list(query)
    return has_match(query) or (len(items) > 1 and all(map(has_match, items)))


def _format_selector_hint(query: str, names: dict[Id, str]) -> str:
    """Return the syntax for selecting several of `names`, if `query` looks like an attempt."""
    if find_group_members(f"all {query}", names):
        return f"For the whole group, type 'all {query}'."
    words = query.split()
    if len(words) > 1 and all(
        len(find_matches(word, names)) == 1 for word in words[:MAX_GROUP_SIZE]
    ):
        return f"For several, type {ID_SEPARATOR.join(words)[:MAX_NAME_LENGTH]}."
    return ""


def _resolve_party(state: State) -> list[Id]:
    living_ids = (id_ for id_, person in state.people.items() if person.state != "dead")
    party_ids = [id_ for id_ in living_ids if is_party(state, id_)]
    if not party_ids:
        raise NotFoundError(
            "The party has no people.", t"Add them to a ship that is marked {cite_option('party')}."
        )
    return party_ids


def _resolve_everyone(state: State) -> list[Id]:
    """Return the living people of the active encounter, or else the party."""
    people = get_people_present(state) if state.active_encounter else []
    return [person.id for person in people if person.state != "dead"] or _resolve_party(state)


def _resolve_recipients(state: State, query: str, reference: CharactersReference) -> list[Id]:
    """Resolve a selector in which `party` and, for owners, `campaign` are keywords."""
    is_stored = any(map(_ID_PATTERN.fullmatch, split_ids(query)))  # normalizing would break an id
    keys = split_ids(query) if is_stored else split_name_list(query)
    keys = [PARTY if key in _EVERYONE_KEYWORDS else key for key in keys]
    campaign_keywords = _CAMPAIGN_KEYWORDS if isinstance(reference, OwnerReference) else set()
    if (_PARTY_KEYWORDS | campaign_keywords).isdisjoint(keys):
        return resolve_selector(state, query, reference.kinds, None)
    ids = []
    for key in keys:
        if key in _PARTY_KEYWORDS:
            ids.append(PARTY)  # the handler expands it, so a rebase follows amended attendance
        elif key in campaign_keywords:
            ids.append(CAMPAIGN)
        else:
            ids += resolve_selector(state, key, reference.kinds, None)
    return ids


def _resolve_side_member(state: State, query: str, kinds: tuple[EntityKind, ...]) -> Id:
    """Return one of the ids that `query` selects, preferring one in the active encounter."""
    encounter, ids = state.active_encounter, []
    if encounter and normalize_name(query) in _PARTY_KEYWORDS:
        ids = [id_ for id_ in encounter.present_ids if is_party(state, id_)]
    ids = ids or resolve_selector(state, query, kinds, None, selects_whole_group=True)
    return next((id_ for id_ in ids if encounter and is_present(state, id_)), ids[0])


def _resolve_interchangeable_engines(state: State, query: str, ship_id: Id) -> list[Id]:
    """Return the engines that `query` matches. Several may match if they are interchangeable."""
    ship, ids = state.ships[ship_id], split_ids(query)
    if not all(id_ in ship.engines for id_ in ids):
        ids = find_matches(query, get_names_of_kind(state, "engine", ship_id))
    if ids and any(set(ids) <= set(group) for group in group_interchangeable_engines(ship)):
        return ids
    return [resolve_name(state, query, ("engine",), ship_id)]


def _narrow_kinds(state: State, query: str, reference: EntityReference) -> tuple[EntityKind, ...]:
    """Return the kinds to search for `query`.

    With `prefers_first_kind`, that is only the first kind if `query` matches a name of it, and is
    not the full name of an entity of another kind.
    """
    kinds = reference.kinds
    if not reference.prefers_first_kind or _ID_PATTERN.match(query):
        return kinds
    other_names = get_names_of_kinds(state, kinds[1:], None).values()
    if normalize_name(query) in map(normalize_name, other_names):
        return kinds
    return kinds[:1] if find_matches(query, get_names_of_kind(state, kinds[0])) else kinds


def _resolve_reference(
    state: State, query: str, reference: EntityReference, owner: Id | None
) -> str:
    """Return the stored form of the field value `query`, with ids in place of names."""
    kinds = _narrow_kinds(state, query, reference)
    try:
        if isinstance(reference, SideReference):
            return _resolve_side_member(state, query, kinds)
        if isinstance(reference, CharactersReference):
            return join_ids(dict.fromkeys(_resolve_recipients(state, query, reference)))
        if isinstance(reference, OwnerReference) and (
            normalize_name(query) in _CAMPAIGN_KEYWORDS | _PARTY_KEYWORDS
        ):
            return CAMPAIGN
        if isinstance(reference, MultipleReference):
            is_group = isinstance(reference, WholeGroupReference)
            ids = resolve_selector(state, query, kinds, owner, selects_whole_group=is_group)
            return join_ids(dict.fromkeys(ids))
        if isinstance(reference, InterchangeableReference) and owner:
            return join_ids(_resolve_interchangeable_engines(state, query, owner))
        if not reference.is_prefix:
            return resolve_name(state, query, kinds, owner)
        name, value = split_name_prefix(query)
        return f"{resolve_name(state, name, kinds)}:{value}" if name else value
    except Refusal as error:
        error.hint = join_messages((error.hint, reference.not_found_hint))
        raise


def resolve_action_names[ActionT: Action](action: ActionT, state: State) -> ActionT:
    """Return `action` with an id in place of every name.

    Engines and conditions are looked up on the entity in the first non-repeatable name field.
    """
    updates: dict[str, object] = {}
    owner: Id | None = None
    for parameter in get_parameters(type(action)):
        reference, field_name = parameter.entity_reference, parameter.field_name
        if not (reference and (value := getattr(action, field_name))):
            continue
        if parameter.is_repeatable:
            updates[field_name] = tuple(
                _resolve_reference(state, query, reference, owner) for query in value
            )
        else:
            updates[field_name] = id_ = _resolve_reference(state, value, reference, owner)
            owner = owner or id_
    return action.model_copy(update=updates) if updates else action
