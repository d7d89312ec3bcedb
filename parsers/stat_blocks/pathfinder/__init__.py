"""The grammar of Pathfinder and D&D 3.5 stat blocks."""
