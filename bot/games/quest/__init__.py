"""Quests: adventures written as data, and proven winnable before anyone plays them."""
