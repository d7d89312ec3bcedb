"""Experience points: the offer when an encounter ends, and the award."""

from decimal import Decimal

from decklog import actions
from decklog import events as ev
from decklog.actions.base.field_types import MAX_QUOTED_LENGTH
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.sides import get_side, infer_side_from_party
from decklog.projections.state import Person, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.ledger.balances import change_holding
from decklog.rules.ledger.names import XP, TallyNames
from decklog.rules.ledger.recipients import resolve_recipients
from decklog.rules.rulebook.overrides import get_rulebook


def get_xp_for_cr(state: State, challenge_rating: str) -> int:
    """Return the rulebook's award for a `challenge_rating` like `5` or `1/2`."""
    table = get_rulebook(state).xp
    awards = table.get_awards()
    if challenge_rating not in awards:
        low_ratings = ", ".join(list(awards)[: len(awards) - len(table.by_cr)])
        raise InvalidInputError(
            f"The rulebook has no XP for CR '{challenge_rating[:MAX_QUOTED_LENGTH]}'.",
            f"Use {low_ratings}, or 1 to {len(table.by_cr)}.",
            parameters=("cr",),
        )
    return awards[challenge_rating]


def offer_xp(context: DecisionContext) -> None:
    """Add the XP of the encounter's beaten foes to the offer. Call it before groups retire."""
    state = context.state
    foes = [person for person in state.people.values() if _is_beaten_foe(state, person)]
    if award := sum(person.sheet.xp or 0 for person in foes):
        foe_ids = tuple(person.id for person in foes)
        context.emit(ev.XpOffered(foes=foe_ids, total=state.pending_xp + award))


def _is_beaten_foe(state: State, person: Person) -> bool:
    """Return whether `person` has XP that is not yet counted, and fell, yielded or lost."""
    encounter, ship_id = state.encounter, person.sheet.ship or ""
    if not person.sheet.xp or person.is_xp_counted or is_party(state, person.id):
        return False
    side = get_side(state, person.id)
    if side is None:  # the side is not inferred from a ship that has exited
        side = encounter.sides.get(ship_id)
    foe_side = infer_side_from_party(state, person.id)
    if side is None or foe_side not in (side, None):
        return False
    if not person.is_standing:
        return True
    exit_kind = encounter.exits.get(person.id) or encounter.exits.get(ship_id)
    if (exit_kind == "left" and not person.sheet.prisoner) or is_hidden(state, person.id):
        return False
    return bool(exit_kind) or encounter.sides.get(encounter.winner_id or "", side) != side


def award_xp(context: DecisionContext, action: actions.Xp, session: int | None) -> None:
    state = context.state
    if action.cr and action.amount is not None:
        raise InvalidInputError(t"An amount conflicts with {cite_option('cr')}.", "Give one.")
    settles_offer = not (action.amount or action.cr)
    if settles_offer and not state.pending_xp:
        raise RuleViolationError(
            "No XP of beaten foes awaits an award.",
            t"Give an amount, as in {cite_command('xp', '400')}, or {cite_option('cr')}.",
            parameters=("amount",),
        )
    if action.amount != 0:
        is_split = action.split or not action.amount
        person_ids = resolve_recipients(state, action.to or ev.PARTY, session, is_split=is_split)
        total = (
            action.amount or sum(get_xp_for_cr(state, cr) for cr in action.cr) or state.pending_xp
        )
        award = total // len(person_ids) if is_split else total
        if not award:
            raise RuleViolationError(
                f"{total} XP cannot be split among {len(person_ids)}.", "Give more, or to fewer."
            )
        names = TallyNames(state)
        for person_id in person_ids:
            change_holding(
                context, names, person_id, XP, Decimal(award), cause="xp", session=session
            )
    if settles_offer:
        context.emit(ev.XpOffered(total=0))
