"""What a player answered, for a report on how a class fared."""

from collections.abc import Iterable, Iterator

from bot.games.quest.definition import QuestWorld
from bot.games.quest.play.state import Answered, AnsweredWrongly, QuestEvent


def answers_in(world: QuestWorld, events: Iterable[QuestEvent]) -> Iterator[tuple[str, str, bool]]:
    """Each answer among the events: the question's text, what was given, and whether that was right."""
    for event in events:
        if isinstance(event, Answered | AnsweredWrongly) and event.given:
            yield world.quest.riddles[event.riddle].question, event.given, isinstance(event, Answered)
