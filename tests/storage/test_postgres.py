"""PostgreSQL when its server or the network fails, and as its tables grow."""

import asyncio
import json
from contextlib import nullcontext
from functools import partial

import asyncpg
import pytest

from bot.host.screen import Screen
from bot.storage import migrate
from bot.storage.backends import postgres, postgres_pool
from bot.storage.backends.connections import exclusive_lock
from bot.storage.backends.locations import locate
from bot.storage.backends.postgres_url import read_url
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.database import CannotOpen, CommitUnknown, Unavailable
from bot.storage.opening import open_database
from tests.storage.contents import fill
from tests.support.harness import Harness
from tests.support.postgres import END_OTHER_SESSIONS, Relay, execute, pooler


@pytest.fixture
async def relay(postgres_url):
    async with Relay(postgres_url) as relay:
        yield relay


@pytest.fixture
async def harness(relay, no_errors_logged):
    async with Harness(relay.url) as harness:
        yield harness


@pytest.fixture
async def player(harness):
    player = harness.player()
    await player.play("explore")
    return player


async def eventually(db, sql, expected):
    async with asyncio.timeout(10):
        while await db.query(sql) != expected:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_players_are_told_of_an_outage_and_play_on_after_it(relay, player):
    relay.down = True
    relay.cut()
    assert (await player.type("east")).title == "That was not played"
    relay.down = False
    assert (await player.type("east")).turn_ref.turn == 1


async def test_a_restart_between_turns_goes_unnoticed(postgres_url, player):
    await execute(postgres_url, END_OTHER_SESSIONS)
    await asyncio.sleep(0.1)
    assert (await player.type("east")).turn_ref.turn == 1


async def test_a_connection_lost_before_the_commit_saved_nothing(relay, player):
    relay.cut_after = b"UPDATE saves"
    assert (await player.type("east")).title == "That was not played"
    assert (await player.type("look")).turn_ref.turn == 0


async def test_a_connection_lost_during_the_commit_has_an_unknown_result(relay, harness, player):
    relay.cut_after = b"COMMIT"
    assert (await player.type("east")).title == "Still saving"
    await eventually(harness.db, "SELECT turn FROM saves", [(1,)])


@pytest.mark.parametrize(("more_to_do", "told"), [(True, TimeoutError), (False, CommitUnknown)])
async def test_giving_up_on_a_silent_server_is_immediate_and_truthful(relay, harness, more_to_do, told):
    async def write():
        async with asyncio.timeout(None) as timeout, harness.db.transaction() as tx:
            relay.silent = True
            timeout.reschedule(asyncio.get_running_loop().time() + 0.05)
            if more_to_do:
                await tx.query("DELETE FROM players")

    with pytest.raises(told):
        await asyncio.wait_for(write(), 5)
    assert relay.silent


async def test_a_connection_that_died_in_silence_is_replaced(relay, monkeypatch, harness, player):
    monkeypatch.setattr(postgres_pool, "QUERY_TIMEOUT", 1)
    await harness.restart()
    relay.silent = True
    with pytest.raises(Unavailable, match="no answer in time"):
        await harness.db.query("SELECT 1")
    relay.silent = False
    assert (await player.type("east")).turn_ref.turn == 1


async def test_a_swallowed_error_is_not_taken_for_a_commit(harness):
    async def write():
        async with harness.db.transaction() as tx:
            with pytest.raises(asyncpg.UndefinedTableError):  # our own mistake, so no passing fault
                await tx.query("DELETE FROM missing")

    with pytest.raises(Unavailable):
        await write()


async def test_an_idle_bot_still_keeps_a_restore_out_after_an_outage(postgres_url, monkeypatch):
    monkeypatch.setattr(postgres, "RECONNECT_INTERVAL", 0.01)
    async with open_database(postgres_url), open_database(postgres_url, exclusive=False) as watcher:
        await execute(postgres_url, END_OTHER_SESSIONS)
        await asyncio.sleep(0.1)
        await eventually(watcher, "SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory'", [(True,)])
        await asyncio.sleep(0.1)
        with pytest.raises(CannotOpen, match="already running"):
            await exclusive_lock(locate(postgres_url)).__aenter__()


async def test_no_bot_starts_during_a_restore(postgres_url):
    async with exclusive_lock(locate(postgres_url)):
        with pytest.raises(CannotOpen, match="restore or a transfer is under way"):
            await open_database(postgres_url).__aenter__()


