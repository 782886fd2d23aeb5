"""What is forgotten when its time is up, and what is not."""

import pytest

from bot.host.party.opening import Plan, start
from bot.host.retention import Retention
from bot.storage.tables import guilds
from tests.support.guilds import DAY, add_map, count, panel, pick, schema, win_hunt
from tests.support.table import CHANNEL, GUILD, fields, words

ELSEWHERE = GUILD + 9


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("bot.storage.tables.retention.SAVES_PER_BATCH", 1)
    monkeypatch.setattr("bot.host.retention.STRETCHES_A_ROUND", 3)
    monkeypatch.setattr("bot.host.retention.REST", 0)


async def a_round(table, *, after=0, present=(), left=()):
    table.now += after
    retention = Retention(table.host.services, grace=0)
    await retention.review_servers(set(present), lambda guild: guild in left)
    await retention.tidy()


async def settle_in(table, guild):
    admin = table.player(manages=True, guild=guild)
    await pick(admin, await admin.press(await panel(admin), "Forbid cheating"), "Daily post", CHANNEL)
    await add_map(table, guild, f"unplayed {guild}")
    await admin.run(lambda visit: start(visit, Plan(game="explore")))
    await admin.type("daily")
    await win_hunt(admin)
    return admin


async def tables_that_name(table, guild):
    owners = {name: "guild_id" for name, columns in schema().items() if "guild_id" in columns} | {"guilds": "id"}
    return {name: bool(await count(table, f"{name} WHERE {column} = ?", guild)) for name, column in owners.items()}


async def test_a_server_is_forgotten_thirty_days_after_the_bot_left_it(table):
    admin = await settle_in(table, GUILD)
    await settle_in(table, ELSEWHERE)
    await add_map(table, GUILD, "played")
    await admin.play("explore", map="played")
    await a_round(table, present=[GUILD, ELSEWHERE])
    standing = {"present": [ELSEWHERE], "left": [GUILD]}
    await a_round(table, **standing)
    await a_round(table, after=30 * DAY - 60, **standing)
    assert all((await tables_that_name(table, GUILD)).values()), "give the server a row in the new table"
    await a_round(table, after=120, **standing)
    assert not any((await tables_that_name(table, GUILD)).values())
    assert all((await tables_that_name(table, ELSEWHERE)).values())
    assert await count(table, "worlds WHERE bundled = 0") == 2  # the one in play, and the other server's
    await table.restart()
    alone = admin.elsewhere(guild=None)
    assert (await alone.type("n")).title == "Yard"
    assert "1 won" in fields(await alone.type("stats"))["Record"]


async def test_coming_back_cancels_the_count(table):
    await a_round(table, present=[GUILD])
    await add_map(table, GUILD, "yard")
    await a_round(table, left=[GUILD])
    await a_round(table, after=40 * DAY, present=[GUILD])  # it was added again while the bot was down
    await a_round(table, left=[GUILD])
    await a_round(table, after=29 * DAY, left=[GUILD])
    assert await count(table, "maps") == 1
    await a_round(table, after=2 * DAY)  # its shard is cut off, so nobody can tell
    assert await count(table, "maps") == 1
    await a_round(table, left=[GUILD])
    assert await count(table, "maps") == 0


async def test_a_server_that_added_only_the_commands_is_not_taken_for_one_that_left(table):
    admin = table.player(manages=True)
    await admin.press(await panel(admin), "Forbid cheating")
    for _ in range(2):
        await a_round(table, after=40 * DAY, left=[GUILD])
    assert fields(await panel(admin))["Cheating"] == "Forbidden"


async def test_bundled_worlds_stay_when_nothing_uses_them(table):
    ada = table.player()
    await ada.play("explore")
    await ada.press(await ada.press(await ada.type("saves"), "saves.ask"), "Confirm")
    await a_round(table, after=90 * DAY)
    assert "Location" in fields(await ada.play("explore"))


async def test_only_the_turns_of_games_that_ended_thirty_days_ago_are_pruned(table):
    walker, quitter, *winners, recent = (table.player() for _ in range(6))
    for player in walker, quitter:
        await player.play("explore")
        await player.type("n")
    await quitter.type("quit")
    for player in *winners, recent:
        table.now += 2 * DAY * (player is recent)
        await player.play("wumpus", mode="fair", seed=3)
        await win_hunt(player)
    for _ in range(3):  # a round goes on where the last stopped
        await a_round(table, after=29 * DAY / 3)
    for _ in range(3):
        await a_round(table)
    for player in walker, quitter, recent:
        assert "Turn 1:" in words(await player.type("log 1"))
    for player in winners:
        assert "no longer kept" in words(await player.type("log"))
        assert "no longer kept" in words(await player.type("review"))
        assert fields(await player.type("look"))["Result"].startswith("Won")


async def test_the_mark_of_a_daily_attempt_goes_when_its_day_ends(table):
    await table.player().type("daily")
    await a_round(table, after=11 * 3600)
    assert await count(table, "daily_attempts") == 1
    await a_round(table, after=3601)
    assert await count(table, "daily_attempts") == 0


async def test_the_bot_tells_leaving_from_an_outage_and_from_another_process(server, monkeypatch):
    env, table = server.env, server.table
    kicked, out, while_down = (env.create_guild().id for _ in range(3))
    await env.settle()
    env.backend.remove_guild(kicked)
    env.backend.emit("GUILD_DELETE", {"id": str(out), "unavailable": True})
    await env.settle()

    async def left():
        await env.bot.get_cog("Privacy").forget_what_is_due()
        return {guild for guild, left_at in (await guilds.presence(table.db)).items() if left_at}

    assert await left() == {kicked}
    del env.backend.guilds[while_down]
    await server.restart()
    assert await left() == {kicked, while_down}

    ours, theirs = 2 << 22, 3 << 22
    async with table.db.transaction() as tx:
        await guilds.set_presence(tx, [(ours, None), (theirs, None)])
    monkeypatch.setattr(env.bot, "shard_count", 2)
    assert await left() == {kicked, while_down, ours}
