"""Runs one turn of a story, in a worker."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from bot.engine import (
    TYPED,
    Action,
    Aside,
    Dice,
    Findings,
    NeedsFiles,
    Problem,
    Refused,
    Step,
    StoredFiles,
    _,
    sentences,
)
from bot.games.story import actions, commands, saves, things
from bot.games.story.content import Story
from bot.games.story.saving import chosen_save, save_or_restore_ink, with_save_name
from bot.games.story.state import Position, Pressed, SaveDeleted
from bot.games.story.steps import StoryStep, give, step_from, type_into_form, walk
from bot.interpreters import player
from bot.interpreters.files import FORMATS
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import Unplayable
from bot.interpreters.turns import Choice, Input, Key, Line, Link, OutOfFuel, Tick, TooMuchText
from bot.interpreters.wasm.subset import Fault

_KEYS = {"space": " ", "enter": "return"}


def start(story: Story, dice: Dice, stored: StoredFiles | None) -> StoryStep:
    """Run a story's opening.

    A numeric seed goes to the machine as it is, to allow comparing with other interpreters.
    """
    seed = int(dice.seed) % 2**32 if dice.seed.isdecimal() else dice.below(2**31)[0]
    files = Files(stored, "0")
    with _explained(_("It cannot begin.")):
        output = player.start(story.file, seed, files)
        if story.file.cover is not None and story.file.cover not in output.pictures:
            output.pictures.insert(0, story.file.cover)
        return step_from(story, Position(turns=-1, seed=dice.seed), Line(""), output, files)


def play(story: Story, before: Position, action: Action, stored: StoredFiles | None) -> StoryStep | Aside:
    meant = actions.checked(before, action)
    if isinstance(meant, Aside):
        return meant
    with _explained(_("That turn was not played. Try something else, or go back with Undo.")):
        meant, name = with_save_name(story, before, meant)
        chosen = chosen_save(before, meant, name, stored)
        files = Files(stored, saves.label(stored.turn if stored is not None else 0, before.place, name), chosen)
        if meant.verb == saves.DELETE:
            files.delete_save(chosen)
            after = replace(before, saves=files.saves(), saves_full=before.saves_full and files.is_full(), survey=None)
            return Step(after, [SaveDeleted(chosen)], files.changes)
        if meant.verb == things.WALK:
            return walk(story, before, int(meant.words), files)
        if before.asks == "choice" and meant.verb != "choose":
            return save_or_restore_ink(before, meant, files)
        given, shown = _input(story, before, meant)
        step = type_into_form(story, before, meant, files) or give(story, before, given, files)
    if not shown or (action.verb == TYPED and not action.words.isdecimal()):  # the host already shows a typed line
        return step
    return Step(step.state, [Pressed(shown), *step.events], step.files)


def prove(story: Story) -> Findings:
    """Play the opening, and return what keeps the story from beginning or from going any further."""
    try:
        output = player.start(story.file, 1, Files({}))
    except player.NoRuntime as missing:
        return Findings(errors=(Problem(0, _no_runtime(missing)),))
    except Unplayable as refusal:
        return Findings(errors=(Problem(0, refusal.cause, refusal.fix),))
    except Fault as fault:
        fix = _(FORMATS[story.format].advice)
        return Findings(errors=(Problem(0, sentences(_stopped(fault), _("It cannot begin.")), fix),))
    if output.ran_out:
        cause = _("The story runs out of content before its first choice.")
        return Findings(warnings=(Problem(0, cause, _("Add a choice, a divert or “-> END” where it stops.")),))
    return Findings()


def _input(story: Story, before: Position, action: Action) -> tuple[Input, str]:
    """Return the input for the machine, and how the card shows it if the player did not type it."""
    match action.verb:
        case "choose":
            return Choice(int(action.words) - 1), before.choices[int(action.words) - 1]
        case "link":
            return Link(int(action.words)), before.links[int(action.words)]
        case "key":
            return Key(_KEYS.get(action.words, action.words)), ""
        case "tick":
            return Tick(), ""
        case saves.SAVE | saves.RESTORE:
            return Line(action.verb), action.verb
        case "move":
            return Line(line := before.spelled(action.words) or action.words), line
    if before.takes_key:
        name = action.words.lower() if action.words.lower() in actions.NAMED_KEYS else action.words[:1] or "enter"
        return Key(_KEYS.get(name, name)), ""
    if before.takes_command and action.words:
        return Line(commands.in_storys_words(story.file, action.words, before.last_line)), ""
    return Line(action.words), ""


@contextmanager
def _explained(advice: str) -> Iterator[None]:
    """Turn what can go wrong in a machine into the refusal that a player reads."""
    try:
        yield
    except FilesNeeded:
        raise NeedsFiles from None
    except player.NoRuntime as missing:
        raise Refused(_no_runtime(missing)) from None
    except Unplayable as refusal:
        raise Refused(sentences(refusal.cause, refusal.fix)) from None
    except Fault as fault:
        raise Refused(sentences(_stopped(fault), advice)) from None


def _stopped(fault: Fault) -> str:
    if isinstance(fault, OutOfFuel):
        return _("The story was stopped, because it ran for too long without asking for input.")
    if isinstance(fault, TooMuchText):
        return _("The story was stopped, because it printed too much in one turn.")
    return _("The story was stopped by a fault of its own ({cause}).", cause=str(fault))


def _no_runtime(missing: player.NoRuntime) -> str:
    return _(
        "This kind of story needs the package {package}, which is not installed here or has no build for this "
        "computer. Whoever runs the bot can install it on a system that it supports, such as x86-64 Linux.",
        package=missing.package,
    )
