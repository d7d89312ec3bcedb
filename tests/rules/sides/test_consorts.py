"""Sides with several ships: joining, flagships, targets and leaving."""

import pytest
from support.queries import (
    GULL,
    WREN,
    get_comparable_status,
    get_output_lines,
    get_part_state,
    get_rolls,
    get_turn_order,
)

SKIP_COMMANDS_BY_PHASE = {
    "chase": (),
    **{phase: (f"skip {phase}",) for phase in ("approach", "contest", "boarding")},
}
RAIDERS, CONVOY = ["Red", "Blue"], ["Escort", "Barque", "Carrack"]


def test_two_ships_form_one_side_each_and_status_omits_sides(chase_campaign):
    assert chase_campaign.encounter["sides"] == [[GULL], [WREN]]
    assert "side" not in chase_campaign.get_output("status")


@pytest.mark.slow
@pytest.mark.parametrize("phase", SKIP_COMMANDS_BY_PHASE)
def test_ships_and_creatures_join_and_leave_in_any_phase(convoy_campaign, phase):
    convoy_campaign.run_commands(
        *SKIP_COMMANDS_BY_PHASE[phase], "ship add Navy", "person add Kraken --hp 90"
    )
    convoy_campaign.run_commands("join kraken --with blue", "join navy --with mara", "leave barque")
    assert convoy_campaign.encounter["sides"] == [
        [*RAIDERS, "Kraken"],
        ["Escort", "Carrack", "Navy"],
    ]
    convoy_campaign.run_commands("leave kraken", "join barque")
    assert convoy_campaign.encounter["sides"] == [RAIDERS, [*CONVOY, "Navy"]]
    assert convoy_campaign.encounter["phase"] == phase


def test_join_without_side_uses_party_membership(convoy_campaign):
    convoy_campaign.run_commands("ship add Navy", "ship add Sloop --party", "join navy,sloop")
    assert convoy_campaign.encounter["sides"] == [[*RAIDERS, "Navy"], [*CONVOY, "Sloop"]]


def test_only_flagships_roll_and_consort_modifier_applies_once_flagship(convoy_campaign):
    convoy_campaign.run_commands("modifier add blue +3 luck")
    assert [roll["total"] for roll in get_rolls(convoy_campaign, "round 10 10")] == [18, 16]
    assert "Blue is not a flagship" in convoy_campaign.assert_refused("round --mod blue:+1")
    convoy_campaign.run_commands("flagship blue")
    assert [roll["total"] for roll in get_rolls(convoy_campaign, "round 10 10")] == [26, 16]
    assert (convoy_campaign.chase["pursuer"], convoy_campaign.chase["lead"]) == ("Blue", 2)
    assert convoy_campaign.encounter["sides"][0] == ["Blue", "Red"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "loss_command",
    ["leave escort", "surrender escort", "damage escort 9999", "hazard escort 1 --dc 15 --strand"],
)
def test_best_able_consort_replaces_lost_flagship(convoy_campaign, loss_command):
    convoy_campaign.run_commands("damage barque 999 --part sails")
    assert "Carrack is now the flagship of her side." in get_output_lines(
        convoy_campaign, loss_command
    )
    assert convoy_campaign.chase["quarry"] == "Carrack"
    assert convoy_campaign.run_commands("round 1 20")["text"][1].startswith("Carrack, Command")


def test_consort_forfeits_round_for_side_and_leaves_when_stranded(convoy_campaign):
    convoy_campaign.run_commands(
        "hazard barque 1 --dc 15 --lose-round", "hazard carrack 1 --dc 15 --strand"
    )
    assert (convoy_campaign.chase["lead"], convoy_campaign.encounter["sides"][1]) == (
        1,
        ["Escort", "Barque"],
    )


def test_each_ship_has_own_shots_and_target(convoy_campaign):
    convoy_campaign.run_commands(
        "come-about", "aim red --target carrack", "fire escort ballista 15 15 --target blue"
    )
    assert convoy_campaign.encounter["targets"]["Escort"] == "Red"
    fired_events = convoy_campaign.get_events("volley", "engine-fired")
    ship_names = convoy_campaign.campaign.names("ship")
    assert [(ship_names[event["ship"]], ship_names[event["target"]]) for event in fired_events] == [
        ("Red", "Carrack"),
        ("Escort", "Red"),
    ]
    assert get_part_state(convoy_campaign, "Blue", "structure") == (1610, "ok")
    convoy_campaign.run_commands("crew-fire escort --target blue --twenties 2")
    assert (
        convoy_campaign.get_ship("Blue")["disabled"],
        convoy_campaign.get_ship("Red")["disabled"],
    ) == (2, 0)
    assert "Barque is on the side of Escort" in convoy_campaign.assert_refused(
        "aim escort --target barque"
    )


def test_target_falls_back_to_flagship_after_surrender(convoy_campaign):
    convoy_campaign.run_commands("come-about", "aim escort --target blue", "surrender blue")
    assert convoy_campaign.encounter["targets"]["Escort"] == "Red"
    assert "Blue has surrendered" in convoy_campaign.assert_refused(
        "fire escort ballista --target blue"
    )


