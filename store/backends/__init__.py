"""Database backends: the `Backend` protocol, and its SQLite and PostgreSQL implementations."""
