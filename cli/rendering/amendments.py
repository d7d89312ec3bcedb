"""Render a recorded or previewed amendment: a diff of each revised entry, and the conflicts."""

from collections.abc import Iterator, Sequence

from decklog.application.corrections.amendment_result import Amendment
from decklog.cli.rendering.replies import GUTTER, render_entry, render_reply_guidance
from decklog.cli.terminal import style_text

_MAX_LISTED_CONFLICTS = 30


def render_amendment(amendment: Amendment, list_all_conflicts: bool) -> Iterator[str]:
    yield from render_entry(f"#{amendment.entry}", amendment.lines)
    for change in amendment.changes:
        if change.before != change.after:
            yield f"{GUTTER}Entry {change.entry}:"
            yield from _render_diff(change.before, change.after)
    if omitted_count := amendment.revised - len(amendment.changes):
        yield f"{GUTTER}And {omitted_count} more entries."
    for text in (*_format_conflicts(amendment, list_all_conflicts), *amendment.reminders):
        yield style_text(f"! {text}", fg="yellow")
    yield f"Now: {'; '.join(amendment.differences) or '`status` reads as it did'}."
    if amendment.recorded:
        yield from render_reply_guidance(amendment)
        return
    options = f"--after {amendment.entry}{' --go-ahead' if amendment.conflicts else ''}"
    yield f"Nothing was recorded. To do it, put {options} in place of --preview."
    if "keep-outcome" in amendment.ways:
        yield "Or add --keep-outcome, to correct only the roll."


def _render_diff(old_lines: Sequence[str], new_lines: Sequence[str]) -> Iterator[str]:
    for line in old_lines:
        if line not in new_lines:
            yield style_text(f"{GUTTER}- {line}", fg="red")
    for line in new_lines:
        if line not in old_lines:
            yield style_text(f"{GUTTER}+ {line}", fg="green")


def _format_conflicts(amendment: Amendment, list_all: bool) -> Iterator[str]:
    conflicts = amendment.conflicts if list_all else amendment.conflicts[:_MAX_LISTED_CONFLICTS]
    for conflict in conflicts:
        yield f"Accepted: {conflict}" if amendment.recorded else str(conflict)
    if omitted_count := len(amendment.conflicts) - len(conflicts):
        hint = "" if amendment.recorded else ": --preview --go-ahead lists them all"
        yield f"And {omitted_count} more{hint}."
