"""Reminders about what an entry did not do, where the GM may assume that it did."""

from collections.abc import Iterable, Iterator, Sequence

from decklog import events as ev
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.audience import is_party, is_unmet
from decklog.projections.players import get_characters
from decklog.projections.sides import get_active_creatures, has_known_consorts
from decklog.projections.state import Person, State
from decklog.rules.combat.condition_modifiers import get_condition_modifiers
from decklog.rules.core.d20 import get_d20_effects
from decklog.rules.game_system.registry import get_system
from decklog.rules.guidance.ship_reminders import iterate_ship_reminders
from decklog.rules.guidance.unplayed_effects import iterate_unplayed_effects, list_riders
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import KNOWN_ROLES
from decklog.text.formatting import compress_ranges, join_words
from decklog.text.matching import find_close_match, normalize_name
lazy from decklog.projections.descriptions import format_condition_effects
lazy from decklog.rules.core.name_groups import has_spelled_count
lazy from decklog.rules.ledger.reminders import iterate_ledger_reminders

_HIT_OUTCOMES = ("hit", "threat", "critical")


def iterate_reminders(events: Sequence[ev.Event], state: State) -> Iterator[str]:
    """Return the distinct reminders for one entry's `events`. `state` is the state after them."""
    reminders: list[str | None] = []
    attack = None
    for index, event in enumerate(events):
        match event:
            case ev.PersonAttacked():
                attack = event
            case ev.Rolled(source="called") if event.outcome and not event.modifiers:
                reminders.append(format_omitted_hidden_modifiers(event, state))
            case ev.Rolled(source="typed", veiled=True):
                reminders.append(format_missing_d20(event, state))
            case ev.EncounterBegan() if state.active_encounter:
                reminders.append(_format_enemies_aboard(state))
            case ev.FlagshipNamed() if index > 0 and has_known_consorts(state, event.ship):
                # Not the first event, so the rules chose the flagship instead of the GM.
                command = cite_command("flagship", "SHIP")
                reminders.append(format_message(t"{command} names another to lead."))
            case ev.FateDecided() if event.fate != "released":
                reminders += _iterate_fate_reminders(event, state)
            case ev.BoardingWon() | ev.EncounterWon():
                reminders += _iterate_freed_ship_reminders(state)
            case ev.GroupDeparted() if _could_hold_group(event, events):
                undo, prize = cite_command("undo"), cite_command("prize", cite_option("prisoners"))
                reminders.append(format_message(t"To hold them prisoner: {undo}, and {prize}."))
            case ev.FiguresCopied(by_name=True):
                option = cite_option("like", "none")
                reminders.append(format_message(t"For the default figures, add {option}."))
            case ev.CampaignRenamed():
                serve = cite_command("serve")
                reminders.append(format_message(t"The next {serve} gives the pages new links."))
            case ev.PersonAdded() if event.sheet.player:
                reminders.append(_format_other_characters(event, state))
                reminders += _iterate_typo_reminders(event, state)
            case ev.PersonAdded() if not event.sheet.extra and has_spelled_count(event.sheet.name):
                reminders.append(
                    f"{event.sheet.name} is one creature. For a group, write the count in digits."
                )
                reminders += _iterate_typo_reminders(event, state)
            case ev.TallyChanged() | ev.XpOffered():
                reminders += iterate_ledger_reminders(event, state)
            case _:
                reminders += _iterate_typo_reminders(event, state)
        if (
            attack
            and isinstance(event, ev.Rolled | ev.PersonAttacked)
            and event.outcome in _HIT_OUTCOMES
        ):
            reminders.append(_format_unapplied_hit(attack, events[index + 1 :], state))
    reminders += iterate_unplayed_effects(events, state)
    reminders += iterate_ship_reminders(events, state)
    reminders.append(_format_unwitnessed_state_changes(events, state))
    return iter(dict.fromkeys(filter(None, reminders)))


def _format_other_characters(event: ev.PersonAdded, state: State) -> str | None:
    """List the player's earlier characters, who would go on taking XP and shares."""
    player = event.sheet.player or ""
    names = join_words(
        person.name
        for person in get_characters(state)
        if person.id != event.person
        and not event.sheet.extra
        and normalize_name(person.sheet.player or "") == normalize_name(player)
    )
    command = cite_command("person set", "NAME", cite_option("player", "none"))
    return format_message(t"{player} also plays {names}. {command} ends that.") if names else None


def _could_hold_group(departure: ev.GroupDeparted, events: Sequence[ev.Event]) -> bool:
    """Return whether `events` take a prize, and did not take all of `departure` off her."""
    moved_ids = {event.person for event in events if type(event) is ev.PersonChanged}
    has_prize = any(type(event) is ev.FateDecided and event.fate == "prize" for event in events)
    return has_prize and not moved_ids.issuperset(departure.members)


def _format_unwitnessed_state_changes(events: Sequence[ev.Event], state: State) -> str | None:
    """List the people who changed state while unmet, since the players' story will omit it."""
    ids = dict.fromkeys(event.person for event in events if type(event) is ev.PersonStateChanged)
    unmet_ids = (id_ for id_ in ids if id_ in state.people and is_unmet(state, id_))
    names = join_words(compress_ranges(map(state.get_name, unmet_ids)))
    return f"The players have not met {names}, so they are not told of this." if names else None


