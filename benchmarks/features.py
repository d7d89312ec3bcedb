"""What a GM does at the table, each as a command line, a Python statement and a web request.

In all three, `$earlier`, `$face`, `$head` and `$session` are replaced: see `Interface.fill_in`.
"""

import json
from dataclasses import dataclass, replace

from campaigns import SHARK_STAT_BLOCK

from decklog import actions

_SLOOP_RULEBOOK = """[ship.sloop]
ac = 4
hardness = 5
structure = 700
sails = 200
speed = 7
min-crew = 8
ram = "4d8"
"""
FIFTH_EDITION_STAT_BLOCK = """Reef Hunter
Large beast, unaligned
Armor Class 12
Hit Points 30 (4d10 + 8)
STR 16 (+3) DEX 13 (+1) CON 14 (+2) INT 1 (-5) WIS 10 (+0) CHA 4 (-3)
Challenge 1 (200 XP)
Multiattack. The hunter makes two bite attacks.
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."""
INPUT_FILES = {
    "hunter.txt": FIFTH_EDITION_STAT_BLOCK,
    "shark.txt": SHARK_STAT_BLOCK,
    "sloop.toml": _SLOOP_RULEBOOK,
}


@dataclass(frozen=True)
class Feature:
    """An interface is skipped if its `command` or `url` is None."""

    name: str
    command: str | None
    statement: str
    url: str | None
    body: str | None = None  # JSON; without it, the request is a GET
    # Untimed setup and teardown, so that every repeat starts from the same state.
    before: tuple[Feature, ...] = ()
    after: tuple[Feature, ...] = ()


UNDO = Feature("`undo`", "undo", "campaign.undo()", "/gm/undo", "{}")


def define_action(action: actions.Action, arguments: str = "", name: str = "") -> Feature:
    fields = action.dump_arguments()
    return Feature(
        name or f"`{action.command_name}`",
        f"{action.command_name} {arguments}",
        f"campaign.play(actions.{type(action).__name__}(**{fields!r}))",
        "/gm/play",
        json.dumps({"action": action.command_name, "fields": fields}),
        after=(UNDO,),
    )


def define_action_ashore(action: actions.Action, arguments: str = "") -> Feature:
    """Return the feature for an `action` that needs the campaign's chase to end first."""
    end_encounter = define_action(actions.End())
    return replace(define_action(action, arguments), before=(end_encounter,), after=(UNDO, UNDO))


ROUND = define_action(actions.Round())

RELEASED_QUERIES = [
    Feature("`status`", "status", "campaign.status()", "/gm"),
    Feature(
        "`status --at`", "status --at $earlier", "campaign.status($earlier)", "/gm?at=$earlier"
    ),
    Feature("`odds`", "odds", "campaign.odds()", None),
    Feature("`log`", "log --last 50", "list(campaign.log(last=50))", "/gm/log"),
    Feature(
        "Export one game session",
        "export --format md --session $session",
        "campaign.export(output, 'md', session=$session)",
        "/gm/export?format=md&session=$session",
    ),
    Feature("`recap`", "recap", "campaign.recap()", "/gm/share"),
    Feature("`history`", "history", "campaign.history()", None),
    Feature("A whole career", "history Mara", "campaign.career('Mara')", None),
    Feature("`stats`", "stats", "campaign.stats()", "/gm/stats"),
]
NEW_QUERIES = [
    Feature("A sheet", "status Mara", "campaign.get_sheet('Mara')", "/gm/sheet?name=Mara"),
    Feature("A statement", "tallies gp", "campaign.get_statement('gp')", "/gm/ledger?name=gp"),
    Feature("The ledger", "tallies", "campaign.get_balances(last=300)", "/gm/ledger"),
    Feature("The History page", None, "campaign.get_ships_log(last=50)", "/gm/history"),
    Feature(
        "Search for the latest 20 hits",
        "log --text pirate --last 20",
        "list(campaign.log(text='pirate', last=20))",
        "/gm/log?text=pirate&last=20",
    ),
]
RELEASED_ACTIONS = [
    Feature(
        "`amend`, of a recent entry",
        "amend $head round $face",
        "campaign.amend($head, actions.Round(first=$face))",
        "/gm/amend",
        '{"entry": $head, "action": "round", "fields": {"first": $face}}',
        after=(UNDO,),
    ),
    ROUND,
    replace(UNDO, before=(ROUND,)),
    Feature("`redo`", "redo", "campaign.redo()", "/gm/redo", "{}", (ROUND, UNDO), (UNDO,)),
    define_action(actions.Roll(expression="1d20+5"), "1d20+5"),
    define_action(actions.Attack(target="Voss", by="Mara", anyway=True), "Voss --by Mara --anyway"),
    define_action(actions.Volley(anyway=True), "--anyway"),
    define_action(actions.Save(person="party", kind="will", dc=15), "party will --dc 15"),
    define_action(
        actions.Damage(name="party", amount="3d6", type="fire", save="ref", dc=15),
        "party 3d6 --type fire --save ref --dc 15",
    ),
    define_action(actions.ConditionAdd(person="party", name="shaken"), "party shaken"),
    define_action(actions.Join(name="Tern"), "Tern"),
    define_action(actions.PersonPaste(text=SHARK_STAT_BLOCK), "shark.txt"),
    define_action(actions.RulebookLoad(toml=_SLOOP_RULEBOOK), "sloop.toml"),
]
NEW_ACTIONS = [
    define_action(
        actions.Attack(target="Voss", by="party", attack="t1", anyway=True),
        "Voss t1 --by party --anyway",
        "`attack` by several",
    ),
    define_action(actions.Cast(spell="web", by="Mara", at="Voss"), "web --by Mara --at Voss"),
    define_action(
        actions.Damage(name="Voss", amount="3d6", by="Mara", spell="fireball"),
        "Voss 3d6 --by Mara --spell fireball",
        "`damage --spell`",
    ),
    define_action_ashore(actions.Time(when="+2h"), "+2h"),
    define_action_ashore(actions.Travel(location="Quent", takes="2d"), "Quent --takes 2d"),
    define_action_ashore(actions.Rest()),
    define_action(actions.Loot(items="50 gp", to="gull"), "'50 gp' --to gull"),
    define_action(
        actions.Give(items="5 gp", from_="gull", to="Mara"), "'5 gp' --from gull --to Mara"
    ),
    define_action(actions.Spend(items="5 gp", from_="gull"), "'5 gp' --from gull"),
    define_action(actions.Xp(amount="600"), "600"),
    define_action(
        actions.PersonAdd(name="Yod", like="Old Tam"), "Yod --like 'Old Tam'", "`person add --like`"
    ),
    define_action(actions.PersonUnretire(name="Old Tam"), "'Old Tam'"),
]
