"""Finds, reads and caches what games are played on: maps, quests and stories."""
