"""The chase phase, by the stern chase or the quick chase rules."""
