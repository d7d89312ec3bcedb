"""What the players may know, and the first stage of the narrative, which redacts the rest."""
