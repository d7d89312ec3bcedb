"""An action that adds several things by a list of names, like `person add Bram,Quentin`."""

import re
from collections.abc import Callable

from decklog.rules.core.context import DecisionContext

_DURATION_SUFFIX = re.compile(r"(?: for)? [0-9]+ [a-z]+$|$")
_WORD = re.compile(r"[^\W\d](?:[-'’]?\w)*")


def run_for_each_name(
    context: DecisionContext, run_handler: Callable[[DecisionContext], None]
) -> None:
    """Call `run_handler` once for each item of the action's `name`, which is stored whole."""
    action = context.action
    text = vars(action)["name"]
    names = _split_names(context, text)
    if len(names) == 1:
        run_handler(context)
        return
    for name in names:
        context.action = action.model_copy(update={"name": name})
        run_handler(context)
    context.update_action(name=text)


def _split_names(context: DecisionContext, text: str) -> list[str]:
    """Return the items of `text` if each is one word, with no space after its comma.

    A final duration applies to each. A `count`, or a recorded entry with one name, keeps it whole.
    """
    action = context.action
    suffix_match = _DURATION_SUFFIX.search(text)
    assert suffix_match
    stem, suffix = text[: suffix_match.start()], suffix_match[0]
    recorded_events = context.recorded.events if context.recorded else ()
    is_recorded_whole = any(
        getattr(sheet, "name", None) in (text, stem)
        for event in recorded_events
        if (sheet := event.attached_sheet)
    )
    if is_recorded_whole or vars(action).get("count"):
        return [text]
    items = stem.split(",")
    if not all(map(_WORD.fullmatch, items)):
        return [text]
    return [item + suffix for item in dict.fromkeys(items)]
