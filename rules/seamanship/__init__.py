"""Values derived from a ship's officers, crew and damage: speed, AC and skill bonuses."""
