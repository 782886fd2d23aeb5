"""Turns a `Screen` into the parts of a Discord message."""
