"""A player's results over all their games."""
