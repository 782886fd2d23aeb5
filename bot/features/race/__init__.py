"""Runs a race: a party whose members each play a private copy of one game."""
