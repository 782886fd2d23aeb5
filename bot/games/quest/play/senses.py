"""Answers the commands that seldom change anything: waiting, the senses, and a look at oneself."""

from bot.engine import N_, _, ngettext
from bot.games.quest.definition import Verb
from bot.games.quest.play import things
from bot.games.quest.play.controls import Response
from bot.games.quest.play.intents import Do, Meaning
from bot.games.quest.play.matching import is_whole_name, mentions, things_called
from bot.games.quest.play.view import View

NOTHING_SENSED = {
    "listen": N_("You hear nothing unexpected."),
    "smell": N_("You smell nothing unexpected."),
    "touch": N_("You feel nothing unexpected."),
    "taste": N_("You taste nothing unexpected."),
}
_ONESELF = ("me", "myself", "self")
_THE_ROOM = ("around", "about", "room", "here", "round")


def sense(nothing: str, view: View, words: str) -> Meaning:
    if words and not (things_called(words, view.examinable) or mentions(view.prose, words)):
        raise things.unseen(view, words)
    return Response(tuple(view.warnings) if view.warnings and not words else (_(nothing),))


def wait(view: View, words: str) -> Meaning:
    if (effect := view.open_effect(Verb.WAIT)) is not None:
        return Do(effect)
    return Response((_("Time passes, and nothing changes. Here, things happen only when you act."),))


def examine(view: View, words: str) -> Meaning:
    """Examine a thing, or else oneself or the room."""
    wanted = words.casefold().removeprefix("the ")
    if wanted not in (*_ONESELF, *_THE_ROOM) or is_whole_name(words, view.examinable):
        return things.examine(view, words)
    if wanted in _THE_ROOM:
        return Response((_("You look around."),))
    lost = view.quest.hp - view.state.hp
    hurt = ngettext("You are hurt, by {count} point of health.", "You are hurt, by {count} points of health.", lost)
    return Response((hurt if lost else _("You are in good shape."), *things.inventory(view, "").lines))
