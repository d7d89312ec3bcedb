"""Where handlers are defined, so that deciding an action imports few other handlers."""

# For each module of `decklog.actions`, the modules of `decklog.rules` that handle its actions.
# They are imported in this order, until one registers the handler in use.
HANDLER_MODULES = {
    "approach": (
        "approach.targets",
        "approach.firing",
        "approach.crew_fire",
        "approach.volley",
        "approach.officer_fire",
        "encounter.lifecycle",
        "approach.ranges",
    ),
    "chase": ("chase.lifecycle", "chase.tactics", "chase.hazards"),
    "clock": ("clock.handlers", "clock.rest"),
    "combat": ("combat.direct_damage", "combat.saves"),
    "complications": ("chase.complications",),
    "conditions": ("conditions.handlers",),
    "contest": ("contest.manoeuvres",),
    "encounter": (
        "rounds.opposed_roll",
        "encounter.lifecycle",
        "encounter.modifiers",
        "rounds.ruling",
    ),
    "imports": ("imports.fleet_file", "imports.paste"),
    "ledger": ("ledger.handlers",),
    "library": ("fleet.unretire",),
    "melee": ("melee.initiative", "melee.delay_ready", "melee.attack", "melee.dying"),
    "people": ("fleet.people", "fleet.visibility"),
    "rulebook": ("house_rules",),
    "sessions": ("sessions",),
    "ships": ("fleet.ships", "fleet.engines", "fleet.crews"),
    "sides": (
        "sides.fight",
        "sides.surprise",
        "sides.membership",
        "sides.flagship_choice",
        "sides.victory",
        "sides.fates",
    ),
    "spells": ("combat.credit",),
}
