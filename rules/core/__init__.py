"""Building blocks of every handler: the decision context, dice, names and preconditions."""
