"""Fuzz the parsers with mutated text. Each must return a result or raise a refusal with a hint."""

import argparse
import io
import random
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from decklog import Refusal
from decklog.actions import PersonImport, PersonPaste, ShipPaste
from decklog.actions.base.field_types import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from decklog.calendars.dates import parse_date
from decklog.calendars.definition import CalendarDefinition
from decklog.calendars.durations import parse_duration, split_duration
from decklog.calendars.instants import parse_instant
from decklog.dice import (
    parse_chat_roll,
    parse_damage,
    parse_dice,
    parse_roll,
    parse_roll_result,
)
from decklog.dice.defence_notation import parse_damage_reductions, parse_resistances
from decklog.errors.exceptions import DiceError, InvalidInputError
from decklog.parsers.file_types import decode_file
from decklog.parsers.stat_blocks.scanner import MAX_STAT_BLOCK_LENGTH
from decklog.parsers.tokenizer import MAX_LINE_LENGTH, tokenize_line, tokenize_partial_line
from decklog.projections.state import State
from decklog.rules.imports.preview import preview_paste
from decklog.rules.ledger.holdings import parse_items
from decklog.rules.ledger.names import TallyNames
from decklog.rules.rulebook.calendars import get_calendar, list_calendar_names
from decklog.text.durations import SECONDS_PER_DAY

EDGE_CASE_TOKENS = (
    *"0123456789dDkhlx%+-*/:;,.()[]#=\\'\" \t\r\n\0−–×“”„‘’²٣İſ\u00a0\u202e\ufeff\udcff",
    *("999999", "1000", "1,000", "9" * 5000, "d%", "19-20", "kh", "dl"),
)


def fuzz_dice(text: str) -> None:
    if not parse_roll(text)[1]:
        parsed = parse_dice(text)
        assert_round_trip(parse_dice, parsed)
    parse_chat_roll(text, secret=False)


def fuzz_damage(text: str) -> None:
    assert_round_trip(parse_damage, parse_damage(text))


def fuzz_defences(text: str) -> None:
    parse = parse_damage_reductions if "/" in text else parse_resistances
    assert all(0 <= amount < 1000 for amount in parse(text[:MAX_NAME_LENGTH]).values())


def fuzz_roll_result(text: str) -> None:
    result = parse_roll_result(text, parse_dice("3d6"))
    assert result.is_called or 3 <= result.value <= 18


def fuzz_tokenizer(text: str) -> None:
    tokenize_line(text)
    tokenize_partial_line(text)


def fuzz_items(text: str) -> None:
    items = parse_items(State(), TallyNames(State()), text[:MAX_TEXT_LENGTH])
    assert all((item.name or item.is_fraction) and item.amount > 0 for item in items)


def fuzz_ship_block(text: str) -> None:
    report = preview_paste(State(), ShipPaste(text=text[:MAX_STAT_BLOCK_LENGTH]))
    assert all(source for source, _ in report.read)


def fuzz_5e_ship_block(text: str) -> None:
    report = preview_paste(State(system="5e"), ShipPaste(text=text[:MAX_STAT_BLOCK_LENGTH]))
    assert all(source for source, _ in report.read)


def fuzz_ship_table(text: str) -> None:
    fuzz_ship_block(text)


def fuzz_creature_block(text: str) -> None:
    report = preview_paste(State(), PersonPaste(text=text[:MAX_STAT_BLOCK_LENGTH]))
    assert all(source for source, _ in report.read)


def fuzz_5e_creature_block(text: str) -> None:
    report = preview_paste(State(system="5e"), PersonPaste(text=text[:MAX_STAT_BLOCK_LENGTH]))
    assert all(source for source, _ in report.read)


def fuzz_several_blocks(text: str) -> None:
    report = preview_paste(State(), PersonPaste(text=text))
    assert all(block.name and block.read for block in report.blocks or [report])


def fuzz_obsidian_note(text: str) -> None:
    fuzz_several_blocks(text)


