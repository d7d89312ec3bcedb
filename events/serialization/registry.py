"""The registry of event classes, keyed by the `type` that the log stores."""

from collections.abc import Iterator

from decklog.events import Event


def _iterate_leaf_classes(base: type[Event]) -> Iterator[type[Event]]:
    """Yield the concrete events: a class with subclasses only declares their shared fields."""
    for subclass in base.__subclasses__():
        if subclass.__subclasses__():
            yield from _iterate_leaf_classes(subclass)
        else:
            yield subclass


EVENT_TYPES: dict[str, type[Event]] = {
    event_class.model_fields["type"].default: event_class
    for event_class in _iterate_leaf_classes(Event)
}
EVENT_VERSIONS: dict[str, int] = {
    name: event_class.model_fields["version"].default for name, event_class in EVENT_TYPES.items()
}
