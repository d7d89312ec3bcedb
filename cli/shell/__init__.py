"""The interactive shell, which runs the same commands as the command line."""
