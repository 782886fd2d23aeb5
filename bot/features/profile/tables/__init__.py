"""Holds the SQL for badges."""
