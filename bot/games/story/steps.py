"""Gives a story its input: one line or key, a form's keys one by one, or the moves of a walk."""

import re
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import TYPED, Action, Direction, Refused, Step, _, unstyled
from bot.games.story import actions, prompts
from bot.games.story.content import Story
from bot.games.story.layout import lay_out, score_in
from bot.games.story.places import Atlas, is_darkness
from bot.games.story.positions import after_turn, is_misunderstood
from bot.games.story.state import (
    Chose,
    NotUnderstood,
    Position,
    Pressed,
    Printed,
    ReachedEnding,
    SaveRefused,
    StoryEvent,
    WalkStopped,
)
from bot.games.story.trials import SECOND, Trials
from bot.interpreters import player
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.turns import Choice, Input, Key, Line, Output, Trial, Wants
from bot.interpreters.wasm.subset import Fault

MAX_LOGGED = 50_000  # characters of one turn
MAX_STEPS, WALK_SECONDS = 40, 1.5  # of one walk
StoryStep = Step[Position, StoryEvent]


def give(story: Story, before: Position, given: Input, files: Files) -> StoryStep:
    """Give the story one input. If that is several moves in one line, the map gets each room on the way."""
    step = step_from(story, before, given, player.resume(story.file, before.snapshot, given, files), files)
    moves = re.split(r"\s*(?:[.,]|\bthen\b)\s*", given.text.strip(" .")) if isinstance(given, Line) else []
    if not (before.takes_command and 1 < len(moves) <= 10 and step.state.atlas != before.atlas):
        return step
    state = before
    with suppress(Fault, FilesNeeded):
        for line in filter(None, moves):
            output = player.resume(story.file, state.snapshot, Line(line), Files(None), Trial(SECOND // 4))
            state = after_turn(story, state, Line(line), output)[0]
            if not state.takes_command:
                break
    return replace(step, state=replace(step.state, atlas=state.atlas)) if state.place == step.state.place else step


def type_into_form(story: Story, before: Position, action: Action, files: Files) -> StoryStep | None:
    """Give a whole line a key at a time, if the story echoes its first key as a form does. Otherwise return None."""
    line = action.words
    if not (before.takes_key and action.verb == TYPED and len(line) > 1) or line.lower() in actions.NAMED_KEYS:
        return None
    output, typed = player.resume(story.file, before.snapshot, Key(line[0]), files), ""
    drawn = unstyled(lay_out(output).text).lower()
    is_in_panel = (
        before.asks == "menu" and drawn.count(line[0].lower()) == before.text.lower().count(line[0].lower()) + 1
    )
    if output.text.lower() != line[0].lower() and not is_in_panel:
        return step_from(story, before, Key(line[0]), output, files)
    for key in line[1:]:
        if output.wants is not Wants.KEY:
            break
        typed += output.text
        output = player.resume(story.file, output.snapshot, Key(key), files)
    prompt = "" if before.asks == "menu" else unstyled(before.text).rpartition("\n")[2] + " "
    output.spans.insert(0, (0, prompt + typed))
    return step_from(story, before, Key(line[-1]), output, files)


def walk(story: Story, before: Position, room: int, files: Files) -> StoryStep:
    """Walk to a known room a step at a time, and stop where anything happens besides arriving in the next one."""
    route = Atlas.unpacked(before.atlas).routes().get(room)
    if route is None:
        raise Refused(_("No way there is known from here."))
    state, events, spent = before, list[StoryEvent](), 0
    for way, expected in route[:MAX_STEPS]:
        line = Line(state.spelled(way) if isinstance(way, Direction) else way)
        output = player.resume(story.file, state.snapshot, line, files)
        step = step_from(story, state, line, output, files)
        score, state, spent = score_in(state.status), step.state, spent + 2 * output.cost
        events += [Pressed(line.text), *step.events]
        has_arrived = state.takes_command and Atlas.unpacked(state.atlas).here == expected
        if has_arrived and expected == room:
            return Step(state, events, files.changes)
        if (
            not has_arrived
            or score_in(state.status) != score
            or spent > WALK_SECONDS * SECOND
            or _is_eventful(story, state)
        ):
            break
    return Step(state, [*events, WalkStopped()], files.changes)


def _is_eventful(story: Story, state: Position) -> bool:
    """Return whether it has gone dark, or a room's text says anything that a look around it would not."""
    arrival = unstyled(state.text)
    lines = arrival[max(0, arrival.find(state.place)) :].split("\n")[1:]
    look = Trials(story.file, state, seconds=0.5).run(state.spelled("look")).text
    return is_darkness(state.place) or any(line.strip() not in look for line in lines)


def step_from(story: Story, before: Position, given: Input, output: Output, files: Files) -> StoryStep:
    after, text = after_turn(story, before, given, output)
    listed = {} if before.takes_line else before.saves  # only a line can restore, so the list outlasts a pause
    after = replace(
        after, saves=files.saves() if files.used_saves else listed, saves_full=files.refused_save and files.is_full()
    )
    logged = text if len(text) <= MAX_LOGGED else text[:MAX_LOGGED] + "…"
    events: list[StoryEvent] = [Printed(logged)] if text else []
    if isinstance(given, Choice):
        events.append(Chose(prompts.last_passage(before.text), before.choices[given.index]))
    is_over = after.ending_name if story.has_parser else after.asks == "nothing" and not after.ran_out
    if is_over and not before.ending_name and before.turns > 0:
        events.append(ReachedEnding())
    if is_misunderstood(story, before, given, text):
        events.append(NotUnderstood())
    return Step(after, [*events, SaveRefused()] if files.refused_save else events, files.changes)
