"""Lets a group choose a game's next action together. No game knows of this."""
