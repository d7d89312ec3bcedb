"""Spell attacks, and the distance that an attack assumes."""

import pytest


@pytest.mark.parametrize(
    "options", ["--spell 'ice knife'", "--spell 'ice knife' --weapon 1d10", "--spell thorn"]
)
def test_spell_attack_is_magical(duellists, options):
    """SRD 5.1, Monsters: Vulnerabilities, Resistances, and Immunities."""
    duellists.run_commands(
        "person set bo --resist 'nonmagical piercing'", "weapon add cy thorn 1d6"
    )
    output = duellists.get_output(f"attack bo t19 t10 --by cy --type piercing {options}")
    assert "takes 10 piercing" in output
    assert "Unused" not in output


@pytest.mark.parametrize(
    ("options", "expected_failures", "expected_reminder"),
    [
        ("t15 t5 --spell 'fire bolt'", 1, "--situation adjacent"),
        ("t15 t5 --spell 'fire bolt' --situation adjacent", 2, None),
        ("t15 t5 --spell shock", 2, "--situation reach"),
        ("--hit --damage t5", 2, "--situation reach"),
        ("t15 t5 --situation reach", 1, None),
    ],
)
def test_distance_that_decides_is_reported(
    duellists, options, expected_failures, expected_reminder
):
    """SRD 5.1, Conditions: Unconscious; SRD 5.2.1, Rules Glossary: Unconscious."""
    duellists.run_commands("weapon add bo shock 1d8", "damage cy 60")
    output = duellists.get_output(f"attack cy {options} --by bo")
    assert duellists.get_person("Cy")["death_saves"]["failures"] == expected_failures
    assert expected_reminder in output if expected_reminder else "--situation" not in output


def test_distance_that_decides_nothing_is_not_reported(duellists):
    assert "--situation" not in duellists.get_output("attack bo 15 4 --by cy")


@pytest.mark.parametrize("edition", ["5.1", "5.2"])
@pytest.mark.parametrize(
    ("options", "impeding_editions"),
    [
        ("--weapon 'longsword 1d8'", ("5.1", "5.2")),
        ("--weapon 'spear 1d8'", ()),
        ("--weapon 'rapier 1d8'", ("5.1",)),
        ("--weapon 'longbow 1d8'", ("5.1", "5.2")),
        ("--weapon 'light crossbow 1d8'", ("5.2",)),
        ("--weapon 'spear 1d8' --ranged", ("5.2",)),
        ("--weapon 1d10 --spell 'fire bolt'", ()),
        ("--weapon 'longsword 1d8' --spell 'divine smite'", ("5.1", "5.2")),
    ],
)
def test_underwater_attack(duellists, edition, options, impeding_editions):
    """SRD 5.1, Underwater Combat; SRD 5.2.1, Underwater Combat: Impeded Weapons."""
    duellists.run_commands(f"setting --srd {edition} --engineer-dc 12")
    output = duellists.get_output(f"attack bo --by cy {options} --situation underwater")
    assert ("disadvantage (underwater)" in output) == (edition in impeding_editions)
