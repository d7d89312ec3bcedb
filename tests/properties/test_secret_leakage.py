"""Every name and text in a random game is a traceable word. No secret one reaches the players.

The secret words are computed here from the GM's log, independently of the redaction code.
"""

import re
from collections import defaultdict
from contextlib import suppress

import pytest
from support.action_generator import GENERATED_WORD, for_each_system, get_seeds
from support.player_output import FORMATS, export_to_string, get_all_player_outputs
from support.proposals import ProposalDriver
from support.wiki import PUBLISHED_FORMATS, join_files, render_files

from decklog import Refusal, actions
from decklog import events as ev
from decklog.exporters.csv import AMOUNT_FIELDS
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.folds import evolve
from decklog.projections.state import State

pytestmark = pytest.mark.slow


def find_generated_words(value):
    return set(GENERATED_WORD.findall(str(value).casefold()))


def find_concealed_ids(events):
    """Return the ids that are hidden after `events`, and people only ever aboard such ships.

    Also return those that are hidden only since a secret return, which leaves their past public.
    """
    is_hidden_by_id, ship_ids_by_person = {}, defaultdict(set)
    returned_ids = set()
    for event in events:
        if isinstance(event, ev.EntitySheetEvent) and not event.sheet.hidden:
            returned_ids.discard(event.subject_id)
        elif isinstance(event, ev.ShipUnretired | ev.PersonUnretired):
            returned_ids.add(event.subject_id)
        if event.subject_id in returned_ids:
            continue
        if isinstance(event, ev.ShipSheetEvent):
            is_hidden_by_id[event.ship] = event.sheet.hidden
        elif isinstance(event, ev.EntitySheetEvent):
            is_hidden_by_id[event.person] = event.sheet.hidden
            ship_ids_by_person[event.person].add(event.sheet.ship)
    concealed_crew_ids = {
        person
        for person, ships in ship_ids_by_person.items()
        if all(map(is_hidden_by_id.get, ships))
    }
    hidden_ids = {id_ for id_ in is_hidden_by_id if is_hidden_by_id[id_]}
    return hidden_ids | concealed_crew_ids, returned_ids


def get_public_weapon_names(state, entity):
    """Return a party member's unhidden weapons: they are public even if pasted in secret."""
    weapons = vars(entity.sheet).get("weapons", ()) if is_party(state, entity.id) else ()
    return [weapon.name for weapon in weapons if not weapon.hidden]


def get_public_attributes(state, entity):
    field_names = ("player", "defences") if is_party(state, entity.id) else ()
    return [vars(entity.sheet).get(name) for name in field_names]


def get_visible_names(state, concealed_ids):
    ships = {id_ for id_, ship in state.ships.items() if not ship.sheet.hidden} - concealed_ids
    people = [person for person in state.people.values() if person.sheet.ship in (*ships, None)]
    entities = [state.ships[id_] for id_ in ships] + people
    return find_generated_words(
        [
            (
                entity.name,
                vars(entity.sheet).get("roles"),
                get_public_weapon_names(state, entity),
                get_public_attributes(state, entity),
            )
            for entity in entities
            if not entity.sheet.hidden and entity.id not in concealed_ids
        ]
    )


def find_copied_words(event):
    """Return the unhidden engines and weapons that `event` adds. A copy keeps its source's."""
    sheets = [event.sheet] if isinstance(event, ev.EngineMounted) else ()
    if isinstance(event, ev.PersonAdded):
        sheets = event.sheet.weapons
    return find_generated_words([sheet.name for sheet in sheets if not sheet.hidden])


