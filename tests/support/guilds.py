"""Setting a server up, and hunting in it, for the tests of settings and privacy."""

import sqlite3
from contextlib import closing

from bot.engine import Action, ReadOptions
from bot.features.privacy.clock import CONFIRM_AFTER, trusted_time
from bot.features.settings import server
from bot.host.screen import Picker, Screen
from bot.host.session import load_session
from bot.storage import migrate
from bot.storage.tables import maps, worlds
from tests.support.catalog import read_map
from tests.support.harness import GUILD, controls

DAY = 86_400


async def panel(admin):
    return await admin.run(server.show)


async def pick(admin, screen, placeholder, *ids):
    """Choose channels or roles in one of a screen's lists."""
    [picker] = [row for row in screen.rows if isinstance(row, Picker) and row.placeholder.startswith(placeholder)]
    verb, _, words = " ".join([picker.verb, *map(str, ids)]).partition(" ")
    return await admin.harness.host.press(admin.caller, Action(verb, words), None)


async def set_zone(harness, name, guild=GUILD):
    return await harness.host.press(
        harness.player(is_admin=True, guild=guild).caller, Action("settings.zone", name), None
    )


async def add_map(harness, guild, name, *, draft=False):
    """Two rooms that only this map has. Returns the hash of its world."""
    original = f"0|Gate of {name}|Mud.|1|-1|-1|-1|\n1|Yard|Straw.|-1|-1|0|-1|\n".encode()
    packed = worlds.pack(read_map(original, "yard.txt", ReadOptions()).content, original)
    version = maps.Version(guild, name, 1, packed.hash, "yard.txt", "rooms", 2, "pvz explore", int(draft), 0)
    async with harness.db.transaction() as tx:
        await worlds.put(tx, packed)
        await maps.add(tx, version, 1)
    return packed.hash


async def win_hunt(player):
    """Follow the coach to the end of the current hunt, without the mark that asking for a hint leaves."""

    async def best_step(request):
        session = await load_session(request.services.contents, request.context.save())
        hint = session.game.hint(session.content, session.state, await session.history(request.db), False)
        return Screen(title=str(hint.action))

    for _ in range(100):
        screen = await player.type((await player.run(best_step)).title)
        if any(button.action.verb == "review" for button in controls(screen)):
            return screen
    raise AssertionError("the hunt did not end")


async def win(player, game="wumpus", **options):
    """A new hunt, or with `daily` today's."""
    await (player.type("daily") if game == "daily" else player.play(game, **{"mode": "fair"} | options))
    return await win_hunt(player)


async def board(player, key, period="all"):
    """Its lines."""
    screen = await player.run(lambda request: player.harness.app.leaderboard.show(request, key, period))
    return [line for line in screen.text.splitlines() if line.startswith("#")]


async def clock_is_right(harness):
    """As if the bot had been running all along."""
    async with harness.db.transaction() as tx:
        await trusted_time(tx, int(harness.now), CONFIRM_AFTER)


async def count(harness, source, *values):
    [(found,)] = await harness.db.query(f"SELECT count(*) FROM {source}", *values)
    return found


def schema():
    """Each table's columns, as the migrations make them."""
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript("\n".join(migrate.scripts().values()))
        tables = [name for (name,) in blank.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: [row[1] for row in blank.execute(f"PRAGMA table_info({table})")] for table in tables}
