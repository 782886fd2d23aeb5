"""Handles what players of parser games are used to: several commands in a line, `it`, split verbs and typos."""

import re
from collections.abc import Sequence

from bot.engine import Action, Direction, Refused, _, listed, shortened
from bot.engine.spelling import is_one_edit, is_slip, is_swap
from bot.games.quest.definition import Kind, Thing
from bot.games.quest.play.matching import is_whole_name, splits, things_called
from bot.games.quest.play.verbs import HOST_WORDS, PHRASAL_VERBS, SLIPPED_VERBS, VERBS
from bot.games.quest.play.view import View

_BREAK = re.compile(r" ?[.;!] ?(?:then )?|,? (?:and )?then |, ?(?:and )?| and ", re.IGNORECASE)
_PRONOUNS = frozenset({"it", "them", "him", "her"})
_TOOLS = frozenset({"again", "g", "map", "undo", "hint", "log", "stats"})
_MOVING = ("go", "walk")
_OPENERS = ("the", "what", "how")  # they often start a name or a question, and are each a letter from a verb
_MAX_SUGGESTED = 3
_SPOKEN = ("answer", "say")  # their words may hold any mark


def split_chain(view: View, line: str) -> tuple[str, str]:
    """Return a line's first command and the rest. A line breaks only before something that can start a command."""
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
    known = verb in VERBS or verb in view.own_verbs or verb in _MOVING or is_mistyped_command(view, command)
    if after.strip() in (".", ";", "!"):
        return bool(known)
    return (
        bool(known) and not things_called(command, view.within_reach) and bool(words or len(verb) != 1 or verb in "il")
    )


def with_verb_joined(action: Action) -> Action:
    """Return `pick the lamp up` or `pick up the lamp` as one verb and its words."""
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


def verbs_near(view: View, word: str) -> list[str]:
    """Return the commands that are one letter from an unknown word, the likeliest first."""
    known = dict.fromkeys((*SLIPPED_VERBS, *_MOVING, *view.own_verbs, *VERBS, *HOST_WORDS))
    near = [
        verb for verb in known if is_one_edit(word, verb) and (len(verb) > 2 or verb == "go" or is_swap(word, verb))
    ]
    return [] if word in known or word in _OPENERS else sorted(near, key=lambda verb: not is_slip(word, verb))


def slipped_verb(view: View, word: str) -> str | None:
    """Return the everyday verb or direction that a word is a slip for, if no other command is as near."""
    near = verbs_near(view, word)
    return near[0] if len(near) == 1 and near[0] in SLIPPED_VERBS and is_slip(word, near[0]) else None


def is_mistyped_command(view: View, line: str) -> bool:
    """Return whether a line is likelier a command with a slip in its verb than an answer, a topic or a name.

    Many real words are a letter from some verb, as `bottle` is from `battle`, so that alone is not enough.
    """
    word, _space, rest = line.partition(" ")
    near = verbs_near(view, word)
    common = [verb for verb in near if verb in (*SLIPPED_VERBS, *HOST_WORDS, "score")]
    if any(is_swap(word, verb) for verb in near) or any(is_slip(word, verb) or len(verb) > 5 for verb in common):
        return True
    objects = (rest, *(part for split in splits(rest) for part in split)) if near and rest else ()
    return any(Direction.parse(words) or things_called(words, view.examinable) for words in objects)


def suggestion(view: View, line: str) -> str:
    """Return a question that offers the line with its verb corrected, or "" if no verb is near."""
    word, _space, rest = line.partition(" ")
    near = [verb for verb in verbs_near(view, word) if not rest or verb not in (*HOST_WORDS, *Direction)]
    lines = [f"“{shortened(f'{verb} {rest}'.strip())}”" for verb in near[:_MAX_SUGGESTED]]
    return _("Did you mean {name}?", name=listed(lines, "or")) if lines else ""
