"""Adding each stat block of a paste, in one entry."""

import re
from dataclasses import replace

from decklog.actions import PersonPaste, ShipPaste
from decklog.errors.exceptions import InvalidInputError, Refusal
from decklog.errors.message import cite_option, format_message, join_messages
from decklog.parsers.stat_blocks.obsidian import convert_note
from decklog.parsers.stat_blocks.splitter import split_stat_blocks
from decklog.rules.core.context import DecisionContext
from decklog.rules.game_system.registry import get_system
from decklog.rules.imports.report import AmbiguousNameError, PasteReport, get_paste_overrides
from decklog.rules.imports.subactions import MAX_IMPORTED_ENTITIES, check_import_size
from decklog.text.formatting import format_count
lazy from decklog.rules.imports.creature_block import paste_person
lazy from decklog.rules.imports.ship_block import paste_ship

_NAME_LINE = re.compile(r"^name:(.+)", re.IGNORECASE | re.MULTILINE)
_TEXT_LINE = re.compile(r"(\w.*)")


def paste_blocks(context: DecisionContext, action: ShipPaste | PersonPaste) -> PasteReport:
    """Add the blocks of `action.text`, or only `action.block`, and report how they were read.

    A report of several has the name and figures of the first, and the lists of them all.
    """
    blocks = split_stat_blocks(action.text, None if action.block else MAX_IMPORTED_ENTITIES)
    if action.block or len(blocks) == 1:
        return _paste_selected_block(context, action, blocks, action.block or 1)
    if action.name:
        raise InvalidInputError(
            t"{cite_option('name')} names one block, and the text has {len(blocks)}.",
            t"Choose one with {cite_option('block')}, or leave out {cite_option('name')}.",
            parameters=("block", "name"),
        )
    check_import_size(context, len(blocks))
    reports = []
    for number, block in enumerate(blocks, 1):
        try:
            reports.append(_paste_block(context, action, block))
        except Refusal as error:
            raise _locate_error(error, number, block) from None
        check_import_size(context)
    return replace(
        reports[0],
        read=[reading for report in reports for reading in report.read],
        assumed=[text for report in reports for text in report.assumed],
        unread=[text for report in reports for text in report.unread],
        blocks=reports,
    )


def _paste_selected_block(
    context: DecisionContext, action: ShipPaste | PersonPaste, blocks: list[str], number: int
) -> PasteReport:
    if number > len(blocks):
        raise InvalidInputError(
            f"There is no block {number}: the text has {format_count(len(blocks), 'block')}.",
            t"Give a lower number for {cite_option('block')}.",
            parameters=("block",),
        )
    report = _paste_block(context, action, blocks[number - 1])
    report.unread += [
        _format_block_label(other_number, block)
        for other_number, block in enumerate(blocks, 1)
        if other_number != number
    ]
    return report


def _paste_block(
    context: DecisionContext, action: ShipPaste | PersonPaste, block: str
) -> PasteReport:
    if isinstance(action, ShipPaste):
        return paste_ship(context, block, get_paste_overrides(action))
    note = convert_note(block, get_system(context.state).stat_blocks.NOTE_LAYOUT)
    report = paste_person(context, note.text, get_paste_overrides(action))
    return replace(report, unread=report.unread + note.unparsed)


def _format_block_label(number: int, block: str) -> str:
    title = _NAME_LINE.search(block) or _TEXT_LINE.search(block)
    return f"Block {number} ({title[1].strip()[:60]})" if title else f"Block {number}"


def _locate_error(error: Refusal, number: int, block: str) -> Refusal:
    """Return the `error` of one of several blocks, to all of which an option would apply."""
    if isinstance(error, AmbiguousNameError):  # an interface would prompt for a single name
        error = InvalidInputError(error.problem, "Start it with a line like Name: Eel.")
    error.problem = format_message(t"{_format_block_label(number, block)}: {error.problem}")
    selection = format_message(t"{cite_option('block', str(number))} adds that block alone.")
    error.hint, error.parameters = join_messages((error.hint, selection)), ()
    return error
