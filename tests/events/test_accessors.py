"""The accessors that read the subject and the referenced ids of an event of any type."""

import pytest

from decklog import events as ev


def create_roll(**fields):
    result = {"dice": "1d20", "source": "app", "faces": (7,), "shown": 7, "total": 7}
    return ev.Rolled(purpose="attack", modifiers={}, **result, **fields)


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (create_roll(ship="@s2", person="@p3"), "@p3"),
        (create_roll(ship="@s2"), "@s2"),
        (create_roll(), None),
        (ev.ConditionEnded(ship="@s2", condition="@c4"), "@s2"),
        (ev.RoundTied(), None),
    ],
)
def test_subject_is_person_or_else_ship(event, expected):
    assert event.subject_id == expected


def test_accessor_returns_field_or_none_if_event_lacks_it():
    shot = ev.EngineFired(ship="@s2", engine="@g3", target="@s4")
    assert (shot.ship_id, shot.target_id) == ("@s2", "@s4")
    assert (shot.person_id, shot.attached_sheet) == (None, None)
    added = ev.PersonAdded(person="@p3", sheet=ev.PersonSheet(name="Mara"))
    assert (added.person_id, added.attached_sheet) == ("@p3", added.sheet)
    assert (added.ship_id, added.target_id) == (None, None)


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (ev.FateDecided(ship="@s2", by="@s3", fate="prize"), {"@s2", "@s3"}),
        (ev.SideJoined(members=("@s2", "@p3"), side=0, beside="@s4"), {"@s2", "@p3", "@s4"}),
        (ev.SideJoined(members=("@s2",), side=0), {"@s2"}),
        (ev.ModifiersAged(left={"@m5": ev.Countdown(wait=0)}), {"@m5"}),
        (
            ev.PersonAdded(person="@p3", sheet=ev.PersonSheet(name="@s9", ship="@s2")),
            {"@p3", "@s2"},
        ),
        (
            ev.TurnBegan(person="@p3", count="@i5", round=2, way=("@p4", ev.TOP_OF_ROUND, "@p3")),
            {"@p3", "@i5", "@p4"},
        ),
        (ev.Noted(text="@s2"), set()),
    ],
)
def test_referenced_ids_come_from_id_fields_only(event, expected):
    assert event.get_referenced_ids() == expected
