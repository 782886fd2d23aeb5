"""Keeps the secrets of a quest from players who could use them unfairly."""
