"""Runs a game that one player has to themselves. The daily hunt is a variant of this."""
