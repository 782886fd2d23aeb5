"""Measures speed, memory and balance. Tests never time anything."""
