"""Summarizers for the start, the members and the result of an encounter."""

from collections.abc import Iterator

from decklog import events as ev
from decklog.projections.narrative.formatters.sides import format_winner
from decklog.projections.narrative.recap.names import format_names, get_stem
from decklog.projections.narrative.recap.section import Section
from decklog.projections.narrative.recap.statements import Sentence, Statement
from decklog.projections.narrative.records import BoardingVictoryRecord, Clause, VictoryRecord
from decklog.projections.status import Status
from decklog.text.formatting import spell_number
from decklog.text.inflection import pluralize

_STANDING_STATES = ("ok", "staggered", "disabled")


def find_party_side(status: Status) -> set[str]:
    """Return the encounter's side that has a ship of the party, or all its people, if any."""
    ship_names = {name for name, ship in status["ships"].items() if ship["party"]}
    people = status["people"].items()
    names = {name for name, person in people if person["party"] and "absent" not in person}
    for side in map(set, status["encounter"]["sides"] if status["encounter"] else ()):
        if side <= ship_names | names and (side & ship_names or (side == names and len(side) > 1)):
            return side
    return set()


def _list_active_sides(status: Status) -> list[list[str]]:
    """Return the members of each side who fight on. Both are empty once there is a result."""
    encounter, people = status["encounter"], status["people"]
    if not encounter or encounter["outcome"] or encounter["winner"]:
        return [[], []]
    return [
        [
            name
            for name in side
            if name not in encounter["out"]
            and (name not in people or people[name]["state"] in _STANDING_STATES)
        ]
        for side in encounter["sides"]
    ]


def is_undecided(status: Status) -> bool:
    return all(_list_active_sides(status))


def describe_standoff(status: Status) -> Statement | None:
    """Return who opposes whom in an encounter whose start the recap lacks, if it is undecided."""
    first_side, second_side = _list_active_sides(status)
    if not (first_side and second_side and status["encounter"]):
        return None
    if (chase := status["encounter"]["chase"]) and not chase["result"]:
        return Statement((chase["pursuer"],), "is chasing", (chase["quarry"],))
    return Statement(tuple(first_side), "is engaged with", tuple(second_side))


def summarize_openings(section: Section) -> Iterator[Sentence]:
    if section.opening:
        yield Sentence(0, section.opening)
    for meeting in section.select(ev.EncounterBegan):
        if section.select(ev.ChaseBegan):  # whose own sentence names the ships
            continue
        first_side, second_side = meeting.record.event.sides
        if not section.select(ev.FightBegan):
            statement = Statement(tuple(first_side), "faces", tuple(second_side))
        else:
            subjects = ("the party",) if {*first_side} == section.party_side else tuple(first_side)
            statement = Statement(subjects, "fights", tuple(second_side))
        yield Sentence(meeting.position, statement._replace(suffix=meeting.reason_suffix))
    for boarding in section.select(ev.BoardingBegan):
        yield Sentence(boarding.position, "The boarding begins.")
    for fight in section.select(ev.FightBegan):
        if not section.select(ev.EncounterBegan):
            yield fight.to_sentence()


def summarize_membership(section: Section) -> Iterator[Sentence]:
    """Yield who joined, who left, and what became of the beaten ships."""
    for arrival in section.select(ev.SideJoined):
        event, verb = arrival.record.event, "joins the encounter"
        if event.beside and (stem := get_stem(event.beside)) != event.beside:
            verb = f"comes in on the side of the {pluralize(stem)}"
        elif event.beside:
            verb = f"comes in on the side of {format_names([event.beside])}"
        elif event.against:
            verb = f"sides against {format_names([event.against])}"
        yield Sentence(arrival.position, Statement(event.members, verb, (), arrival.reason_suffix))
    for item in section.select(ev.FightLeft, ev.ShipLeft):
        names, suffix = (item.record.subject_name or "",), item.reason_suffix
        if item.actor_names:
            statement = Statement(item.actor_names, "drives off", names, suffix)
        else:
            verb = "leaves the fight" if item.record.event.person_id else "leaves the encounter"
            statement = Statement(names, verb, (), suffix)
        yield Sentence(item.position, statement)
    for fate in section.select(ev.FateDecided):
        yield Sentence(fate.position, fate.format_with_reason())
    for pause in section.select(ev.EncounterPaused):
        yield Sentence(pause.position, "The encounter is left for now.")


def summarize_victories(section: Section) -> Iterator[Sentence]:
    for boarding in section.select_records(BoardingVictoryRecord):
        event, duration = boarding.record.event, _format_duration(section)
        if event.surrender:
            yield Sentence(boarding.position, f"{boarding.record.loser_name} surrenders{duration}.")
        else:
            yield Sentence(boarding.position, Clause(event.ship, f"wins the boarding{duration}"))
    for victory in section.select_records(VictoryRecord):
        record, duration = victory.record, _format_duration(section)
        if record.event.declared:
            yield Sentence(victory.position, Clause(format_winner(record), f"wins{duration}"))
        elif not section.select(ev.Surrendered, ev.FateDecided, ev.ShipLeft):  # those imply it
            text = f"Nobody fights on against {record.event.winner}{duration}."
            yield Sentence(victory.position, text)


def _format_duration(section: Section) -> str:
    round_count = max((turn.record.event.round for turn in section.select(ev.TurnBegan)), default=0)
    return f" after {spell_number(round_count)} rounds" if round_count > 1 else ""
