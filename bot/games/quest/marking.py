"""Marks the answers that were given in one version of a quest by a later version."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from bot.engine import Answer, unstyled
from bot.games.quest.definition import QuestWorld, Riddle, Verb
from bot.games.quest.play.answers import is_right


def marked_anew(old: QuestWorld, new: QuestWorld, answers: Sequence[Answer]) -> tuple[list[Answer], int]:
    """Return the answers as the new version marks them, and how many points more they are worth there.

    An answer to a question that the new version lacks keeps its mark, and loses its id.
    """
    marked, gain = list(answers), 0
    for key in dict.fromkeys(answer.question_id for answer in answers):
        places = [at for at, answer in enumerate(answers) if answer.question_id == key]
        successor = _successor(old, new, key)
        for at in places:
            marked[at] = _marked(new, successor, answers[at]) if successor else replace(answers[at], question_id="")
        if successor:
            gain += _worth(new, successor, [marked[at] for at in places])
            gain -= _worth(old, key, [answers[at] for at in places])
    return marked, gain


def _successor(old: QuestWorld, new: QuestWorld, key: str) -> str | None:
    """Return the id that a riddle has in the new version. A sheet's ids are only its rows' order, which may change."""
    was, riddles = old.quest.riddles.get(key), new.quest.riddles
    if was is None or not (old.toml or new.toml):
        return key if was and key in riddles else None
    if same := [other for other, it in riddles.items() if it.question == was.question]:
        return key if key in same else same[0]
    unchanged = {riddle.question for riddle in old.quest.riddles.values()}
    likeness = {other: _likeness(was, it) for other, it in riddles.items() if it.question not in unchanged}
    best = max(likeness, key=lambda other: (likeness[other], other == key), default=None)
    return best if best and likeness[best] > 0.9 else None


def _likeness(one: Riddle, other: Riddle) -> float:
    """Return about 1 or more for a question that was only reworded."""
    has_same_answer = not set(one.answers).isdisjoint(other.answers)
    return SequenceMatcher(None, one.question[:300], other.question[:300]).ratio() + 0.6 * has_same_answer


def _marked(world: QuestWorld, key: str, answer: Answer) -> Answer:
    riddle = world.quest.riddles[key]
    was_reworded = riddle.choices and answer.given not in riddle.choices
    correct = answer.correct if was_reworded else is_right(riddle, answer.given)
    return Answer(unstyled(riddle.question), answer.given, correct, key)


def _worth(world: QuestWorld, key: str, answers: Sequence[Answer]) -> int:
    """Return the points that the tries at one riddle come to, up to the first that is right."""
    riddle, effects = world.quest.riddles[key], world.quest.effects
    points = next(it.points for it in effects if it.verb is Verb.ANSWER and it.subject == key)
    marks = [answer.correct for answer in answers]
    return points - marks.index(True) * riddle.penalty if True in marks else -len(marks) * riddle.penalty
