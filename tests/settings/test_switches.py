"""The first minute: what the menu leads with, help, and what an admin has turned off."""

from bot.engine import Action
from tests.party import helpers as party
from tests.support.guilds import panel
from tests.support.harness import CHANNEL, controls, fields, upload, words
from tests.support.quests import QUIZ


def labels(screen):
    return [button.label for button in controls(screen)]


async def turn_off(harness, *names):
    admin = harness.player(is_admin=True)
    page = await admin.press(await panel(admin), "Games and features")
    for name in names:
        page = await admin.press(page, f"settings.switch off {name}")
    return admin, page


async def test_the_menu_leads_with_the_game_under_way_today_and_this_servers_works(harness):
    await upload(harness.player(is_admin=True), "quiz.toml", QUIZ)
    ada = harness.player()
    await ada.play("explore")
    await ada.type("daily")
    await ada.type("quit")
    menu = await ada.type("menu")
    assert list(fields(menu))[:3] == ["Under way", "Today", "Added here"]
    assert fields(menu)["Today"] == "Daily hunt: under way\nDaily siege: not begun"
    assert labels(menu)[0].startswith("Continue")


async def test_help_has_a_page_for_each_game_that_starts_any_of_its_modes(harness):
    ada = harness.player()
    page = await ada.press(await ada.type("help"), "Hunt the Wumpus")
    assert "crooked arrows" in words(page)
    assert "1973" in (await ada.press(page, "Hunt the Wumpus: 1973")).footer


async def test_what_is_off_leaves_menus_and_help_but_a_game_under_way_goes_on(harness):
    ada = harness.player()
    await ada.play("wumpus", seed=1)
    admin, page = await turn_off(harness, "wumpus", "daily", "parties", "profile", "leaderboard", "stories")
    assert "Exits" in fields(await ada.play("wumpus"))
    newcomer = harness.player()
    shown = " ".join(
        words(it) + " ".join(labels(it)) for it in [await newcomer.type(line) for line in ("menu", "help")]
    )
    for gone in ("wumpus", "daily", "party", "profile", "leaderboard", "find stories"):
        assert gone not in shown.casefold()
    refusals = [await newcomer.type(line) for line in ("daily", "profile", "leaderboard", "stories")]
    for refusal in (*refusals, await newcomer.play("wumpus"), await party.start(newcomer, "explore")):
        assert "turned off in this server" in words(refusal)
    await admin.press(page, "settings.switch on wumpus")
    assert "Exits" in fields(await newcomer.play("wumpus"))


async def test_a_game_that_is_off_is_not_featured_or_offered_on_a_map(harness):
    admin = harness.player(is_admin=True)
    await harness.host.press(admin.caller, Action("featured.set", "wumpus classic town"), None)
    assert "Featured: town" in labels(await admin.type("menu"))
    await turn_off(harness, "wumpus", "story")
    assert "Featured: town" not in labels(await admin.type("menu"))
    assert "/stories" not in words(await admin.type("help"))
    pages = [await harness.host.press(admin.caller, Action(it, "town"), None) for it in ("maps.show", "featured.ask")]
    for screen in (*pages, await admin.play(map="town")):
        assert labels(screen)
        assert "wumpus" not in " ".join(labels(screen)).casefold()


async def test_the_panel_says_that_the_post_is_paused_while_the_daily_games_are_off(harness):
    admin, _page = await turn_off(harness, "daily")
    shown = await harness.host.press(admin.caller, Action("settings.daily", str(CHANNEL)), None)
    assert fields(shown)["Daily post"].startswith("Paused.")
