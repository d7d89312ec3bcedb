"""The sheet of one ship, person, location or tally, for the GM or the players."""

from typing import TypedDict

from decklog.application.library.stat_block import find_stat_block
from decklog.application.queries.directory import Directory
from decklog.application.queries.statement import read_statement_lines
from decklog.projections.history.careers import Career, build_career
from decklog.projections.history.mentions import Note
from decklog.projections.history.reader import take_latest
from decklog.projections.history.ships_log import Arrival, iterate_arrivals
from decklog.projections.history.statements import StatementLine, TallyFilter
from decklog.projections.history.subjects import Subject, SubjectKind
from decklog.projections.status import PersonStatus, ShipStatus, TallyStatus
from decklog.projections.status_builder import build_status
from decklog.rules.guidance.gm_status import build_gm_status
from decklog.text.matching import normalize_name


class Sheet(TypedDict):
    """A key that does not apply to `kind` is None or empty. Lists are in log order."""

    kind: SubjectKind
    name: str
    id: str | None  # this, `former_names`, `career` and `stat_block` are only for the GM
    former_names: list[str]
    retired: bool  # `ship`, `person`, `aboard` and `holdings` are then as they last were
    ship: ShipStatus | None
    person: PersonStatus | None
    aboard: dict[str, PersonStatus]
    holdings: list[TallyStatus]  # for a tally, the balance of each holder
    changes: list[StatementLine]
    career: Career | None
    arrivals: list[Arrival]
    notes: list[Note]
    stat_block: str | None
    has_more: bool  # a list omits its earlier items


def build_sheet(directory: Directory, subject: Subject, last: int | None) -> Sheet:
    """Return the sheet of `subject`, with the `last` items of each list of the past, or all."""
    reader, is_gm = directory.reader, directory.audience.is_gm
    finder = directory.create_mention_finder(subject)
    notes, has_more = take_latest(finder.iterate_notes(reader, subject), last)
    sheet = Sheet(
        kind=subject.kind,
        name=subject.name,
        id=subject.id if is_gm else None,
        former_names=[],
        retired=False,
        ship=None,
        person=None,
        aboard={},
        holdings=[],
        changes=[],
        career=None,
        arrivals=[],
        notes=[finder.build_note(reader, note) for note in notes],
        stat_block=None,
        has_more=False,
    )
    if subject.kind == "location":
        arrivals = iterate_arrivals(reader, subject.name, is_gm=is_gm)
        sheet["arrivals"], sheet["has_more"] = take_latest(arrivals, last)
    elif subject.kind == "tally":
        sheet["holdings"] = [
            tally for tally in directory.tallies if normalize_name(tally["name"]) == subject.id
        ]
        _add_changes(sheet, directory, TallyFilter(name=subject.name), last)
    else:
        _add_status(sheet, directory, subject)
        _add_changes(sheet, directory, TallyFilter(subject.id), last)
        if is_gm:
            _add_career(sheet, directory, subject, last)
    sheet["has_more"] |= has_more
    return sheet


def _add_changes(
    sheet: Sheet, directory: Directory, tally_filter: TallyFilter, last: int | None
) -> None:
    sheet["changes"], sheet["has_more"] = read_statement_lines(directory, tally_filter, last)


def _add_status(sheet: Sheet, directory: Directory, subject: Subject) -> None:
    audience = directory.get_last_audience(subject.id)
    state, name = audience.state, subject.name
    status = (
        build_gm_status(state, directory.stream.as_of, with_legal_actions=False)
        if audience.is_gm
        else build_status(audience)
    )
    sheet["retired"] = audience is not directory.audience
    sheet["ship"], sheet["person"] = status["ships"].get(name), status["people"].get(name)
    sheet["aboard"] = {
        person_name: person
        for person_name, person in status["people"].items()
        if person["ship"] == name
    }
    sheet["holdings"] = [
        tally for tally in status["tallies"] if name in (tally["ship"], tally["person"])
    ]


def _add_career(sheet: Sheet, directory: Directory, subject: Subject, last: int | None) -> None:
    sheet["career"], has_more = build_career(directory.reader, subject.id, last)
    sheet["has_more"] |= has_more
    names = dict.fromkeys(
        change.name for change in directory.reader.catalog.name_changes[subject.id]
    )
    sheet["former_names"] = [name for name in names if name != subject.name]
    sheet["stat_block"] = find_stat_block(directory.stream, subject.id)
