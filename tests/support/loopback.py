"""Just enough of Discord on a local port to run the real `lamplighter` command against, for benchmarks and tests.

simcord runs the bot inside a test, one interaction at a time. This is for what it cannot do: load, signals, races and
a network that fails. `usage` works on Linux only.
"""

import asyncio
import itertools
import json
import os
import socket
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aiohttp import web

Json = dict[str, Any]
Process = asyncio.subprocess.Process

LAMPLIGHTER = os.environ.get("LAMPLIGHTER") or str(Path(sys.executable).with_name("lamplighter"))
TOKEN, APPLICATION = "a-good.token_1", "42"
TIMEOUT = 120
_OPTION_TYPES: dict[type, int] = {str: 3, int: 4, bool: 5, tuple: 11}
_MEMBER, _ADMIN = 0xC800, 0xC820  # may send, embed and attach; and may manage the server

# A worker process, which `-I` starts, does not see this.
_REDIRECT = """
import discord, yarl
discord.http.Route.BASE = "http://{address}"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://{address}/socket")
"""
_ids = itertools.count(1 << 60)


class Usage(NamedTuple):
    cpu_seconds: float
    memory_mib: float
    processes: list[int]


def usage(process: Process) -> Usage:
    """Of a process and all its descendants."""
    stats = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    family = [process.pid]
    for pid in family:
        family += [child for child, stat in stats.items() if int(stat[1]) == pid]
    ticks = sum(int(spent) for pid in family for spent in stats[pid][11:15])
    pages = sum(int(stats[pid][21]) for pid in family)
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 2**20, family)


async def ended(pid: int) -> bool:
    """Wait until a process is gone, or is a zombie."""
    with suppress(FileNotFoundError, ProcessLookupError):
        while Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z":  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return True


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def footer_turn(card: Json) -> int:
    return int(card["embeds"][0]["footer"]["text"].rpartition("turn ")[2].split()[0])


def fields(card: Json) -> dict[str, str]:
    return {field["name"]: field["value"] for field in card["embeds"][0].get("fields", ())}


def buttons(card: Json) -> dict[str, str]:
    """The id of each button that can be pressed, by its label."""
    every = (each for row in card.get("components", ()) for each in row["components"])
    return {each["label"]: each["custom_id"] for each in every if "label" in each and not each.get("disabled")}


def _person(number: int | str) -> Json:
    return {"id": str(number), "username": f"player{number}", "discriminator": "0", "avatar": None}


def _message(**given: Any) -> Json:
    blank: Json = dict.fromkeys(("attachments", "embeds", "mentions", "mention_roles"), ())
    facts = {"id": "1", "channel_id": "2", "type": 0, "content": "", "author": _person(APPLICATION)}
    return blank | facts | {"edited_timestamp": None, "pinned": False, "tts": False, "mention_everyone": False} | given


def _message_of(card: Json) -> Json:
    return _message(**{part: card[part] for part in ("id", "flags", "embeds", "components") if part in card})


