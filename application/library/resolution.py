"""Fills in the fields of an action that need a look-up, which no pure handler can make."""

from itertools import islice, product
from typing import get_args

from decklog import actions
from decklog import events as ev
from decklog.actions import Action
from decklog.actions.base.parameters import get_parameters
from decklog.actions.library import NO_SOURCE, PersonSource, ShipSource
from decklog.application.lookup import (
    can_read_other_campaigns,
    find_campaign,
    validate_campaign_name,
)
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import InvalidInputError, NoChangeError, NotFoundError
from decklog.errors.message import cite_command, cite_option
from decklog.events.base import get_id_field_names
from decklog.projections.audience import is_hidden, is_party
from decklog.rules.core.name_lists import split_name_list
from decklog.rules.core.name_resolution import (
    get_names_of_kinds,
    is_possible_name,
    parse_entry_number,
    resolve_action_names,
)
from decklog.rules.fleet.copies import parse_added_group
from decklog.rules.fleet.ship_types import get_custom_attribute_names
from decklog.rules.game_system.registry import get_system
from decklog.store import CampaignStore
from decklog.store.campaign_store import is_replaced_name
from decklog.text.matching import find_matches, normalize_name
lazy from decklog.application.library.catalog import Catalog, LibraryKind
lazy from decklog.application.library.stat_block import find_hit_dice, find_stat_block

_MAX_CANDIDATES = 50  # considered for a group; each may cost a replay

type _AddAction = actions.PersonAdd | actions.ShipAdd


def resolve_references(
    repository: CampaignRepository, action: Action, number: int, replaced: Action | None = None
) -> Action:
    """Return `action` with its resolved fields, as entry `number`. It amends any `replaced`."""
    if isinstance(action, actions.PersonAdd | actions.ShipAdd):
        return _resolve_source(repository, action, number, replaced)
    if isinstance(action, actions.UnretireAction):
        return _resolve_retired(repository, action, number, replaced)
    if isinstance(action, actions.CampaignRename):
        return _resolve_rename(repository, action)
    return action


def check_owners_not_retired(repository: CampaignRepository, action: Action) -> None:
    """Raise if a name in the ledger `action` matches nobody in play, but someone retired."""
    state = repository.get_state(repository.get_head().number)
    for parameter in get_parameters(type(action)):
        reference, value = parameter.entity_reference, getattr(action, parameter.field_name)
        if not (reference and value):
            continue
        names = get_names_of_kinds(state, reference.kinds, None)
        queries = [query for query in split_name_list(value) if not is_possible_name(query, names)]
        for query, kind in product(queries, get_args(LibraryKind)):
            retired_names = Catalog(repository, kind).get_retired_names()
            for entity_id in find_matches(query, retired_names)[:1]:
                raise NotFoundError(
                    f"{retired_names[entity_id]} is retired, and holds no tallies.",
                    t"{cite_command('spend')} with {cite_option('reason')} records a payment to "
                    t"them, {cite_command('tally', 'DEBT', '=0')} closes a debt to them, and "
                    t"{cite_command(f'{kind} unretire')} brings them back.",
                    parameters=(parameter.field_name,),
                )


def _resolve_rename(repository: CampaignRepository, action: actions.CampaignRename) -> Action:
    if validate_campaign_name(action.name) == repository.name:
        raise NoChangeError(f"The campaign is already called {action.name}.", "Give another name.")
    if is_replaced_name(action.name):
        raise InvalidInputError(
            f"'{action.name}' is reserved for a campaign that a restore replaces.",
            "Choose another name.",
        )
    state = repository.get_state(repository.get_head().number)
    return action.model_copy(update={"original_name": state.original_name or repository.name})


def _resolve_source(
    repository: CampaignRepository, action: _AddAction, number: int, replaced: Action | None
) -> Action:
    previous = replaced if isinstance(replaced, type(action)) else None
    if action.like and action.like.casefold() == NO_SOURCE:
        source = None
    elif action.like:
        # A recorded copy is kept: its original may have changed, or its campaign been deleted.
        copies = (action.source, previous.source if previous else None)
        source = next((copy for copy in copies if copy and copy.like == action.like), None)
        source = source or _find_named_source(
            _open_catalog(repository, action, number), action.like
        )
    elif (name := _get_generic_name(action)) and not _has_default_figures(previous, name):
        source = _find_group_source(_open_catalog(repository, action, number), action, name)
    else:
        source = None
    return action.model_copy(update={"source": source}) if source or action.source else action


def _resolve_retired(
    repository: CampaignRepository,
    action: actions.UnretireAction,
    number: int,
    replaced: Action | None,
) -> Action:
    if isinstance(replaced, type(action)) and replaced.name == action.name:
        return action.model_copy(update={"entity_id": replaced.entity_id})
    catalog = _open_catalog(repository, action, number)
    entity_id = catalog.find_retired(action.name)
    name = catalog.get_name(entity_id)
    return action.model_copy(update={"name": name, "entity_id": entity_id})


