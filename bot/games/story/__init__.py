"""Plays other people's stories, in Z-code, Glulx and Ink. `bot.interpreters` runs them."""
