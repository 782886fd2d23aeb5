"""Stories as players meet them: loaded by an admin, and played through the host."""

import json
import subprocess
import sys
from base64 import b64decode

import pytest

from bot.engine import Direction, Style, buttons_in, styled, unstyled
from bot.features.library import upload as uploads
from bot.features.play import suggestions
from bot.features.privacy.export import export
from bot.games.story.controls import rows_for
from bot.games.story.state import Position
from bot.interpreters.zcode import machine
from maps import FOLDER
from tests.party import helpers as party
from tests.support.blorbs import blorb, cover, metadata, picture, program
from tests.support.harness import controls, fields, upload, words
from tests.support.stories import COTTAGE, typed


@pytest.fixture
async def admin(harness):
    admin = harness.player("Admin", is_admin=True)
    await upload(admin, "cottage.z5", COTTAGE)
    return admin


@pytest.fixture
async def ada(harness, admin):
    ada = harness.player("Ada")
    await ada.play("story", map="cottage")
    return ada


def labels(card):
    return [button.label for button in controls(card)]


async def test_the_card_has_the_place_the_status_and_buttons_that_play(ada):
    card = await ada.press(await ada.type("/look"), "North")
    assert (card.title, fields(card)["Status"]) == ("Garden", "Score: 0 · Moves: 1")
    assert card.happened == ("> north",)
    assert unstyled(card.text) == "Garden\nBeans climb round a well. The kitchen is south, and a shed is east."
    assert "You have nothing" in (await ada.press(card, "Inventory")).text


async def test_a_line_reaches_the_story_as_typed_and_one_with_a_slash_the_host(ada):
    assert "echo  one,  two. n!" in (await ada.type("echo  one,  two. n!")).text
    for line in ("help", "map", "menu", "q", "saves", "again"):
        assert (await ada.type(line)).happened == (f"> {line}",)
    assert (await ada.type("/saves")).title == "Your games"
    assert "does nothing here" in (await ada.type("/dance")).notice
    assert (await ada.type("/move n")).title == "Garden"
    assert "cannot take" in (await ada.type("/take well")).text


async def test_styles_are_kept_and_long_text_is_paged(ada):
    assert styled([(Style.ITALIC, "italic")]) in (await ada.type("styles")).text
    first = await ada.type("read")
    second = await ada.press(first, "More (1/")
    assert first.text.startswith("Day 1 ")
    assert "Day 1 " not in second.text
    assert second.turn_ref == first.turn_ref


async def test_keys_menus_and_questions_have_buttons(ada):
    assert "key 32" in (await ada.press(await ada.type("wait"), "Continue")).text
    assert "key 120" in (await typed(ada, "wait", "xyz")).text
    assert "key 27" in (await typed(ada, "wait", "Escape")).text
    menu = await ada.press(await ada.type("menu"), "N")
    assert "> About the well" in menu.text
    assert (await ada.press(menu, "Q")).title == "Kitchen"
    assert "Nobody answers" in (await ada.press(await ada.type("knock"), "Yes")).text


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Are you sure?", {"Yes", "North"}),
        ("Are you Ann or Bob?", {"North"}),
        ("Would you like to RESTART, RESTORE a saved game or QUIT?", {"Restart"}),
        ("(Type RESTART, RESTORE, or QUIT):", {"Restart"}),
        ("Useful commands: SAVE, RESTORE, RESTART and QUIT.", {"North"}),
    ],
)
def test_a_storys_last_words_choose_its_buttons(text, labels):
    rows = rows_for(Position(asks="command", text=text))
    assert {button.label for row in rows for button in row} & {"Yes", "North", "Restart"} == labels


def test_links_saves_and_typing_keep_their_buttons_when_rows_are_short():
    state = Position(asks="command", text="Are you sure?", links={1: "door"}, saves={1: "1 Hall", 2: "2 Hall"})
    assert {"door", "Type…", "Save 1, on turn 1"} <= {button.label for button in buttons_in(rows_for(state))}


async def test_suggestions_have_only_known_words_that_were_seen(harness, ada):
    async def offered(text):
        found = await harness.host.suggest(ada.caller, lambda request: suggestions.commands(request, text))
        return [each.value for each in found]

    assert await offered("take la") == await offered("xyz") == await offered("take kett") == []
    await typed(ada, "n", "e")
    assert await offered("take la") == ["take lamp"]


async def test_a_storys_saves_are_each_players_own_and_outlive_the_game(harness, ada):
    await typed(ada, "n", "save", "e", "save")
    await harness.restart()
    await ada.play("story", map="cottage", new=True)
    newest = await ada.type("restore")
    assert newest.title == "Shed"
    assert (await ada.press(newest, "Save 1, on turn 2")).title == "Garden"
    bob = harness.player()
    await bob.play("story", map="cottage")
    assert "Restore failed" in (await bob.type("restore")).text


async def test_its_own_undo_and_restart_work(ada):
    assert (await typed(ada, "n", "e", "undo")).title == "Garden"
    assert fields(await ada.type("restart"))["Status"] == "Score: 0 · Moves: 0"


async def test_undo_goes_back_twenty_turns_after_death_and_old_states_are_dropped(harness, ada):
    card = await typed(ada, *["look"] * 59, "jump")
    assert "Restart" in labels(card)
    [(kept,)] = await harness.db.query("SELECT count(state_before) FROM turns")
    assert 25 <= kept <= 33
    for _ in range(25):
        card = await ada.press(card, "Undo")
    assert fields(card)["Status"] == "Score: 0 · Moves: 35"


