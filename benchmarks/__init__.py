"""Measurements of speed, memory and balance. Tests never time anything; these do."""
