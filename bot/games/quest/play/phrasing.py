"""The habits of Infocom's readers: several commands in a line, `it`, split verbs, and a slip in a verb."""

import re
from collections.abc import Sequence

from bot.engine import Action, Direction, Refused, _
from bot.engine.spelling import probably_meant
from bot.games.quest.definition import Kind, Thing
from bot.games.quest.play.matching import is_whole_name, splits, things_called
from bot.games.quest.play.verbs import PHRASAL_VERBS, SLIPPED_VERBS, VERBS
from bot.games.quest.play.view import View

_BREAK = re.compile(r" ?[.;!] ?(?:then )?|,? (?:and )?then |, ?(?:and )?| and ", re.IGNORECASE)
_PRONOUNS = frozenset({"it", "them", "him", "her"})
_TOOLS = frozenset({"again", "g", "map", "undo", "hint", "log", "stats"})
_SPOKEN = ("answer", "say")  # their words may hold any mark


def split_chain(view: View, line: str) -> tuple[str, str]:
    """The first command and the rest. A line breaks only before something that can start a command."""
    verb, _space, words = line.partition(" ")
    spoken = VERBS.get(verb.casefold()) in _SPOKEN
    for found in _BREAK.finditer(line):
        first, rest = line[: found.start()], line[found.end() :]
        if spoken and not first.partition(" ")[2].removeprefix("#").isdecimal():
            break
        if (
            first
            and rest
            and (Direction.parse(first) or _starts_command(view, rest, found[0]))
            and not is_whole_name(words, view.within_reach)
        ):
            return first, rest
    return line, ""


def _starts_command(view: View, text: str, after: str) -> bool:
    command = _BREAK.split(text, maxsplit=1)[0].casefold()
    verb, _space, words = command.partition(" ")
    if "then" in after.casefold() or Direction.parse(command) or command in _TOOLS:
        return bool(command)
    known = verb in VERBS or verb in view.own_verbs or verb in ("go", "walk") or slipped_verb(verb)
    if after.strip() in (".", ";", "!"):
        return bool(known)
    return (
        bool(known) and not things_called(command, view.within_reach) and bool(words or len(verb) != 1 or verb in "il")
    )


def with_verb_joined(action: Action) -> Action:
    """`pick the lamp up` and `pick up the lamp` as one verb and its words."""
    words = action.words.split()
    for at in (0, -1) if words else ():
        if verb := PHRASAL_VERBS.get((action.verb, words[at].casefold())):
            return Action(verb, " ".join(words[1:] if at == 0 else words[:-1]))
    return action


def without_pronouns(view: View, action: Action, earlier: Sequence[Action]) -> Action:
    words = action.words.split()
    if VERBS.get(action.verb) in _SPOKEN or _PRONOUNS.isdisjoint(map(str.casefold, words)):
        return action
    if any(is_whole_name(word, view.within_reach) for word in words if word.casefold() in _PRONOUNS):
        return action
    named = [word for word in words if word.casefold() not in _PRONOUNS]
    others = things_called(named[-1], view.within_reach) if named else []
    for before in reversed(earlier):
        phrases = before.words, *(part for split in splits(before.words)[:1] for part in split), str(before)
        for phrase in phrases if before.verb not in ("move", "travel", *_SPOKEN) else ():
            if len(found := things_called(phrase, view.within_reach)) == 1 and found != others:
                return _with_name(action, found[0])
    people = [thing for thing in view.present if thing.kind in (Kind.CHARACTER, Kind.MONSTER)]
    if len(people) == 1 and "it" not in map(str.casefold, words):
        return _with_name(action, people[0])
    raise Refused(_("I am not sure what you mean by that. Name the thing."))


def _with_name(action: Action, thing: Thing) -> Action:
    return Action(
        action.verb, " ".join(thing.handle if it.casefold() in _PRONOUNS else it for it in action.words.split())
    )


def slipped_verb(verb: str) -> str | None:
    """Only toward the everyday verbs, with which a wrong guess does no harm."""
    return None if verb in VERBS or verb in SLIPPED_VERBS else probably_meant(verb, SLIPPED_VERBS)
