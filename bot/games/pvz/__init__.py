"""Defines plants against zombies: the classic game, which cannot be won, and the siege, which can."""