def compute_public_words(campaign):
    entries = list(campaign.log())
    events = [event for entry in entries for event in entry.events]
    concealed_ids, returned_ids = find_concealed_ids(events)
    state, public_words, first_entries = State(), set(), {}
    for entry in entries:
        for event in entry.events:
            event_fields, words = vars(event), find_generated_words(event)
            if isinstance(event, ev.ShipSheetEvent):
                words = set()
            elif isinstance(event, ev.EntitySheetEvent):
                words = find_generated_words(event.sheet.weapons)
            # Tallies of two ships can share a name, and only one of them be secret.
            owner = event.ship if isinstance(event, ev.TallyChanged) else None
            if isinstance(event, ev.CreditEvent):  # likewise the spells of two casters
                owner = event.subject_id
            new_words = {
                word for word in words if first_entries.setdefault((word, owner), entry) is entry
            }
            if entry.command in ("ship add", "person add"):
                new_words |= find_copied_words(event)
            subject_ids = {event_fields.get(key) for key in ("person", "ship", "target")}
            if isinstance(event, ev.Explained):
                subject_ids = set(re.findall(r"@[sp][\d.]+", str(campaign.action_of(entry.entry))))
            # An engine renamed in secret while its ship is hidden is revealed with the ship.
            is_secret = entry.secret and entry.command != "engine set"
            # So is one that a secret import mounts unhidden, since it hides only the ship.
            if isinstance(event, ev.EngineMounted) and entry.command == "ship import":
                is_secret &= event.sheet.hidden
            is_returned_hidden = any(is_hidden(state, id_) for id_ in subject_ids & returned_ids)
            if not (is_secret or is_returned_hidden or subject_ids & concealed_ids):
                public_words |= new_words
            evolve(state, [event])
            public_words |= get_visible_names(state, concealed_ids)
    return public_words


def record_campaign_secrets(generator):
    """Record a cache, a port and a mention in secret, which a random game may lack."""
    campaign, generate_word = generator.campaign, generator.generate_word
    ship_name = next(iter(campaign.status(player=True)["ships"]), "")
    for action_type, arguments in (
        (actions.Loot, {"items": f"5 gp, {generate_word()}", "reason": generate_word()}),
        (actions.Travel, {"location": generate_word()}),
        (actions.Note, {"text": f"{ship_name} {generate_word()}"}),
    ):
        campaign.play(action_type(**arguments, secret=True))


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_player_outputs_contain_no_secret_word(empty_campaign, action_generator):
    action_generator.secrecy, campaign = 0.2, action_generator.campaign
    for is_last_batch in (False, False, False, True):
        for _ in range(50):
            action_generator.play_action()
            if action_generator.sample_boolean(0.15):
                action_generator.apply_correction()
            if action_generator.sample_boolean(0.05):
                campaign.undo()
        record_campaign_secrets(action_generator)
        empty_campaign.run_commands(f"person add Proposer{campaign.head} --player Alice")
        public_words = compute_public_words(campaign)
        secret_words = find_generated_words([entry.events for entry in campaign.log()])
        secret_words = sorted(secret_words - public_words)[-20:] if is_last_batch else ()
        outputs = get_all_player_outputs(empty_campaign, secret_words)
        with ProposalDriver(empty_campaign) as links:
            outputs["refusals"] = str(links.probe(["a", "w", "party", "everyone"], campaign.head))
            outputs["character pages"] = links.fetch_pages()
        for output, text in outputs.items():
            assert find_generated_words(text) - public_words == set(), output

    history = campaign.history()
    entry_filters = [{"session": session["number"]} for session in history["sessions"]]
    entry_filters += [{"encounter": encounter["number"]} for encounter in history["encounters"]]
    for entry_filter in entry_filters:
        text = export_to_string(campaign, action_generator.random.choice(FORMATS), **entry_filter)
        assert find_generated_words(text) - public_words == set(), entry_filter
    for session in history["sessions"]:
        messages = campaign.recap(session["number"]).messages
        assert find_generated_words(messages) - public_words == set(), session
    for entry in range(1, campaign.head):
        status = campaign.status(entry, player=True)
        assert find_generated_words(status) - public_words == set(), (entry, status["encounter"])
    assert find_generated_words(export_to_string(campaign, "md")) & public_words
    assert find_generated_words(export_to_string(campaign, "md", gm=True)) - public_words


