"""Decides which actions a story can take now, and gives each one spelling."""

import re

from bot.engine import TYPED, Action, Aside, Direction, Refused, _, shortened
from bot.engine.typed import folded
from bot.games.story import saves, things
from bot.games.story.state import Position

NAMED_KEYS = ("space", "enter", "escape", "up", "down", "left", "right", "delete")
_NUMBER = re.compile(r"(\d{1,4})(?:[.)].*)?", re.ASCII)  # with or without the rest of a choice's label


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
