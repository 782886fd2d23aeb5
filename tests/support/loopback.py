"""Just enough of Discord on a local port to run the real `lamplighter` command against.

simcord runs the bot inside the test, one interaction at a time. This is for what it cannot do: signals, races and
a network that fails.
"""

import asyncio
import itertools
import json
import os
import socket
import sys
from collections import defaultdict
from pathlib import Path

from aiohttp import web

LAMPLIGHTER = os.environ.get("LAMPLIGHTER") or str(Path(sys.executable).with_name("lamplighter"))
TOKEN, APPLICATION = "a-good.token_1", "42"
PATIENCE = 60
_REDIRECT = """
import discord, yarl
discord.http.Route.BASE = "http://{address}"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://{address}/socket")
"""
_ids = itertools.count(1 << 60)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _person(number):
    return {"id": str(number), "username": f"player{number}", "discriminator": "0", "avatar": None}


def _message(shown):
    blank = dict.fromkeys(("attachments", "embeds", "mentions", "mention_roles"), ())
    facts = {"id": "1", "channel_id": "2", "type": 0, "content": "", "author": _person(APPLICATION)}
    return blank | facts | {"edited_timestamp": None, "pinned": False, "tts": False, "mention_everyone": False} | shown


def _answer(body, status=200):
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class Loopback:
    def __init__(self, folder):
        self.folder = folder
        self.commands, self.registrations, self.intents = [], 0, None
        self.failures, self.delay = [], 0.0  # statuses for the next answers, and a wait before each
        self.calls = defaultdict(int)  # by interaction
        self._shown = defaultdict(asyncio.get_running_loop().create_future)
        self._connected, self._processes = asyncio.Event(), []

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/socket", self._gateway), web.route("*", "/{path:.*}", self._rest)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._address = "{}:{}".format(*self._runner.addresses[0])
        (self.folder / "hook").mkdir()
        (self.folder / "hook" / "sitecustomize.py").write_text(_REDIRECT.format(address=self._address))
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            if process.returncode is None:
                process.kill()
            await process.wait()
        await self._runner.cleanup()

    async def launch(self, *arguments, **settings):
        """Start a command. What it prints is kept in `self.log`."""
        environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(self.folder / "hook"), "DISCORD_TOKEN": TOKEN}
        with (self.folder / "log").open("ab") as log:
            streams = {"stdin": asyncio.subprocess.PIPE, "stdout": log, "stderr": log}
            process = await asyncio.create_subprocess_exec(
                LAMPLIGHTER, *arguments, cwd=self.folder, env=environment | settings, **streams
            )
        self._processes.append(process)
        return process

    async def run(self, *arguments, typed="", **settings):
        """Run a command to its end, for its exit status and what it printed."""
        before = len(self.log)
        process = await self.launch(*arguments, **settings)
        await asyncio.wait_for(process.communicate(typed.encode()), PATIENCE)
        return process.returncode, self.log[before:]

    async def serve(self, *arguments, **settings):
        self._connected.clear()
        process = await self.launch(*arguments or ["serve"], **settings)
        async with asyncio.timeout(PATIENCE):
            while not self._connected.is_set():
                assert process.returncode is None, self.log
                await asyncio.sleep(0.02)
        return process

    @property
    def log(self):
        path = self.folder / "log"
        return path.read_text() if path.exists() else ""

    def command(self, player, name, /, **options):
        given = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        return self._interaction(player, 2, {"id": "3", "name": name, "type": 1, "options": given})

    def button(self, player, card, label):
        [found] = [each for row in card["components"] for each in row["components"] if each["label"] == label]
        pressed = self._interaction(player, 3, {"custom_id": found["custom_id"], "component_type": 2})
        return pressed | {"message": _message({})}

    async def send(self, interaction):
        await self._connected.wait()
        await self._socket.send_json({"op": 0, "s": 1, "t": "INTERACTION_CREATE", "d": interaction})

    async def ask(self, interaction):
        """The message that answers an interaction."""
        async with asyncio.timeout(PATIENCE):
            await self.send(interaction)
            return await self._shown[interaction["token"]]

    async def drop_gateway(self):
        self._connected.clear()
        await self._socket.close(code=4000)

    def _interaction(self, player, kind, data):
        number = str(next(_ids))
        return {
            "id": number, "token": number, "type": kind, "data": data, "version": 1, "application_id": APPLICATION,
            "user": _person(player), "channel": {"id": "2", "type": 1}, "context": 1, "attachment_size_limit": 1 << 20,
            "authorizing_integration_owners": {},
        }  # fmt: skip

    async def _gateway(self, request):
        self._socket = connection = web.WebSocketResponse()
        await connection.prepare(request)
        await connection.send_json({"op": 10, "d": {"heartbeat_interval": 60_000}})
        async for frame in connection:
            packet = frame.json()
            if packet["op"] in (2, 6):  # identify, or resume
                self.intents = packet["d"].get("intents", self.intents)
                ready = {"user": _person(APPLICATION), "guilds": [], "session_id": "s", "shard": [0, 1]}
                ready["resume_gateway_url"] = f"ws://{self._address}/socket"
                await connection.send_json(
                    {"op": 0, "s": 1, "t": "READY" if packet["op"] == 2 else "RESUMED", "d": ready}
                )
                self._connected.set()
        return connection

    async def _rest(self, request):
        kind, *path = request.match_info["path"].split("/")
        if kind in ("interactions", "webhooks"):
            return await self._reply(request, path[1])
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _answer({"code": 0, "message": "Unauthorized"}, 401)
        if path[-1] == "commands":
            if request.method == "PUT":
                self.commands = [each | {"id": "3", "application_id": APPLICATION} for each in await request.json()]
                self.registrations += 1
            return _answer(self.commands)
        if kind == "gateway":
            return _answer({"url": f"ws://{self._address}/socket", "shards": 1, "session_start_limit": {}})
        about = {"name": "Test bot", "description": "", "icon": None, "verify_key": "", "owner": _person(1)}
        return _answer(_person(APPLICATION) | about | {"bot_public": True, "bot_require_code_grant": False})

    async def _reply(self, request, token):
        self.calls[token] += 1
        body = await request.json()
        await asyncio.sleep(self.delay)
        if self.failures:
            return _answer({"code": 0, "message": "Failed on purpose"}, self.failures.pop(0))
        shown = body.get("data", body)
        if shown.get("embeds") and not self._shown[token].done():
            self._shown[token].set_result(shown)
        return _answer({"interaction": {"id": token, "type": 2}} if request.path.endswith("callback") else _message({}))


def footer_turn(card):
    return int(card["embeds"][0]["footer"]["text"].rpartition("turn ")[2].split()[0])
