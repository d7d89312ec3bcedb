"""The grammar of D&D 5e stat blocks, in the layouts of 2014 and 2024."""
