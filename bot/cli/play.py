"""`lamplighter play`: the games in a terminal, saved in a file of their own."""

import argparse
import asyncio
import io
import signal
import sys
from contextlib import aclosing
from pathlib import Path

from rich.console import Console

from bot.cli import Failure
from bot.cli.map_files import open_map
from bot.engine.text import printable
from bot.formats import Options
from bot.host.bundled import BUNDLED
from bot.host.catalog import MapChoice, map_key
from bot.host.host import Host
from bot.host.starting import Wish
from bot.settings import load_settings
from bot.storage.database import Database
from bot.storage.opening import open_database
from bot.storage.tables import worlds
from bot.terminal.session import Session

SAVES_URL = "sqlite:///data/terminal.db"


def run(args: argparse.Namespace) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    asyncio.run(_play(args))
    return 0


async def _play(args: argparse.Namespace) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's own handler cannot interrupt `input`
    zone = load_settings().zone
    async with open_database(SAVES_URL, exclusive=False) as db, aclosing(Host(db, zone=zone, flood_rate=0)) as host:
        console = Console(markup=False, highlight=False, emoji=False)
        session = Session(host, console, interactive=sys.stdin.isatty(), name=args.name)
        where = args.map and await _find_map(db, args.map, Options(width=args.width, wrap=args.wrap))
        wish = Wish(
            game=args.game, map=where, name=args.name, role=args.role, seed=args.seed, mode=args.mode, new=args.new
        )
        screen = await session.start(wish)
        if not screen.rows:
            raise Failure(screen.text)
        await session.run(screen)


async def _find_map(db: Database, name_or_file: str, options: Options) -> str | MapChoice:
    path = Path(name_or_file)
    if map_key(name_or_file) in BUNDLED or not (path.exists() or path.suffix):
        return name_or_file
    packed = worlds.pack(*open_map(path, options))
    async with db.transaction() as tx:
        await worlds.put(tx, packed)
    return MapChoice(f"./{printable(path.name)}", packed.hash)  # which no bundled map's name can be mistaken for
