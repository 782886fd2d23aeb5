"""One turn of a story, as a rule in a worker."""

from collections.abc import Callable, Mapping
from functools import partial

from bot.engine import N_, TYPED, Action, Dice, NeedsFiles, Refused, Step, _, sentences, unstyled
from bot.games.story import actions, controls, places, words
from bot.games.story.content import Story
from bot.games.story.layout import lay_out
from bot.games.story.state import Position, Pressed, Printed, StoryEvent
from bot.interpreters import player
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import Unplayable
from bot.interpreters.turns import OUT_OF_FUEL, TOO_MUCH_TEXT, Choice, Input, Key, Line, Link, Output, Tick
from bot.interpreters.wasm.subset import Fault

MAX_PICTURES = 4  # on one card
MAX_LOGGED = 50_000  # characters of one turn
_LIMITS_PASSED = {
    OUT_OF_FUEL: N_("The story was stopped, because it ran for too long without asking for input."),
    TOO_MUCH_TEXT: N_("The story was stopped, because it printed too much in one turn."),
}
_KEYS = {"space": " ", "enter": "return"}


def start(story: Story, dice: Dice, stored: Mapping[str, bytes] | None) -> Step[Position, StoryEvent]:
    """A seed that is a number goes to the machine as it is, so that a game can be compared with another program's."""
    seed = int(dice.seed) % 2**32 if dice.seed.isdecimal() else dice.below(2**31)[0]
    files = Files(stored, "0")
    output = _run(partial(player.start, story.file, seed, files), _("It cannot begin."))
    if story.file.cover is not None and story.file.cover not in output.pictures:
        output.pictures.insert(0, story.file.cover)
    return _step(story, Position(turns=-1), Line(words.USUAL), output, files)


def play(
    story: Story, before: Position, action: Action, stored: Mapping[str, bytes] | None
) -> Step[Position, StoryEvent]:
    given, shown = _input(before, actions.checked(before, action))
    if action.verb == TYPED and not action.words.isdecimal():
        shown = ""  # the host already shows the typed label
    files = Files(stored, f"{before.turns + 1} {before.place}", int(action.words) if action.verb == "restore" else 0)
    advice = _("That turn was not played. Try something else, or go back with Undo.")
    output = _run(partial(player.resume, story.file, before.snapshot, given, files), advice)
    step = _step(story, before, given, output, files)
    return Step(step.state, [Pressed(shown), *step.events], step.files) if shown else step


def _input(before: Position, action: Action) -> tuple[Input, str]:
    """What the machine is given, and how the card shows that, unless it was typed."""
    match action.verb:
        case "choose":
            return Choice(int(action.words) - 1), before.choices[int(action.words) - 1]
        case "link":
            return Link(int(action.words)), before.links[int(action.words)]
        case "key":
            return Key(_KEYS.get(action.words, action.words)), ""
        case "tick":
            return Tick(), ""
        case "restore":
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
    except Unplayable as refusal:
        raise Refused(sentences(refusal.cause, refusal.fix)) from None
    except Fault as fault:
        stopped = _LIMITS_PASSED.get(str(fault), N_("The story was stopped by a fault of its own ({cause})."))
        raise Refused(sentences(_(stopped, cause=str(fault)), advice)) from None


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
    if story.format != "ink":
        seen = words.with_seen(before.words, f"{text} {line}", partial(player.known_words, story.file))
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
        saves=files.saves() if files.used_saves else {},
        words=seen,
        atlas=atlas,
    )
    logged = text if len(text) <= MAX_LOGGED else text[:MAX_LOGGED] + "…"
    return Step(after, [Printed(logged)] if text else [], files.changes)
