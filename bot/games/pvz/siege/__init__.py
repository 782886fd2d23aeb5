"""Defines the siege: a run with perks, supplies and a boss, against zombies that show their next move."""
