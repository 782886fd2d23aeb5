"""Games from other packages, installed as pip would install them."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.structs import replace

from bot.content.catalog import Catalog
from bot.engine import (
    MAX_BUTTONS,
    MAX_OPTIONS,
    MAX_ROWS,
    Action,
    Board,
    Button,
    Content,
    Menu,
    Reading,
    ReadOptions,
    RoomSet,
    TextFormat,
)
from bot.features.library.manage import update_suits
from bot.features.privacy.export import export
from bot.games.explore import Explore
from bot.games.registry import BUILT_IN, installed_games
from bot.testing import check_game
from tests.party.helpers import ask, gather
from tests.support.guilds import panel
from tests.support.harness import Harness, controls, fields, upload, words
from tests.support.server import serving

ROOT = Path(__file__).parents[2]
GUESS = ROOT / "docs" / "plugin" / "guess.py"
ALTERED = "import guess, msgspec\nclass Game(guess.Guess): about = msgspec.structs.replace(guess.Guess.about, {})"
RELEASED_EXPLORE = ROOT / "tests" / "released" / "explore.py.txt"


@pytest.fixture
def install(tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    (folder / "plugins-1.dist-info").mkdir(parents=True)
    (folder / "plugins-1.dist-info" / "METADATA").write_text("Name: plugins\nVersion: 1\n")
    monkeypatch.syspath_prepend(folder)
    shutil.copy(GUESS, folder)
    shutil.copy(RELEASED_EXPLORE, folder / "stroll.py")

    def install(*entries, **modules):
        for name, source in modules.items():
            (folder / f"{name}.py").write_text(source)
        (folder / "plugins-1.dist-info" / "entry_points.txt").write_text("\n".join(["[lamplighter.games]", *entries]))
        return installed_games()[len(BUILT_IN) :]

    yield install
    for module in folder.glob("*.py"):
        sys.modules.pop(module.stem, None)


def variant(name, mode="classic", **attributes):
    about = replace(Explore.about, name=name, mode=mode, title=f"Walk {name}")
    return importable(type(f"{name}_{mode}", (Explore,), {"about": about} | attributes))()


def importable(kind):
    """So that a worker can find it."""
    kind.__module__, kind.__qualname__ = __name__, kind.__name__
    globals()[kind.__name__] = kind
    return kind


def assert_fits(screen):
    assert len(screen.rows) <= MAX_ROWS
    assert len(screen.fields) <= 25
    for row in screen.rows:
        assert (
            len(row.options) <= MAX_OPTIONS
            if isinstance(row, Menu)
            else not isinstance(row, tuple) or len(row) <= MAX_BUTTONS
        )


def test_the_manual_shows_the_example_whole_and_it_conforms(install):
    assert GUESS.read_text("utf-8") in (ROOT / "docs" / "developers" / "plugins.md").read_text("utf-8")
    [game] = install("guess = guess:Guess")
    check_game(game)


def test_the_conformance_test_finds_a_fault():
    with pytest.raises(AssertionError, match="buttons alone"):
        check_game(variant("mute", scene=lambda *given: replace(Explore.scene(*given), rows=())))


def crowded(widths):
    """A scene with a row of buttons of each width."""
    numbers = iter(range(1000))
    rows = tuple(tuple(Button(str(n := next(numbers)), Action("pick", str(n))) for _ in range(it)) for it in widths)
    return lambda *given: replace(Explore.scene(*given), rows=rows)


def test_the_conformance_test_finds_an_ability_with_the_wrong_signature():
    with pytest.raises(
        AssertionError, match=r"hint must be a method that takes \(self, content, state, history, again"
    ):
        check_game(variant("terse", hint=lambda self, content, state: None))


@pytest.mark.parametrize(("widths", "limit"), [([6], "1 to 5 buttons"), ([1] * 5, "at most 4 rows")])
def test_the_conformance_test_names_the_limit_on_buttons(widths, limit):
    with pytest.raises(AssertionError, match=limit):
        check_game(variant("crowded", scene=crowded(widths)))


@pytest.mark.parametrize("widths", [[6], [5] * 5, [2, 30, 1], [5] * 14])
async def test_controls_that_do_not_fit_go_into_a_menu(harness, widths):
    await harness.restart(games=[variant("crowded", scene=crowded(widths))])
    card = await harness.player().play("crowded")
    assert_fits(card)
    assert {button.label for button in controls(card)} > {*map(str, range(sum(widths))), "Quit"}


def test_a_plug_in_can_read_a_file_that_the_story_game_would_refuse():
    twee = TextFormat(
        name="twee",
        content_type=Content,
        read=lambda text: Reading("twee", Content("twee")),
        matches_line=re.compile("::").match,
    )
    built_in, source = [game() for game in BUILT_IN], b":: Start\nHello.\n"
    assert "Twine" in Catalog(built_in).read(source, "a.twee", ReadOptions()).errors[0].cause
    assert Catalog([*built_in, variant("twine", formats=(twee,))]).read(source, "a.twee", ReadOptions()).content


async def test_a_game_with_no_rooms_has_only_its_own_abilities(harness, install):
    install("guess = guess:Guess")
    await harness.restart()
    ada = harness.player("ada")
    card = await ada.press(await ada.type("menu"), "Guess the Number")
    assert [button.label for button in card.rows[-1]] == ["Rules", "Rename", "Stats", "Quit"]
    assert card.footer == "ada · Guess the Number · turn 0"
    for line, answer in (("map", "no map"), ("hint", "no hints"), ("cheat", "nothing to show"), ("99", "1 to 15")):
        assert answer in (await ada.type(line)).notice
    low, high = 1, 15
    while "Result" not in fields(card):
        guess = (low + high) // 2
        card = await ada.type(str(guess))
        low, high = (guess + 1, high) if "too low" in words(card) else (low, guess - 1)
    assert fields(card)["Result"].startswith("Won")
    board = await ada.press(await ada.type("leaderboard"), "Numbers guessed")
    assert board.text == "#1 ada: 1 win"
    assert (await ada.press(card, "Play again")).turn_ref.turn == 0
    assert "not played on a map" in (await ada.play("guess", map="moor")).text


async def test_a_party_counts_a_typed_line_and_its_button_as_one_choice(harness, install):
    install("guess = guess:Guess")
    await harness.restart()
    card, ada, bob, _ = await gather(harness, 3, "guess", mode="vote")
    assert "1 to 15" in (await ask(ada, card, "99")).text
    await ask(ada, card, "8")
    assert fields(await bob.press(card, "8"))["Last"] == "m0 proposed 8, which won with 2 votes."


async def test_the_first_releases_explore_runs_unchanged_on_maps_loaded_before_it(harness, install):
    admin = harness.player(is_admin=True)
    await upload(admin, "hut.txt", "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n")
    [game] = install("stroll = stroll:Explore")
    check_game(game)
    await harness.restart()
    await update_suits(harness.app.services)
    card = await admin.press(await admin.press(await admin.type("maps"), "hut"), "Play stroll")
    assert (await admin.press(card, "North")).title == "Loft"
    assert (await admin.type("map")).chart.visited == {0, 1}
    card, ada, bob, _ = await gather(harness, 3, "stroll", mode="vote")
    await ask(ada, card, "N")
    assert (await bob.press(card, "North")).turn_ref.turn == 1


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_library",
        "raise SystemExit",
        "class Game: pass",
        "from bot.engine import Game",
        ALTERED.format("name='A B'"),
        ALTERED.format("default_map='x'"),
        ALTERED.format("name='other'") + "\nGame.__init__ = lambda self: setattr(self, 'helper', lambda: 0)",
    ],
)
def test_a_plugin_that_fails_to_load_is_logged_and_left_out(install, caplog, source):
    games = install("broken = broken:Game", "guess = guess:Guess", broken=source)
    assert [game.about.name for game in games] == ["guess"]
    assert "broken:Game" in caplog.text


async def test_saves_wait_for_their_game_to_come_back(harness, install):
    install("guess = guess:Guess")
    await harness.restart()
    ada = harness.player()
    card = await ada.play("guess")
    party, member = await gather(harness, 1, "guess")
    install()
    await harness.restart()
    for answer in (await ada.type("look"), await ada.press(card, "8"), await member.press(party, "8")):
        assert "not installed" in answer.text
    assert "guess (not installed): under way" in (await ada.type("saves")).text
    assert (await ada.run(export)).download
    install("guess = guess:Guess")
    await harness.restart()
    assert (await ada.press(card, "8")).turn_ref.turn == (await member.press(party, "8")).turn_ref.turn == 1


async def test_old_states_are_upgraded_for_play_and_for_undo_and_newer_ones_wait(harness):
    class Renamed(Struct, frozen=True, rename={"steps": "moves"}):
        room: int
        visited: RoomSet
        steps: int

    def upgrade_state(self, stored, version):
        return stored | {"moves": stored["steps"]}

    def play(self, world, state, action):
        step = Explore.play(self, world, state, action)
        return replace(step, state=Renamed(step.state.room, step.state.visited, step.state.steps))

    first = variant("walk", allows_undo=lambda self, world: True)
    changed = {"state_version": 2, "state_type": Renamed, "upgrade_state": upgrade_state, "play": play}
    second = importable(type("Second", (type(first),), changed))()
    await harness.restart(games=[first])
    ada = harness.player()
    await ada.play("walk")
    await ada.type("n")
    await harness.restart(games=[second])
    for line, steps in (("s", "2"), ("undo", "1"), ("undo", "0")):
        await ada.type(line)
        assert fields(await ada.type("stats"))["Steps"] == steps
    await harness.restart(games=[first])
    assert "newer version" in (await ada.type("look")).text


async def test_a_game_needs_no_classic_mode(harness):
    await harness.restart(games=[variant("walk", "slow"), variant("walk", "fast")])
    ada = harness.player(is_admin=True)
    assert (await ada.play("walk")).turn_ref
    assert (await ada.play("walk", mode="fast")).turn_ref
    assert "Walk walk" in words(await ada.type("help"))
    assert fields(await panel(ada))["Default maps"] == "walk: moor"


@pytest.mark.parametrize("count", [6, 7, 16, 26, 60])
async def test_every_game_and_board_can_be_reached_however_many_there_are(sqlite_url, no_errors_logged, count):
    games = [variant(f"g{n}", boards=(Board(key=f"b{n}", title=f"Board {n}"),)) for n in range(count)]
    async with Harness(sqlite_url, games=games) as harness:
        admin = harness.player(is_admin=True)

        async def reached(screen, verb, more):
            found = set()
            for _ in range(12):
                assert_fits(screen)
                found |= {it.action.words.split()[0] for it in controls(screen) if it.action.verb == verb}
                screen = await admin.press(screen, more) if any(it.label == more for it in controls(screen)) else screen
            return found

        names = {game.about.name for game in games}
        assert await reached(await admin.type("menu"), "play.start", "More games") == names
        assert await reached(await admin.type("help"), "menu.game", "More games") == names
        assert await reached(await admin.press(await panel(admin), "Default maps"), "settings.maps", "More…") == names
        assert await reached(await admin.press(await admin.type("maps"), "moor"), "play.start", "") == names
        assert len(await reached(await admin.type("leaderboard"), "leaderboard.page", "More…")) == count + 4
        async with serving(harness) as server:
            assert (await server.member().slash("play", game=f"g{count - 1}")).fields["Exits"]
