"""Renders the story and the archive as files."""
