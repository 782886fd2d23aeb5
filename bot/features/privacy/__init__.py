"""Exports and deletes a player's own data, and keeps no data longer than it is needed."""