def fuzz_roster(text: str) -> None:
    report = preview_paste(State(), PersonImport(text=text))
    assert all(name and meaning for name, meaning in report.read)


def fuzz_portfolio(text: str) -> None:
    """Decode a zip archive, each of whose bytes is one character of `text`."""
    decoded_text = decode_file("f.por", text.encode("latin-1", "replace"), allow_portfolio=True)
    assert "\r" not in decoded_text


def build_portfolio_sample(compression: int) -> str:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        member = zipfile.ZipInfo("statblocks_text/1_Eel.txt")  # its default date is fixed
        archive.writestr(member, "Eel\r\nAC 14; hp 9", compression)
    return buffer.getvalue().decode("latin-1")


def fuzz_instant(text: str) -> None:
    for name in list_calendar_names(State()):
        calendar = get_calendar(State(), name)
        with suppress(InvalidInputError):
            seconds = parse_instant(text[:MAX_NAME_LENGTH], calendar, now=500_000 * SECONDS_PER_DAY)
            date = calendar.to_date(seconds // SECONDS_PER_DAY)
            assert parse_date(calendar.format_date(date), calendar).date == date
    parse_instant(text[:MAX_NAME_LENGTH], calendar, now=None)


def fuzz_duration(text: str) -> None:
    split_duration(text[:MAX_NAME_LENGTH])
    assert parse_duration(text[:MAX_NAME_LENGTH]) > 0


def fuzz_calendar(text: str) -> None:
    definition = CalendarDefinition(months=text[:MAX_NAME_LENGTH].encode(errors="replace").decode())
    calendar = definition.build_calendar("own")
    date = calendar.to_date(1_000)
    assert parse_date(calendar.format_date(date), calendar).date == date


def assert_round_trip(parse: Callable[[str], object], parsed: object) -> None:
    try:
        assert parse(str(parsed)) == parsed
    except DiceError as error:
        raise AssertionError(f"{parsed} does not survive a round trip") from error


TARGETS: dict[Callable[[str], None], tuple[str, ...]] = {
    fuzz_dice: ("1D20+4 perception", "2d6[fire]+1", "4d6k3", "2*(2d20kl1-d%)", "4d6dl1 + 3"),
    fuzz_instant: (
        "Day 41, 10:24AM",
        "Oathday, 5 Desnus, 4711 AR",
        "Shieldmeet 1372 0930",
        "-1.5d",
    ),
    fuzz_duration: ("mage armor for 3 hours", "a day and a half", "1h30m", "twenty-four rounds"),
    fuzz_calendar: ("Rain 90, Tide Feast, Sun/Dry 90",),
    fuzz_damage: (
        "3d8:19-20/X2",
        "4d6 /x2",
        "1d6+2 18–20/×2",
        "1d8[cold]+1d6 x4",
        "1d8 acid plus 1d6 fire and grab",
    ),
    fuzz_defences: ("5/magic, 10/cold iron and good", "DR 3/—", "cold 10, fire 5"),
    fuzz_roll_result: ("14", "4,6,2", "t23"),
    fuzz_tokenizer: (
        'ship add "Black Gull" # hers',
        "note ‘Mara’s hat’ „so“",
        "end --reason=“a b” c\\ d",
    ),
    fuzz_items: (
        "1,250 gp, 3 healing potions and a +1 cutlass",
        "21g 12s; 522.6 gold pieces, 20K silver",
        "11 rapiers @12.5g, wine x 3 (2 gp), all of the rum",
    ),
    fuzz_creature_block: (
        "Reef Hag CR 4\nXP 1,200\nCE Medium fey\nInit +2; Senses Perception +9\nDEFENSE\n"
        "AC 17, touch 12, flat-footed 15 (+2 Dex)\nhp 38 (7d6+14)\nFort +4, Ref +7, Will +6\n"
        "DR 5/cold iron or good; Immune cold; Resist fire 10\nOFFENSE\nMelee 2 claws +8 (1d6+3"
        "/19-20 plus 1d6 cold and grab) or +1 gaff +9/+4 (1d8+4/x3)\nRanged net +5 touch (web)\n"
        "STATISTICS\nStr 16, Dex 14, Con 14, Int 9, Wis 12, Cha 15\nSkills Profession (sailor) +6",
        "[b]Name:[/b] Finn | HP 9/12 | AC 15 T 12 FF 13 | F +1 R +5 W +0\nDirk +4, 1d4+1, 19-20/x2",
        "Gull CR 1/2\nrogue 2/fighter 1\nLarge Elemental (Air)\nHit Dice: 2d8 (9 hp)"
        "\nAC/T/FF 16/12/14"
        "\nFull Attack: Claw x2 +4 melee (1d4/3 plus 2d6 vs. evil); or +1 ranged (1d6/1d6+1, sling)"
        "\nSpecial Qualities: Damage reduction 5/magic (vs. arrows), immunity to acid and poison",
        "Name: Bram\n21/21 HP | AC 17 (touch 11)\nAxe:\nto hit: +3\ndamage: 1d8\ncritical: 20/x3",
    ),
    fuzz_ship_table: (
        "| Name | AC | Hardness | HP (sails) | Hull | Speed (ft.) |\n|-|-|-|-|-|-|\n"
        "| **Tern** | 2 | 5 | 360 | 1,620 | 90 |",
        "Name\tTern\nAC\t2\nHull HP\t800/900\nRamming Damage\tNone\nOars HP\t(4) 30",
        "Tern\n{|\n! Part !! AC !! HP\n|-\n| Hull || 2 || 900\n|-\n| Sails || 6 || 80\n|}\n"
        "<tr><th>Weapon<th>Qty<th>Damage</tr><tr><td>cannon<td>2<td>6d6 fire</tr>",
    ),
    fuzz_several_blocks: (
        "Hag CR 4\nInit +2\nAC 17\nhp 38\n\nHands (3) CR 1\nInit +0\nAC 13; hp 9\n\nEel\n"
        "N Small animal\nAC 14; hp 5",
        "==> a <==\nName: Ada\nAC 16; hp 31\n==> b <==\nPell\nHP 20/27 | AC 15",
    ),
    fuzz_obsidian_note: (
        "```statblock\nname: Eel\nINI: +2\nAC: 14, touch 12\nHP: 9\nmelee: '[[a|bite]] +3 (1d6)'\n"
        "pf1e_stats: [9, 14, None, 1, 12, 2]\ngear:\n  - name: &a x\n    desc: *a\n```\nProse",
        "---\nstatblock: true\nname: Eel\nac: 14\nhp: 9\nsaves:\n- Fort: +2\n---\n"
        "> ```statblock\n> monster: Eel\n> hp: 12\n> ```",
    ),
    fuzz_roster: (
        "Party\n\nName,Player,Class,HP,AC,Fort/Ref/Will,Cha,Melee,DR,Shares\n"
        'Ada,Sam,Fighter,31/38,18 (20),+5/+2/-1,14,"dirk +8 (1d4), bite +1 (1d3)",2/-,1.5\n'
        "4 pirates,,,7,13,,,,,",
        "Character;Qty;Max HP;HP;Con;Weapon;To hit;Damage;Hidden;XP\nEels;2;9;5;-;bite;3;1d6;x;200",
    ),
    fuzz_portfolio: tuple(map(build_portfolio_sample, (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))),
    fuzz_5e_creature_block: (
        "Eel\nSmall beast, unaligned\nAC 12 Initiative +2\nHP 9\nStr 8 -1 -1 Dex 14 +2 +4\n"
        "Resistances cold; piercing from nonmagical attacks\nCR 1 (XP 200)\nActions\n"
        "Multiattack. It makes two attacks: one with its bite and one with its fin or bite.\n"
        "Bite. Melee Attack Roll: +4, reach 5 ft. Hit: 4 (1d4 + 2) Piercing damage plus 1 fire "
        "damage.\nFin. Melee or Ranged Weapon Attack: +4 to hit. Hit: 3 (1d6) cold damage, or "
        "4 (1d8) cold damage if used with two hands. The target is prone.",
        "```statblock\nname: Eel\nac: 12\nhp: 9\nstats: [8, 14, 10, 1, 10, 3]\nsaves:\n- dex: 4\n"
        "traits:\n- [Shock, 'It makes a DC 11 Con save or takes 3 (1d6) lightning damage.']\n```",
    ),
    fuzz_5e_ship_block: (
        "Tern\nHuge vehicle\nCreature Capacity 9 crew\nTravel Pace 3 mph\nHull\nArmor Class 14\n"
        "Hit Points 200 (damage threshold 10)\nMovement: Sails\nAC 12\nHP 60\nWeapon: Bow (2)\n"
        "Ranged Weapon Attack: +6 to hit, range 120/480 ft. Hit: 16 (3d10) piercing damage.\n"
        "Weapon: Ram\nMelee Weapon Attack: +8 to hit. Hit: 44 (8d10) piercing damage.",
        "Cog 2½ mph 12 8 1/2 14 200 9 9,000 GP",
    ),
    fuzz_ship_block: (
        "The Ship: Tern\nHP hull: 800/900; sails 100/200\nport: 3 cannon dam 6d6 x4; crew 2",
        "Sea Wren\nColossal ship\nAC 2; Hardness 5\nhp 1,200 (oars 600, sails 320)\nCrew 20\n"
        "Maximum Speed 100 ft. (wind), 30 ft. (oars)\nWeapons: 4 Light Ballista, a light catapult",
        "She is old. **Name:** Gull; HP 900 (449) Max Speed 60' Attack ram 8d8 Crew 80 (20+60)",
    ),
}


def mutate_sample(samples: tuple[str, ...], rng: random.Random) -> str:
    text = rng.choice(samples)
    for _ in range(rng.choice((1, 1, 2, 3, 6))):
        start = rng.randint(0, len(text))
        end = min(start + rng.choice((0, 1, 1, 2, 4, 12)), len(text))
        other_sample = rng.choice(samples)
        insertion = rng.choice(
            ("", rng.choice(EDGE_CASE_TOKENS), other_sample[rng.randrange(len(other_sample)) :])
        )
        if rng.random() < 0.05:
            # Long repeats are what make a pattern backtrack, or a parser recurse.
            insertion = (text[start:end] + insertion) * rng.choice((5, 30, 100, 100, 20_000))
        text = (text[:start] + insertion + text[end:])[:MAX_LINE_LENGTH]
    return text


@dataclass
class FuzzStatistics:
    parsed_count: int = 0
    refused_count: int = 0
    max_seconds: float = 0


def run_target(target: Callable[[str], None], text: str, statistics: FuzzStatistics) -> None:
    start_time = time.process_time()
    try:
        target(text)
        statistics.parsed_count += 1
    except Refusal as refusal:
        assert refusal.problem and refusal.hint
        statistics.refused_count += 1
    statistics.max_seconds = max(statistics.max_seconds, time.process_time() - start_time)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="for all the parsers together")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    for target, samples in TARGETS.items():
        rng, statistics = random.Random(options.seed), FuzzStatistics()
        deadline = time.monotonic() + options.seconds / len(TARGETS)
        while time.monotonic() < deadline:
            text = mutate_sample(samples, rng)
            try:
                run_target(target, text, statistics)
            except Exception:
                print(f"{target.__name__} failed on {text!a}", file=sys.stderr)
                raise
        print(
            f"{target.__name__:<20}{statistics.parsed_count:>10,} parsed"
            f"{statistics.refused_count:>10,} refused"
            f"  slowest {statistics.max_seconds * 1000:,.0f} ms"
        )


if __name__ == "__main__":
    main()
