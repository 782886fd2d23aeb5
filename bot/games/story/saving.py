"""Reads which save a command names, and saves and restores an Ink story, which has no commands for that."""

import re

import msgspec
from msgspec.structs import replace

from bot.engine import TYPED, Action, NeedsFiles, Refused, Step, StoredFiles, _, unstyled
from bot.games.story import prompts, saves
from bot.games.story.content import Story
from bot.games.story.state import Position, Pressed, Printed, Saved, SaveRefused
from bot.games.story.steps import StoryStep
from bot.games.story.survey import REFUSAL
from bot.games.story.trials import Trials
from bot.interpreters import player
from bot.interpreters.storage import Files


def save_or_restore_ink(before: Position, action: Action, files: Files) -> StoryStep:
    """Save or restore for a story that has no commands for that. Its save is the whole position."""
    if action.verb == saves.SAVE:
        if name := files.new_save():
            files.write(name, msgspec.json.encode(replace(before, saves={}, saves_full=False)))
        after = replace(before, saves=files.saves(), saves_full=not name)
        return Step(after, [Saved() if name else SaveRefused()], files.changes)
    name = files.save_to_restore()
    if name is None:
        raise Refused(_("There is no save of this story yet."))
    restored = msgspec.json.decode(files.read(name) or b"", type=Position)
    return Step(replace(restored, saves=files.saves()), [Pressed(saves.RESTORE), Printed(unstyled(restored.text))])


def with_save_name(story: Story, before: Position, action: Action) -> tuple[Action, str]:
    """Return the action without the name of a save, as in `save before the troll`, and that name."""
    if action.verb == saves.SAVE:
        return Action(saves.SAVE), action.words
    verb, _space, name = action.words.strip().partition(" ")
    if action.verb != TYPED or not name or verb.casefold() not in (saves.SAVE, saves.RESTORE):
        return action, ""
    if before.asks != "choice":
        first_clause = re.split(r"[.,]|\bthen\b", name)[0].strip()  # of a line such as `save game. north`
        is_for_story = not before.takes_line or first_clause.casefold() in ("", "game")
        if is_for_story or _names_a_thing_to_rescue(story, before, verb, first_clause):
            return action, ""
    return Action(saves.SAVE) if verb.casefold() == saves.SAVE else Action(TYPED, saves.RESTORE), name


def _names_a_thing_to_rescue(story: Story, state: Position, verb: str, name: str) -> bool:
    """Return whether the story takes a line such as `save princess` as a command of its own."""
    if len(player.kinds_of(story.file, name.split())) < len(set(name.split())):
        return False
    trials = Trials(story.file, state, seconds=0.5)
    reply, refusal = (trials.run(f"{verb} {words}").sentences[:1] for words in (name, f"{name} {verb} {verb}"))
    return reply != refusal and not (REFUSAL.search(said := " ".join(reply)) or prompts.is_parser_error(said))


def chosen_save(before: Position, action: Action, name: str, stored: StoredFiles | None) -> int:
    """Return the number of the save that the action restores or deletes, or 0 if it names none."""
    is_by_name = bool(name) and action.verb == TYPED
    if action.verb not in (saves.RESTORE, saves.DELETE) and not is_by_name:
        return 0
    if stored is None:
        raise NeedsFiles
    if is_by_name:
        return saves.number_called(Files(stored).saves(), name)
    number = saves.number_in(action)
    # After an undo, or in a second game of the story, the list can be older than the files.
    if Files(stored).saves().get(number) != before.saves[number]:
        raise saves.no_such_save()
    return number
