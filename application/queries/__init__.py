"""Read-only queries of the log: the story, recaps, search and exports."""
