"""The exception hierarchy, and messages that refer to commands and options."""
