"""One package for each game system. Only `game_system.registry` loads them, by name."""
