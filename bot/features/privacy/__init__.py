"""A player's own data: exporting it, deleting it, and not keeping it longer than needed."""
