"""Stores a player's own choices: their language, and plain mode."""
