"""The settings panel, and that the host obeys each setting."""

import asyncio

import pytest

from bot.engine import MAX_ACTION, MAX_OPTIONS, MAX_ROWS, Action
from bot.features.library.manage import ask_to_remove
from bot.features.settings import server
from bot.host.screen import Delivery
from tests.support.guilds import add_map, count, panel, pick
from tests.support.harness import CHANNEL, GUILD, Harness, control, controls, fields, words

OTHER, ROLE = CHANNEL + 1, CHANNEL + 2


@pytest.fixture
def admin(harness):
    return harness.player("admin", is_admin=True)


async def test_defaults_need_no_set_up(harness, admin):
    shown = fields(await panel(admin))
    assert (shown["Play channels"], shown["Cheating"]) == ("Every channel", "Allowed")
    assert shown["Daily post"].startswith("Off")
    assert "wumpus: cavern" in shown["Default maps"]
    assert await count(harness, "guilds") == 0


@pytest.mark.parametrize("verb", server.ROUTES)
async def test_every_control_needs_manage_server(harness, verb):
    given = {"settings.public": "never", "settings.maps": "pvz 1", "settings.map": "pvz town"}.get(verb, "1")
    member, outsider = harness.player(has_role=lambda role: True), harness.player(guild=None, is_admin=True)
    assert "Manage Server" in (await harness.host.press(member.caller, Action(verb, given), None)).text
    assert "belongs to a server" in (await harness.host.press(outsider.caller, Action(verb, given), None)).text
    assert await count(harness, "guilds") == await count(harness, "daily_posts") == 0


@pytest.mark.parametrize(
    "action",
    [
        Action("settings.public", "sometimes"),
        Action("settings.role", "admins"),
        Action("settings.role", "1 2"),
        Action("settings.daily", "9" * 20),
        Action("settings.channels", "v0 " + " ".join(map(str, range(1, 27)))),
        Action("settings.maps", "chess 1"),
    ],
    ids=lambda action: str(action)[:30],
)
async def test_a_value_that_was_never_offered_is_refused(harness, admin, action):
    assert (await harness.host.press(admin.caller, action, None)).title == "Not possible"
    assert await count(harness, "guilds") == await count(harness, "daily_posts") == 0


async def test_play_keeps_to_the_chosen_channels_and_their_threads(harness, admin):
    ada = harness.player()
    card = await ada.play("explore")
    chosen = await pick(admin, await panel(admin), "Play channels", OTHER)
    for answer in await ada.play("pvz"), await ada.type("n"), await ada.press(card, "North"), await ada.type("daily"):
        assert (answer.channels, answer.delivery) == ((OTHER,), Delivery.PRIVATE)
    assert await count(harness, "turns") == 1
    for place in {"channel": OTHER}, {"channel": 5, "parent_channel": OTHER}, {"guild": None}, {"guild": GUILD + 9}:
        assert "Location" in fields(await ada.elsewhere(**place).type("look"))
    assert fields(await panel(admin))["Play channels"].startswith("1 channel")  # never locked out of the panel
    await admin.press(chosen, "Play anywhere")
    assert "Location" in fields(await ada.type("n"))


@pytest.mark.parametrize(
    ("label", "unasked", "asked", "declined"),
    [
        ("Public if asked", False, True, False),
        ("Public by default", True, True, False),
        ("Never public", False, False, False),
    ],
)
async def test_public_cards_follow_the_setting(harness, admin, label, unasked, asked, declined):
    await admin.press(await panel(admin), label)
    for public, expected in (None, unasked), (True, asked), (False, declined):
        ada = harness.player()
        assert (await ada.play("explore", public=public)).public is expected
        assert (await ada.type("n")).public is expected
    shared = await ada.press(await ada.type("quit"), "Share")
    assert (shared.delivery is Delivery.PUBLIC) is asked


