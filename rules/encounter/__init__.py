"""Rules that span an encounter: its lifecycle, phase transitions and modifiers."""
