"""Upcasters, which convert an older stored event or action to its current version on read."""

from collections.abc import Callable
from functools import cache
from typing import Any

StoredMessage = dict[str, Any]  # an event or an action, as parsed JSON


def _keep_fields(message: StoredMessage) -> StoredMessage:
    """Upcast a version whose fields are all valid, with the same meaning, in the next one."""
    return message


def _add_default_track(event: StoredMessage) -> StoredMessage:
    """Add the track that every stern chase used before rulebooks could change it."""
    distances = ["30 miles", "10 miles", "3 miles", "1 mile", "¼ mile"]
    track = {"distances": distances, "minutes": [240, 60, 15, 4, 1]}
    return event | {"track": track} if event["rules"] == "stern" else event


def _select_first_block(action: StoredMessage) -> StoredMessage:
    """Keep the meaning of a paste from before a text could hold several stat blocks."""
    return action | {"with": action["with"] | {"block": 1}}


# Maps a type and a stored version to the function that returns the next version's fields.
UPCASTERS: dict[tuple[str, int], Callable[[StoredMessage], StoredMessage]] = {
    ("attack", 1): _keep_fields,
    ("break-away", 1): _keep_fields,
    ("chase-began", 1): _add_default_track,
    ("complication end", 1): _keep_fields,
    ("complication foul-wind", 1): _keep_fields,
    ("complication overboard", 1): _keep_fields,
    ("complication own", 1): _keep_fields,
    ("complication ship", 1): _keep_fields,
    ("condition add", 1): _keep_fields,
    ("condition end", 1): _keep_fields,
    ("condition-added", 1): _keep_fields,
    ("condition-added", 2): _keep_fields,
    ("condition-aged", 1): _keep_fields,
    ("condition-ended", 1): _keep_fields,
    ("cover", 1): _keep_fields,
    ("crew disable", 1): _keep_fields,
    ("crew lose", 1): _keep_fields,
    ("crew recover", 1): _keep_fields,
    ("crew-fired", 1): _keep_fields,
    ("damage", 1): _keep_fields,
    ("delay", 1): _keep_fields,
    ("encounter-began", 1): _keep_fields,
    ("encounter-began", 2): lambda event: event | {"crews_visible": True},
    ("encounter-won", 1): _keep_fields,
    ("engage", 1): _keep_fields,
    ("engine-fired", 1): _keep_fields,
    ("engine-fired", 2): _keep_fields,
    ("escape", 1): _keep_fields,
    ("fate-decided", 1): _keep_fields,
    ("fight", 1): _keep_fields,
    ("fire", 1): _keep_fields,
    ("grapple", 1): _keep_fields,
    ("hazard", 1): _keep_fields,
    ("heal", 1): _keep_fields,
    ("hide", 1): _keep_fields,
    ("initiative", 1): _keep_fields,
    ("join", 1): _keep_fields,
    ("leave", 1): _keep_fields,
    ("manoeuvre-made", 1): _keep_fields,
    ("manoeuvre-made", 2): _keep_fields,
    ("modifier add", 1): _keep_fields,
    ("modifier end", 1): _keep_fields,
    ("modifiers-aged", 1): _keep_fields,
    ("navigate", 1): _keep_fields,
    ("officer-fire", 1): _keep_fields,
    ("part-damaged", 1): _keep_fields,
    ("person-added", 1): _keep_fields,
    ("person-added", 2): _keep_fields,
    ("person-attacked", 1): _keep_fields,
    ("person-attacked", 2): _keep_fields,
    ("person-changed", 1): _keep_fields,
    ("person-changed", 2): _keep_fields,
    ("person-damaged", 1): _keep_fields,
    ("person-damaged", 2): _keep_fields,
    ("person add", 1): _keep_fields,
    ("person paste", 1): _select_first_block,
    ("person rename", 1): _keep_fields,
    ("person set", 1): _keep_fields,
    ("prize", 1): _keep_fields,
    ("ready", 1): _keep_fields,
    ("release", 1): _keep_fields,
    ("repair", 1): _keep_fields,
    ("rescue", 1): _keep_fields,
    ("ram", 1): _keep_fields,
    ("roll", 1): _keep_fields,
    ("rolled", 1): _keep_fields,
    ("round", 1): _keep_fields,
    ("roll-won", 1): _keep_fields,
    ("ruling-made", 1): lambda event: event | {"announced": True},
    ("sail-on", 1): _keep_fields,
    ("save", 1): _keep_fields,
    ("session start", 1): _keep_fields,
    ("setting", 1): _keep_fields,
    ("settings-changed", 1): _keep_fields,
    ("shear", 1): _keep_fields,
    ("ship paste", 1): _keep_fields,
    ("ship add", 1): _keep_fields,
    ("ship part", 1): _keep_fields,
    ("ship rename", 1): _keep_fields,
    ("ship set", 1): _keep_fields,
    ("ship-added", 1): _keep_fields,
    ("ship-changed", 1): _keep_fields,
    ("side-joined", 1): _keep_fields,
    ("sink", 1): _keep_fields,
    ("stabilize", 1): _keep_fields,
    ("surrender", 1): _keep_fields,
    ("tally", 1): _keep_fields,
    ("tally-changed", 1): _keep_fields,
    ("reveal", 1): _keep_fields,
    ("temp-hp", 1): _keep_fields,
    ("time-passed", 1): lambda event: event | {"hiding_tried": False},
    ("turn-began", 1): _keep_fields,
    ("volley", 1): _keep_fields,
    ("weapon add", 1): _keep_fields,
    ("wins-ruled", 1): _keep_fields,
}


@cache
def find_oldest_compatible_version(type_name: str, version: int) -> int:
    """Return the oldest version of `type_name` that upcasts to `version` with the same fields."""
    while UPCASTERS.get((type_name, version - 1)) is _keep_fields:
        version -= 1
    return version


def upcast_message(message: StoredMessage) -> StoredMessage:
    """Return `message` in the current version of its type, without modifying it."""
    while upcaster := UPCASTERS.get((message["type"], message["version"])):
        message = {**upcaster(message), "version": message["version"] + 1}
    return message
