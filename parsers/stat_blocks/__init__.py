"""Parse the stat block of a ship or a creature out of pasted text. Each system has a subpackage.

Each parser applies a table of label patterns to a `Scanner`. Every word of the input ends up either
in the source of a parsed value or in the list of unparsed text.
"""
