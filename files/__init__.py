"""File paths and atomic writes."""
