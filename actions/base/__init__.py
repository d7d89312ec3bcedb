"""The base classes, field types and parameter metadata from which actions are defined."""