async def test_a_story_that_quits_has_ended_and_can_be_taken_back(ada):
    card = await ada.type("quit")
    assert fields(card)["Result"] == "Ended: The story is over."
    assert "Result" not in fields(await ada.type("undo"))


@pytest.mark.parametrize(("line", "cause"), [("spin", "ran for too long"), ("babble", "printed too much")])
async def test_a_turn_past_a_limit_is_not_played(ada, monkeypatch, line, cause):
    monkeypatch.setattr(machine, "MAX_INSTRUCTIONS", 3_000_000)
    card = await ada.type(line)
    assert cause in card.notice
    assert card.turn_ref.turn == 0
    assert (await ada.type("n")).title == "Garden"


async def test_the_map_has_the_places_walked_and_a_cheat_no_more(ada):
    chart = (await typed(ada, "n", "w", "e", "/map")).chart
    assert [(room.name, room.exits) for room in chart.world.rooms] == [
        ("Kitchen", {Direction.NORTH: 1}),
        ("Garden", {Direction.EAST: 2}),
        ("Shed", {}),
    ]
    assert chart.here == 2
    cheat = await ada.type("/cheat")
    assert "nothing to show" in cheat.notice
    assert "unranked" not in cheat.footer


async def test_the_transcript_has_every_line_and_answer(ada):
    log = await typed(ada, "n", *["look"] * 60, "score", "/log")
    text = (await ada.press(log, "Transcript")).download.content.decode()
    assert text.startswith("The Cottage\n")
    assert text.count("> look\nGarden\n") == 60
    assert text.endswith("> score\nYour score is 0.\n\n")


async def test_export_has_the_storys_files(harness, ada):
    await ada.type("save")
    [file] = json.loads((await ada.run(export)).download.content)["files"]
    assert file["name"] == "save 1 1 Kitchen"
    assert b64decode(file["data"])


async def test_a_party_votes_on_typed_lines_and_has_saves_of_its_own(harness, admin):
    card, ada, bob, cy = await party.gather(harness, 3, "story", map="cottage", mode="vote")

    async def do(player, line):
        return await party.do(player, line)

    assert fields(await do(ada, "north"))["Votes"] == "North: 1 vote"
    assert (await bob.press(card, "North")).title == "Garden"
    await do(ada, "Echo  it")
    assert "Echo it" in (await do(bob, "echo it")).happened[0]
    await do(ada, "SAVE")
    answer = await do(cy, "save")
    assert (answer.text, answer.public) == ("Saved.", False)
    await ada.play("story", map="cottage")
    assert "Restore failed" in (await ada.type("restore")).text
    await do(ada, "babble")
    assert "could not be played" in fields(await do(bob, "babble"))["Last"]


async def test_a_cover_shows_with_its_title_and_author(admin):
    file = blorb([program(COTTAGE), picture(1)], cover(1), metadata("The Cottage", "Lamplighter"))
    await upload(admin, "cot.zblorb", file)
    assert "The Cottage, by Lamplighter" in (await admin.type("maps")).text
    page = await admin.press(await admin.type("maps"), "the cottage")
    assert fields(page)["Author"] == "Lamplighter"
    opening = await admin.press(page, "Play story")
    assert page.pictures == opening.pictures
    assert [picture.alt_text for picture in opening.pictures] == ["The cover of The Cottage."]
    assert (await admin.type("n")).pictures == ()


async def test_stories_have_a_limit_of_size_and_a_quota(admin, monkeypatch):
    assert "10 MiB" in words(await upload(admin, "big.z5", COTTAGE.ljust((10 << 20) + 1), size=1))
    monkeypatch.setattr(uploads, "QUOTA", 2 * len(COTTAGE))
    assert "Loaded" in words(await upload(admin, "two.z5", COTTAGE))
    assert "Remove one" in words(await upload(admin, "three.z5", COTTAGE))
    assert "Loaded" in words(await upload(admin.elsewhere(guild=5), "three.z5", COTTAGE))


async def test_a_story_that_cannot_begin_is_not_loaded(admin):
    start = int.from_bytes(COTTAGE[6:8])
    refused = await upload(admin, "broken.z5", COTTAGE[:start] + bytes(8) + COTTAGE[start + 8 :])
    assert refused.title == "broken was not loaded"
    assert "damaged" in refused.text


async def test_the_bundled_story_plays_to_an_ending_by_button_number_and_label(harness):
    ada = harness.player()
    card = await ada.play("story")
    assert "Map" not in labels(card)
    assert "by its number" in (await ada.type("99")).notice
    card = await ada.type(labels(card)[0])
    assert len(card.happened) == 1
    choice, card = labels(card)[0].removeprefix("1. "), await ada.type("1")
    assert card.happened == ("> 1", f"> {choice}")
    while "Result" not in fields(card):
        card = await ada.press(card, labels(card)[0])
    assert fields(card)["Result"] == "Ended: The story is over."
    assert "Result" not in fields(await ada.press(card, "Undo"))


def test_a_bot_that_plays_no_story_loads_no_runtime(sqlite_url):
    script = """
import asyncio, sys
from tests.support.harness import Harness

async def play():
    async with Harness(sys.argv[1]) as harness:
        ada = harness.player()
        await ada.type("maps")
        await ada.play("explore")
        await ada.type("s")

asyncio.run(play())
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script, sqlite_url], cwd=FOLDER.parent, text=True).split()
    assert not {"wasmtime", "bink", "bot.interpreters.wasm.compiler"} & set(loaded)
