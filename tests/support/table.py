"""The host, with people to sit at it and a clock that a test can move."""

import asyncio
import itertools
from contextlib import AsyncExitStack, aclosing
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.engine.screen import Menu
from bot.host import starting
from bot.host.host import Host
from bot.host.library.loading import Loader, Upload
from bot.host.starting import Wish
from bot.host.visit import Visitor
from bot.storage.opening import open_database

GUILD, CHANNEL = 700_000_000_000_000_000, 700_000_000_000_000_001
_ids = itertools.count(800_000_000_000_000_001)


class Table:
    def __init__(self, url, **host_options):
        self.url, self.host_options = url, {"flood_rate": 0} | host_options
        self.now = datetime(2026, 3, 2, 12, tzinfo=UTC).timestamp()  # a Monday

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.db = await self._stack.enter_async_context(open_database(self.url))
        self.host = await self._stack.enter_async_context(
            aclosing(Host(self.db, clock=self._clock, **self.host_options))
        )
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self, **host_options):
        self.host_options |= host_options
        await self.__aexit__()
        await self.__aenter__()

    def player(self, name="player", **details):
        details = {"id": next(_ids), "guild": GUILD, "channel": CHANNEL} | details
        return Player(self, Visitor(name=name, **details))

    def _clock(self):
        self.now += 0.001  # so that ids are in order
        return self.now


class Player:
    def __init__(self, table, visitor):
        self.table, self.visitor = table, visitor

    def elsewhere(self, **details):
        return Player(self.table, replace(self.visitor, **details))

    async def play(self, game=None, **wish):
        return await self.run(lambda visit: starting.play(visit, Wish(game=game, **wish)))

    async def run(self, handler, **options):
        return await self.table.host.serve(self._asking(), handler, **options)

    async def type(self, line):
        return await self.table.host.type_line(self._asking(), line)

    async def press(self, screen, label):
        button = control(screen, label)
        assert button.enabled, f"{label} is disabled"
        ticket = None if button.action.is_menu else screen.ticket
        return await self.table.host.press(self._asking(), button.action, ticket)

    def _asking(self):
        return replace(self.visitor, request=next(_ids))


def controls(screen):
    """Every button, and every option of a menu."""
    rows = [row.options if isinstance(row, Menu) else row for row in screen.rows]
    return [button for row in rows if isinstance(row, tuple) for button in row]


def control(screen, label):
    """The control with this label, or else the first whose label or action starts so."""
    found = controls(screen)
    exact = [button for button in found if button.label == label]
    near = [button for button in found if button.label.startswith(label) or str(button.action).startswith(label)]
    assert exact + near, f"no {label!r} among {[button.label for button in found]}"
    return (exact + near)[0]


def fields(screen):
    return {field.name: field.value for field in screen.fields}


def words(screen):
    """All that a screen says."""
    figures = [f"{name}: {value}" for name, value in fields(screen).items()]
    return "\n".join([screen.title, screen.notice, *screen.happened, screen.text, *figures, screen.footer])


async def upload(player, filename, content, loader=None, **options):
    """`/loadmap`."""
    content = content.encode() if isinstance(content, str) else content
    options = {"size": len(content), "fetch": lambda: asyncio.sleep(0, content)} | options
    return await (loader or Loader(player.table.host)).load(player.visitor, Upload(filename=filename, **options))
