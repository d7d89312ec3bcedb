"""Exact probabilities for the current encounter."""