async def test_cheating_can_be_forbidden_and_a_doubled_press_changes_nothing_more(harness, admin):
    ada, shown = harness.player(), await panel(admin)
    await ada.play("wumpus")
    await admin.press(shown, "Forbid cheating")
    shown = await admin.press(shown, "Forbid cheating")
    refused = await ada.type("cheat")
    assert "turned off" in refused.notice
    assert "Pits" not in fields(refused)
    assert "unranked" not in refused.footer
    await admin.press(shown, "Allow cheating")
    assert "Pits" in fields(await ada.type("cheat"))


async def test_the_chosen_role_manages_maps(harness, admin):
    await add_map(harness, GUILD, "yard")
    keeper, member = harness.player(has_role=lambda role: role == ROLE), harness.player()

    async def may_manage(player):
        return (await player.run(lambda request: ask_to_remove(request, "yard"))).title == "Remove this map?"

    assert not await may_manage(keeper)
    shown = await pick(admin, await panel(admin), "Map managers", ROLE)
    assert (await may_manage(keeper), await may_manage(member)) == (True, False)
    await pick(admin, shown, "Map managers")
    assert not await may_manage(keeper)


async def test_any_of_a_hundred_maps_can_be_the_default(harness, admin):
    names = [f"{number:03} {'x' * 36}" for number in range(99)]
    for name in names:
        await add_map(harness, GUILD, name)
    await add_map(harness, GUILD, "unready", draft=True)
    page, offered = await admin.press(await admin.press(await panel(admin), "Default maps"), "explore"), {}
    while True:
        assert len(page.rows) <= MAX_ROWS
        assert len(page.rows[1].options) <= MAX_OPTIONS
        assert all(len(str(button.action)) <= MAX_ACTION for button in controls(page))
        offered |= {option.label: page for option in page.rows[1].options}
        if not control(page, "Next").enabled:
            break
        page = await admin.press(page, "Next")
    assert {*names, "moor", "town"} <= offered.keys()
    assert "unready" not in offered
    assert fields(await admin.press(offered[names[-1]], names[-1]))["Default map"] == names[-1]
    assert (await harness.player().play("explore")).title == f"Gate of {names[-1]}"
    assert "moor" in (await harness.player(guild=GUILD + 9).play("explore")).footer
    assert names[0] not in [button.label for button in controls(await admin.press(page, "wumpus"))]


async def test_a_default_map_that_is_removed_gives_way_to_the_standard_one(harness, admin):
    await add_map(harness, GUILD, "yard")
    page = await admin.press(await admin.press(await panel(admin), "Default maps"), "explore")
    await admin.press(page, "yard")
    await admin.press(await admin.run(lambda request: ask_to_remove(request, "yard")), "Confirm")
    assert "moor" in (await harness.player().play("explore")).footer
    assert "explore: moor, since yard cannot be played now" in words(await panel(admin))
    assert "no longer here" in (await admin.press(page, "yard")).notice


async def test_two_admins_at_once_lose_nothing(harness, admin):
    second, third, shown = harness.player(is_admin=True), harness.player(is_admin=True), await panel(admin)
    await asyncio.gather(
        admin.press(shown, "Forbid cheating"),
        second.press(shown, "Never public"),
        pick(third, shown, "Play channels", CHANNEL),
        pick(harness.player(is_admin=True), shown, "Play channels", OTHER),
    )
    after = await panel(admin)
    assert fields(after)["Cheating"] == "Forbidden"
    assert fields(after)["Public cards"].startswith("Never")
    assert after.rows[0].chosen == (CHANNEL, OTHER)
    assert "none was taken off" in (await pick(admin, shown, "Play channels", OTHER)).notice
    assert (await pick(admin, after, "Play channels", OTHER)).rows[0].chosen == (OTHER,)


async def test_a_change_through_one_process_is_seen_by_another(postgres_url):
    async with Harness(postgres_url) as first, Harness(postgres_url) as second:
        admin, ada = first.player(is_admin=True), second.player()
        await ada.play("wumpus")
        assert "Pits" in fields(await ada.type("cheat"))
        await admin.press(await panel(admin), "Forbid cheating")
        assert "turned off" in (await ada.type("cheat")).notice
