"""Holds the SQL for reports."""
