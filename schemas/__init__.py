"""One JSON Schema per event type and version, written by `python dev.py generate`."""
