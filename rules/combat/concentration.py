"""Concentration, and the other conditions that end when their bearer is incapacitated."""

from dataclasses import replace

from decklog import events as ev
from decklog.projections.state import Person, State
from decklog.rules.combat.condition_modifiers import build_condition_fields
from decklog.rules.core.context import DecisionContext
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.condition_types import build_default_condition, find_condition_type
from decklog.text.matching import normalize_name

MAX_EARLIER_CONCENTRATION_SAVES = 20


def end_interrupted_conditions(context: DecisionContext, person: Person) -> None:
    """End the conditions of an incapacitated `person` that the rulebook marks `incapacity-ends`.

    A hidden condition does not end a visible one, which would disclose it.
    """
    conditions = dict(person.conditions)
    for id_, condition in conditions.items():
        if find_condition_type(context.state, condition.name)[1].incapacity_ends:
            causes = {
                key: item for key, item in conditions.items() if condition.hidden or not item.hidden
            }
            health = get_system(context.state).health
            if health.is_interrupted(context.state, replace(person, conditions=causes), condition):
                context.emit(ev.ConditionEnded(person=person.id, condition=id_))


def start_concentration(context: DecisionContext, caster: Person, spell: str) -> None:
    """Add the condition `concentrating on SPELL` to `caster`, replacing any other of its family."""
    is_hidden = context.is_secret
    end_concentration(context, caster, only_hidden=is_hidden)
    set_due_saves(context, caster, ())
    sheet = build_default_condition(context.state, f"{ev.CONCENTRATING} on {spell}")
    sheet = sheet.model_copy(update={"hidden": is_hidden, "family": ev.CONCENTRATING})
    condition_id = context.allocate_id("k")
    context.emit(ev.ConditionAdded(person=caster.id, condition=condition_id, sheet=sheet))


def end_concentration(
    context: DecisionContext, person: Person, *, only_hidden: bool = False
) -> None:
    for id_, condition in get_concentrations(person).items():
        if condition.hidden or not only_hidden:
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))


def get_concentrations(person: Person) -> dict[ev.Id, ev.Condition]:
    """Return the conditions of the family `concentrating`: a visible one, and a hidden one."""
    return {id_: item for id_, item in person.conditions.items() if item.family == ev.CONCENTRATING}


def find_concentration(state: State, caster_id: ev.Id | None, spell: str | None) -> ev.Id | None:
    """Return the id of the condition by which `caster_id` concentrates on `spell`, if any."""
    if not (spell and (caster := state.people.get(caster_id or ""))):
        return None
    names = {id_: normalize_name(item.name) for id_, item in get_concentrations(caster).items()}
    suffix = f" {normalize_name(spell)}"
    return next((id_ for id_, name in names.items() if name.endswith(suffix)), None)


def end_orphaned_conditions(context: DecisionContext) -> None:
    """End each condition whose `source` is a condition that the entry has ended."""
    ended_ids = {event.condition for event in context.events if type(event) is ev.ConditionEnded}
    state = context.state
    for bearer_id in (*state.people, *state.ships) if ended_ids else ():
        bearer = state.get_entity(bearer_id)
        for id_, condition in list(bearer.conditions.items()):
            if condition.source in ended_ids:
                context.emit(ev.ConditionEnded(**build_condition_fields(bearer, id_)))


def require_concentration_save(
    context: DecisionContext, person: Person, damage: int, dc: int
) -> None:
    """Make a save due if `person` concentrates.

    It precedes those of earlier entries, which the table may have rolled without recording them.
    """
    if get_concentrations(person):
        index = sum(
            type(event) is ev.ConcentrationSavesDue
            and event.person == person.id
            and event.damage is not None
            for event in context.events
        )
        old_dcs = person.concentration_dcs
        dcs = (*old_dcs[:index], dc, *old_dcs[index:][:MAX_EARLIER_CONCENTRATION_SAVES])
        context.emit(ev.ConcentrationSavesDue(person=person.id, dcs=dcs, damage=damage))


def set_due_saves(context: DecisionContext, person: Person, dcs: tuple[int, ...]) -> None:
    if dcs != person.concentration_dcs:
        context.emit(ev.ConcentrationSavesDue(person=person.id, dcs=dcs))
