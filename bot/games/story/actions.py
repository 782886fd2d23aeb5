"""Decides which actions a story can take now, and gives each one spelling."""

import re
from difflib import get_close_matches

from bot.engine import TYPED, Action, Aside, Direction, Refused, _, shortened
from bot.engine.typed import folded
from bot.games.story import saves, things
from bot.games.story.state import Position
from bot.games.story.words import COMMON

NAMED_KEYS = ("space", "enter", "escape", "up", "down", "left", "right", "delete")
_NUMBER = re.compile(r"(\d{1,4})(?:[.)].*)?", re.ASCII)  # with or without the rest of a choice's label
_SAME_VERBS = {
    ("x",): ["examine"], ("look", "at"): ["examine"], ("l", "at"): ["examine"], ("l",): ["look"], ("get",): ["take"],
    ("pick", "up"): ["take"], ("i",): ["inventory"], ("inv",): ["inventory"], ("z",): ["wait"], ("g",): ["again"],
    ("press",): ["push"], ("shut",): ["close"], ("go",): [], ("walk",): [],
}  # fmt: skip
_CLAUSE_START = re.compile(r"(?:[.,;!?]|\bthen\b|\band\b|^\s*(?:oops|o)\b)\s*(\w+)")  # `oops` replaces a word
# An old parser reads only six letters of a word.
_DRASTIC = ("restar", "restor", "neustart", "reinici", "recuper", "recommenc", "ricomincia")
_DRASTIC_WHOLE = ("quit", "q", "ende", "laden", "fin", "terminar", "cargar", "quitter", "charger", "carica", "basta")


def checked(state: Position, action: Action) -> Action | Aside:
    """Return the action in its one spelling, or an answer that costs no turn. Raise `Refused` if it cannot be taken."""
    verb, words = action.verb, action.words
    if saves.is_offered(state, action):
        return saves.interpret(state, action)
    if verb == things.VERB:
        return things.answer(state, words)
    if verb == things.WALK and state.takes_command and words.isdecimal():
        return action
    if verb == saves.SAVE and (state.takes_command or state.asks == "choice"):
        return action
    if state.asks == "choice":
        return _for_ink(state, action)
    if verb == "move" and state.takes_line and (direction := Direction.parse(words)):
        return Action("move", direction.value)
    if verb in (TYPED, "move") and (state.takes_line or state.takes_key):
        return Action(TYPED, words)
    if (
        (verb == "key" and state.takes_key and (len(words) == 1 or words in NAMED_KEYS))
        or (verb == "link" and words in map(str, state.links))
        or (verb == "tick" and state.has_timer)
    ):
        return action
    if state.asks == "event":
        raise Refused(_("The story takes no typing just now. Use its buttons."))
    unknown = _("“/{verb}” does nothing here. A line for the story has no / in front.", verb=shortened(verb))
    raise Refused(unknown)


def are_same_command(one: str, other: str) -> bool:
    """Return whether two lines mean the same to a parser, as `x the small mailbox` and `Examine mailbox` do."""
    shorter, longer = sorted(map(_plain_words, (one, other)), key=len)
    if shorter == longer:
        return True
    extra = set(longer) - set(shorter)
    has_only_more_adjectives = [word for word in longer if word in shorter] == shorter and not extra & COMMON
    return len(shorter) > 1 and has_only_more_adjectives and (shorter[0], shorter[-1]) == (longer[0], longer[-1])


def same_choice(state: Position, action: Action, words: str) -> Action:
    """Return the action that picks a choice in a corrected story, where its words or its number may have changed."""
    near = get_close_matches(words, state.choices, n=1, cutoff=0.7)
    if not near:
        return Action("choose")  # which is refused
    is_unmoved = action.words.isdecimal() and state.choices[int(action.words) - 1 :][:1] == (near[0],)
    return action if is_unmoved else Action("choose", str(state.choices.index(near[0]) + 1))


def is_drastic(state: Position, action: Action) -> bool:
    """Return whether an action restarts, restores or quits the story, or deletes a save."""
    if action.verb in (saves.RESTORE, saves.DELETE):
        return True
    if action.verb != TYPED or state.takes_key:
        return False
    first_words = [*action.words.casefold().split()[:1], *_CLAUSE_START.findall(action.words.casefold())]
    return any(
        word.strip(".,;!?").startswith(_DRASTIC) or word.strip(".,;!?") in _DRASTIC_WHOLE for word in first_words
    )


def _plain_words(line: str) -> list[str]:
    words = [word for word in folded(line).split() if word not in ("the", "a", "an", "my")]
    for spelling, usual in _SAME_VERBS.items():
        if words[: len(spelling)] == list(spelling):
            words[: len(spelling)] = usual
    return [str(Direction.parse(word) or word) for word in words[:1]] + words[1:]


def _for_ink(state: Position, action: Action) -> Action:
    """Return the choice that an action picks. A typed `save` or `restore` that is no choice is meant for the saves."""
    if action == Action(saves.RESTORE):
        return Action(TYPED, saves.RESTORE)
    verb, _space, name = action.words.strip().partition(" ")
    is_choice = folded(action.words) in map(folded, state.choices)
    if action.verb == TYPED and verb.casefold() in (saves.SAVE, saves.RESTORE) and not is_choice:
        return Action(saves.SAVE, name) if verb.casefold() == saves.SAVE else Action(TYPED, f"restore {name}".strip())
    return _choice(state, action.words if action.verb in ("choose", "move", TYPED) else "")


def _choice(state: Position, words: str) -> Action:
    numbers = {folded(choice): number for number, choice in enumerate(state.choices, 1)}
    found = _NUMBER.fullmatch(words.strip())
    number = int(found[1]) if found and int(found[1]) <= len(state.choices) else numbers.get(folded(words), 0)
    if not 1 <= number <= len(state.choices):
        raise Refused(_("Pick a choice by its number, from 1 to {most}.", most=len(state.choices)))
    return Action("choose", str(number))
