"""Whatever the GM's page answers without a dry run of its own, that dry run would answer too."""

import pytest
from support.action_generator import ActionGenerator, get_seeds

from decklog.actions.base.action import ACTIONS
from decklog.application.availability import draft, query
from decklog.rules.availability.equivalence import ALWAYS_COMPLETABLE_COMMANDS, CROWD_FORM_COMMANDS

pytestmark = pytest.mark.slow

# The field by which a page names each ship or person.
SHIP_FIELDS = dict.fromkeys(("prize", "release", "sink", "repair", "crew recover"), "ship") | {
    "reveal": "name",
    "join": "name",
}
PERSON_FIELDS = {"heal": "name", "stabilize": "person"}


def iterate_requests(status):
    """Yield each command name with the arguments that a page may ask about."""
    for command_name in ALWAYS_COMPLETABLE_COMMANDS:
        yield command_name, {}
    for entities, fields in ((status["ships"], SHIP_FIELDS), (status["people"], PERSON_FIELDS)):
        for name, entity in entities.items():
            yield from ((command_name, {field: name}) for command_name, field in fields.items())
            for condition in entity.get("conditions", ()):
                yield "condition end", {"person": name, "condition": condition["name"]}
    encounter = status["encounter"] or {}
    for name in (*status["ships"], *status["people"]):
        if encounter.get("turn"):
            yield "attack", {"by": encounter["turn"], "target": name}
        for ship_name in encounter.get("shots_due", ()):
            yield "aim", {"ship": ship_name, "target": name}


def list_answers(campaign, requests):
    availability = campaign.create_availability()
    return [(request, availability.can_complete(*request)) for request in requests]


def check_unconditional_controls(availability, status):
    """Check the controls that a page draws from the status alone."""
    for name in status["people"]:
        assert availability.can_complete("damage", {"name": name})
        assert availability.can_complete("condition add", {"person": name})
    for name in status["ships"]:
        assert availability.can_complete("person add", {"ship": name})
        assert availability.can_complete("engine add", {"ship": name})
    encounter = status["encounter"]
    if not encounter or encounter["paused"]:
        return
    ship_names = [
        name for name, shots in encounter.get("shots_due", {}).items() if shots["engines"]
    ]
    for name in ship_names + [None] * ("volley" in status["next"]):
        is_accepted = availability.accepts("volley", {"ship": name} if name else {})
        if availability.can_volley(name):
            assert is_accepted
        else:  # free order also accepts a volley for which no shot is due
            assert not is_accepted or status["settings"]["order"] == "free"


@pytest.mark.parametrize("seed", get_seeds(4))
def test_shared_answers_equal_those_of_separate_dry_runs(empty_campaign, monkeypatch, seed):
    campaign = empty_campaign.campaign
    generator = ActionGenerator(campaign, seed)
    generator.create_fleet()
    for _ in range(40):
        for _ in range(3):
            generator.play_action()
        status = campaign.status(legal=False)
        requests = list(iterate_requests(status))
        shared_answers = list_answers(campaign, requests)
        with monkeypatch.context() as patch:
            patch.setattr(query, "CLASSIFIERS", {})
            patch.setattr(query, "ALWAYS_COMPLETABLE_COMMANDS", ())
            assert shared_answers == list_answers(campaign, requests)
        check_unconditional_controls(campaign.create_availability(), status)


def list_form_candidates(campaign, command_name):
    """Return the candidates of each field that names someone, with the first of each selected."""
    action_draft = campaign.create_availability().create_draft(ACTIONS[command_name])
    candidates_by_field = {}
    for parameter in action_draft.parameters:
        if parameter.entity_reference:
            candidates = action_draft.list_candidates(parameter)
            candidates_by_field[parameter.field_name] = candidates
            if parameter.is_required:
                action_draft.select(parameter, [item.value for item in candidates[:1]])
    return candidates_by_field


@pytest.mark.parametrize("seed", get_seeds(4))
def test_shared_candidates_equal_those_of_separate_dry_runs(empty_campaign, monkeypatch, seed):
    campaign = empty_campaign.campaign
    generator = ActionGenerator(campaign, seed)
    generator.create_fleet()
    for command_name in sorted(CROWD_FORM_COMMANDS) * 4:
        for _ in range(5):
            generator.play_action()
        shared_candidates = list_form_candidates(campaign, command_name)
        with monkeypatch.context() as patch:
            patch.setattr(draft, "CROWD_FORM_COMMANDS", ())
            assert shared_candidates == list_form_candidates(campaign, command_name), command_name
