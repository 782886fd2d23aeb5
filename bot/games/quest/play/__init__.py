"""Plays a quest: `commands` reads a line, `rules` plays it, and `scene` and `narration` show the result."""