def test_ship_joining_approach_fires_at_current_range(convoy_campaign):
    convoy_campaign.run_commands(
        "ship add Navy", "engine add navy bow --type light-ballista", "come-about"
    )
    convoy_campaign.run_commands("join navy --with escort", "fire navy bow 15 15")
    assert "no shot left" in convoy_campaign.assert_refused("fire navy bow")


def test_ambush_applies_to_whole_side(convoy_campaign):
    convoy_campaign.run_commands(
        "engine add barque bow --type light-ballista", "cover", "hide 20 1", "ambush"
    )
    has_engine_shots = {
        ship: bool(shots["engines"])
        for ship, shots in convoy_campaign.encounter["shots_due"].items()
    }
    assert has_engine_shots == {
        "Red": False,
        "Blue": False,
        "Escort": True,
        "Barque": True,
        "Carrack": False,
    }


def test_people_enter_and_leave_melee_with_their_ship(convoy_campaign):
    convoy_campaign.run_commands("skip boarding", "initiative")
    assert sorted(get_turn_order(convoy_campaign)) == ["Mara", "Vorsk", "pirate 1", "pirate 2"]
    convoy_campaign.run_commands("leave blue")
    assert sorted(get_turn_order(convoy_campaign)) == ["Mara", "Vorsk"]
    convoy_campaign.run_commands("join blue")
    assert convoy_campaign.encounter["lacking_initiative"] == ["pirate 1", "pirate 2"]


def test_changing_sides_transfers_flagship_and_cannot_empty_side(convoy_campaign):
    convoy_campaign.run_commands("join red --with escort")
    assert convoy_campaign.encounter["sides"] == [["Blue"], ["Escort", "Red", "Barque", "Carrack"]]
    assert convoy_campaign.chase["pursuer"] == "Blue"
    assert "left on the other side" in convoy_campaign.assert_refused("join blue --with escort")


@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        (("leave wren",), "Sea Wren escaped"),
        (("leave gull",), "Sea Wren escaped"),
        (("skip contest", "leave gull"), "caught; Black Gull escaped"),
        (("leave gull,wren",), "ended by the GM"),
    ],
)
def test_encounter_ends_when_last_ship_of_side_leaves(chase_campaign, lines, outcome):
    chase_campaign.run_commands(*lines)
    assert chase_campaign.run_commands("history")["encounters"][0]["outcome"] == outcome


def test_retire_is_refused_until_ship_leaves_encounter(convoy_campaign):
    assert "unfinished encounter" in convoy_campaign.assert_refused("ship retire barque")
    convoy_campaign.run_commands("leave barque", "ship retire barque", "round", "end")
    assert convoy_campaign.encounter["out"] == {"Barque": "left"}


@pytest.mark.slow
def test_convoy_encounter_with_two_fates_can_be_amended_and_undone(convoy_campaign):
    initial_head, initial_status = (
        convoy_campaign.campaign.head,
        get_comparable_status(convoy_campaign),
    )
    convoy_campaign.run_commands("round 20 1", "round 20 1", "round 20 1")
    shot_entry = convoy_campaign.run_commands("fire escort ballista 15 15 --target blue")["entry"]
    convoy_campaign.run_commands(
        "volley", "surrender blue", "release blue", "skip contest", "round 1 20"
    )
    convoy_campaign.run_commands(
        "round 1 20", "grapple", "initiative", "attack vorsk t20 t25 --by mara"
    )
    convoy_campaign.run_commands("winner escort", "prize --crew 10")
    assert convoy_campaign.encounter["out"] == {"Blue": "released", "Red": "prize"}

    amendment = convoy_campaign.run_commands(
        f"amend {shot_entry} fire escort ballista 15 24 --target blue"
    )

    assert (amendment["conflicts"], get_part_state(convoy_campaign, "Blue", "structure")) == (
        [],
        (1601, "ok"),
    )
    assert convoy_campaign.encounter["out"] == {"Blue": "released", "Red": "prize"}
    assert convoy_campaign.run_commands("history blue")["encounters"][0]["outcome"] == (
        "caught; Blue surrendered; Escort let Blue go; Escort took Red as a prize"
    )
    convoy_campaign.run_commands(f"undo {convoy_campaign.campaign.head - initial_head}")
    assert get_comparable_status(convoy_campaign) == initial_status
    assert convoy_campaign.run_commands("verify")["ok"]


def test_amending_aim_does_not_retarget_recorded_shot(convoy_campaign):
    convoy_campaign.run_commands("come-about")
    aim_entry = convoy_campaign.run_commands("aim red --target carrack")["entry"]
    convoy_campaign.run_commands("fire red gun 15 15", f"amend {aim_entry} aim red --target barque")
    assert [
        get_part_state(convoy_campaign, ship, "structure")[0] for ship in ("Barque", "Carrack")
    ] == [1620, 1610]


def test_striking_join_conflicts_with_later_shot_at_that_ship(convoy_campaign):
    join_entry = convoy_campaign.campaign.head
    convoy_campaign.run_commands("come-about", "fire escort ballista 15 15 --target blue")
    assert "Blue is not in this encounter" in convoy_campaign.assert_refused(f"strike {join_entry}")
