"""Monthly seasons, public boards and the featured map."""

from bot.engine import Action
from bot.features.library import browse
from bot.host.screen import Delivery
from tests.support.guilds import DAY, board, win
from tests.support.harness import controls, fields, upload

QUEST = """
title = "Porch"
start = "porch"
rooms.porch = { name = "Porch", text = "Wet.", exits.north = "hall", exits.east = "shed" }
rooms.shed = { name = "Shed", text = "Dry.", exits.west = "porch" }
rooms.hall = { name = "Hall", text = "Warm.", exits.south = "porch" }
goal = { reach = "hall", text = "Home." }
"""


async def feature(admin, name):
    page = await admin.run(lambda request: browse.show_map(request, name))
    return await admin.press(await admin.press(page, "Feature for a week"), "Quest")


async def test_a_month_starts_afresh_and_its_winner_is_kept(harness):
    ada, bob = harness.player("ada"), harness.player("bob")
    for player in (ada, ada, bob):
        await win(player)
    harness.now += 31 * DAY
    await win(bob)
    assert await board(bob, "wumpus", "month") == ["#1 bob: 1 win"]
    assert await board(bob, "wumpus") == ["#1 ada: 2 wins", "#1 bob: 2 wins"]
    page = await bob.run(lambda request: harness.app.leaderboard.show(request, "wumpus"))
    assert fields(await bob.press(page, "Past winners")) == {"March 2026": "#1 ada: 2 wins"}


async def test_only_an_admin_posts_a_board_and_it_has_nothing_personal(harness):
    async def post(player):
        return await player.run(lambda request: harness.app.leaderboard.post(request, "wumpus", "month"))

    await win(harness.player("ada"))
    assert "Manage Server" in (await post(harness.player())).text
    posted = await post(harness.player(is_admin=True))
    assert (posted.delivery, posted.text, posted.fields) == (Delivery.PUBLIC, "#1 ada: 1 win", ())


async def test_a_featured_quest_has_a_board_for_a_week(harness):
    admin, ada, bob = harness.player(is_admin=True), harness.player("ada"), harness.player("bob")
    await upload(admin, "porch.toml", QUEST)
    await ada.play(map="porch", game="quest")
    await ada.type("n")
    harness.now += 2
    announcement = await feature(admin, "porch")
    assert announcement.delivery is Delivery.PUBLIC
    assert await board(ada, "featured") == []
    await bob.press(announcement, "Play")
    assert fields(await bob.type("e. w. n"))["Place"] == "1 of 1, on this week’s featured game"
    await ada.press(await ada.play(), "Featured: porch")
    await ada.type("n")
    harness.now += 7 * DAY
    await (late := harness.player("late")).play(map="porch", game="quest")
    await late.type("n")
    assert [line.split(":")[0] for line in await board(ada, "featured")] == ["#1 ada", "#2 bob"]
    assert not any(button.label.startswith("Featured") for button in controls(await ada.play()))


async def test_a_member_cannot_feature_a_map(harness):
    action = Action("featured.set", "quest classic tutorial")
    assert "Manage Server" in (await harness.host.press(harness.player().caller, action, None)).text


async def test_a_featured_map_that_is_removed_leaves_the_menu(harness):
    admin = harness.player(is_admin=True)
    await upload(admin, "porch.toml", QUEST)
    await feature(admin, "porch")
    asked = await harness.host.press(admin.caller, Action("maps.ask", "porch"), None)
    await admin.press(asked, "Confirm")
    assert "Featured: porch" not in [button.label for button in controls(await admin.play())]
