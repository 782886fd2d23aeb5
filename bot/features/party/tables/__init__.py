"""Holds the SQL for parties."""
