"""Runs the daily games: one hunt and one siege a day for everyone, with one attempt at each."""
