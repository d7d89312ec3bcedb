"""Projections over a whole campaign: its history, careers and statistics."""
