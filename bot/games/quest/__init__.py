"""Quests: adventures written as data, and proven winnable before anyone plays them."""

from bot.games.quest.game import QuestGame

__all__ = ["QuestGame"]