def _format_enemies_aboard(state: State) -> str | None:
    """List the people who oppose their own ship by default, as they may just be passengers."""
    enemies = (
        person for person in get_active_creatures(state) if person.id not in state.encounter.sides
    )
    names = join_words(compress_ranges(person.name for person in enemies))
    if not names:
        return None
    return format_message(
        t"Aboard, and against their ship: {names}. "
        t"{cite_command('join', 'NAME', cite_option('with', 'SHIP'))} "
        t"or any {cite_option('role')} makes a friend of one."
    )


def _iterate_fate_reminders(event: ev.FateDecided, state: State) -> Iterator[str]:
    """Yield a reminder about party members aboard a sunk ship."""
    if event.fate == "sunk":
        party_names = join_words(
            person.name
            for person in state.get_people_aboard(event.ship)
            if person.state != "dead" and is_party(state, person.id)
        )
        if party_names:
            command = cite_command("person set", "NAME", cite_option("ship", "SHIP"))
            yield format_message(t"Still aboard her: {party_names}. {command} takes them off.")


def _iterate_freed_ship_reminders(state: State) -> Iterator[str]:
    """Yield a reminder for each ship on the winning side that had surrendered."""
    encounter = state.encounter
    winning_side = encounter.sides.get(encounter.winner_id or "")
    if winning_side is None:
        return
    for id_ in encounter.get_member_ids(winning_side):
        if id_ in state.ships and encounter.exits.get(id_) == "surrendered":
            yield f"{state.get_name(id_)} had surrendered, and is free again."


def _iterate_typo_reminders(event: ev.Event, state: State) -> Iterator[str]:
    """Yield likely typos in the name of a condition or role, where any new name is accepted."""
    names: Iterable[str]
    match event:
        case ev.ConditionAdded(sheet=sheet) if not (
            format_condition_effects(sheet) or find_condition_type(state, sheet.name)[0]
        ):
            known_names = [key.replace("-", " ") for key in get_rulebook(state).condition]
            names, description = [sheet.name], "only a label"
        case ev.PersonAdded() | ev.PersonChanged():
            known_names = KNOWN_ROLES
            names, description = event.sheet.roles, "a role with no effect"
        case _:
            return
    for name in names:
        if suggestion := find_close_match(name, known_names):
            yield f"'{name}' is {description}. Did you mean {suggestion}?"


def _find_modifying_condition_names(roll: ev.Rolled, state: State, person: Person) -> set[str]:
    """Return the names of the conditions of `person` that modify `roll`, or its damage."""
    rules = get_system(state).rolls
    for kind, purpose in rules.SAVE_PURPOSES.items():
        if roll.purpose == purpose:
            effects = get_d20_effects(state, person.id, "saves", f"{kind} saves")
            _, save_modifiers = rules.compute_save_bonus(state, person, kind)
            return {*save_modifiers.terms, *effects.hidden_causes}
    effects = get_d20_effects(state, person.id, "attacks" if roll.purpose == "attack" else "checks")
    statistics: list[ev.AffectedStatistic] = ["checks"]
    if roll.purpose in ("attack", "confirmation"):  # no event says whether it is ranged
        statistics = ["attack", "melee_attack", "ranged_attack"]
        if roll.outcome in _HIT_OUTCOMES:
            statistics += ["damage", "melee_damage"]
    modifiers = (get_condition_modifiers(person, statistic) for statistic in statistics)
    return set(effects.hidden_causes).union(*(item.terms for item in modifiers))


def format_omitted_hidden_modifiers(roll: ev.Rolled, state: State) -> str | None:
    """List the hidden conditions that modify `roll`, which a called total cannot have included."""
    person = state.people.get(roll.person or "")
    if person is None or roll.dice:
        return None
    names = _find_modifying_condition_names(roll, state, person)
    descriptions = join_words(
        f"{condition.name} ({format_condition_effects(condition)})"
        for condition in person.conditions.values()
        if condition.hidden and condition.name in names
    )
    if not descriptions:
        return None
    return format_message(
        t"A called total holds no secret: {descriptions}. {cite_option('mod')} adds it."
    )


def format_missing_d20(roll: ev.Rolled, state: State) -> str | None:
    """Report that `roll` has one typed face, and only hidden conditions call for a second."""
    if roll.dice != "1d20" or not roll.faces or bool(roll.advantage) == bool(roll.disadvantage):
        return None
    people = (state.people[id_] for id_ in (roll.person, roll.target) if id_ in state.people)
    names = [item.name for person in people for item in person.conditions.values() if item.hidden]
    causes = roll.advantage or roll.disadvantage or ()
    if not all(any(name in cause for name in names) for cause in causes):
        return None
    effect = "advantage" if roll.advantage else "disadvantage"
    return (
        f"Secret {effect} ({join_words(causes)}) needs a second d20: "
        f"type both, like {roll.shown},7."
    )


def _format_unapplied_hit(
    attack: ev.PersonAttacked, later_events: Sequence[ev.Event], state: State
) -> str | None:
    """Report a hit that dealt no damage, unless the weapon has a rider instead."""
    if list_riders(state, attack):
        return None
    for event in later_events:
        if isinstance(event, ev.PersonDamaged | ev.PartDamaged | ev.PersonStateChanged):
            return None
        if isinstance(event, ev.PersonAttacked):
            break
    return format_message(
        t"That hit dealt no damage. {cite_command('damage', 'NAME t12')} deals a total."
    )
