"""Builds the players' records of each entry. All their pages and exports are built from these.

Every event of an export passes through here, so rules are looked up by type and not matched.
"""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from decklog import events as ev
from decklog.actions.base.action import get_stored_action_ids
from decklog.events import Event, Id
from decklog.events.serialization.entry import Decision
from decklog.projections.audience import Audience
from decklog.projections.folds import evolve
from decklog.projections.narrative.records import DetailLevel, EventRecord, NarrativeEntry
from decklog.projections.state import State
from decklog.projections.visibility.allow_list import (
    ALLOWED_FIELDS,
    ALLOWED_TYPES,
    CAUSE_TYPES,
    GM_PREPARATION_TYPES,
)
from decklog.projections.visibility.builders.fleet import build_reveal_record
from decklog.projections.visibility.event_rules import (
    VISIBILITY_RULES,
    is_about_party,
    is_visible_by_default,
)
from decklog.projections.visibility.member_filters import MEMBER_FILTERS
from decklog.projections.visibility.opening_turn import get_displayed_turn
from decklog.projections.visibility.player_audience import CACHE_PRESERVING_TYPES, PlayerAudience
from decklog.projections.visibility.record_builder import build_record, locate_session
from decklog.projections.visibility.turn_splitter import TurnSplitter, can_split

_HIT_POINT_TYPES = {
    ev.PersonDamaged,
    ev.PartDamaged,
    ev.ObjectDamaged,
    ev.PersonHealed,
    ev.PartRepaired,
}
_ENGINE_TYPES = {ev.EngineMounted, ev.EngineRemoved, ev.EngineFired}
# These can bring a ship or person into view, so their visibility depends on the state after them.
_ARRIVAL_TYPES = {*get_args(ev.EntitySheetEvent), ev.Revealed}
_CHANGE_TYPES = (ev.ShipChanged, ev.PersonChanged)
# The rolls of any other command belong to the encounter, and are withheld if it is hidden.
_ENCOUNTER_INDEPENDENT_COMMANDS = {"roll", "stabilize", "save", "damage", "heal"}


class PlayerRedactor:
    """Redacts consecutive entries for the players, and folds each into `state`."""

    def __init__(self, state: State, retroactively_hidden_ids: Iterable[Id] = ()) -> None:
        self.audience = PlayerAudience(
            state, retroactively_hidden_ids=frozenset(retroactively_hidden_ids)
        )
        self.withheld_numbers: list[int] = []  # the entries from which a secret was omitted
        self._next_number = 0

    def redact_entry(self, decision: Decision) -> list[NarrativeEntry]:
        """Return what the players see of `decision`: no entry, one, or one for each turn."""
        audience, number, events = self.audience, decision.number, decision.events
        if number != self._next_number:  # the caller may have folded the entries in between
            audience.clear_cache()
        self._next_number, state = number + 1, audience.state
        was_session_open, redactor = state.is_session_open, _EntryRedactor(audience, decision)
        splitter = TurnSplitter(audience, events) if can_split(events) else None
        for event in events:
            event_type = type(event)
            if splitter:
                splitter.add_event(event, len(redactor.records))
            if event_type in _METHODS:
                _METHODS[event_type](redactor, event)
            elif event_type in _ARRIVAL_TYPES:
                redactor.fold_arrival(event)
                continue
            evolve(state, (event,))
            if event_type not in CACHE_PRESERVING_TYPES:
                audience.clear_cache()
        if redactor.has_omitted_secret:
            self.withheld_numbers.append(number)
        if not redactor.records:
            return []
        title = audience.get_encounter_title() if redactor.is_in_encounter else None
        session, session_info = locate_session(audience, was_session_open)
        context = (None, decision.at, session, session_info, None, title, False)
        if not splitter:
            return [NarrativeEntry(*context, tuple(redactor.records), audience.get_world())]
        return [
            NarrativeEntry(*context, records, world)
            for records, world in splitter.split_records(redactor.records)
        ]


