"""What the host relies on, checked by random play of every game in the registry on its default map."""

import re
from functools import cache
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.action import MAX_LINE, Action, Refused
from bot.engine.chart import Sight
from bot.engine.dice import Dice
from bot.engine.direction import Direction
from bot.engine.game import Aside, Setup, Step, Turn
from bot.engine.screen import MAX_ACTION, MAX_BUTTONS, MAX_OPTIONS, MAX_ROWS, Menu
from bot.games import all_games
from bot.host.bundled import bundled_world

SEEDS = range(6)
MAX_ACTIONS = 80
MAX_STATE_BYTES = 2000
MAX_LABEL = 80
NAME = "Ada"
DIRECTION_WORD = re.compile(rf"\b({'|'.join(Direction)})\b", re.IGNORECASE)
VERBS = ["move", "shoot", "attack", "rest", "guard", "pick", "perk", "take", "drop", "use", "examine", "talk", "go"]
WORDS = ["", "n", "0", "-1", "²", "٣", "9" * 150, "special", "on", "with", "the", "all", "@everyone", "{0}", "\0"]

pytestmark = pytest.mark.parametrize("game", all_games(), ids=lambda game: f"{game.about.name}-{game.about.mode}")


def world_for(game):
    return bundled_world(game.about.default_map)


def play_at_random(game, seed):
    """Each position reached: the state, and the turns that led to it."""
    world, chance = world_for(game), Random(seed)
    roles = ("", *game.about.roles)
    step = game.start(world, Setup(Dice(str(seed)), roles[seed % len(roles)]))
    positions = [(step.state, (Turn(Action("start"), step.events),))]
    for _ in range(MAX_ACTIONS):
        state, history = positions[-1]
        if game.ending(world, state) or not (options := game.options(world, state)):
            break
        action = chance.choice(options).action
        if isinstance(step := game.play(world, state, action), Step):
            positions.append((step.state, (*history, Turn(action, step.events))))
    return positions


played = cache(play_at_random)


def positions(game):
    return [position for seed in SEEDS for position in played(game, seed)]


@cache
def unfinished(game):
    return [state for state, _ in positions(game) if game.ending(world_for(game), state) is None]


def controls(rows):
    return [button for row in rows for button in (row.options if isinstance(row, Menu) else row)]


def check_rows(rows):
    assert len(rows) < MAX_ROWS, "the host needs a row of its own"
    for row in rows:
        assert len(row.options) <= MAX_OPTIONS if isinstance(row, Menu) else 1 <= len(row) <= MAX_BUTTONS
    actions = [str(button.action) for button in controls(rows)]
    assert len(set(actions)) == len(actions)
    for button in controls(rows):
        assert len(str(button.action)) <= MAX_ACTION
        assert Action.parse(str(button.action)) == button.action
        assert 1 <= len(button.label) <= MAX_LABEL
    for button in controls(row for row in rows if not isinstance(row, Menu)):
        if button.action.verb == "move":
            assert DIRECTION_WORD.match(button.label), button.label
        else:
            assert not DIRECTION_WORD.search(button.label), button.label


def test_the_default_map_suits_the_game(game):
    assert game.unsuited(world_for(game)) is None


def test_the_same_seed_and_actions_give_the_same_game(game):
    assert play_at_random(game, 1) == played(game, 1)


def test_state_and_events_survive_storage_and_stay_small(game):
    for state, history in positions(game):
        stored, events = msgspec.json.encode(state), list(history[-1].events)
        assert len(stored) <= MAX_STATE_BYTES
        assert msgspec.json.decode(stored, type=game.state_type) == state
        assert msgspec.json.decode(msgspec.json.encode(events), type=list[game.event_type]) == events


def test_every_option_and_enabled_button_is_accepted(game):
    world = world_for(game)
    for state in unfinished(game):
        pressable = [button for button in controls(game.scene(world, state, NAME).rows) if button.enabled]
        assert pressable, "a game must be playable by buttons alone"
        for action in {button.action for button in (*pressable, *game.options(world, state))}:
            answer = game.play(world, state, action)
            assert isinstance(answer, Step | Aside)
            if isinstance(answer, Aside):
                check_rows(answer.rows)


def test_scenes_keep_the_limits_and_the_label_rules(game):
    for state, _ in positions(game):
        scene = game.scene(world_for(game), state, NAME)
        assert scene.title
        assert scene.text
        assert all(field.name and field.value and field.level >= 0 for field in scene.fields)
        assert len({field.name for field in scene.fields}) == len(scene.fields)
        check_rows(scene.rows)


def test_every_turn_can_be_told_and_counted(game):
    world = world_for(game)
    for state, history in positions(game):
        assert all(line.strip() for line in game.narrate(world, history[-1].events, NAME))
        stats = game.stats(world, state)
        assert stats
        assert all(field.name and field.value for field in (*stats, *game.secrets(world, state)))
        assert game.score(world, state) >= 0


@pytest.mark.parametrize("sight", Sight)
def test_charts_name_only_real_rooms(game, sight):
    world = world_for(game)
    for state, history in (played(game, seed)[turn] for seed in SEEDS for turn in (0, -1)):
        chart = game.chart(world, state, history if game.about.reviewed else (), sight)
        assert {chart.here, *chart.visited, *chart.marks} <= set(range(len(world.rooms)))
        assert chart.whole or sight is not Sight.REVEALED


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    place=st.integers(0, 1000),
    line=st.text(max_size=MAX_LINE)
    | st.builds("{} {} {}".format, st.sampled_from(VERBS), st.sampled_from(WORDS), st.sampled_from(WORDS)),
)
def test_any_line_is_played_or_refused_with_a_reason(game, place, line):
    states = unfinished(game)
    try:
        answer = game.play(world_for(game), states[place % len(states)], Action.parse(line))
    except Refused as refusal:
        answer = str(refusal).strip()
    assert answer


def test_nonsense_is_always_refused(game):
    for state in unfinished(game)[::5]:
        for line in ("", "frobnicate the moon", "move sideways"):
            with pytest.raises(Refused):
                game.play(world_for(game), state, Action.parse(line))
