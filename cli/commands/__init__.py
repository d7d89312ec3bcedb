"""The commands that are not actions. `cli/registry.py` lists them."""
