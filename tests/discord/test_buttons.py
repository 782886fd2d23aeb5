"""Every button of solo play, through a mocked Discord."""

import random

import pytest

from tests.support.catalog import CATALOG

TOOLS = ("Map", "Hint", "Undo", "Log", "Rename", "Stats", "Quit", "Type", "Rules")


def labels(card):
    return [each.get("label") for each in card.controls]


@pytest.mark.parametrize(
    "about", [game.about for game in CATALOG.games if game.about.name in ("wumpus", "pvz")], ids=lambda a: a.title
)
async def test_a_whole_game_is_played_by_buttons_alone(server, about):
    ada, dice = server.member(), random.Random(1)
    opening = card = await ada.slash("play", game=about.name, mode=about.mode)
    while "Result" not in card.fields:
        live = [each["label"] for each in card.controls if not each.get("disabled") and each["label"] not in TOOLS]
        fighting = [label for label in live if label.startswith(("Attack", "Shoot"))]
        card = await ada.press(card, dice.choice(fighting or live))
    assert card.message.id == opening.message.id
    shared = await ada.press(card, "Share")
    assert not shared.private
    assert shared.fields["Result"] == card.fields["Result"]
    again = await ada.press(card, "Play again")
    assert "How to play" in opening.fields
    assert "How to play" not in again.fields
    assert "Typed commands" in (await ada.press(again, "Rules")).text


async def test_buttons_keep_their_places_and_outlive_a_restart(server):
    ada = server.member()
    card = await ada.press(await ada.slash("play", game="explore"), "North")
    places = labels(card)
    await server.restart()
    while not card.control("North").get("disabled"):
        card = await ada.press(card, "North")
        assert labels(card) == places
    assert card.fields["Location"].endswith(",0")


async def test_someone_elses_press_is_told_privately_how_to_start(server):
    ada, bo = server.member("ada"), server.member("bo")
    card = await ada.slash("play", game="explore", public=True)
    told = await bo.press(card, "North")
    assert told.private
    assert "/play" in told.text
    assert (await bo.press(told, "Start my own")).control("Explore")
    assert (await ada.slash("look")).fields == card.fields


async def test_a_menu_opened_from_a_public_card_leaves_the_card_alone(server):
    ada = server.member()
    ended = await ada.press(await ada.slash("play", game="explore", public=True), "Quit")
    menu = await server.member("bo").press(ended, "Menu")
    assert menu.private
    assert menu.message.id != ended.message.id


async def test_the_tools_lead_back_to_the_game(server):
    ada = server.member()
    card = await ada.submit(await ada.press(await ada.slash("play", game="explore"), "Rename"), "Wren")
    card = await ada.press(card, "North")
    assert "Wren goes north" in card.text
    with_map = await ada.press(card, "Map")
    assert with_map.embed.image.url
    card = await ada.press(await ada.press(with_map, "Hide map"), "South")
    assert not card.files
    log = await ada.press(await ada.press(card, "Stats"), "Log")
    assert "Turn 2: Wren goes south" in log.text
    ended = await ada.press(await ada.press(log, "Back"), "Quit")
    assert "Welcome back" in (await ada.press(ended, "Resume")).text


async def test_a_returning_player_is_back_in_one_press(server):
    ada = server.member()
    await ada.slash("play", game="explore")
    where = (await ada.slash("move", direction="e")).fields["Location"]
    for command in ("play", "help"):
        assert (await ada.press(await ada.slash(command), "Continue")).fields["Location"] == where


async def test_saves_are_resumed_and_deleted_after_asking(server):
    ada = server.member()
    await ada.slash("play", game="explore")
    await ada.slash("play", game="wumpus")
    assert "Location" in (await ada.pick(await ada.slash("saves"), "Resume", 1)).fields
    kept = await ada.press(await ada.pick(await ada.slash("saves"), "Delete", 0), "Cancel")
    assert len(kept.control("Delete")["options"]) == 2
    left = await ada.press(await ada.pick(kept, "Delete", 0), "Confirm")
    assert len(left.control("Delete")["options"]) == 1


async def test_a_quest_has_a_box_to_type_in(server):
    ada = server.member()
    card = await ada.slash("play", game="quest", map="tutorial")
    assert "Stats for" in (await ada.submit(await ada.press(card, "Type"), "stats")).text
