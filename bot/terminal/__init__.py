"""Plays the games in a terminal, on the same host that Discord uses."""
