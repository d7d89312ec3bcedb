"""Maintenance of a log: archive export and import, backup, restore and verification."""
