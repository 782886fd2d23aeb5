"""Holds the SQL for leaderboards."""
