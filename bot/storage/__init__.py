"""Connects to SQLite or PostgreSQL, commits, migrates and backs up, and holds the tables that features share."""
