"""Holds the SQL for exporting, deleting and expiring data."""
