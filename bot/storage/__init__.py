"""All SQL and transactions, on SQLite or PostgreSQL."""