class _EntryRedactor:
    """Collects the players' records of one entry, in which earlier events can hide later ones.

    Each `add_` method keeps the record of what is visible of an event that is not folded yet.
    """

    def __init__(self, audience: PlayerAudience, decision: Decision) -> None:
        self.audience, self.decision = audience, decision
        self.is_in_encounter = decision.encounter is not None
        self.is_secret = self.has_omission = decision.secret
        self.has_omitted_secret = self.is_secret  # not set by an omission of someone unmet
        self.records: list[EventRecord] = []
        # An attack's rolls follow it, and would disclose its attacker or its weapon.
        self.is_attack_hidden = self.is_weapon_hidden = False

    def fold_arrival(self, event: Event) -> None:
        """Fold `event` into the state, and keep its record if its subject is then visible."""
        audience = self.audience
        if isinstance(event, _CHANGE_TYPES) and not audience.can_see(event.subject_id):
            record: EventRecord | None = build_reveal_record(event, audience.state)
        else:
            record = _build_player_record(event, audience)
        person = audience.state.people.get(event.person_id or "")
        is_unseen_death = person and person.state == "dead" and not audience.can_see(person.id)
        evolve(audience.state, (event,))
        audience.clear_cache()
        if not audience.can_see(event.subject_id):
            self._record_omission(event)
        elif record:
            self.records.append(record)
            if person and is_unseen_death:
                self.add_event(ev.PersonStateChanged(person=person.id, state="dead"))

    def add_event(self, event: Event) -> None:
        self._add_visible_part(event, event if self._is_visible(event) else None)

    def add_preparation(self, event: Event) -> None:
        self.has_omission = True

    def add_roll(self, roll: ev.Rolled) -> None:
        visible = self._redact_roll(roll)
        if visible is not None and visible.veiled:
            self._record_omission(roll)
        self._add_visible_part(roll, visible)

    def add_attack(self, event: Event) -> None:
        is_visible = self._is_visible(event)
        self.is_attack_hidden = not is_visible
        self.is_weapon_hidden = is_visible and bool(event.__dict__.get("veiled"))
        if self.is_weapon_hidden:
            self._record_omission(event)
        self._add_visible_part(event, event if is_visible else None)

    def add_damage(self, event: ev.PersonDamaged | ev.PartDamaged) -> None:
        visible = self._redact_damage(event)
        self._add_visible_part(event, visible if self._is_visible(visible) else None)

    def add_crew_change(self, event: ev.CrewChanged) -> None:
        self._add_visible_part(event, self._redact_crew_change(event))

    def add_group_event(self, event: Event) -> None:
        visible = MEMBER_FILTERS[type(event)](event, self.audience)
        if visible is not event and visible != event:
            self.has_omission = self.has_omitted_secret = True
        self._add_visible_part(event, visible if self._is_visible(visible) else None)

    def add_justification(self, event: ev.Explained | ev.RulingMade) -> None:
        # An unannounced ruling is no secret, so it does not count as an omission.
        if isinstance(event, ev.Explained) or event.announced:
            self._add_visible_part(event, event if self._is_justification_visible(event) else None)

    def add_turn(self, event: ev.TurnBegan) -> None:
        displayed_turn = get_displayed_turn(event, self.audience)
        if displayed_turn is event:
            self.add_event(event)
        elif displayed_turn is not None:
            self._record_omission(event)
            if is_visible_by_default(displayed_turn, self.audience):
                self._add_visible_part(event, displayed_turn)

    def _is_visible(self, event: Event) -> bool:
        return VISIBILITY_RULES.get(type(event), is_visible_by_default)(event, self.audience)

    def _add_visible_part(self, event: Event, visible: Event | None) -> None:
        """Keep the record of `visible`, which is `event` without hidden values. None omits it."""
        if visible is None:
            self._record_omission(event)
        elif self.is_secret and type(event) in CAUSE_TYPES:
            pass
        elif (self.is_secret or self.is_attack_hidden) and _is_zero_change(event):
            pass  # a change of 0 has no visible effect, and would disclose its withheld cause
        elif record := _build_player_record(visible, self.audience):
            if type(event) is ev.Summoned:  # which tells of their arrival itself
                names = vars(record.event)["members"]
                self.records = [item for item in self.records if not _is_arrival_of(item, names)]
            self.records.append(record)

    def _record_omission(self, event: Event) -> None:
        audience, subject_id = self.audience, event.subject_id
        if type(event) is ev.Rolled and _is_by_unmet_officer(event, audience):
            return
        self.has_omission = True
        self.has_omitted_secret |= audience.can_see(subject_id) or not audience.can_meet(subject_id)

    def _is_justification_visible(self, event: ev.Explained | ev.RulingMade) -> bool:
        # These come last in an entry. A reason may describe whatever was omitted before it.
        if not self.records or (self.has_omission and type(event) is ev.Explained):
            return False
        decision = self.decision
        return self.audience.can_see(decision.actor, *get_stored_action_ids(decision.action))

    def _redact_damage(self, event: ev.PersonDamaged | ev.PartDamaged) -> Event:
        is_cause_hidden = self.is_secret or self.is_attack_hidden
        update: dict[str, None] = {}
        if is_cause_hidden or not self.audience.can_see(event.by):
            update["by"] = None
        if is_cause_hidden or self.is_weapon_hidden:
            update["modifiers"] = None
            if type(event) is ev.PersonDamaged:
                update["kind"] = None
        elif type(event) is ev.PersonDamaged and event.veiled:
            update["modifiers"] = None
        return event.model_copy(update=update) if update else event

    def _redact_crew_change(self, event: ev.CrewChanged) -> ev.CrewChanged | None:
        """Omit the hands of a secret engine, and the muster that added them."""
        ship, is_muster = self.audience.state.ships[event.ship], event.cause == "counted"
        if not self.audience.can_see(ship.id):
            return None
        event_types = map(type, self.decision.events)
        if is_muster and self.has_omission and not _ENGINE_TYPES.isdisjoint(event_types):
            return None
        able = ship.count_known_hands(event.able)
        if able == event.able and not is_muster:
            return event
        return event.model_copy(update={"able": able, "count": able if is_muster else event.count})

    def _redact_roll(self, roll: ev.Rolled) -> ev.Rolled | None:
        audience, action = self.audience, self.decision.action
        if self.is_attack_hidden:
            return None
        if not self.is_in_encounter or (
            action and action["type"] in _ENCOUNTER_INDEPENDENT_COMMANDS
        ):
            if _has_only_unseen_subjects(self.decision, audience):
                return None
        elif not audience.can_see_encounter(audience.state.encounter):
            return None
        if audience.can_see(roll.ship, roll.person, roll.target):
            is_veiled = self.is_weapon_hidden or _has_hidden_helper(roll, audience)
            return roll.model_copy(update={"veiled": True}) if is_veiled else roll
        # A ship rolls whoever commands her, but an Engineering check discloses an engineer.
        if roll.ship and audience.can_see(roll.ship, roll.target) and roll.purpose != "Engineering":
            return roll.model_copy(update={"person": None, "veiled": True})
        return None


