"""No word or number of a creature's stat block is dropped, or given a meaning by default.

The oracle ignores what the parser says it has read: two texts that differ in one token must differ
in their values or in their unparsed text.
"""

import re
from random import Random

import pytest
from support import creature_blocks
from support.action_generator import get_seeds
from support.fifth_edition_blocks import REAVER_BLOCKS

from decklog import Refusal
from decklog.parsers.stat_blocks.fifth_edition import people as fifth_edition
from decklog.parsers.stat_blocks.pathfinder.people import parse_person_block

pytestmark = pytest.mark.slow

BLOCKS = (
    *(text for name, text in vars(creature_blocks).items() if name.endswith("_BLOCK")),
    "Name: Finn\nBard [Sea Singer] 4 | 31/31 HP | AC 16 (T 12, FF 14) | F/R/W +1/+5/+3\n"
    "DR 2/- (vs. arrows); Resist fire 5\nDirk +4, 1d4+1, 19-20/x2\n"
    "Claw x2 +6 (1d4+2/3 plus 2d6 vs. evil, 10 ft.) +1d6 shock",
)
TOKEN = re.compile(r"\w+|\W")
WORDS = ("zorblat", "quexill")
TOKEN_PAIRS = (WORDS, ("3", "7"), ("13", "17"), ("+3", "+7"), ("3d12", "7d12"), ("x3", "x4"))
EDIT_TOKENS = ("", "\n", "(", ")", ",", ";", "/", ":", " or ", " and ", " plus ")
PROBE_COUNT = 150  # for each seed


def get_outcome(text, parse=parse_person_block):
    """Return the values, attacks and unparsed text of `text`, or None if it is refused."""
    try:
        block = parse(text)
    except Refusal:
        return None
    values = {name: item.value for name, item in block.attributes.items()}
    return values, [attack._replace(source="") for attack in block.attacks], block.unparsed


def generate_probe(rng, blocks=BLOCKS):
    """Return the text before and after a random position in a randomly edited block."""
    tokens = TOKEN.findall(rng.choice(blocks))
    for _ in range(rng.choice((0, 0, 1, 4))):
        tokens[rng.randrange(len(tokens))] = rng.choice(EDIT_TOKENS)
    index = rng.randrange(len(tokens))
    before, after = "".join(tokens[:index]), "".join(tokens[index + 1 :])
    if tokens[index].isalnum() and rng.random() < 0.5:
        return before, after
    return f"{before} ", f" {tokens[index]}{after}"


@pytest.mark.parametrize("seed", get_seeds(4))
def test_every_token_affects_the_values_or_the_unparsed_text(seed):
    rng, parsed_count = Random(seed), 0
    for _ in range(PROBE_COUNT):
        before, after = generate_probe(rng)
        pair = rng.choice(TOKEN_PAIRS)
        first, second = (get_outcome(before + token + after) for token in pair)
        if first is None:
            continue
        parsed_count += 1
        context = f"{before[-40:]}{pair}{after[:40]}"
        assert first != second, context
        for attack in first[1]:
            assert not attack.is_sure_hit, context
            if WORDS[0] in f"{attack.damage} {attack.riders}":
                assert re.search(r"\b(?:plus|and)\b", before[-60:]), context
    assert parsed_count > PROBE_COUNT / 2


@pytest.mark.parametrize("seed", get_seeds(2))
def test_every_token_of_a_5e_block_affects_the_values_or_the_unparsed_text(seed):
    rng, parsed_count = Random(seed), 0
    blocks = [text for layout, text in REAVER_BLOCKS.items() if layout != "Obsidian"]
    for _ in range(PROBE_COUNT):
        before, after = generate_probe(rng, blocks)
        pair = rng.choice(TOKEN_PAIRS)
        first, second = (
            get_outcome(before + token + after, fifth_edition.parse_person_block) for token in pair
        )
        if first is not None:
            parsed_count += 1
            assert first != second, f"{before[-40:]}{pair}{after[:40]}"
    assert parsed_count > PROBE_COUNT / 2


FIGURE_LABELS = {
    **{"ac": "AC", "touch": "touch", "flat_footed": "FF", "hp": "hp", "init": "Init"},
    **{"fort": "Fort", "ref": "Ref", "will": "Will", "perception": "Perception", "con": "Con"},
}
SIGNED_FIGURES = ("init", "fort", "ref", "will", "perception")
HEADINGS = ("Defenses & Attacks", "Attacks", "Melee", "Ranged", "Weapons:", "Full Attack")


def generate_figures(rng):
    """Return a label and a distinct value for each figure, in random order."""
    names = rng.sample(list(FIGURE_LABELS), len(FIGURE_LABELS))
    values = rng.sample(range(11, 40), len(names))
    return {
        name: (FIGURE_LABELS[name], f"{value:+}" if name in SIGNED_FIGURES else str(value))
        for name, value in zip(names, values, strict=True)
    }


def format_block(rng, fields):
    label_separator, field_separator = rng.choice((" ", ": ")), rng.choice(("\n", "; ", " | "))
    return "Eel\n" + field_separator.join(map(label_separator.join, fields))


@pytest.mark.parametrize("seed", get_seeds(2))
def test_number_with_a_suffix_is_listed_with_its_label(seed):
    rng = Random(seed)
    for name in FIGURE_LABELS:
        for suffix in ("+1", " + 1", "/3/2", "+2stat", "dl2", *(["/3"] * (name != "con"))):
            figures = generate_figures(rng)
            label, value = figures[name]
            figures[name] = (label, value + suffix)
            text = format_block(rng, figures.values())
            if outcome := get_outcome(text):
                values, _, unparsed = outcome
                assert name not in values, text
                assert any(label in item and value + suffix in item for item in unparsed), text
            else:
                assert name in ("ac", "hp"), text


@pytest.mark.parametrize("seed", get_seeds(2))
def test_joined_labels_are_parsed_completely_or_not_at_all(seed):
    rng = Random(seed)
    for _ in range(PROBE_COUNT // 3):
        figures = generate_figures(rng)
        expected = {name: int(value) for name, (_, value) in figures.items()}
        pool = rng.choice((list(figures), ["ac", "touch", "flat_footed"], ["fort", "ref", "will"]))
        names = rng.sample(pool, rng.choice((2, 3)))
        labels, numbers = zip(*map(figures.pop, names), strict=True)
        separator = rng.choice(("/", " / ", ", "))
        compound = (separator.join(labels), separator.join(numbers))
        text = format_block(rng, [*figures.values(), compound])
        if outcome := get_outcome(text):
            actual = {name: outcome[0][name] for name in names if name in outcome[0]}
            assert actual in ({}, {name: expected[name] for name in names}), text


@pytest.mark.parametrize("seed", get_seeds(2))
def test_heading_does_not_make_a_figure_an_attack(seed):
    rng = Random(seed)
    for heading in HEADINGS:
        for line in ("Armor Class 19 • Touch +5", "Grapple +4", "Swim +7 • Climb +2", "Luck +1"):
            text = f"{format_block(rng, generate_figures(rng).values())}\n{heading}\n{line}"
            assert get_outcome(text)[1] == [], text
