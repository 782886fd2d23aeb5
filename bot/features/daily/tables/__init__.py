"""Holds the SQL for the daily games."""
