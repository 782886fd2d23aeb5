"""Holds all that differs between SQLite and PostgreSQL."""
