"""In random play, a recap has the facts of the GM's log that the players know, and no others."""

import re
from collections import Counter, defaultdict
from copy import deepcopy
from decimal import Decimal

import pytest
from support import recap_parser
from support.action_generator import ActionGenerator, for_each_system, get_seeds
from support.player_output import export_to_string

from decklog import events as ev
from decklog.projections.audience import Audience, is_known
from decklog.projections.debts import DEBT_INFIX
from decklog.projections.folds import evolve
from decklog.projections.narrative.recap.structure import MAX_MESSAGE_LENGTH
from decklog.projections.state import State
from decklog.rules.ledger.coins import get_coins

pytestmark = pytest.mark.slow

CHASE_RESULT_PATTERNS = {
    "caught": "catches|comes about|ambushes",
    "escaped": "escapes|slips",
    "haven": "reaches her haven",
}
FACT_KINDS = ("visible dead", "chases", "fates", "tallies")
FATE_PATTERNS = {
    "prize": r"takes? zq\w+ as a prize|is taken as a prize",
    "released": r"lets? zq\w+ go|is released",
    "sunk": r"\bsinks?\b",
}


def collect_facts_by_session(campaign):
    """Return the facts of each session by kind, and the state at its end under `state`."""
    state, session_facts = State(), defaultdict(lambda: defaultdict(list))
    for entry in campaign.log():
        for event in entry.events:
            number = state.session.number if state.session else 0
            if not state.is_session_open:
                number += 1  # play between two sessions belongs to the next
            if isinstance(event, ev.SessionStarted) and not state.is_session_open:
                session_facts[event.number] = session_facts.pop(number, defaultdict(list))
                number = event.number  # `--number` can skip some
            add_facts(session_facts[number], event, entry.events, state)
            evolve(state, [event])
            if isinstance(event, ev.SessionEnded):
                session_facts[number]["state"] = deepcopy(state)
    return session_facts


def add_facts(facts, event, entry_events, state):
    def get_stem(id_):
        return state.get_name(id_).partition(" ")[0]

    players = Audience(state, is_gm=False)
    if isinstance(event, ev.PersonStateChanged) and event.state == "dead":
        facts["dead"].append(get_stem(event.person))
        if is_known(state, event.person):
            facts["visible dead"].append(get_stem(event.person))
    if isinstance(event, ev.PersonDamaged) and event.by:
        facts["attacks"].append((get_stem(event.by), get_stem(event.person)))
    elif isinstance(event, ev.CreditEvent):
        actor_ids = filter(None, getattr(event, "actors", None) or [event.subject_id])
        for actor in map(get_stem, actor_ids):
            facts["attacks"] += [(actor, get_stem(id_)) for id_ in event.targets]
        if isinstance(event, ev.SpellCast) and players.can_see(event.subject_id):
            facts["spells"].append((get_stem(event.subject_id), event.spell))
    elif isinstance(event, ev.EngineFired | ev.PersonAttacked) and event.target:
        facts["attacks"].append((get_stem(event.subject_id), get_stem(event.target)))
    elif isinstance(event, ev.ChaseEnded):
        facts["chases"].append(event.result)
    elif isinstance(event, ev.FateDecided) and players.can_see(event.ship):
        facts["fates"].append(event.fate)
    elif isinstance(event, ev.Noted):
        facts["notes"].append(event.text)
    elif isinstance(event, ev.ClockMoved | ev.ClockTicked) and event.clock:
        facts["dates"].append(event.clock.date)
    elif isinstance(event, ev.TallyChanged) and players.can_see_tallies(event.subject_id):
        add_tally_fact(facts, event, entry_events)


def add_tally_fact(facts, event, entry_events):
    causes = {other.cause for other in entry_events if isinstance(other, ev.TallyChanged)}
    is_debt = DEBT_INFIX in event.name  # a debt to the campaign has no `creditor`
    is_holding = not (is_debt or (event.maximum and event.person))
    if is_holding and not event.session and event.cause != "rest":
        facts["tallies"].append((event, {"spend", "loot"} <= causes))


def restrict_to_player_story(session_facts, campaign):
    """Replace the facts that a secret can withhold by those of the players' story.

    `dead` and `attacks` stay those of the GM's log, which bound what a recap may claim.
    """
    for facts in session_facts.values():
        facts.update({kind: [] for kind in (*FACT_KINDS, "spells", "notes", "dates")})
    for entry in campaign.story(player=True):
        facts, events = session_facts[entry.session], [line.event for line in entry.lines]
        if entry.world and entry.world.clock:
            facts["dates"].append(entry.world.clock.date)
        for event in events:
            match event:
                case ev.PersonStateChanged(state="dead"):
                    facts["visible dead"].append(event.person.partition(" ")[0])
                case ev.SpellCast():
                    facts["spells"].append((event.subject_id.partition(" ")[0], event.spell))
                case ev.ChaseEnded():
                    facts["chases"].append(event.result)
                case ev.FateDecided():
                    facts["fates"].append(event.fate)
                case ev.Noted():
                    facts["notes"].append(event.text)
                case ev.TallyChanged():
                    add_tally_fact(facts, event, events)


