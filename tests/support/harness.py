"""The app without Discord, with players and a clock that a test can move."""

import asyncio
import itertools
from contextlib import AsyncExitStack, aclosing
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.app import App
from bot.engine import Menu
from bot.features.library.upload import Upload
from bot.features.play import start
from bot.features.play.start import PlayOptions
from bot.host.request import Caller
from bot.storage.opening import open_database
from bot.workers.pool import WorkerPool
from tests.support.workers import ThreadWorker

GUILD, CHANNEL = 700_000_000_000_000_000, 700_000_000_000_000_001
_ids = itertools.count(800_000_000_000_000_001)


class Harness:
    def __init__(self, url, new_worker=ThreadWorker, **options):
        self.url, self.new_worker, self.options = url, new_worker, {"flood_rate": 0} | options
        self.now = datetime(2026, 3, 2, 12, tzinfo=UTC).timestamp()  # a Monday

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.db = await self._stack.enter_async_context(open_database(self.url))
        self.workers = WorkerPool(new_worker=self.new_worker)
        app = App(self.db, clock=self._clock, workers=self.workers, **self.options)
        self.app = await self._stack.enter_async_context(aclosing(app))
        self.host = self.app.host
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self, **options):
        self.options |= options
        await self.__aexit__()
        await self.__aenter__()

    def player(self, name="player", **details):
        details = {"id": next(_ids), "guild": GUILD, "channel": CHANNEL} | details
        return Player(self, Caller(name=name, **details))

    def _clock(self):
        self.now += 0.001  # so that ids are in order
        return self.now


class Player:
    def __init__(self, harness, caller):
        self.harness, self.caller = harness, caller

    def elsewhere(self, **details):
        return Player(self.harness, replace(self.caller, **details))

    async def play(self, game=None, **options):
        return await self.run(lambda request: start.play(request, PlayOptions(game=game, **options)))

    async def run(self, handler, **options):
        return await self.harness.host.serve(self._next_request(), handler, **options)

    async def type(self, line):
        return await self.harness.host.type_line(self._next_request(), line)

    async def press(self, screen, label):
        button = control(screen, label)
        assert button.enabled, f"{label} is disabled"
        turn_ref = None if button.action.is_menu else screen.turn_ref
        return await self.harness.host.press(self._next_request(), button.action, turn_ref)

    def _next_request(self):
        return replace(self.caller, request=next(_ids))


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


async def upload(player, filename, content, uploader=None, **options):
    """`/loadmap`."""
    content = content.encode() if isinstance(content, str) else content
    options = {"size": len(content), "fetch": lambda: asyncio.sleep(0, content)} | options
    uploader = uploader or player.harness.app.uploader
    return await player.harness.host.serve(
        player.caller, lambda it: uploader.load(it, Upload(filename=filename, **options))
    )
