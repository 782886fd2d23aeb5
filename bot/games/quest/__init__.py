"""Defines quests: adventures that are written as data, and proven winnable before anyone plays them."""
