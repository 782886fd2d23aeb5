"""Reads a quest's TOML, checks it, and compiles it to a `QuestWorld`."""
