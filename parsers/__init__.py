"""Parsers of command scripts, TOML files and stat blocks."""
