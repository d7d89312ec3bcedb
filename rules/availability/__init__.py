"""Finds the actions and arguments that a state accepts, by dry runs of the real handlers."""
