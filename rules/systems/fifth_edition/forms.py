"""The hit points of another form, as from Wild Shape or polymorph."""

from decklog import events as ev
from decklog.projections.state import Person
from decklog.rules.core.context import DecisionContext
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1


def start_form(context: DecisionContext, person: Person, sheet: ev.Condition) -> ev.Condition:
    """End any earlier form, and return `sheet` with the hit points that the edition gives it.

    In SRD 5.1 a form has its own. In SRD 5.2 it grants temporary ones, which outlast a Wild Shape.
    """
    end_forms(context, person, only_hidden=sheet.hidden)
    if is_srd_5_1(context.state):
        return sheet.model_copy(update={"form_hp": sheet.form_max_hp})
    is_wild_shape, temporary = "wild" in sheet.name.lower(), sheet.form_max_hp or 0
    if is_wild_shape:
        temporary = max(sheet.form_hp or person.sheet.level or 0, person.temporary_hp)
    if temporary != person.temporary_hp:
        context.emit(ev.TemporaryHpSet(person=person.id, temporary=temporary))
    update = {"form_hp": None, "form_max_hp": None, "is_form": not is_wild_shape or None}
    return sheet.model_copy(update=update)


def end_forms(context: DecisionContext, person: Person, *, only_hidden: bool = False) -> None:
    for id_, sheet in list(person.conditions.items()):
        is_form = sheet.is_form or sheet.form_hp or sheet.family == "wild shape"
        if is_form and (sheet.hidden or not only_hidden):
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))


def get_form_hp(person: Person) -> int:
    return (person.conditions[id_].form_hp or 0) if (id_ := person.form_id) else 0


def damage_form(context: DecisionContext, person: Person, amount: int) -> None:
    """Subtract `amount` from the form's own hit points, and end each form that has none left."""
    form_id = person.form_id if amount else None
    for id_, sheet in list(person.conditions.items()):
        if id_ == form_id and (hp := get_form_hp(person) - amount):
            max_hp = sheet.form_max_hp or hp
            context.emit(ev.FormHpSet(person=person.id, condition=id_, hp=hp, max_hp=max_hp))
        elif id_ == form_id or (sheet.is_form and not person.temporary_hp):
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))
