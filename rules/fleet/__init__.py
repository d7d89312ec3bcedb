"""Ships, engines, crews and people, which persist between encounters."""