def check_casualties(text, facts):
    deaths = recap_parser.parse_deaths(text)
    assert Counter(facts["visible dead"]) <= deaths
    unseen_deaths = recap_parser.parse_deaths(text.replace("out to be dead", ""))
    assert unseen_deaths <= Counter(facts["dead"])
    verb_pattern = "kills?|slays?|brings? down|knocks? out"
    for subjects, objects in recap_parser.iterate_objects(text, verb_pattern):
        assert {(actor, victim) for actor in subjects for victim in objects} <= {*facts["attacks"]}


def check_outcomes(text, facts):
    for fate, pattern in FATE_PATTERNS.items():
        assert len(re.findall(pattern, text)) == facts["fates"].count(fate)
    for result, pattern in CHASE_RESULT_PATTERNS.items():
        assert len(re.findall(rf"(?:{pattern})(?! from)\b", text)) == facts["chases"].count(result)


def check_spells(text, facts):
    for caster, spell in facts["spells"]:
        assert re.search(rf"{caster}[^.]* (?:casts|with) [^.]*{re.escape(spell.casefold())}", text)
    for caster, spell in re.findall(r"(?:^|\. )(?:an? )?(zq\w+) casts (zq\w+)", text):
        assert (caster, spell) in facts["spells"]


def check_ledger(text, recap, facts):
    state = facts["state"]
    coins, expected = get_coins(state), Counter()
    for event, is_trade in facts["tallies"]:
        if coins.find(event.name) or not is_trade:
            expected[event.name] += Decimal(str(event.change))
    introduction = recap.introduction.text.casefold() if recap.introduction else ""
    players = re.search(r"([^.]*) played", introduction)
    player_count = recap_parser.count_names(players[1] if players else "").total()
    reported = recap_parser.parse_net_changes(text, player_count)

    def normalize(amounts):
        """Return the worth of the coins, since change is made, and the other amounts."""
        others = Counter()
        for name, amount in amounts.items():
            if not coins.find(name):
                others[recap_parser.get_tally_key(name)] += amount
        worth = coins.compute_worth((name, float(amount)) for name, amount in amounts.items())
        return worth, {key: amount for key, amount in others.items() if amount}

    assert normalize(reported) == normalize(expected)
    for purse in re.findall(r"in the purse: (.*?)\. ", text):
        tallies = [tally for tally in state.get_tallies(None) if coins.find(tally.name)]
        assert recap_parser.parse_amounts(purse) == {
            tally.name: Decimal(str(tally.player_value)) for tally in tallies if tally.player_value
        }


def check_ships(text, state):
    for name, figures in re.findall(r"\. (zq\w+): (.*?)(?=\. )", text):
        (ship,) = (ship for ship in state.ships.values() if ship.name == name)
        assert ship.sheet.party
        if ship.is_sunk:
            assert figures.startswith("sunk")
            continue
        assert int(re.search(r"(\d+) hand", figures)[1]) == ship.count_known_hands(ship.able_hands)
        assert {part: int(hp) for part, hp in re.findall(r"(\w+) (-?\d+)/", figures)} == {
            ship.sheet.get_part_name(part): hp
            for part, hp in ship.hp.items()
            if hp < ship.sheet.parts[part].max
        }


def check_structure(recap, facts, earlier_dates):
    paragraphs = recap.list_paragraphs()
    notes = [paragraph.note for paragraph in paragraphs if paragraph.note]
    assert notes[: len(facts["notes"])] == facts["notes"]
    dates = iter(earlier_dates[-1:] + facts["dates"])
    assert all(day.date in dates for day in recap.days if day.date)  # a subsequence
    for paragraph in paragraphs:
        assert "–" not in paragraph.text or paragraph.note
        for mention in paragraph.mentions:
            assert paragraph.text[mention.start : mention.end].startswith("zq")


@pytest.mark.parametrize("secrecy", [0, 0.15])
@for_each_system
@pytest.mark.parametrize("seed", [2 * seed for seed in get_seeds(4)])
def test_recap_reports_exactly_what_the_log_has(empty_campaign, seed, secrecy):
    campaign = empty_campaign.campaign
    campaign.seed, generator = seed, ActionGenerator(campaign, seed, secrecy=secrecy)
    empty_campaign.run_commands("session start")
    generator.create_fleet()
    session_facts = {}
    while not all(any(facts[kind] for facts in session_facts.values()) for kind in FACT_KINDS):
        for _ in range(120):
            generator.play_action()
        session_facts = collect_facts_by_session(campaign)
    empty_campaign.run_commands("session start", "session end")  # for the last entries
    session_facts, dates = collect_facts_by_session(campaign), []
    # Even without `--secret`, a credit for ending the condition of an unmet person is secret.
    if secrecy or any(entry.secret for entry in campaign.log()):
        restrict_to_player_story(session_facts, campaign)
    full_export = export_to_string(campaign, "txt")
    for session in campaign.history()["sessions"]:
        facts, result = session_facts[session["number"]], campaign.recap(session["number"])
        recap = result.content
        assert max(map(len, result.messages)) <= MAX_MESSAGE_LENGTH
        lines = "\n".join(result.messages).splitlines()[1:]
        assert recap.is_empty or all(line in full_export for line in lines)
        text = "".join(f"{item.text} " for item in recap.list_paragraphs() if not item.note)
        text = re.sub(r"(?<=\d),(?=\d)", "", f". {text}".casefold())
        check_casualties(text, facts)
        check_outcomes(text, facts)
        check_spells(text, facts)
        check_ledger(text, recap, facts)
        check_ships(text, facts["state"])
        check_structure(recap, facts, dates)
        dates += facts["dates"]