@pytest.mark.parametrize("analysed", [False, True])
async def test_a_turn_is_planned_as_lookups_even_while_the_tables_are_tiny(postgres_url, analysed):
    async def scans(db):
        for name, count in await db.query("SELECT name, cardinality(parameter_types) FROM pg_prepared_statements"
                                          " WHERE statement LIKE 'WITH batch%'"):  # fmt: skip
            [(plan,)] = await db.query(f"EXPLAIN (FORMAT JSON) EXECUTE {name}({', '.join(['NULL'] * count)})")
            nodes = [json.loads(plan)[0]["Plan"]]
            for node in nodes:
                nodes += node.get("Plans", [])
                if "Relation Name" in node and "Scan" in node["Node Type"]:
                    yield node["Relation Name"], "Index Cond" in node or "Recheck Cond" in node

    async with Harness(postgres_url) as harness:
        player = harness.player()
        await player.play("explore")
        if analysed:
            await fill(postgres_url)
            await execute(postgres_url, "VACUUM ANALYZE")
        await player.type("east")
        await player.type("undo")
        async with harness.db.transaction() as tx:
            found = {scan for db in (harness.db, tx) async for scan in scans(db)}
    assert found == {("players", True), ("guilds", True), ("saves", True), ("turns", True)}


@pytest.mark.parametrize(
    "options",
    [
        "channel_binding=require&connect_timeout=10",
        "pgbouncer=true&keepalives=1",
        "options=-c%20work_mem%3D9MB",
        "schema=public",
    ],
)
async def test_urls_work_as_managed_hosts_give_them(relay, options):
    async with open_database(f"{relay.url}&{options}") as db:
        assert await db.query("SELECT count(*) FROM saves") == [(0,)]


async def test_the_schema_that_a_url_names_holds_the_tables(relay):
    await execute(relay.url, 'CREATE SCHEMA "My games"')
    async with open_database(f"{relay.url}&schema=My%20games") as db:
        found = await db.query("SELECT schemaname FROM pg_tables WHERE tablename = 'saves'")
        assert [name for (name,) in found if not name.startswith("replaced_")] == ["My games"]  # as restores leave
    await execute(relay.url, 'DROP SCHEMA "My games" CASCADE')


async def test_maintenance_lifts_a_hosts_timeouts_and_turns_keep_them(relay, lamplighter, next_release, monkeypatch):
    url = f"{relay.url}&options=-c%20statement_timeout%3D1min%20-c%20lock_timeout%3D1min"
    limits = "SELECT current_setting('statement_timeout'), current_setting('lock_timeout')"
    seen, lock, run = [], postgres.Session.lock, migrate.run

    async def note_limits(original, tx, argument):
        if isinstance(tx, postgres.Session):
            seen.extend(await tx.query(limits))
        await original(tx, argument)

    monkeypatch.setattr(postgres.Session, "lock", lambda tx, key: note_limits(lock, tx, key))
    monkeypatch.setattr(migrate, "run", partial(note_limits, run))
    await fill("sqlite:///copy.db")
    assert (await lamplighter(url, "transfer", "sqlite:///copy.db", url))[0] == 0
    assert (await lamplighter(url, "restore", "copy.db"))[0] == 0
    next_release("DELETE FROM turns;")
    async with open_database(url) as db, db.transaction() as tx, open_snapshot(locate(url)) as backup:
        seen.extend(await backup.query(limits))
        assert await tx.query(limits) == [("1min", "1min")]
    assert seen == [("0", "0")] * 5


def test_the_systems_certificates_are_used_with_a_check_of_the_name():
    target = read_url("postgresql://me@db.example/games?sslmode=verify-full&sslrootcert=system&connect_timeout=15")
    assert (target.arguments["ssl"].check_hostname, target.timeout) == (True, 15)
    assert "sslrootcert" not in target.arguments["dsn"]


@pytest.mark.parametrize("mode", ["session", "transaction"])
async def test_a_pooler_works_in_session_mode_and_is_refused_in_the_other(postgres_url, mode):
    async with pooler(postgres_url, mode) as url:
        with pytest.raises(CannotOpen, match="transaction mode") if mode == "transaction" else nullcontext():
            async with Harness(url) as harness:
                assert (await harness.player().play("explore")).turn_ref


async def test_a_deadlock_is_tried_again(harness):
    holding = [asyncio.Event(), asyncio.Event()]

    async def lock_both(first, request):
        async with request.db.transaction() as tx:
            await tx.query("SET LOCAL deadlock_timeout = '20ms'")
            await tx.lock(first)
            holding[first].set()
            await holding[1 - first].wait()
            await tx.lock(1 - first)
        return Screen(title="Done")

    answers = await asyncio.gather(*(harness.player().run(partial(lock_both, first)) for first in (0, 1)))
    assert [answer.title for answer in answers] == ["Done", "Done"]
