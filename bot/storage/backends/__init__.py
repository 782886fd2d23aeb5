"""Reaching SQLite or PostgreSQL: all that differs between the two."""
