"""Every slash command of solo play, through a mocked Discord."""

import re

import pytest

from tests.support.server import Card


def number(value):
    return int(re.search(r"\d+", value)[0])


async def test_explore_is_played_by_command(server):
    ada = server.member("ada")
    opening = await ada.slash("play", game="explore")
    x, y = map(int, opening.fields["Location"].split(","))
    assert opening.private
    assert "How to play" in opening.fields
    moved = await ada.slash("move", direction="N")
    assert moved.fields["Location"] == f"{x},{y - 1}"
    assert "ada goes north" in moved.text
    assert (await ada.slash("do", text="2")).fields["Location"] == f"{x + 1},{y - 1}"
    assert (await ada.slash("look")).fields["Location"] == f"{x + 1},{y - 1}"
    assert (await ada.slash("stats")).fields["Steps"] == "2"
    assert (await ada.slash("map")).files["map.png"].description.startswith("You are here")
    assert (await ada.slash("quit")).fields["Result"].startswith("Quit")


async def test_a_direct_message_keeps_its_cards(server):
    ada = server.env.create_user("ada")
    card = Card(await ada.slash("play", game="explore"))
    assert not card.private
    assert "Exits" in Card(await ada.slash("move", direction="n")).fields


@pytest.mark.parametrize(
    ("command", "options"),
    [("move", {"direction": "sideways"}), ("move", {"direction": "n"}), ("shoot", {"cave": "19"}), ("attack", {})],
)
async def test_illegal_input_says_what_is_possible_and_costs_nothing(server, command, options):
    ada = server.member()
    opening = await ada.slash("play", game="wumpus")
    refused = await ada.slash(command, **options)
    assert "south" in refused.embed.description.partition("\n")[0]
    assert refused.fields == opening.fields


async def test_a_hunt_is_won_by_hints_and_reviewed(server):
    ada = server.member()
    card = await ada.slash("play", game="wumpus", mode="fair", seed=1)
    while "Result" not in card.fields:
        hint = await ada.slash("hint")
        assert hint.fields["Risk"] == "0%"
        command, words = hint.fields["Hint"].removeprefix("/").split()
        card = await ada.slash(command, **{"direction" if command == "move" else "cave": words})
    assert card.fields["Result"].startswith("Won")
    assert "unranked" in card.embed.footer.text
    assert "map.png" in (await ada.slash("review")).files


async def test_cheating_is_private_even_in_a_public_game(server):
    ada = server.member()
    assert not (await ada.slash("play", game="wumpus", public=True)).private
    assert not (await ada.slash("move", direction="s")).private
    cheat = await ada.slash("cheat")
    assert cheat.private
    assert len({cave for name in ("Wumpus", "Pits", "Bats") for cave in re.findall(r"\d+", cheat.fields[name])}) == 5


async def test_a_plant_fights_and_rests(server):
    ada = server.member()
    card = await ada.slash("play", game="pvz", map="street", seed=2, **{"class": "sunflower"})
    while "Zombie" not in card.fields:
        card = await ada.slash("move", direction=(await ada.suggestions("move", "direction"))[0])
    card = await ada.slash("attack", kind="special")
    assert number(card.fields["Specials"]) == 2
    while "Zombie" in card.fields:
        card = await ada.slash("attack")
    while (
        "Zombie" in (card := await ada.slash("move", direction=(await ada.suggestions("move", "direction"))[0])).fields
    ):
        pass
    rested = await ada.slash("rest")
    assert number(rested.fields["HP"]) == number(card.fields["HP"]) + 10
    assert (number(rested.fields["Rests"]), number(rested.fields["Specials"])) == (0, 3)


QUEST = b"""
title = "The Shed"
start = "yard"
goal = { reach = "shed", holding = ["key"] }
[rooms.yard]
name = "Yard"
text = "Grass."
exits = { north = { to = "shed", needs = "key" } }
[rooms.shed]
name = "Shed"
text = "Pots."
[items.key]
name = "iron key"
in = "yard"
"""


async def test_a_quest_is_loaded_and_played_by_its_own_commands(server):
    ada = server.member(admin=True)
    loaded = await ada.slash("loadmap", file=("shed.toml", QUEST))
    assert "map.png" in loaded.files
    assert "shed" in await ada.suggestions("play", "map", game="quest")
    assert "shed" not in await ada.suggestions("play", "map", game="wumpus")
    assert "shed" in (await ada.slash("maps")).text
    await ada.press(loaded, "Play quest")
    [key] = await ada.suggestions("take", "item")
    await ada.slash("take", item=key)
    assert "iron key" in (await ada.slash("inventory")).text
    assert "Exits" in (await ada.slash("use", item="teapot", on="gate")).fields
    assert (await ada.slash("do", text="go north")).fields["Result"].startswith("Won")
    assert "Exits" in (await ada.slash("do", text="undo")).fields


async def test_loadmap_checks_the_permission_itself(server):
    assert "Manage Server" in (await server.member().slash("loadmap", file=("shed.toml", QUEST))).text


async def test_autocomplete_offers_only_what_is_possible_now(server):
    ada = server.member()
    assert await ada.suggestions("move", "direction") == []
    await ada.slash("play", game="wumpus")
    assert await ada.suggestions("move", "direction") == ["south"]
    await ada.slash("move", direction="s")
    assert len(await ada.suggestions("shoot", "cave")) == 3
    assert await ada.suggestions("do", "text", "move w") == ["move west"]
    assert await ada.suggestions("use", "item") == await ada.suggestions("use", "on", item="lamp") == []
    assert await ada.suggestions("play", "class", "ch") == ["Chomper"]
    assert await ada.suggestions("play", "class", game="wumpus") == []
    await ada.slash("quit")
    assert await ada.suggestions("shoot", "cave") == []


async def test_the_daily_hunt_and_the_leaderboard_answer(server):
    ada = server.member()
    assert (await ada.slash("daily")).private
    board = await ada.pick(await ada.slash("leaderboard", board="streaks"), "Streaks", "leaderboard.page wumpus all")
    assert board.embed.title == "Leaderboard: Wumpus wins"


async def test_a_command_with_no_game_opens_the_menu(server):
    assert (await server.member().slash("move", direction="n")).control("Explore")
