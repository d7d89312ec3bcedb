"""Conditions on people and ships: adding and ending them, durations and recurring damage."""
