"""Corrections to the log: undo, redo, amend, strike and declassify."""
