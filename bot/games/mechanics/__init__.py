"""Rules that more than one game uses."""
