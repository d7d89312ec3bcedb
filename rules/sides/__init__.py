"""An encounter's sides: membership, flagships, victory and the fate of the defeated."""
