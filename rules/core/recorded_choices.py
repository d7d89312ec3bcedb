"""Queries on a recorded decision, so that redeciding it preserves the choices that it made.

`recorded` is None when an action is decided for the first time.
"""

from collections.abc import Iterator

from decklog import events as ev
from decklog.events import Id
from decklog.events.serialization.entry import Decision
lazy from decklog.rules.core.name_groups import GROUP_LETTER_PATTERN, get_name_stem

ActorActivity = tuple[str, Id]  # a verb phrase for messages, and the acting person, engine or ship

# The rules trigger these actions' rolls (dying checks, saves): the GM did not choose the roller.
_AUTOMATIC_ROLL_COMMANDS = ("next", "damage")


def get_actor_targets(decision: Decision) -> dict[ActorActivity, Id | None]:
    """Return each activity in `decision`, mapped to the id of its target if it has one."""
    targets: dict[ActorActivity, Id | None] = {}
    is_roller_chosen = decision.action and decision.action["type"] not in _AUTOMATIC_ROLL_COMMANDS
    for event in decision.events:  # `type(...) is`, because `isinstance` is slow on pydantic models
        if type(event) is ev.EngineFired or type(event) is ev.WarningShotFired:
            targets["fire", event.engine] = event.target
        elif type(event) is ev.CrewFired:
            targets["have hands free to shoot", event.ship] = None
        elif type(event) is ev.PersonAttacked:
            targets["attack", event.person] = event.target
        elif type(event) is ev.TurnBegan:
            targets["have this turn", event.person] = None
        elif type(event) is ev.Rolled and event.person and is_roller_chosen:
            targets["roll", event.person] = None
    return targets


def get_recorded_turn(recorded: Decision | None) -> ev.TurnBegan | None:
    return next(_iterate_events(recorded, ev.TurnBegan), None)


def get_recorded_officer(recorded: Decision | None, ship_id: Id, purpose: str) -> Id | None:
    """Return who made the ship's roll for `purpose`, unless the action named them in `by`."""
    if recorded is None or recorded.action is None or "by" in recorded.action["with"]:
        return None
    for roll in _iterate_events(recorded, ev.Rolled):
        if roll.ship == ship_id and roll.purpose == purpose:
            return roll.person
    return None


def get_recorded_target(recorded: Decision | None, ship_id: Id) -> Id | None:
    """Return what the ship fired at, unless the action named it in `target`."""
    if recorded is None or recorded.action is None or "target" in recorded.action["with"]:
        return None
    for event in recorded.events:
        if (
            isinstance(event, ev.EngineFired | ev.WarningShotFired | ev.CrewFired)
            and event.ship == ship_id
        ):
            return event.target
    return None


def get_recorded_ending(recorded: Decision | None) -> ev.EncounterEnded | None:
    return next(_iterate_events(recorded, ev.EncounterEnded), None)


def has_left_person_free(recorded: Decision | None, person_id: Id) -> bool:
    """Return whether `recorded` left a captured ship's person free: format 1 has no prisoners."""
    return any(
        event.person == person_id and event.hp > 0 and not event.sheet.prisoner
        for event in _iterate_events(recorded, ev.PersonChanged)
    )


def has_retired_with_group(recorded: Decision | None, person_id: Id) -> bool:
    if recorded is None:
        return False
    return ev.PersonRetired(person=person_id, cause="extra") in recorded.events


def has_ended_complication(recorded: Decision | None, complication_id: Id | None) -> bool:
    event = next(_iterate_events(recorded, ev.ComplicationEnded), None)
    return event is not None and event.complication == complication_id


def has_lettered_group(recorded: Decision | None, stem: str, ship_id: Id | None = None) -> bool:
    """Return whether `recorded` added a visible member of the group `stem`, labelled by letter.

    A declassified group keeps its letters. `ship_id` is the ship that it is aboard or mounted on.
    """
    for event in recorded.events if recorded else ():
        match event:
            case ev.ShipAdded():
                owner_id = None
            case ev.PersonAdded():
                owner_id = event.sheet.ship
            case ev.EngineMounted():
                owner_id = event.ship
            case _:
                continue
        member_stem, letter_count = GROUP_LETTER_PATTERN.subn("", event.sheet.name)
        if (owner_id, member_stem, letter_count) == (ship_id, stem, 1) and not event.sheet.hidden:
            return True
    return False


def get_hidden_stems(recorded: Decision | None) -> set[str]:
    """Return the stems of the names that `recorded` gave only to hidden entities or weapons."""
    if recorded is None:
        return set()
    sheets = [event.attached_sheet for event in recorded.events if event.attached_sheet]
    person_sheets = (sheet for sheet in sheets if isinstance(sheet, ev.PersonSheet))
    weapons = [weapon for sheet in person_sheets for weapon in sheet.weapons]
    hidden_stems, visible_stems = set[str](), set[str]()
    for sheet in sheets + weapons:
        stems = hidden_stems if sheet.hidden else visible_stems
        stems.add(get_name_stem(sheet.name))
    return hidden_stems - visible_stems


def get_crews_visible(recorded: Decision | None) -> bool | None:
    """Return `crews_visible` of the encounter that `recorded` began, if it began one."""
    event = next(_iterate_events(recorded, ev.EncounterBegan), None)
    return event.crews_visible if event else None


def get_ruling_announced(recorded: Decision | None) -> bool | None:
    """Return `announced` of the ruling that `recorded` made, if it made one."""
    event = next(_iterate_events(recorded, ev.RulingMade), None)
    return event.announced if event else None


def _iterate_events[EventT: ev.Event](
    recorded: Decision | None, event_type: type[EventT]
) -> Iterator[EventT]:
    if recorded:
        yield from (event for event in recorded.events if isinstance(event, event_type))
