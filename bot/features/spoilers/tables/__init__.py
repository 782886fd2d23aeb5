"""Holds the SQL for the marks that keep races fair."""
