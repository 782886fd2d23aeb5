"""Strikes, resets, bars, and keeping custom names off public cards."""

import pytest

from bot.engine import Action
from bot.features.privacy.delete import ask_to_delete
from tests.party import helpers as party
from tests.support.guilds import DAY, board, panel, win
from tests.support.harness import fields, words


@pytest.fixture
def admin(harness):
    return harness.player("admin", is_admin=True)


async def moderate(admin, verb, player):
    act = getattr(admin.harness.app.moderation, verb)
    return await admin.run(lambda request: act(request, player.caller.id, player.caller.name))


async def reset(admin, key):
    asking = await admin.run(lambda request: admin.harness.app.moderation.ask_to_reset(request, key))
    return await admin.press(asking, "Confirm")


async def test_a_strike_takes_a_hunt_off_every_board_of_that_server_alone(harness, admin):
    ada = harness.player("ada")
    await win(ada, "daily")
    harness.now += DAY
    await win(ada, "daily")
    await (away := ada.elsewhere(guild=5)).type("daily")
    keys = ("today", "daily", "streaks", "wumpus")
    before = [await board(ada, key) for key in keys]
    struck = await moderate(admin, "strike", ada)
    await harness.restart()
    assert [await board(ada, key) for key in keys] == [[], ["#1 ada: 1 win"], ["#1 ada: 1 day"], ["#1 ada: 1 win"]]
    assert await board(away, "today") == before[0]
    await admin.press(struck, "Undo")
    assert [await board(ada, key) for key in keys] == before


async def test_any_other_result_can_be_struck_from_a_list(harness, admin):
    ada = harness.player("ada")
    await win(ada)
    offered = await moderate(admin, "strike", ada)
    assert offered.title == "Nothing was struck"
    await admin.press(offered, "Hunt the Wumpus")
    assert await board(ada, "wumpus", "month") == []
    assert "no longer" in (await admin.press(offered, "Hunt the Wumpus")).text


async def test_a_reset_board_counts_only_later_results_until_it_is_undone(harness, admin):
    ada = harness.player("ada")
    await win(ada)
    harness.now += 31 * DAY
    await win(ada)
    harness.now += 2
    done = await reset(admin, "wumpus")
    assert await board(ada, "wumpus") == []
    harness.now += 2
    for _ in range(2):
        await win(ada)
        harness.now += 31 * DAY
    assert await board(ada, "wumpus") == ["#1 ada: 2 wins"]
    await admin.press(done, "Undo")
    assert await board(ada, "wumpus") == ["#1 ada: 4 wins"]


async def test_a_barred_member_is_off_boards_parties_and_public_cards(harness, admin):
    card, ada, pest = await party.gather(harness, 2)
    ended = await win(pest)
    await moderate(admin, "bar", pest)
    assert await board(ada, "wumpus") == []
    assert fields(await party.latest(ada, card))["Party"] == "m0"
    for refused in (await pest.press(card, "Join"), await party.start(pest), await pest.press(ended, "Share")):
        assert "barred" in words(refused)
    assert not (await pest.play("explore", public=True)).public
    assert (await pest.elsewhere(guild=5).play("explore", public=True)).public
    await moderate(admin, "unbar", pest)
    assert await board(ada, "wumpus") == ["#1 m1: 1 win"]
    assert fields(await pest.press(card, "Join"))["Party"] == "m0 and m1"


async def test_deleting_ones_data_lifts_no_bar(harness, admin):
    pest = harness.player("pest")
    await moderate(admin, "bar", pest)
    await pest.press(await pest.run(ask_to_delete), "Confirm")
    assert "barred" in (await party.start(pest)).text
    listed = await admin.run(harness.app.moderation.show_list)
    assert "pest" not in words(listed)
    await admin.press(listed, "Barred")
    assert (await party.start(pest)).shared


@pytest.mark.parametrize("verb", ["strike", "reset", "list", "undo"])
async def test_every_control_needs_manage_server(harness, verb):
    answer = await harness.host.press(harness.player().caller, Action(f"moderate.{verb}", "1"), None)
    assert "Manage Server" in answer.text


async def test_an_admin_cannot_undo_what_another_server_did(harness, admin):
    pest = harness.player()
    barred = await moderate(admin, "bar", pest)
    await admin.elsewhere(guild=5).press(barred, "Undo")
    assert "barred" in (await party.start(pest)).text


async def test_custom_names_can_be_kept_off_all_that_others_see(harness, admin):
    await admin.press(await panel(admin), "Hide custom names")
    ada = harness.player("ada")
    await ada.play("explore", name="Buy Gold", public=True)
    seen = [await ada.type(line) for line in ("n", "rename Buy More Gold", "look", "stats", "log", "quit")]
    await ada.play("explore", name="Buy Gold")
    assert "Buy Gold" in words(await ada.type("n"))
    seen.append(await ada.press(await ada.type("quit"), "Share"))
    assert not [screen for screen in seen if "Gold" in words(screen)]
    assert (await party.start(ada)).shared
