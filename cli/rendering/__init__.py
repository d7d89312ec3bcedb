"""Render query results and replies as lines of text for a terminal."""
