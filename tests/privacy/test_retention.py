"""What is forgotten when its time is up, and what is not."""

from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from bot.features.party.start import PartyOptions
from bot.features.privacy.retention import Retention
from bot.features.routing import start_party
from bot.storage.tables import guilds
from tests.party.helpers import end
from tests.support.guilds import DAY, add_map, clock_is_right, count, panel, pick, schema, win_hunt
from tests.support.harness import CHANNEL, GUILD, fields, words

ELSEWHERE = GUILD + 9


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("bot.features.privacy.tables.retention.SAVES_PER_BATCH", 1)
    monkeypatch.setattr("bot.features.privacy.retention.BATCHES_PER_RUN", 3)
    monkeypatch.setattr("bot.features.privacy.retention.BATCH_PAUSE", 0)


async def a_round(harness, *, after=0, present=(), left=()):
    harness.now += after
    await clock_is_right(harness)
    retention = Retention(harness.host.services, grace=0)
    await retention.sync_servers(set(present), lambda guild: guild in left)
    await retention.prune()


async def settle_in(harness, guild):
    admin = harness.player(is_admin=True, guild=guild)
    await pick(admin, await admin.press(await panel(admin), "Forbid cheating"), "Daily post", CHANNEL)
    await add_map(harness, guild, f"unplayed {guild}")
    await admin.run(lambda request: start_party(admin.harness.app.parties, request, PartyOptions(game="explore")))
    await admin.play("quest", map="tutorial")
    await admin.type("daily")
    await win_hunt(admin)
    await admin.run(lambda request: harness.app.moderation.bar(request, 7, "pest"))
    return admin


async def tables_that_name(harness, guild):
    owners = {name: "guild_id" for name, columns in schema().items() if "guild_id" in columns} | {"guilds": "id"}
    return {name: bool(await count(harness, f"{name} WHERE {column} = ?", guild)) for name, column in owners.items()}


async def test_a_server_is_forgotten_thirty_days_after_the_bot_left_it(harness, monkeypatch):
    monkeypatch.setattr("bot.features.privacy.retention.PARTY_SECONDS", 60 * DAY)
    admin = await settle_in(harness, GUILD)
    await settle_in(harness, ELSEWHERE)
    await add_map(harness, GUILD, "played")
    await admin.play("explore", map="played")
    await a_round(harness, present=[GUILD, ELSEWHERE])
    standing = {"present": [ELSEWHERE], "left": [GUILD]}
    await a_round(harness, **standing)
    await a_round(harness, after=30 * DAY - 60, **standing)
    assert [name for name, has in (await tables_that_name(harness, GUILD)).items() if not has] == [], "give it a row"
    await a_round(harness, after=120, **standing)
    assert not any((await tables_that_name(harness, GUILD)).values())
    assert all((await tables_that_name(harness, ELSEWHERE)).values())
    assert await count(harness, "worlds WHERE bundled = 0") == 2  # the one in play, and the other server's
    await harness.restart()
    alone = admin.elsewhere(guild=None)
    assert (await alone.type("n")).title == "Yard"
    assert "1 won" in fields(await alone.type("stats"))["Record"]


async def test_coming_back_cancels_the_count(harness):
    await a_round(harness, present=[GUILD])
    await add_map(harness, GUILD, "yard")
    await a_round(harness, left=[GUILD])
    await a_round(harness, after=40 * DAY, present=[GUILD])  # it was added again while the bot was down
    await a_round(harness, left=[GUILD])
    await a_round(harness, after=29 * DAY, left=[GUILD])
    assert await count(harness, "maps") == 1
    await a_round(harness, after=2 * DAY)  # its shard is cut off, so nobody can tell
    assert await count(harness, "maps") == 1
    await a_round(harness, left=[GUILD])
    assert await count(harness, "maps") == 0


async def test_a_server_that_added_only_the_commands_is_not_taken_for_one_that_left(harness):
    admin = harness.player(is_admin=True)
    await admin.press(await panel(admin), "Forbid cheating")
    for _ in range(2):
        await a_round(harness, after=40 * DAY, left=[GUILD])
    assert fields(await panel(admin))["Cheating"] == "Forbidden"