def _answer(body: object, status: int = 200) -> web.Response:
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class Loopback:
    def __init__(self, folder: Path, locale: str = "en-US") -> None:
        self.locale = locale
        self.folder, self.registrations, self.intents = folder, 0, None
        self.commands: list[Json] = []
        self.application: Json = {"integration_types_config": {"0": {}, "1": {}}}
        self.failures: list[tuple[int, int]] = []  # a status and a code for each of the next answers
        self.refuses_commands = False
        self.delay = 0.0  # before each answer
        self.calls: Counter[str] = Counter()  # by interaction
        self.acknowledged: dict[str, float] = {}  # when, by interaction
        self.responses: dict[str, int] = {}  # the type of the first, by interaction
        self.edits: asyncio.Queue[Json] = asyncio.Queue()  # of messages in channels
        self._shown: dict[str, asyncio.Future[Json]] = defaultdict(asyncio.get_running_loop().create_future)
        self._files: dict[str, bytes] = {}
        self._processes: list[Process] = []
        self._connected = asyncio.Event()

    async def __aenter__(self) -> "Loopback":
        app = web.Application(client_max_size=11 << 20)
        app.add_routes([web.get("/socket", self._gateway), web.route("*", "/{path:.*}", self._rest)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self._address = "{}:{}".format(*self._runner.addresses[0])
        (self.folder / "hook").mkdir()
        (self.folder / "hook" / "sitecustomize.py").write_text(_REDIRECT.format(address=self._address))
        return self

    async def __aexit__(self, *_: object) -> None:
        for process in self._processes:
            if process.returncode is None:
                process.kill()
            await process.wait()
        await self._runner.cleanup()

    async def launch(self, *arguments: str, program: str = LAMPLIGHTER, **settings: str) -> Process:
        """Start a command. What it prints is kept in `self.log`."""
        environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(self.folder / "hook"), "DISCORD_TOKEN": TOKEN}
        pipe = asyncio.subprocess.PIPE
        with (self.folder / "log").open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                program, *arguments, cwd=self.folder, env=environment | settings, stdin=pipe, stdout=log, stderr=log
            )
        self._processes.append(process)
        return process

    async def run(self, *arguments: str, typed: str = "", **settings: str) -> tuple[int | None, str]:
        """Run a command to its end, for its exit status and what it printed."""
        before = len(self.log)
        process = await self.launch(*arguments, **settings)
        await asyncio.wait_for(process.communicate(typed.encode()), TIMEOUT)
        return process.returncode, self.log[before:]

    async def serve(self, *arguments: str, **settings: str) -> Process:
        self._connected.clear()
        process = await self.launch(*arguments or ["serve"], **settings)
        async with asyncio.timeout(TIMEOUT):
            while not self._connected.is_set():
                assert process.returncode is None, self.log
                await asyncio.sleep(0.01)
        return process

    @property
    def log(self) -> str:
        path = self.folder / "log"
        return path.read_text() if path.exists() else ""

    def command(self, player: int, name: str, guild: int = 0, /, **options: object) -> Json:
        """In a direct message, unless a server is given. A file is its name and its bytes."""
        files = {key: self._host_file(*value) for key, value in options.items() if isinstance(value, tuple)}
        given: list[Json] = [
            {"name": key, "type": _OPTION_TYPES[type(value)], "value": files[key]["id"] if key in files else value}
            for key, value in options.items()
        ]
        name, _, subcommand = name.partition(" ")
        given = [{"name": subcommand, "type": 1, "options": given}] if subcommand else given
        resolved = {"attachments": {file["id"]: file for file in files.values()}}
        return self._interaction(
            player, guild, 2, {"id": "3", "name": name, "type": 1, "options": given, "resolved": resolved}
        )

    def button(self, player: int, card: Json, label: str, guild: int = 0) -> Json:
        pressed = self._interaction(player, guild, 3, {"custom_id": buttons(card)[label], "component_type": 2})
        return pressed | {"message": _message_of(card)}

    def pick(self, player: int, card: Json, value: str, guild: int = 0) -> Json:
        """From the card's first list."""
        menu = next(each for row in card["components"] for each in row["components"] if "options" in each)
        data = {"custom_id": menu["custom_id"], "component_type": 3, "values": [value]}
        return self._interaction(player, guild, 3, data) | {"message": _message_of(card)}

    def submit(self, player: int, modal: Json, text: str, guild: int = 0) -> Json:
        box = {"type": 18, "component": {"type": 4, "custom_id": "words", "value": text}}
        return self._interaction(player, guild, 5, {"custom_id": modal["custom_id"], "components": [box]})

    async def send(self, interaction: Json) -> None:
        await self._connected.wait()
        await self._socket.send_json({"op": 0, "s": 1, "t": "INTERACTION_CREATE", "d": interaction})

    async def ask(self, interaction: Json) -> Json:
        """The message or the box that answers an interaction."""
        async with asyncio.timeout(TIMEOUT):
            await self.send(interaction)
            answer = await self._shown[interaction["token"]]
        before: Json = interaction.get("message", {"id": interaction["id"]})
        return before | answer

    async def drop_gateway(self) -> None:
        self._connected.clear()
        await self._socket.close(code=4000)

    def _host_file(self, name: str, content: bytes) -> Json:
        number = str(next(_ids))
        self._files[number], url = content, f"http://{self._address}/files/{number}"
        return {"id": number, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    def _interaction(self, player: int, guild: int, kind: int, data: Json) -> Json:
        """In a server, player 1 is an admin."""
        number, permissions = str(next(_ids)), str(_ADMIN if player == 1 else _MEMBER)
        member = {"user": _person(player), "roles": [], "flags": 0, "permissions": permissions}
        channel = {"id": str(guild + 1), "type": 0, "name": "games", "position": 0}
        where: Json = {"user": _person(player), "channel": {"id": "2", "type": 1}, "context": 1}
        if guild:
            where = {"guild_id": str(guild), "member": member, "channel": channel, "context": 0}
        return where | {
            "id": number, "token": number, "type": kind, "data": data, "version": 1, "application_id": APPLICATION,
            "attachment_size_limit": 10 << 20, "authorizing_integration_owners": {}, "app_permissions": str(_MEMBER),
            "locale": self.locale,
        }  # fmt: skip

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        self._socket = connection = web.WebSocketResponse(compress=False)
        await connection.prepare(request)
        await connection.send_json({"op": 10, "d": {"heartbeat_interval": 600_000}})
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

    async def _rest(self, request: web.Request) -> web.Response:
        kind, *path = request.match_info["path"].split("/")
        if kind in ("interactions", "webhooks"):
            return await self._reply(request, path[1])
        if kind == "files":
            return web.Response(body=self._files[path[0]])
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _answer({"code": 0, "message": "Unauthorized"}, 401)
        if kind == "channels":
            self.edits.put_nowait(await _body(request) | {"id": path[-1]})
            return _answer(_message())
        if path[-1] == "commands":
            if request.method == "PUT" and self.refuses_commands:
                return _answer({"code": 50035, "message": "Invalid Form Body"}, 400)
            if request.method == "PUT":
                self.commands = [each | {"id": "3", "application_id": APPLICATION} for each in await request.json()]
                self.registrations += 1
            return _answer(self.commands)
        if kind == "gateway":
            return _answer({"url": f"ws://{self._address}/socket", "shards": 1, "session_start_limit": {}})
        about = {"name": "Test bot", "description": "", "icon": None, "verify_key": "", "owner": _person(1)}
        return _answer(
            _person(APPLICATION) | about | {"bot_public": True, "bot_require_code_grant": False} | self.application
        )

    async def _reply(self, request: web.Request, token: str) -> web.Response:
        self.calls[token] += 1
        self.acknowledged.setdefault(token, time.perf_counter())
        if request.method == "DELETE":
            return web.Response(status=204)
        body = await _body(request)
        if self.delay:
            await asyncio.sleep(self.delay)
        if self.failures:
            status, code = self.failures.pop(0)
            return _answer({"code": code, "message": "Failed on purpose"}, status)
        self.responses.setdefault(token, body.get("type", 0))
        shown = body.get("data", body) or {}
        if (shown.get("embeds") or "custom_id" in shown) and not self._shown[token].done():
            self._shown[token].set_result(shown)
        callback = {"interaction": {"id": token, "type": 2, "response_message_id": token}}
        return _answer(callback if request.path.endswith("callback") else _message(id=token))


async def _body(request: web.Request) -> Json:
    text = (
        await request.text() if request.content_type == "application/json" else (await request.post())["payload_json"]
    )
    return dict(json.loads(str(text)))
