"""Checks by random play that a game keeps the promises that the host relies on.

Call it from one test of your own:

    from bot.testing import check_game

    def test_my_game():
        check_game(MyGame())
"""

import inspect
import pickle
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from bot.content.catalog import Catalog, why_unsuited
from bot.engine import Action, AnyGame, Aside, Dice, Direction, Game, NeedsFiles, Refused, Setup, Sight, Step, Turn
from bot.engine.languages import ENGLISH, current_language
from bot.engine.screen import MAX_ACTION, MAX_BUTTONS, MAX_OPTIONS, MAX_ROWS, Menu, Row, buttons_in
from bot.games.registry import BUILT_IN

Played = tuple[Any, tuple[Turn[Any], ...]]  # a state, and the turns that led to it

_MAX_LABEL = 80
_DIRECTION_WORD = re.compile(rf"\b({'|'.join(Direction)})\b", re.IGNORECASE)
_ODD_WORDS = ("", "n", "0", "-1", "²", "٣", "9" * 150, "on", "the", "all", "@everyone", "{0}")


def check_game(game: AnyGame, *, games: int = 6, turns: int = 80) -> None:
    """Play so many seeded games of at most so many turns, and raise `AssertionError` at the first fault."""
    _check_signatures(game)
    catalog = Catalog([game, *(built_in() for built_in in BUILT_IN)])
    content = catalog.read_bundled(game.about.default_map) if game.about.default_map else None
    assert why_unsuited(game, content) is None, "the default map must suit the game"
    for seed in range(games):
        positions = list(random_play(game, content, seed, turns))
        assert positions == list(random_play(game, content, seed, turns)), "a seed must always give the same game"
        for state, history in positions:
            _check_storage(game, state, history[-1].events)
            _check_card(game, content, state, history[-1].events)
            if game.ending(content, state) is None:
                _check_actions(game, content, state)
        for state, history in (positions[0], positions[-1]):
            _check_charts(game, content, state, history)
        _check_odd_lines(game, content, positions[len(positions) // 2 - 1][0])


def random_play(game: AnyGame, content: Any, seed: int, turns: int) -> Iterator[Played]:
    chance, roles = Random(seed), ("", *game.about.roles)
    opening = game.start(content, Setup(Dice(str(seed)), roles[seed % len(roles)]))
    state, history = opening.state, [Turn(Action("start"), opening.events)]
    yield state, tuple(history)
    for _ in range(turns):
        if game.ending(content, state) or not (options := game.options(content, state)):
            return
        action = chance.choice(options).action
        if isinstance(step := game.play(content, state, action), Step):
            state = step.state
            history.append(Turn(action, step.events))
            yield state, tuple(history)


def _check_signatures(game: AnyGame) -> None:
    """Check that the host can call each method that the game overrides, since random play does not call them all."""
    for name, method in inspect.getmembers(Game, inspect.isfunction):
        if not name.startswith("_") and game.implements(name):
            _self, *wanted = inspect.signature(method).parameters
            try:
                inspect.signature(getattr(game, name)).bind(*wanted)
            except TypeError:
                raise AssertionError(f"{name} must be a method that takes ({', '.join(['self', *wanted])})") from None


def _check_storage(game: AnyGame, state: Any, events: Sequence[Any]) -> None:
    assert pickle.loads(pickle.dumps((game, state)))[1] == state, "a game and its state must be fit to send to a worker"
    for value, kind in ((state, game.state_type), *((event, game.event_type) for event in events)):
        assert msgspec.json.decode(msgspec.json.encode(value), type=kind) == value, f"{value} does not survive storage"


def _check_card(game: AnyGame, content: Any, state: Any, events: Sequence[Any]) -> None:
    scene = game.scene(content, state, "Ada")
    assert scene.title and (scene.text or scene.fields), "a scene needs a title, and a text or fields"
    assert len({field.name for field in scene.fields}) == len(scene.fields), "two fields share a name"
    for field in (*scene.fields, *game.stats(content, state), *game.secrets(content, state)):
        assert field.name and field.value and field.level >= 0, f"{field} is empty or negative"
    assert all(line.strip() for line in game.narrate(content, events, "Ada")), "a line of narration is empty"
    assert game.score(content, state) >= 0, "a score cannot be negative"
    _check_rows(scene.rows)
    if not game.about.literal:  # whose labels may be an author's own words
        _check_directions(scene.rows)


def _check_rows(rows: Sequence[Row]) -> None:
    assert len(rows) < MAX_ROWS, f"a scene has at most {MAX_ROWS - 1} rows of controls, and this has {len(rows)}"
    for row in rows:
        if isinstance(row, Menu):
            assert len(row.options) <= MAX_OPTIONS, f"a menu has at most {MAX_OPTIONS} options: {row.placeholder}"
        else:
            assert 1 <= len(row) <= MAX_BUTTONS, f"a row has 1 to {MAX_BUTTONS} buttons, and this has {len(row)}"
    buttons = buttons_in(rows)
    assert len({button.action for button in buttons}) == len(buttons), "two controls share an action"
    for button in buttons:
        assert len(str(button.action)) <= MAX_ACTION and 1 <= len(button.label) <= _MAX_LABEL, f"{button} is too long"
        assert not button.action.is_menu, f"a verb with a dot belongs to the host: {button}"


def _check_directions(rows: Sequence[Row]) -> None:
    if current_language.get() is not ENGLISH:
        return
    for button in buttons_in(row for row in rows if not isinstance(row, Menu)):
        named = _DIRECTION_WORD.match if button.action.verb == "move" else _DIRECTION_WORD.search
        assert bool(named(button.label)) == (button.action.verb == "move"), f"only a move names a direction: {button}"


def _check_actions(game: AnyGame, content: Any, state: Any) -> None:
    pressable = [button for button in buttons_in(game.scene(content, state, "Ada").rows) if button.enabled]
    assert pressable, "a game must be playable by buttons alone"
    for action in {button.action for button in (*pressable, *game.options(content, state))}:
        if action.verb != "type" and action.verb not in game.prompts():
            with suppress(NeedsFiles):
                result, meant = game.play(content, state, action), game.interpret(content, state, action)
                assert (meant if isinstance(meant, Aside) else game.play(content, state, meant)) == result, action
                _check_rows(result.rows if isinstance(result, Aside) else ())


def _check_charts(game: AnyGame, content: Any, state: Any, history: Sequence[Turn[Any]]) -> None:
    for sight in Sight if game.has_map(content) else ():
        chart = game.chart(content, state, history if game.needs_history else (), sight)
        assert {chart.here, *chart.visited, *chart.marks} <= set(range(len(chart.world.rooms))), "no such room"
        assert chart.whole or sight is not Sight.REVEALED, "a cheat must see the whole map"


def _check_odd_lines(game: AnyGame, content: Any, state: Any) -> None:
    """Check that odd lines are played or refused, and raise nothing else."""
    verbs = {"", "move", "frobnicate", *(option.action.verb for option in game.options(content, state))}
    for line in (f"{verb} {words}" for verb in verbs for words in _ODD_WORDS):
        with suppress(Refused):
            game.play(content, state, Action.parse(line))
