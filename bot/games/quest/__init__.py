"""Quests: adventures written as data, and proven winnable before anyone plays them.

Playing: `commands` reads a line, `rules` plays it, and `scene` and `narration` show the result.
Proving: `model` cuts a quest down to what matters, `search` and `traps` explore it, `route` turns what they find back
into commands, and `proof` and `hints` put it into words.
Where those leave a doubt, `exhaustive` and `luck` settle it by playing every move.
"""

from bot.games.quest.game import QuestGame

__all__ = ["QuestGame"]
