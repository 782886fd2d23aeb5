"""Holds the SQL of the shelf of stories."""
