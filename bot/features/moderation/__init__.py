"""What an admin can do about a cheat or a nuisance, and how to undo it."""
