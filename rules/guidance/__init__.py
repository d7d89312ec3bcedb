"""Guidance for the GM: next actions, pending decisions, reminders and derived status values."""
