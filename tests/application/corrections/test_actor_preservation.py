"""An amendment changes numbers. Later entries keep their actor, target, weapon and turn."""

import pytest
from support.queries import advance_turns, get_conditions, get_hit_points
from support.rulebooks import patch_built_in_rulebook

from decklog import Campaign, actions
from decklog.store import EventStore

BOARDING_COMMANDS = (
    "person add gull Mara --hp 30 --weapon 1d8+7 --attack 8",  # entry 4
    "person add gull Tobin --hp 30 --weapon 1d6 --attack 5",
    "person add wren '1 pirates' --hp 11 --weapon 1d6",  # entry 6
    "person add wren Vorsk --hp 30 --weapon 1d6 --attack 5",
    "board gull wren",
    "initiative mara 20",
    "initiative pirate 15",
    "initiative tobin 10",  # entry 11
    "initiative vorsk 5",
    "initiative",
)
ROUND_COMMANDS = (
    "attack pirate --attack 10 --damage 8",  # entry 14: 15 damage leaves the pirate dying
    "next",
    "attack vorsk --attack 10 --damage 3",
    "next",
    "attack tobin --attack 10 --damage 4",
)


def get_event_lines(driver, *event_types):
    return [
        line.text
        for entry in driver.campaign.log()
        for line in entry.lines
        if line.type in event_types
    ]


def get_turn_and_attack_lines(driver):
    return get_event_lines(driver, "turn-began", "person-attacked")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("correction", "expected_pirate_hp"),
    [
        ("14 attack pirate --attack 10 --damage 8 --damage-mod -10", 6),
        ("6 person add wren '1 pirates' --hp 20 --weapon 1d6", 5),
    ],
)
def test_person_who_no_longer_falls_is_reported_as_missing_a_turn(
    two_ship_campaign, correction, expected_pirate_hp
):
    two_ship_campaign.run_commands(*BOARDING_COMMANDS, *ROUND_COMMANDS)
    before = get_turn_and_attack_lines(two_ship_campaign)
    amendment = two_ship_campaign.run_commands(f"amend {correction}")
    assert (amendment["conflicts"], get_turn_and_attack_lines(two_ship_campaign)) == ([], before)
    assert "pirate 1 has missed a turn this round" in amendment["differences"]
    assert get_hit_points(two_ship_campaign) == {
        "Mara": 30,
        "Tobin": 26,
        "pirate 1": expected_pirate_hp,
        "Vorsk": 27,
    }
    assert advance_turns(two_ship_campaign, 3) == ["Mara", "pirate 1", "Tobin"]


def test_later_turn_of_person_who_now_falls_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(
        *BOARDING_COMMANDS, "attack pirate --attack 10 --damage 1", "next"
    )
    two_ship_campaign.run_commands("attack mara --attack 15 --damage 6", *ROUND_COMMANDS[1:])
    message = two_ship_campaign.assert_refused("amend 14 attack pirate --damage 8")
    assert "Entry 15 (next): pirate 1 would be dying, and have no turn." in message
    assert "Entry 16 (attack): pirate 1 is dying." in message
    two_ship_campaign.run_commands("amend 14 attack pirate --damage 8 --go-ahead")
    assert get_hit_points(two_ship_campaign) == {
        "Mara": 30,
        "Tobin": 26,
        "pirate 1": -4,
        "Vorsk": 27,
    }
    assert two_ship_campaign.encounter["turn"] == "Vorsk"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("correction", "expected_turns"),
    [
        ("9 initiative mara 1", ["Tobin", "Vorsk", "Mara"]),
        ("12 initiative vorsk t30", ["Vorsk", "Mara", "Tobin"]),
        ("11 initiative tobin 1", ["Mara", "Vorsk", "Tobin"]),
    ],
)
def test_amended_initiative_keeps_past_turns_and_nobody_acts_twice(
    two_ship_campaign, correction, expected_turns
):
    two_ship_campaign.run_commands(*BOARDING_COMMANDS, *ROUND_COMMANDS)
    before = get_turn_and_attack_lines(two_ship_campaign), get_hit_points(two_ship_campaign)
    two_ship_campaign.run_commands(f"amend {correction}")
    assert (
        get_turn_and_attack_lines(two_ship_campaign),
        get_hit_points(two_ship_campaign),
    ) == before
    assert (advance_turns(two_ship_campaign, 3), two_ship_campaign.encounter["round"]) == (
        expected_turns,
        2,
    )