# The method for each event type that does not need the state after it. Any other type is withheld.
_METHODS: dict[type[Event], Callable[[_EntryRedactor, Any], None]] = {
    **dict.fromkeys(ALLOWED_TYPES - _ARRIVAL_TYPES, _EntryRedactor.add_event),
    **dict.fromkeys(ALLOWED_TYPES & MEMBER_FILTERS.keys(), _EntryRedactor.add_group_event),
    **dict.fromkeys(GM_PREPARATION_TYPES, _EntryRedactor.add_preparation),
    **dict.fromkeys(
        (ev.EngineFired, ev.PersonAttacked, ev.ConditionSuffered), _EntryRedactor.add_attack
    ),
    **dict.fromkeys((ev.PersonDamaged, ev.PartDamaged), _EntryRedactor.add_damage),
    **dict.fromkeys((ev.Explained, ev.RulingMade), _EntryRedactor.add_justification),
    ev.Rolled: _EntryRedactor.add_roll,
    ev.CrewChanged: _EntryRedactor.add_crew_change,
    ev.TurnBegan: _EntryRedactor.add_turn,
}


def _build_player_record(event: Event, audience: PlayerAudience) -> EventRecord | None:
    if is_about_party(event, audience):
        return build_record(event, audience.state, DetailLevel.PARTY)
    if ALLOWED_FIELDS[type(event)].public is None:
        return None
    return build_record(event, audience.state, DetailLevel.PUBLIC)


def _is_arrival_of(record: EventRecord, names: tuple[str, ...]) -> bool:
    if type(record.event) is ev.SideJoined:
        return record.event.members == names
    return type(record.event) is ev.Revealed and record.subject_name in names


def _is_zero_change(event: Event) -> bool:
    match event:
        case (
            ev.PartDamaged(lost=0)
            | ev.PersonDamaged(amount=0)
            | ev.PartRepaired(gained=0)
            | ev.PersonHealed(gained=0)
            | ev.CrewChanged(count=0)
            | ev.PrisonersChanged(count=0)
            | ev.TallyChanged(change=0)
        ):
            return True
    return False


def _is_by_unmet_officer(roll: ev.Rolled, audience: Audience) -> bool:
    """Return whether `roll` is a visible ship's, and omits only the name of an unmet officer."""
    is_unmet = audience.can_meet(roll.person) and not audience.can_see(roll.person)
    return bool(roll.ship) and is_unmet and not roll.veiled and audience.can_see(roll.ship)


def _has_only_unseen_subjects(decision: Decision, audience: Audience) -> bool:
    """Return whether `decision` changes hit points, and only those of subjects that are unseen."""
    subject_ids = [event.subject_id for event in decision.events if type(event) in _HIT_POINT_TYPES]
    return bool(subject_ids) and not any(map(audience.can_see, subject_ids))


def _has_hidden_helper(roll: ev.Rolled, audience: Audience) -> bool:
    """Return whether a modifier of `roll` is named after the role of someone hidden since."""
    hidden_ids = audience.retroactively_hidden_ids
    if not (hidden_ids and roll.ship):
        return False
    return any(
        role in roll.modifiers
        for person in audience.state.get_people_aboard(roll.ship)
        if person.id in hidden_ids
        for role in person.sheet.roles
    )
