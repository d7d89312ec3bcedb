"""Importing ships and people from files and stat blocks, as one entry of subactions."""
