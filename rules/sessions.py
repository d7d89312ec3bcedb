"""Handlers for game sessions, notes and free rolls."""

from contextlib import suppress

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import split_ids
from decklog.dice import parse_chat_roll
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.players import get_characters
from decklog.projections.state import State
from decklog.rules.clock.handlers import set_clock
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import ModifierSet, attach_outcome, build_roll_spec, roll_dice
from decklog.rules.core.session_numbers import resolve_earlier_session
from decklog.rules.players import record_attendance
lazy from decklog.rules.combat.skill_checks import roll_skill_check, roll_with_advantage


@register_handler(actions.CampaignRename)
def handle_campaign_rename(context: DecisionContext, action: actions.CampaignRename) -> None:
    if context.is_secret:
        raise InvalidInputError(
            "The players see the campaign's name, so this cannot be secret.",
            t"Leave out {cite_option('secret')}.",
            parameters=("secret",),
        )
    original_name = action.original_name or context.state.name
    context.emit(ev.CampaignRenamed(name=action.name, original=original_name))


@register_handler(actions.SessionStart)
def handle_session_start(context: DecisionContext, action: actions.SessionStart) -> None:
    state = context.state
    previous_number = state.session.number if state.session else 0
    number = action.number or previous_number + 1
    if number <= previous_number:
        raise InvalidInputError(
            f"Session {number} cannot follow session {previous_number}.",
            t"Give a higher {cite_option('number')}, or leave it out for {previous_number + 1}.",
            parameters=("number",),
        )
    if state.is_session_open:
        context.emit(ev.SessionEnded(number=previous_number))
    context.emit(
        ev.SessionStarted(
            number=number,
            date=action.date.isoformat() if action.date else context.today,
            title=action.title,
            world_date=action.world_date or (state.clock.date if state.clock else None),
            hidden=context.is_secret,
        )
    )
    if action.world_date and state.clock and not context.is_secret:
        with suppress(InvalidInputError):  # any text is a valid heading
            set_clock(context, action.world_date)
    absent_ids = split_ids(action.absent) if action.absent else []
    present_ids = [person.id for person in get_characters(state) if person.id not in absent_ids]
    record_attendance(context, present_ids, absent_ids)


def _require_open_session(state: State) -> None:
    if not state.is_session_open:
        raise RuleViolationError(
            "No game session is open.", t"Start one with {cite_command('session start', 'TITLE')}."
        )


@register_handler(actions.SessionEnd, _require_open_session)
def handle_session_end(context: DecisionContext, action: actions.SessionEnd) -> None:
    assert context.state.session
    context.emit(ev.SessionEnded(number=context.state.session.number))


@register_handler(actions.Note)
def handle_note(context: DecisionContext, action: actions.Note) -> None:
    if session := resolve_earlier_session(context, action.session):
        context.emit(ev.Remembered(session=session, text=action.text, hidden=context.is_secret))
    else:
        context.emit(ev.Noted(text=action.text))


@register_handler(actions.Roll)
def handle_roll(context: DecisionContext, action: actions.Roll) -> None:
    is_success = action.success
    if is_success is not None and not (action.dice or any(map(str.isdigit, action.expression))):
        spec = build_roll_spec(context, action.expression, action.by)
        context.emit(
            ev.CheckCalled(
                purpose=spec.purpose,
                ship=spec.ship,
                person=spec.person,
                against=action.dc,
                success=is_success,
            )
        )
        return
    has_advantage_option = action.adv or action.dis
    is_check = action.by or action.dc is not None or is_success is not None or has_advantage_option
    roll = roll_skill_check(context, action) if is_check else None
    if roll is None:
        dice, label = parse_chat_roll(action.expression, secret=action.secret)
        spec = build_roll_spec(context, label or "roll", action.by)
        if context.repetition_key is None:
            context.dice.rekey_only_roll(spec.dice_key)
        if has_advantage_option:
            roll = roll_with_advantage(context, spec, dice, action)
        else:
            roll = roll_dice(context, spec, dice, ModifierSet().add_mods(action.mod), action.dice)
    if is_success is None and action.dc is not None:
        is_success = roll.total >= action.dc
    if is_success is not None:
        roll = attach_outcome(roll, action.dc, "success" if is_success else "failure")
    context.emit(roll)
