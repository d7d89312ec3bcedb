"""The application layer: the only route from an interface to the rules and the store."""
