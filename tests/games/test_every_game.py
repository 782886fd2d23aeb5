"""Every built-in game passes the conformance test, and keeps a few stricter rules of our own."""

from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import MAX_LINE, Action, Aside, Refused, buttons_in
from bot.testing import check_game, random_play
from tests.support.catalog import CATALOG

MAX_STATE_BYTES = 2000
VERBS = ["move", "shoot", "attack", "rest", "guard", "pick", "perk", "take", "drop", "use", "examine", "talk", "go"]
WORDS = ["", "n", "0", "-1", "²", "٣", "9" * 150, "special", "on", "with", "the", "all", "@everyone", "{0}", "\0"]

pytestmark = pytest.mark.parametrize("game", CATALOG.games, ids=lambda game: f"{game.about.name}-{game.about.mode}")


def world_for(game):
    return CATALOG.read_bundled(game.about.default_map)


@cache
def unfinished(game):
    states = (state for seed in range(6) for state, _ in random_play(game, world_for(game), seed, 80))
    return [state for state in states if game.ending(world_for(game), state) is None]


def outcome(method, game, state, action):
    try:
        return method(world_for(game), state, action)
    except Refused as refusal:
        return str(refusal).strip()


def test_the_game_conforms(game):
    check_game(game)


def test_states_stay_small_and_have_stats(game):
    for state in unfinished(game):
        assert len(msgspec.json.encode(state)) <= MAX_STATE_BYTES * (3 if game.about.literal else 1)
        assert game.stats(world_for(game), state)


def test_every_control_can_be_typed(game):
    for state in unfinished(game):
        for button in buttons_in(game.scene(world_for(game), state, "Ada").rows):
            assert Action.parse(str(button.action)) == button.action


@settings(max_examples=150)
@given(
    place=st.integers(0, 1000),
    line=st.text(max_size=MAX_LINE)
    | st.builds("{} {} {}".format, st.sampled_from(VERBS), st.sampled_from(WORDS), st.sampled_from(WORDS)),
)
def test_any_line_is_played_or_refused_and_is_interpreted_as_it_would_be_played(game, place, line):
    state, action = unfinished(game)[place % len(unfinished(game))], Action.parse(line)
    played, meant = outcome(game.play, game, state, action), outcome(game.interpret, game, state, action)
    assert played
    assert played == (meant if isinstance(meant, str | Aside) else outcome(game.play, game, state, meant))


def test_nonsense_is_always_refused(game):
    for state in unfinished(game)[::5]:
        for line in ("", "frobnicate the moon", "move sideways"):
            with pytest.raises(Refused):
                game.play(world_for(game), state, Action.parse(line))
