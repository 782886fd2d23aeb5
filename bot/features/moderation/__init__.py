"""Lets an admin deal with a cheat or a nuisance, and undo that."""