def _open_catalog(repository: CampaignRepository, action: Action, number: int) -> Catalog:
    is_ship = isinstance(action, actions.ShipAdd | actions.ShipUnretire)
    return Catalog(repository, "ship" if is_ship else "person", number)


def _has_default_figures(previous: _AddAction | None, member_name: str) -> bool:
    """Return whether `previous` added this group with default figures, which an amendment keeps."""
    if previous is None or previous.source or previous.like:
        return False
    return normalize_name(_get_generic_name(previous) or "") == normalize_name(member_name)


def _get_generic_name(action: _AddAction) -> str | None:
    """Return the name of a kind of creature or ship, if `action` adds that and no individual."""
    if group := parse_added_group(action):
        return group[0]
    if not isinstance(action, actions.PersonAdd):
        return None
    is_kind = action.name.islower() and not (action.hp or action.player)
    return action.name if action.summoned_by or is_kind else None


def _find_named_source(catalog: Catalog, like: str) -> PersonSource | ShipSource:
    """Return the source `like`. Either part of `CAMPAIGN:NAME` may contain a colon itself."""
    name, campaign_name = like, None
    may_name_campaign = ":" in like and can_read_other_campaigns.get()
    if may_name_campaign and not find_matches(like, catalog.get_source_names()):
        database = catalog.repository.event_store.database
        names = {str(id_): text for id_, text in CampaignStore(database).get_names().items()}
        colons = [index for index, character in enumerate(like) if character == ":"]
        colon = max(
            (index for index in colons if find_matches(like[:index], names)), default=colons[0]
        )
        campaign_id, full_name = find_campaign(database, like[:colon].strip() or like)
        name = like[colon + 1 :].strip()
        if full_name != catalog.repository.name:
            campaign_name = full_name
            own_system = get_system(catalog.state)
            catalog = Catalog(CampaignRepository(database, campaign_id, full_name), catalog.kind)
            if (system := get_system(catalog.state)) is not own_system:
                raise InvalidInputError(
                    f"{full_name} plays {system.title} and this campaign plays "
                    f"{own_system.title}, so the figures of '{name}' do not carry over.",
                    t"Give the figures as options, or use {cite_command(f'{catalog.kind} paste')}.",
                    parameters=("like",),
                )
    try:
        entity_id = catalog.find_source(name)
    except NotFoundError as error:
        error.parameters = ("like",)
        raise
    return _build_source(catalog, entity_id, like, campaign_name)


def _find_group_source(
    catalog: Catalog, action: _AddAction, member_name: str
) -> PersonSource | ShipSource | None:
    """Return the latest source called `member_name` that the new group would not disclose."""
    owner_id = None  # the summoner or the ship, whose secrecy and allegiance they take
    if isinstance(action, actions.PersonAdd):
        resolved = resolve_action_names(action, catalog.state)
        owner_id = resolved.summoned_by or resolved.by or resolved.ship
    is_owner_hidden = is_hidden(catalog.state, owner_id or "") and action.hidden is None
    is_concealed = action.secret or action.hidden or is_owner_hidden
    shows_numbers = is_party(catalog.state, owner_id) if action.party is None else action.party
    for entity_id in islice(catalog.iterate_stem_matches(member_name), _MAX_CANDIDATES):
        state = catalog.load_last_state(entity_id)
        is_character = entity_id in state.people and state.people[entity_id].sheet.player
        if (
            not is_character
            and (is_concealed or not is_hidden(state, entity_id))
            and (is_party(state, entity_id) or not shows_numbers)
        ):
            return _build_source(catalog, entity_id, None, None)
    return None


def _build_source(
    catalog: Catalog, entity_id: ev.Id, like: str | None, campaign: str | None
) -> PersonSource | ShipSource:
    state, text = catalog.load_last_state(entity_id), find_stat_block(catalog.stream, entity_id)
    if person := state.people.get(entity_id):
        # Without ids, which mean nothing in another campaign.
        sheet = person.sheet.model_copy(update=dict.fromkeys(get_id_field_names(ev.PersonSheet)))
        hit_dice = find_hit_dice(catalog.stream, entity_id, sheet.hp)
        return PersonSource(like=like, campaign=campaign, text=text, sheet=sheet, hit_dice=hit_dice)
    ship = state.ships[entity_id]
    crew = ship.able_hands + ship.disabled_hands
    return ShipSource(
        like=like,
        campaign=campaign,
        text=text,
        sheet=ship.sheet,
        crew=max(crew, _load_first_crew(catalog, entity_id)) if ship.has_crew_changed else crew,
        engines=tuple(ship.engines.values()),
        custom_names=tuple(sorted(get_custom_attribute_names(state, ship))),
    )


def _load_first_crew(catalog: Catalog, ship_id: ev.Id) -> int:
    """Return the hands that `ship_id` was added with. A copy does not inherit her losses."""
    return catalog.stream.replay_to(parse_entry_number(ship_id)).state.ships[ship_id].able_hands
