"""Playing in each language."""

import re
from gettext import NullTranslations
from random import Random

import pytest

from bot.engine import Direction, Tone
from bot.engine.languages import ENGLISH, languages, using
from bot.engine.styles import styled_parts
from bot.engine.vocabulary import CONTEXT
from bot.features.settings import server
from bot.testing import check_game
from tests.party import helpers as party
from tests.support.catalog import CATALOG
from tests.support.guilds import win_hunt
from tests.support.harness import Harness, controls, words
from tests.support.workers import rendered

pytestmark = pytest.mark.parametrize("language", [it for it in languages().values() if it is not ENGLISH], ids=str)
TOOLS = (
    "map",
    "stats",
    "log",
    "hint",
    "cheat",
    "rules",
    "xyzzy",
    "quit",
    "share",
    "review confirm",
    "saves",
    "profile",
)
ZOMBIE_AT_THE_GATE = 2  # a seed


@pytest.fixture
async def harness(sqlite_url, no_errors_logged):
    async with Harness(sqlite_url) as harness:
        yield harness


@pytest.fixture
def missing(language, monkeypatch):
    """The messages that are looked up, and that the catalogue lacks."""
    found, catalogue = set(), language.catalogue

    class Noting(NullTranslations):
        def gettext(self, message):
            found.add(message)
            return message

    monkeypatch.setattr(catalogue, "_fallback", Noting())
    return found


def typed(language, word):
    return re.split("[,、]", language.catalogue.pgettext(CONTEXT, word))[0]


async def assert_fits(screen):
    message = await rendered(screen)
    assert "full-text.txt" not in [file.filename for file in message.files], words(screen)
    assert "{" not in words(screen)


def test_random_play(language):
    with using(language):
        for game in CATALOG.games:
            check_game(game, games=1, turns=25)


@pytest.mark.slow
async def test_every_card_is_translated_and_fits(harness, language, missing):
    ada, chance = harness.player("Ada", locale=language.code, guild_locale=language.code, is_admin=True), Random(1)
    for game in CATALOG.games:
        where = "tutorial" if game.about.name == "quest" else None
        card = await ada.play(game.about.name, mode=game.about.mode, map=where, seed=1)
        for _ in range(12):
            await assert_fits(card)
            moves = [
                it for it in controls(card) if it.enabled and it not in card.rows[-1] and "type" not in it.action.verb
            ]
            card = await ada.press(card, chance.choice(moves).label) if moves else card
        for line in TOOLS:
            await assert_fits(await ada.type(f"/{line}"))
        await ada.type("/hide map")
    await ada.type("/daily")
    await assert_fits(await win_hunt(ada))
    for line in ("share", "help", "menu", "leaderboard", "maps"):
        await assert_fits(await ada.type(line))
    await assert_fits(await ada.run(server.show))
    for mode in ("turns", "vote", "race"):
        await assert_fits(await party.start(ada, "wumpus", mode=mode))
    assert set(missing) <= {"", "1"}


async def test_directions_can_be_typed_and_english_always_works(harness, language):
    ada, english = harness.player(locale=language.code), harness.player()
    for player in (ada, english):
        await player.play("explore", map="planetoid")
    for direction in (Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST):
        for line in (typed(language, direction.value), f"move {typed(language, direction.value)}", direction.value[0]):
            card, expected = await ada.type(line), await english.type(direction.value)
            assert [it.value for it in card.fields][1] == [it.value for it in expected.fields][1], line


async def test_the_examples_in_help_are_understood(harness, language):
    ada = harness.player(locale=language.code)
    await ada.play("wumpus", seed=1)
    for example in ("s", "move 8", "shoot 7"):
        assert not (await ada.type(language.catalogue.gettext(example))).notice, example
    await ada.play("pvz", role="sunflower", seed=ZOMBIE_AT_THE_GATE)
    for example in ("attack special", "attack"):
        assert not (await ada.type(language.catalogue.gettext(example))).notice, example


async def test_the_tutorial_is_won_by_typing_what_it_says(harness, language):
    """Each command that it shows in bold is typed as it stands. The rest are in English."""
    ada, bold = harness.player(locale=language.code), None
    card = await ada.play("quest", map="tutorial", seed=1)
    answer = language.prose.gettext("darkness, dark, night, gloom, shadow, shadows,").split(",")[0]
    script = (
        bold, bold, bold, "take key", "w", "take pole", "d", "fight", "take wick", bold, "go to yard", "e", bold,
        f"{typed(language, 'answer')} {answer}", "e", "use lighting pole on bridge lamp",
    )  # fmt: skip
    for line in script:
        line = line or [part for style, part in styled_parts(card.text) if style][-1]
        after = await ada.type(line)
        assert after.turn_ref.turn == card.turn_ref.turn + 1, (line, words(after))
        card = after
    assert card.tone is Tone.GOOD


async def test_the_tutorial_is_won_by_typing_what_its_hints_say(harness, language):
    ada = harness.player(locale=language.code)
    card = await ada.play("quest", map="tutorial", seed=1)
    before, _, after = language.catalogue.gettext("Do this: {command}").partition("{command}")
    for _ in range(60):
        await ada.type("hint")
        fields = {field.name: field.value for field in (await ada.type("hint")).fields}
        command, why = (fields[language.catalogue.gettext(name)] for name in ("Hint", "Why"))
        line = why.removeprefix(before).removesuffix(after) if why.startswith(before) else command.removeprefix("/do")
        assert not (why.startswith(before) and line.startswith(("take ", "use ", "say ", "answer ", "fight"))), line
        turn, card = card.turn_ref.turn, await ada.type(line)
        assert card.turn_ref.turn == turn + 1, (line, words(card))
        if card.tone is Tone.GOOD:
            break
    assert card.tone is Tone.GOOD
