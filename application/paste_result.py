"""The result of `Campaign.paste`."""

from dataclasses import dataclass, field

from decklog.application.results import Reply
from decklog.rules.imports.preview import PastePreview


@dataclass
class PasteResult(PastePreview):
    """How a stat block was read, with the reply to the paste."""

    replies: list[Reply] = field(default_factory=list)  # one item; empty in a preview
