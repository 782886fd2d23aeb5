"""Works out a story's next position from what its machine has shown: its card, its map and the words now seen."""

import re

from msgspec.structs import replace

from bot.engine import Direction, unstyled
from bot.games.story import commands, prompts, words
from bot.games.story.content import Story
from bot.games.story.layout import Layout, lay_out
from bot.games.story.places import Atlas, is_darkness
from bot.games.story.state import Position
from bot.games.story.trials import Trials
from bot.interpreters import player
from bot.interpreters.turns import Input, Line, Output, Tick

MAX_PICTURES = 4  # on one card
_NOT_WALKING = ("restore", "restart", "undo")
_NOT_LEARNED = ("save", "quit", "q", "x", "l", "i", "z", "g", "go", "look", "inventory", "script", *_NOT_WALKING)


def after_turn(story: Story, before: Position, given: Input, output: Output) -> tuple[Position, str]:
    """Return the position after a turn, but for its list of saves, and the turn's plain text."""
    layout = lay_out(output, before.place)
    text, line = unstyled(layout.text), given.text if isinstance(given, Line) else ""
    still_typing = isinstance(given, Tick) and before.takes_line and layout.asks == "line"
    ignored = not text and not output.pictures and (still_typing or layout.asks == before.asks in ("key", "event"))
    after = replace(
        before,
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
        words_here=0 if output.moved or layout.place != before.place else before.words_here,
        survey=None,
    )
    if not story.has_parser:
        outcome, name = output.outcome or ("", "")
        return replace(after, outcome=outcome, ending_name=name), text
    after = _with_words(story, after, line if before.takes_command else "", layout.text, line)
    after = replace(after, atlas=_atlas_after(story, before, line, layout, output))
    after = replace(after, answers=_final_answers(story, before, after, text))
    return replace(after, ending_name=_ending_name(before, after, line)), text


def is_misunderstood(story: Story, before: Position, given: Input, text: str) -> bool:
    """Return whether a parser's reply says that it did not understand. In any language, it cannot know a new verb."""
    typed = words.words_in(given.text) if isinstance(given, Line) and before.takes_command else []
    if not typed or prompts.is_parser_error(text):
        return bool(typed)
    return not words.kinds_of(story.file, list(typed)[:1]) and len(text) < 120 and "?" not in before.text[-5:]


def _ending_name(before: Position, after: Position, line: str) -> str:
    """Return the name of the ending that a parser story stands at. To quit in the middle is no ending."""
    if before.answers and (after.answers or after.asks != "command"):
        return before.ending_name
    if after.answers:
        return prompts.last_passage(after.text) if "***" in after.text else after.place or "?"
    has_quit = prompts.asks_yes_or_no(before.text) or line.casefold().strip() in ("q", before.spelled("quit"))
    if after.asks == "nothing" and not has_quit:
        return before.ending_name or prompts.last_passage(after.text or before.text)
    return before.ending_name if after.asks != "command" else ""


def _with_words(story: Story, state: Position, command: str, text: str, line: str) -> Position:
    """Return the position with all that the player has now read, typed or been taught."""
    seen = words.words_in(f"{unstyled(text)} {state.place} {line}")
    taught = [word for word in words.taught_in(text) if word not in state.place.lower()]  # a heading is bold too
    known, spellings = words.kinds_of(story.file, seen), commands.spellings(story.file)
    forms = words.commands_from(command, taught, known)
    learned = [it for it in forms if it.partition(" ")[0] not in _NOT_LEARNED or it.startswith("look ")]
    return replace(
        words.with_seen(state, seen, known),
        spellings=spellings,
        learned=words.latest((it for it in learned if not commands.direction_of(story.file, it)), state.learned),
        topics=words.latest(words.topics_from(command, taught, known), state.topics),
        last_line=(command or state.last_line) if spellings.get("again") == "" else "",
    )


def _atlas_after(story: Story, before: Position, line: str, layout: Layout, output: Output) -> bytes:
    """Return the map after a turn. A place is what changes when the player moves, and not a name that changes alone."""
    direction = commands.direction_of(story.file, line) if before.takes_line else None
    if not layout.place or (layout.asks not in ("command", "line") and not (output.moved and before.atlas)):
        return before.atlas
    if before.atlas and layout.place == before.place and not (output.moved or direction):
        return before.atlas
    atlas, text = Atlas.unpacked(before.atlas), unstyled(layout.text)
    if output.moved or not atlas.places or _has_moved_by_name(atlas, before, layout, direction):
        was_put = prompts.tells_of_death(text) or before.answers or line.casefold().strip() in _NOT_WALKING
        was_asked = before.asks == "line" and prompts.asks_yes_or_no(before.text)  # as before a restart
        by = None if was_put or was_asked else direction or _repeatable(story, before, line)
        atlas.arrive(layout.place, output.moved, by)
    elif direction and before.takes_command:
        atlas.block(direction)
    elif is_darkness(before.place):
        atlas.rename(layout.place)
    return atlas.packed()


def _has_moved_by_name(atlas: Atlas, before: Position, layout: Layout, direction: Direction | None) -> bool:
    """Return whether the player is somewhere else, where the machine could not tell.

    The name must have changed by walking, or the story must have given it as a heading. A lamp changes it too.
    """
    if atlas.is_called(layout.place) or (layout.place == before.place and before.takes_line):
        return False
    if direction or not before.takes_line:
        return not is_darkness(layout.place) or bool(direction)
    is_lamp = is_darkness(before.place) or is_darkness(layout.place)
    return not is_lamp and layout.place.casefold() in unstyled(layout.text).casefold()


def _repeatable(story: Story, before: Position, line: str) -> str:
    """Return a line that led somewhere if it can be used again to walk there, or else ""."""
    typed = line.casefold().split()
    is_one_command = before.takes_command and not re.search(r"[.,]|\bthen\b", line)
    is_idle = typed in (["z"], ["g"], [before.spelled("wait")], [before.spelled("again")])
    return (
        " ".join(typed)
        if is_one_command and not is_idle and len(player.kinds_of(story.file, typed)) == len(set(typed))
        else ""
    )


def _final_answers(story: Story, before: Position, after: Position, text: str) -> tuple[str, ...]:
    """Return the answers that a story offers after an ending. It may ask only once, and go on waiting."""
    if not after.takes_line:
        return ()
    if (offered := prompts.final_answers(text)) or not before.answers:
        return offered
    trials = Trials(story.file, after, seconds=0.5)
    look, inventory = (trials.run(after.spelled(command)).text for command in ("look", "inventory"))
    return before.answers if look == inventory else ()
