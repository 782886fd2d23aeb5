"""Defines `lamplighter play`, which plays in a terminal and saves in a file of its own."""

import asyncio
import io
import os
import signal
import sys
from contextlib import aclosing
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bot.app import App
from bot.cli.common import Failure, open_map, read_options, sites_with_progress
from bot.content.maps import MapChoice, map_key
from bot.engine import ReadOptions, _, listed, printable
from bot.engine.languages import ENGLISH, Language, find_language, installed_language, languages, using
from bot.features.play.start import PlayOptions
from bot.features.stories.adding import TERMS, added_from, require_source
from bot.features.stories.addresses import Source, is_address
from bot.host.screen import Screen
from bot.ops.config import load_settings
from bot.storage.opening import open_database
from bot.storage.tables import worlds
from bot.terminal.display import controls
from bot.terminal.repl import PLAYER, Repl

SAVES_URL = "sqlite:///data/terminal.db"


@click.command()
@click.argument("game", required=False)
@click.option("--map", metavar="NAME_OR_FILE", help="A story's address at IFDB or the IF Archive will do too.")
@click.option("--name", help="What the game calls you.")
@click.option("--class", "role", metavar="CLASS", help="Your plant, in pvz.")
@click.option("--seed", type=int, help="The same seed gives the same game.")
@click.option("--mode", help="classic, fair (wumpus) or siege (pvz).")
@click.option("--new", is_flag=True, help="Start another game, and keep the one that you have.")
@click.option("--language", metavar="CODE", help="Such as es or pt-BR. By default, the environment's.")
@read_options
def play(
    width: int | None, wrap: bool, format: str | None, inside: str | None, language: str | None, **options: Any
) -> None:
    """Play in this terminal. With no GAME, it opens a menu."""
    for stream, encoding in ((sys.stdin, None if sys.stdin.isatty() else "utf-8-sig"), (sys.stdout, None)):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    with using(_language(language)):
        asyncio.run(_play(PlayOptions(**options), ReadOptions(width, wrap, format, inside)))


def _language(code: str | None) -> Language:
    if code in (None, "auto"):
        variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))  # as gettext does
        return find_language(next(filter(None, variables), "").partition(":")[0])
    if language := installed_language(code or ""):
        return language
    raise Failure(f"There is no language “{printable(code or '')}”. Choose {listed(languages(), 'or')}.")


async def _play(options: PlayOptions, reading: ReadOptions) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's own handler cannot interrupt `input`
    zone, sites = load_settings().zone, sites_with_progress()
    async with (
        open_database(SAVES_URL, exclusive=False) as db,
        aclosing(App(db, zone=zone, flood_rate=0, sites=sites)) as app,
    ):
        repl = Repl(app.host, interactive=sys.stdin.isatty(), name=options.name)
        if isinstance(options.map, str) and is_address(options.map):
            options = replace(options, map=await _download(app, require_source(options.map), reading.inside))
        elif isinstance(options.map, str):
            options = replace(options, map=await _find_map(app, options.map, reading))
        screen = await repl.start(options)
        if not screen.rows:
            raise Failure(screen.text)
        await repl.run(screen)


async def _download(app: App, source: Source, inside: str | None) -> str:
    """Put a story on the terminal's own shelf, unless it is there already, and return its name."""
    request = await app.services.new_request(PLAYER)
    if version := await added_from(request, source):
        return version.name
    print(_(TERMS), file=sys.stderr)
    added = await app.story_adder.fetch(request, source, inside)
    if isinstance(added, Screen):
        choices = [f"--inside {option.detail}" for option in controls(added) if option.action.verb == "maps.pick"]
        raise Failure("\n".join((added.text, *choices)))
    return added.name


async def _find_map(app: App, name_or_file: str, options: ReadOptions) -> str | MapChoice:
    path = Path(name_or_file)
    if not name_or_file or map_key(name_or_file) in app.catalog.bundled or not (path.exists() or path.suffix):
        return name_or_file
    with using(ENGLISH):
        stored = worlds.pack(*open_map(app.catalog, path, options))
    async with app.services.db.transaction() as tx:
        await worlds.put(tx, stored)
    return MapChoice(f"./{printable(path.name)}", stored.hash)  # which no bundled map's name can be mistaken for
