"""Summarizers for castings, credited effects, healing and summoned creatures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from decklog import events as ev
from decklog.projections.narrative.formatters.spells import BENEFICIAL_EFFECTS
from decklog.projections.narrative.recap.names import format_names, list_name_phrases
from decklog.projections.narrative.recap.section import Section, get_actor_names
from decklog.projections.narrative.recap.statements import Scope, Sentence, Statement
from decklog.projections.narrative.recap.summarizers.melee import list_casualties
from decklog.projections.narrative.records import Clause

# Other summarizers name the actor of these, or they are too minor to tell.
_OMITTED_EFFECTS = (
    *("attack", "complication", "condition", "cover", "damage", "departure", "heal", "kill"),
    *("recovery", "removal", "save", "surrender", "temp-hp", "gunnery", "summoning", "sink"),
)


def _find_decisive_credits(section: Section) -> set[int]:
    """Return the positions of the credits whose spell or item a casualty's statement names."""
    return {
        item.credit.position
        for item in list_casualties(section)
        if item.credit and item.actor_names not in ((), (item.record.subject_name,))
    }


def summarize_castings(section: Section) -> Iterator[Sentence]:
    """Yield each casting with its targets, and for a brief recap each caster's list of spells."""
    if not (castings := section.select(ev.SpellCast)):
        return
    decisive_positions = _find_decisive_credits(section)
    spells: dict[str, list[str]] = defaultdict(list)  # by caster
    first_positions: dict[str, int] = {}
    for item in castings:
        event, caster_name = item.record.event, item.record.subject_name or ""
        spells[caster_name].append(event.spell)
        first_positions.setdefault(caster_name, item.position)
        if item.position not in decisive_positions:
            statement = Statement(
                (caster_name,),
                "casts",
                event.targets,
                item.reason_suffix if event.effect is None else "",
                things=(event.spell,),
                preposition=_choose_preposition(event),
                can_abridge=True,
            )
            yield Sentence(item.position, statement, Scope.FULL)
    for caster_name, position in first_positions.items():
        statement = Statement(
            (caster_name,), "casts", things=tuple(spells[caster_name]), preposition="at"
        )
        yield Sentence(position, statement, Scope.BRIEF)


def _choose_preposition(event: ev.SpellCast) -> str:
    preposition = (
        "on" if event.effect in BENEFICIAL_EFFECTS or event.subject_id in event.targets else "at"
    )
    return f"{preposition} the crew of" if event.effect in ("crew", "recovery") else preposition


def summarize_credits(section: Section) -> Iterator[Sentence]:
    """Yield each distinct credited effect. Damage is told only if it is an item's."""
    if not (items := section.select(ev.Credited)):
        return
    decisive_positions = _find_decisive_credits(section)
    positions: dict[str | Clause, int] = {}
    for item in items:
        event = item.record.event
        is_item_attack = event.item and not event.spell and event.effect in ("attack", "damage")
        is_reported = event.effect not in _OMITTED_EFFECTS or (is_item_attack and not item.reason)
        if is_reported and item.position not in decisive_positions:
            if get_actor_names(event) != event.targets:
                event = event.model_copy(update={"targets": (*list_name_phrases(event.targets),)})
            sentence = replace(item.record, event=event).format_sentence()
            if isinstance(sentence, Clause) and event.actors and not event.spell:
                sentence = sentence._replace(subject=format_names(event.actors))
            positions.setdefault(sentence, item.position)
    for content, position in positions.items():
        yield Sentence(position, content)


def summarize_healing(section: Section) -> Iterator[Sentence]:
    """Yield whom each healer healed, unless a casting or a recovery names them."""
    for item in section.select(ev.PersonHealed):
        name = item.record.event.person
        is_reported = (item.credit and item.credit.record.event.spell) or any(
            record.subject_name == name and getattr(record, "transition", None)
            for record in item.entry
        )
        if item.actor_names and not is_reported:
            statement = Statement(item.actor_names, "heals", (name,), detail=item.means_suffix)
            yield Sentence(item.position, statement, Scope.FULL)


def summarize_summons(section: Section) -> Iterator[Sentence]:
    for item in section.select(ev.Summoned):
        event = item.record.event
        statement = Statement((event.person,), "summons", event.members, is_individual=True)
        yield Sentence(item.position, statement)
