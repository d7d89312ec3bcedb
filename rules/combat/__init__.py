"""Attacks, saves, damage and healing, which work the same way in every phase."""
