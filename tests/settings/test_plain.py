"""Plain mode: no bars, emoji or pictures, and the same facts in words."""

import json
import random
import re

import pytest

from bot.features.preferences import plain
from tests.support.catalog import CATALOG
from tests.support.guilds import win_hunt
from tests.support.harness import controls
from tests.support.workers import rendered

# Symbols, shapes and emoji. The arrow of `South → 8` is none of them, and is read aloud as a word.
DECORATION = re.compile("[\u2194-\u21ff\u2300-\u2bff\ufe0f\U0001f000-\U0001faff]")
TOOLS = ("look", "map", "stats", "log", "hint", "cheat", "help", "saves", "leaderboard")


async def assert_plain(screen):
    message = await rendered(screen)
    sent = json.dumps([message.embed.to_dict(), message.view.to_components()], ensure_ascii=False)
    assert not DECORATION.findall(sent), sent
    assert not message.embed.image
    assert not [file for file in message.files if file.filename.endswith(".png")]
    return message.embed


def facts(embed):
    return [(field.name, field.value.rstrip("▰▱ ")) for field in embed.fields]


@pytest.mark.parametrize(
    "about", [game.about for game in CATALOG.games], ids=lambda about: f"{about.name}-{about.mode}"
)
async def test_plain_cards_hold_the_same_facts_and_no_decoration(harness, about):
    sighted, listener, chance = harness.player(), harness.player(), random.Random(1)
    await listener.press(await listener.run(lambda request: plain.choose(request, "off")), "Turn plain mode on")
    options = {"mode": about.mode, "seed": 7, "map": "tutorial" if about.name == "quest" else None}
    rich, bare = await sighted.play(about.name, **options), await listener.play(about.name, **options)
    for _ in range(20):
        embed, usual = await assert_plain(bare), (await rendered(rich)).embed
        assert (embed.title, embed.description, facts(embed)) == (usual.title, usual.description, facts(usual))
        assert [button.label for button in controls(bare)] == [button.label for button in controls(rich)]
        tools = {button.label for button in bare.rows[-1]}
        moves = [
            each for each in controls(bare) if each.enabled and each.label not in tools and each.action.verb != "type"
        ]
        if any(name == "Result" for name, _ in facts(embed)) or not moves:
            break
        label = chance.choice(moves).label
        rich, bare = await sighted.press(rich, label), await listener.press(bare, label)
    for line in *TOOLS, "quit", "share", "review confirm":
        await assert_plain(await listener.type(line))


async def test_a_shared_daily_hunt_has_no_squares(harness):
    ada = harness.player()
    await ada.run(lambda request: plain.choose(request, "on"))
    await ada.type("daily")
    assert "Won in" in (await assert_plain(await ada.press(await win_hunt(ada), "Share"))).description


async def test_plain_mode_is_chosen_by_command_and_lasts(server):
    ada = server.member()
    choice = await ada.slash("plain")
    assert choice.private
    await server.restart()
    card = await ada.slash("play", game="wumpus")
    assert card.fields["Oil"] == "100"
    assert not any(control.get("emoji") for control in card.controls)
    in_words = await ada.slash("map")
    assert not in_words.files
    assert len(in_words.text) > len((await ada.press(in_words, "Hide map")).text)
    await ada.press(choice, "Turn plain mode off")
    assert "map.png" in (await ada.slash("map")).files
    await ada.slash("plain", mode="on")
    await ada.slash("plain", mode="off")
    assert (await ada.slash("look")).fields["Oil"].startswith("100 ▰")
