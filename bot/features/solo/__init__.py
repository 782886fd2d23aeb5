"""Runs a game that one player has to themselves. A daily game is a variant of this."""