def count_summoning_words(driver):
    outputs = get_all_player_outputs(driver, ())
    return {kind: len(re.findall("summon|vanish", text)) for kind, text in outputs.items()}


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_visible_creature_does_not_disclose_its_hidden_summoner(empty_campaign, action_generator):
    """The product's own words disclose this secret, so tracing generated words cannot find it."""
    for _ in range(40):
        action_generator.play_action()
    with suppress(Refusal):
        empty_campaign.run_commands("end")
    party_option = action_generator.random.choice(("", "--party"))
    empty_campaign.run_commands(
        *("person add Hero --party", "person add Foe", "fight Hero --against Foe"),
        *(f"person add Witch --hidden {party_option}", "join Witch --with Foe"),
    )
    expected = count_summoning_words(empty_campaign)
    for line in ("person add Eel --summoned-by Witch --rounds 3 --visible", "kill Eel"):
        empty_campaign.run_commands(line)
        assert count_summoning_words(empty_campaign) == expected
    assert "Eel joins" in export_to_string(empty_campaign.campaign, "txt")


def read_directory(directory):
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text("utf-8") for path in paths}


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_publishing_again_removes_what_became_secret(action_generator, tmp_path):
    campaign = action_generator.campaign
    for _ in range(80):
        action_generator.play_action()
    entries = action_generator.random.sample(range(2, campaign.head), 12)
    name, location, item, note = words = ("zqname", "zqport", "zqitem", "zqnote")
    for action in (
        actions.PersonAdd(name=name, party=True),
        actions.Travel(location=location),
        actions.Loot(items=item),
        actions.Note(text=f"{note} at {location}"),
    ):
        entries.insert(0, campaign.play(action).entry)
    for format in PUBLISHED_FORMATS:
        campaign.publish(tmp_path / format, format)
        assert find_generated_words(read_directory(tmp_path / format)) >= set(words)
    assert note in read_directory(tmp_path / "site")["assets/search-index.js"]

    for entry in entries:
        with suppress(Refusal):
            campaign.amend(entry, secret=True, on_conflict="go-ahead")
    public_words = compute_public_words(campaign)
    assert public_words.isdisjoint(words)
    for format in PUBLISHED_FORMATS:
        campaign.publish(tmp_path / format, format)
        files = read_directory(tmp_path / format)
        assert find_generated_words(join_files(files)) - public_words == set(), format
        del files[".decklog-manifest.json"]
        assert files == render_files(campaign, format)


OPTIONAL_PUBLIC_KEYS = {"conditions", "prisoner", "held", "part_names"}
PUBLIC_KEYS = {
    "ships": {"type", "party", "crippled", "crippled_by", "crew_condition", "parts"},
    "people": {"ship", "roles", "party", "state", "condition", "conditions"},
}
GM_ONLY_STATISTICS = re.compile(
    r"\bhp\b|\bAC\b|\[|\dd\d|\d hands?\b|speed \d| = |called \d|to checks|DR/"
)


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_player_outputs_omit_opponent_statistics(action_generator):
    campaign, opponent_line_count = action_generator.campaign, 0
    while opponent_line_count < 60:
        action_generator.play_action()
        status = campaign.status(player=True)
        for kind, keys in PUBLIC_KEYS.items():
            for entity in (entity for entity in status[kind].values() if not entity["party"]):
                assert keys <= entity.keys() <= keys | OPTIONAL_PUBLIC_KEYS, entity
                assert all(
                    condition.keys() - {"remaining"} == {"name", "rounds"}
                    for condition in entity.get("conditions", ())
                )
        opponent_ships = [ship for ship in status["ships"].values() if not ship["party"]]
        for part in (part for ship in opponent_ships for part in ship["parts"].values()):
            assert part.keys() == {"state", "condition"}
        is_party_by_name = {
            name: entity["party"] for kind in PUBLIC_KEYS for name, entity in status[kind].items()
        }
        for line in (line for entry in campaign.story(player=True, last=1) for line in entry.lines):
            assert not re.search(r" against -?\d", line.text)
            subject = line.subject_name or next(iter(GENERATED_WORD.findall(line.text)), None)
            if is_party_by_name.get(subject) is False and line.type != "person-changed":
                opponent_line_count += 1
                assert not GM_ONLY_STATISTICS.search(line.text)
                amounts = [
                    vars(line.event)[name] for name in AMOUNT_FIELDS if name in vars(line.event)
                ]
                assert all(str(amount) in line.text for amount in amounts)
