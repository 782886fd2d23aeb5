"""Runs one turn of a story, in a worker."""

from collections.abc import Callable
from functools import partial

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
    unstyled,
)
from bot.games.story import actions, controls, places, saves, words
from bot.games.story.content import Story
from bot.games.story.layout import lay_out
from bot.games.story.state import Position, Pressed, Printed, SaveDeleted, SaveRefused, StoryEvent
from bot.interpreters import player
from bot.interpreters.files import FORMATS
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import Unplayable
from bot.interpreters.turns import Choice, Input, Key, Line, Link, OutOfFuel, Output, Tick, TooMuchText
from bot.interpreters.wasm.subset import Fault

MAX_PICTURES = 4  # on one card
MAX_LOGGED = 50_000  # characters of one turn
_KEYS = {"space": " ", "enter": "return"}


def start(story: Story, dice: Dice, stored: StoredFiles | None) -> Step[Position, StoryEvent]:
    """Run a story's opening.

    A numeric seed goes to the machine as it is, to allow comparing with other interpreters.
    """
    seed = int(dice.seed) % 2**32 if dice.seed.isdecimal() else dice.below(2**31)[0]
    files = Files(stored, "0")
    output = _run(partial(player.start, story.file, seed, files), _("It cannot begin."))
    if story.file.cover is not None and story.file.cover not in output.pictures:
        output.pictures.insert(0, story.file.cover)
    return _step(story, Position(turns=-1), Line(words.USUAL), output, files)


def play(
    story: Story, before: Position, action: Action, stored: StoredFiles | None
) -> Step[Position, StoryEvent] | Aside:
    meant = actions.checked(before, action)
    if isinstance(meant, Aside):
        return meant
    chosen = _chosen_save(before, meant, stored)
    files = Files(stored, "" if stored is None else f"{stored.turn} {before.place}", chosen)
    if meant.verb == saves.DELETE:
        files.delete_save(chosen)
        after = replace(before, saves=files.saves(), saves_full=before.saves_full and files.is_full())
        return Step(after, [SaveDeleted(chosen)], files.changes)
    given, shown = _input(before, meant)
    if action.verb == TYPED and not action.words.isdecimal():
        shown = ""  # the host already shows the typed label
    advice = _("That turn was not played. Try something else, or go back with Undo.")
    output = _run(partial(player.resume, story.file, before.snapshot, given, files), advice)
    step = _step(story, before, given, output, files)
    return Step(step.state, [Pressed(shown), *step.events], step.files) if shown else step


def prove(story: Story) -> Findings:
    """Play the opening, and return what keeps the story from beginning or from going any further."""
    try:
        output = player.start(story.file, 1, Files({}))
    except player.NoRuntime as missing:
        return Findings(errors=(Problem(0, _no_runtime(missing)),))
    except Unplayable as refusal:
        return Findings(errors=(Problem(0, refusal.cause, refusal.fix),))
    except Fault as fault:
        fix = FORMATS[story.format].advice
        return Findings(errors=(Problem(0, sentences(_stopped(fault), _("It cannot begin.")), fix),))
    if output.ran_out:
        cause = "The story runs out of content before its first choice."
        return Findings(warnings=(Problem(0, cause, "Add a choice, a divert or “-> END” where it stops."),))
    return Findings()


def _chosen_save(before: Position, action: Action, stored: StoredFiles | None) -> int:
    """Return the number of the save that the action restores or deletes, or 0 if it does neither."""
    if action.verb not in (saves.RESTORE, saves.DELETE):
        return 0
    if stored is None:
        raise NeedsFiles
    number = saves.number_in(action)
    # After an undo, or in a second game of the story, the list can be older than the files.
    if Files(stored).saves().get(number) != before.saves[number]:
        raise saves.no_such_save()
    return number


def _input(before: Position, action: Action) -> tuple[Input, str]:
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
        case saves.RESTORE:
            return Line("restore"), "restore"
    if before.takes_key:
        name = action.words.lower() if action.words.lower() in actions.NAMED_KEYS else action.words[:1] or "enter"
        return Key(_KEYS.get(name, name)), ""
    return Line(action.words), "" if action.verb == TYPED else action.words


def _run(turn: Callable[[], Output], advice: str) -> Output:
    try:
        return turn()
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


def _step(story: Story, before: Position, given: Input, output: Output, files: Files) -> Step[Position, StoryEvent]:
    layout, atlas = lay_out(output), before.atlas
    text, line = unstyled(layout.text), given.text if isinstance(given, Line) else ""
    if layout.place and layout.asks in ("command", "line"):
        died = "you have died" in text.lower()  # some stories then put the player somewhere else
        walked = None if died or controls.asks_yes_or_no(before) else places.direction_of(line)
        atlas = places.arrived(atlas, layout.place, output.place_id, walked)
    still_typing = isinstance(given, Tick) and before.takes_line and layout.asks == "line"
    ignored = not text and not output.pictures and (still_typing or layout.asks == before.asks in ("key", "event"))
    seen = ""
    if story.has_parser:
        seen = words.with_seen(before.words, f"{text} {line}", partial(player.known_words, story.file))
    listed = {} if before.takes_line else before.saves  # only a line can restore, so the list outlasts a pause
    after = Position(
        snapshot=output.snapshot,
        turns=before.turns + 1,
        asks=before.asks if ignored else layout.asks,
        text=before.text if ignored else layout.text,  # which says what the story is waiting for
        place=layout.place,
        status=layout.status,
        pictures=before.pictures if ignored else tuple(dict.fromkeys(output.pictures))[:MAX_PICTURES],
        choices=tuple(" ".join(unstyled(choice).split()) for choice in output.choices),
        links=output.links,
        has_timer=output.has_timer,
        ran_out=output.ran_out,
        saves=files.saves() if files.used_saves else listed,
        saves_full=files.refused_save and files.is_full(),
        words=seen,
        atlas=atlas,
    )
    logged = text if len(text) <= MAX_LOGGED else text[:MAX_LOGGED] + "…"
    events: list[StoryEvent] = [Printed(logged)] if text else []
    return Step(after, [*events, SaveRefused()] if files.refused_save else events, files.changes)