def test_condition_duration_decreases_once_per_round_after_amended_initiative(two_ship_campaign):
    two_ship_campaign.run_commands(
        *BOARDING_COMMANDS, "condition add mara shaken --rounds 3", *["next"] * 7
    )
    two_ship_campaign.run_commands("amend 12 initiative vorsk t30", "amend 11 initiative tobin t25")
    assert get_conditions(two_ship_campaign, "Mara") == {"shaken": 2}


def test_obsolete_stabilize_check_still_advances_turn(two_ship_campaign):
    two_ship_campaign.run_commands(
        *BOARDING_COMMANDS, "damage tobin 32", "next", "next", "stabilize 3", ROUND_COMMANDS[-1]
    )
    assert "It would only pass the turn" in two_ship_campaign.assert_refused(
        "amend 14 damage tobin 2"
    )
    *turn_lines, _ = get_turn_and_attack_lines(two_ship_campaign)
    two_ship_campaign.run_commands("amend 14 damage tobin 2 --go-ahead")
    assert get_turn_and_attack_lines(two_ship_campaign) == [*turn_lines, "Vorsk attacks Tobin."]
    assert two_ship_campaign.encounter["turn"] == "Vorsk"


@pytest.mark.parametrize(
    ("setup_command", "weapon_name", "correction"),
    [
        ("person set pike --hp 11", "1d8+2/x2", "4 person add wren Pike --weapon 1d8+3 --attack 5"),
        (
            "weapon add pike cutlas 1d8+2 --attack 5",
            "cut",
            "6 weapon add pike axe 1d8+3 --attack 5",
        ),
    ],
)
def test_attack_keeps_its_weapon_when_weapon_is_renamed(
    two_ship_campaign, setup_command, weapon_name, correction
):
    """The web page always passes `weapon`, and an unnamed weapon's name is its damage dice."""
    two_ship_campaign.run_commands(
        "person add wren Pike --weapon 1d8+2 --attack 5", "person add gull Mara --ac 14"
    )
    two_ship_campaign.run_commands(setup_command, "board gull wren")
    two_ship_campaign.run_commands(
        f"attack mara --by pike --weapon {weapon_name} --attack 10 --damage 4"
    )
    two_ship_campaign.run_commands(f"amend {correction}")
    assert two_ship_campaign.get_person("Mara")["hp"] == 10 - (4 + 3)


def test_attack_whose_weapon_is_removed_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands("person add wren Pike --weapon 1d4", "weapon add pike axe 1d12")
    two_ship_campaign.run_commands(
        "person add gull Mara", "board gull wren", "attack mara --by pike --attack 1"
    )
    assert "Pike would not have 1d4/x2" in two_ship_campaign.assert_refused(
        "amend 4 person add wren Pike"
    )


def test_officer_keeps_recorded_roll_and_incapacitation_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara --role captain --seamanship 2")
    two_ship_campaign.run_commands(
        "person add gull Finn --role pilot --seamanship 9", "damage finn 12"
    )
    two_ship_campaign.run_commands(
        "damage mara 1", "engage gull wren", "skip contest", "round 10 5"
    )
    two_ship_campaign.run_commands("amend 6 damage finn 1")
    assert "Black Gull (Mara), Seamanship: d20 [10] + Seamanship 2 = 12" in get_event_lines(
        two_ship_campaign, "rolled"
    )
    assert "Mara would be dying, and would not roll" in two_ship_campaign.assert_refused(
        "amend 7 damage mara 12"
    )


