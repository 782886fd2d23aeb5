"""Keeps and shows a player's results and badges over all their games."""
