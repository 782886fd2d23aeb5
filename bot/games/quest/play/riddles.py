"""Answers the riddle that is being asked.

A line that would count if it were right must count when it is wrong, or guesses would be free. So where a wrong answer
costs something, what reads as a command is never an answer, and all else is one.
"""

from bot.engine import N_, Refused, _, sentences, shortened
from bot.games.mechanics.walking import ways_out
from bot.games.quest.definition import Verb
from bot.games.quest.play import controls
from bot.games.quest.play.answers import has_needless_unit, has_signs, is_right, is_same_answer
from bot.games.quest.play.intents import Answer, Meaning
from bot.games.quest.play.matching import best_matches, numbered
from bot.games.quest.play.view import View

HOW_TO_ANSWER = N_("To answer, type: answer WORDS")


def answer(view: View, words: str) -> Meaning:
    index, riddle = view.open_effect(Verb.ANSWER), view.riddle
    if index is None or riddle is None:
        raise Refused(sentences(_("Nothing here is waiting for an answer."), ways_out(view.exits)))
    if riddle.choices:
        chosen = _chosen(view, words)
        if len(chosen) != 1:
            return controls.which(controls.answers(view), _("Choose one."))
        words = chosen[0]
    elif not words:
        raise Refused(_("Type your answer after the word answer."))
    elif has_needless_unit(riddle, words):
        raise Refused(_("Answer with the number alone."))
    return Answer(index, words, is_right(riddle, words))


def outranks_commands(view: View, line: str) -> bool:
    """Return whether a line is an answer even though it reads as a command, such as `fire` or `north`."""
    riddle = view.riddle
    if riddle is None or not riddle.is_costly:
        return riddle is not None and is_right(riddle, line)
    return line.casefold() in map(str.casefold, riddle.choices)


def is_plain_answer(view: View, line: str) -> bool:
    """Return whether a line that is no command should be read as an answer, and not as a topic or a thing."""
    riddle, is_number = view.riddle, line.removeprefix("#").isdecimal()
    if riddle is None or not riddle.choices:
        return outranks_commands(view, line) or (riddle is not None and riddle.is_costly and is_number)
    return outranks_commands(view, line) or (bool(_chosen(view, line)) and (is_number or not riddle.is_costly))


def guess(view: View, line: str) -> Meaning:
    """Take a line that can mean nothing else as an answer, unless the riddle has choices and it is none of them."""
    if view.riddle and view.riddle.choices and not is_plain_answer(view, line):
        neither = _("“{words}” is neither a command nor one of the choices.", words=shortened(line))
        raise Refused(sentences(neither, _(HOW_TO_ANSWER)))
    return answer(view, line)


def _chosen(view: View, words: str) -> list[str]:
    """Return the choices that the words fit. Text is tried before numbers, since the choices may be numbers too."""
    choices = view.open_choices
    is_exact = view.riddle is not None and view.riddle.exact
    by_number = (
        numbered(words, choices) if words.startswith("#") or not any(it[0].isdecimal() for it in choices) else []
    )
    found = (
        [it for it in choices if it == words]
        or [it for it in choices if controls.opening(it) == words]
        or [it for it in choices if it.casefold() == words.casefold()]
        or by_number
    )
    if found or is_exact or words.startswith("#"):
        return found
    same = [it for it in choices if is_same_answer(words, it)]
    return same or ([] if any(map(has_signs, (words, *choices))) else best_matches(words, choices, lambda it: (it,)))
