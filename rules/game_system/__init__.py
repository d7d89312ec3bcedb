"""The interface of a game system. `decklog.rules.systems` has its implementations."""