async def test_bundled_worlds_stay_when_nothing_uses_them(harness):
    ada = harness.player()
    await ada.play("explore")
    await ada.press(await ada.press(await ada.type("saves"), "saves.ask"), "Confirm")
    await a_round(harness, after=90 * DAY)
    assert "Location" in fields(await ada.play("explore"))


async def test_only_the_turns_of_games_that_ended_thirty_days_ago_are_pruned(harness):
    walker, quitter, *winners, recent = (harness.player() for _ in range(6))
    for player in walker, quitter:
        await player.play("explore")
        await player.type("n")
    await quitter.type("quit")
    for player in *winners, recent:
        harness.now += 2 * DAY * (player is recent)
        await player.play("wumpus", mode="fair", seed=3)
        await win_hunt(player)
    for _ in range(3):  # a round goes on where the last stopped
        await a_round(harness, after=29 * DAY / 3)
    for _ in range(3):
        await a_round(harness)
    for player in walker, quitter, recent:
        assert "Turn 1:" in words(await player.type("log 1"))
    for player in winners:
        assert "no longer kept" in words(await player.type("log"))
        assert "no longer kept" in words(await player.type("review"))
        assert fields(await player.type("look"))["Result"].startswith("Won")


async def test_the_mark_of_a_daily_attempt_goes_when_its_day_has_ended_everywhere(harness):
    await harness.player().type("daily")
    await a_round(harness, after=2 * DAY + 11 * 3600)
    assert await count(harness, "daily_attempts") == 1
    await a_round(harness, after=3601)
    assert await count(harness, "daily_attempts") == 0


async def test_a_clock_that_jumps_ahead_deletes_nothing_until_it_has_held_for_a_day(harness, monkeypatch):
    await settle_in(harness, GUILD)
    await end(harness.player(is_admin=True))
    began, running = harness.now, [1.0]
    monkeypatch.setattr("bot.features.privacy.retention.time", SimpleNamespace(monotonic=lambda: running[0]))
    for ahead, hours_running, parties in ((31, 0, 1), (31, 23, 1), (0, 1, 1), (31, 23, 1), (31, 2, 0)):
        harness.now = began + ahead * DAY
        running[0] += hours_running * 3600
        await harness.app.retention.prune()
        assert await count(harness, "parties") == await count(harness, "daily_attempts") == parties


async def test_moving_the_time_zone_east_and_back_gives_no_second_attempt(harness):
    ada = harness.player()
    await ada.type("daily")
    await ada.press(await ada.press(await ada.type("saves"), "saves.ask"), "Confirm")
    for zone in ("Pacific/Kiritimati", "UTC"):
        await harness.restart(zone=ZoneInfo(zone))
        await harness.app.retention.prune()
    assert "had today’s attempt" in (await ada.type("daily")).text


async def test_the_bot_tells_leaving_from_an_outage_and_from_another_process(server, monkeypatch):
    env, harness = server.env, server.harness
    kicked, out, while_down = (env.create_guild().id for _ in range(3))
    await env.settle()
    env.backend.remove_guild(kicked)
    env.backend.emit("GUILD_DELETE", {"id": str(out), "unavailable": True})
    await env.settle()

    async def left():
        await env.bot.prune()
        return {guild for guild, left_at in (await guilds.presence(harness.db)).items() if left_at}

    assert await left() == {kicked}
    del env.backend.guilds[while_down]
    await server.restart()
    assert await left() == {kicked, while_down}

    ours, theirs = 2 << 22, 3 << 22
    async with harness.db.transaction() as tx:
        await guilds.set_presence(tx, [(ours, None), (theirs, None)])
    monkeypatch.setattr(env.bot, "shard_count", 2)
    assert await left() == {kicked, while_down, ours}


async def test_a_server_with_only_the_commands_expires_after_a_year_without_use(harness):
    for guild in (GUILD, ELSEWHERE):
        await settle_in(harness, guild)
        await harness.app.retention.note_use(guild)
    await a_round(harness, after=300 * DAY)
    await harness.app.retention.note_use(ELSEWHERE)
    await a_round(harness, after=66 * DAY)
    for table in ("hunters", "reported_games", "maps", "parties"):
        assert await harness.db.query(f"SELECT DISTINCT guild_id FROM {table}") == [(ELSEWHERE,)]