def test_shot_that_would_be_dropped_from_volley_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add gull '2 light ballistae'", "crew lose gull 0", "engage gull wren"
    )
    two_ship_campaign.run_commands("volley")
    assert "light ballista 2 would not fire" in two_ship_campaign.assert_refused(
        "amend 5 crew lose gull 1"
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [None, 1])
def test_new_rolls_in_amendment_match_preview(two_ship_campaign, seed):
    two_ship_campaign.context.seed = seed
    two_ship_campaign.run_commands(
        "person add gull Mara --weapon 10d100", "person add wren Pike --ac 15 --hp 9000"
    )
    two_ship_campaign.run_commands("board gull wren", *["attack pike --by mara --attack 5"] * 2)
    corrections = ("7 attack pike --by mara --attack 18", "5 person add wren Pike --hp 9000 --ac 2")
    for correction in corrections:
        two_ship_campaign.restart()
        preview = two_ship_campaign.run_commands(f"amend {correction} --preview")
        two_ship_campaign.restart()
        reply = two_ship_campaign.run_commands("note meanwhile", f"amend {correction} --go-ahead")
        assert "10d100" in str(preview["changes"]) and reply["changes"] == preview["changes"]


def test_adding_hands_keeps_recorded_crew_fire_rolls(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --crew 50", "engage gull wren")
    [crew_fired] = two_ship_campaign.get_events("crew-fire gull", "crew-fired")
    two_ship_campaign.run_commands("amend 4 ship set gull --crew 53 --go-ahead")
    [entry] = two_ship_campaign.campaign.log(event_type="crew-fired")
    assert (list(entry.events[0].faces[:30]), entry.events[0].hands) == (crew_fired["faces"], 33)


def test_amended_crew_loss_during_pause_applies_on_resume(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set gull --crew 60", "engage gull wren", "pause", "crew lose gull 5", "resume"
    )
    two_ship_campaign.run_commands("amend 7 crew lose gull 30")
    assert two_ship_campaign.encounter["shots_due"]["Black Gull"]["crew"] == 10


def test_rule_drift_in_unaffected_entry_is_not_conflict(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("tally gold 1", "chase gull wren --lead 2", "round 15 5")
    patch_built_in_rulebook(monkeypatch, "chase.catch-modifier = 4")
    assert two_ship_campaign.run_commands("amend 4 tally gold 2")["revised"] == 1
    assert two_ship_campaign.chase["catch_bonus"] == 5


def test_kept_outcome_that_would_overwrite_amended_value_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --weapon 1d6", "person add wren Pike", "board gull wren"
    )
    two_ship_campaign.run_commands("damage pike 1", "attack pike --by mara --attack 15 --damage 4")
    two_ship_campaign.run_commands("amend 8 attack pike --by mara --attack 2 --keep-outcome")
    assert "outcome was let stand" in two_ship_campaign.assert_refused("amend 7 damage pike 3")


@pytest.mark.slow
def test_amending_every_tally_reads_each_amendment_only_once(empty_campaign, monkeypatch):
    empty_campaign.campaign.play_all(actions.Tally(name="gold", amount=1) for _ in range(120))
    page_ranges, read_page = [], EventStore.read_page

    def record_read(store, first, last):
        page_ranges.append((first, last))
        return read_page(store, first, last)

    monkeypatch.setattr(EventStore, "read_page", record_read)
    read_counts = []
    with Campaign.open(empty_campaign.db) as campaign:
        for entry in range(2, 122):
            campaign.amend(entry, actions.Tally(name="gold", amount=2))
            read_counts.append(len(page_ranges))
            page_ranges.clear()
        assert campaign.status()["tallies"][0]["value"] == 240
    assert max(read_counts) <= read_counts[0] + 4


def test_amendment_reports_progress(empty_campaign):
    empty_campaign.campaign.play_all(actions.Tally(name="gold", amount=1) for _ in range(50))
    progress_reports = []
    amended_action = actions.Tally(name="gold", amount=2)
    empty_campaign.campaign.amend(
        2, amended_action, progress=lambda *report: progress_reports.append(report)
    )
    assert (progress_reports[0], progress_reports[-1]) == ((1, 49), (49, 49))


@pytest.mark.slow
@pytest.mark.parametrize("correction", ["amend 6 round 20 1", "amend 5 round 9 9", "strike 5"])
def test_encounter_that_no_longer_ends_does_not_absorb_later_encounters(
    two_ship_campaign, correction
):
    two_ship_campaign.run_commands("chase gull wren --lead -1", "round 1 20", "round 1 20")
    assert (
        two_ship_campaign.run_commands(correction)["conflicts"] == []
        and two_ship_campaign.encounter["phase"] == "chase"
    )
    two_ship_campaign.run_commands("undo", "chase wren gull", "round 15 5")
    assert "Entry 6 (round): Its encounter would not be over" in two_ship_campaign.assert_refused(
        correction
    )
    assert len(two_ship_campaign.run_commands(f"{correction} --go-ahead")["conflicts"]) == 1
    assert (
        two_ship_campaign.run_commands("amend 2 ship add Gull --party --command 1")["conflicts"]
        == []
    )
    outcomes = [
        encounter["outcome"] for encounter in two_ship_campaign.campaign.history()["encounters"]
    ]
    assert (outcomes, two_ship_campaign.chase["lead"]) == (["ended by the GM", "unfinished"], 1)


def test_rule_drift_in_amended_entry_is_conflict(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("chase gull wren --lead 2", "round 15 5")
    patch_built_in_rulebook(monkeypatch, "chase.catch-modifier = 4")
    assert "Entry 5 (round): The rules changed" in two_ship_campaign.assert_refused(
        "amend 5 round 16 5"
    )


def test_group_removed_at_end_of_boarding_is_not_restored_by_amendment(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship add Kite", "person add kite '3 marines'", "board kite wren", "end"
    )
    two_ship_campaign.run_commands("person add kite '2 marines'", "amend 4 ship add Kite --party")
    assert list(two_ship_campaign.status["people"]) == ["marine 1", "marine 2"]


@pytest.mark.parametrize(("size", "conflict_count"), [(4, 0), (2, 2)])
def test_amended_group_size_keeps_turns_and_damage(two_ship_campaign, size, conflict_count):
    two_ship_campaign.run_commands(
        "person add gull Mara", "person add wren '3 pirates'", "board gull wren"
    )
    two_ship_campaign.run_commands(
        "initiative mara 20", "initiative pirates 10", "next", "damage pirates 2", "next"
    )
    before = get_turn_and_attack_lines(two_ship_campaign)
    conflicts = two_ship_campaign.run_commands(
        f"amend 5 person add wren '{size} pirates' --go-ahead"
    )["conflicts"]
    assert ["pirate 3 would not be in play. The rest" in conflict for conflict in conflicts] == [
        True
    ] * conflict_count
    assert (
        get_turn_and_attack_lines(two_ship_campaign),
        get_hit_points(two_ship_campaign)["pirate 2"],
    ) == (before, 8)


def test_turn_started_by_leave_is_kept_when_leaving_person_loses_their_turn(two_ship_campaign):
    two_ship_campaign.run_commands(
        *BOARDING_COMMANDS, "damage pirate 1", "next", "leave pirate", "attack vorsk --attack 1"
    )
    two_ship_campaign.run_commands("amend 14 damage pirate 12 --go-ahead")
    assert (two_ship_campaign.encounter["turn"], advance_turns(two_ship_campaign, 1)) == (
        "Tobin",
        ["Vorsk"],
    )


def test_restored_struck_entry_keeps_recorded_rolls(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "round 15 5", "strike 5", "amend 5 round _ 6")
    assert get_event_lines(two_ship_campaign, "rolled")[0].startswith(
        "Black Gull, Command: d20 [15]"
    )


def test_dropped_roll_of_a_creature_that_the_entry_adds_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(
        *("person add gull Mara", "person add wren Voss --hidden", "board gull wren"),
        *("initiative", "initiative Voss 5", "person add Wolf --summoned-by Voss --visible"),
    )
    assert "Wolf would not roll" in two_ship_campaign.assert_refused("amend 5 --visible")
