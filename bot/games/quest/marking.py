"""Marks the answers that were given in one version of a quest by a later version."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from bot.engine import Answer, unstyled
from bot.engine.typed import folded, loose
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
        if successor is None:
            for at in places:
                marked[at] = replace(answers[at], question_id="")
            continue
        was, riddle = old.quest.riddles[key], new.quest.riddles[successor]
        for at in places:
            is_correct = _is_right_after_correction(was, riddle, answers[at])
            marked[at] = Answer(unstyled(riddle.question), answers[at].given, is_correct, successor)
        gain += _worth(new, successor, [marked[at] for at in places]) - _worth(old, key, [answers[at] for at in places])
    return marked, gain


def _successor(old: QuestWorld, new: QuestWorld, key: str) -> str | None:
    """Return the id that a riddle has in the new version. A sheet's ids are only its rows' order, which may change."""
    was, riddles = old.quest.riddles.get(key), new.quest.riddles
    if was is None or not (old.toml or new.toml):
        return key if was and key in riddles else None
    if same := [other for other, it in riddles.items() if _identity(it) == _identity(was)]:
        return key if key in same else same[0]
    unchanged = set(map(_identity, old.quest.riddles.values()))
    corrected = [
        other for other, it in riddles.items() if _identity(it) not in unchanged and _may_be_correction(it, was)
    ]
    return max(corrected, key=lambda other: (*_likeness(riddles[other], was), other == key), default=None)


def _identity(riddle: Riddle) -> object:
    """Return all that tells a riddle from another. Several may have one wording, as in “Which flag is this?”."""
    return riddle.question, riddle.picture and riddle.picture.file, riddle.answers, frozenset(riddle.choices)


def _may_be_correction(new: Riddle, old: Riddle) -> bool:
    """Return whether a riddle keeps another's wording or its answer. With neither, it is a different question."""
    is_reworded = not set(new.answers).isdisjoint(old.answers) and _likeness(new, old)[0] > 0.3
    return is_reworded or folded(loose(new.question)) == folded(loose(old.question))


def _likeness(one: Riddle, other: Riddle) -> tuple[float, bool, int]:
    """Return how alike two riddles are: in wording, from 0 to 1, then in picture, and then in shared answers."""
    wording = SequenceMatcher(None, one.question[:300], other.question[:300]).ratio()
    return wording, one.picture == other.picture, len({*one.answers, *one.choices} & {*other.answers, *other.choices})


def _is_right_after_correction(old: Riddle, new: Riddle, answer: Answer) -> bool:
    """Return whether an answer to a riddle is right in its next version.

    A mark stands unless the correction bears on it, since a typed answer was read in its player's own language.
    """
    accepts_old_answers = set(old.answers) <= set(new.answers) and (old.within, old.exact) == (new.within, new.exact)
    if accepts_old_answers and (answer.correct or set(old.answers) == set(new.answers)):
        return answer.correct
    if new.choices and answer.given not in new.choices:  # it was reworded, unless another choice has become right
        return answer.correct and set(new.answers).isdisjoint(old.choices)
    return is_right(new, answer.given)


def _worth(world: QuestWorld, key: str, answers: Sequence[Answer]) -> int:
    """Return the points that the tries at one riddle come to, up to the first that is right."""
    riddle, effects = world.quest.riddles[key], world.quest.effects
    points = next(it.points for it in effects if it.verb is Verb.ANSWER and it.subject == key)
    marks = [answer.correct for answer in answers]
    return points - marks.index(True) * riddle.penalty if True in marks else -len(marks) * riddle.penalty
