"""Holds the built-in games, and the rules that they share."""
