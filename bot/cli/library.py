"""Defines `lamplighter library`, which gives maps and stories to every server and to direct messages."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bot.cli.common import Failure, read_limited, read_options, sites_with_progress
from bot.content.catalog import Catalog
from bot.content.maps import map_key
from bot.engine import ReadOptions, length, printable
from bot.features.library.check import Verdict, check_upload
from bot.features.library.naming import MAX_MAP_NAME, choose_name, other_work
from bot.features.library.upload import add_version
from bot.features.stories.adding import TERMS, as_upload, require_source
from bot.features.stories.addresses import is_address
from bot.features.stories.search import details, plain_terms
from bot.features.stories.shelf import CREDIT
from bot.games.registry import installed_games
from bot.ops.config import export_picture_font, load_settings
from bot.storage.backends.connections import explain_errors
from bot.storage.backends.locations import locate
from bot.storage.database import Transaction
from bot.storage.opening import open_database
from bot.storage.tables import maps
from bot.storage.tables.maps import LIBRARY


@click.group()
def library() -> None:
    """Give every server a map or a story. The bot can be running."""


@library.command()
@click.argument("file", metavar="FILE_OR_ADDRESS")
@click.option(
    "--name", help="A story's title or the file's name, unless you give another. A used name gets a new version."
)
@read_options
def add(file: str, name: str | None, **options: Any) -> None:
    """Check a file as /loadmap would, and add it. An address at IFDB or the IF Archive will do."""
    export_picture_font()
    catalog, reading = Catalog(installed_games()), ReadOptions(**options)
    filename, verdict = (
        asyncio.run(_download(catalog, file, reading)) if is_address(file) else _open(catalog, Path(file), reading)
    )
    if not verdict.playable:
        raise Failure(f"{file} was not added.\n{verdict.text}")

    async def store() -> str:
        async with _transaction() as tx:
            await tx.lock(LIBRARY)
            in_use = {version.name: version for version in await maps.playable(tx, LIBRARY, drafts=False)}
            if same := next((key for key, it in in_use.items() if it.source == verdict.source != "" and not name), ""):
                return f"The library has it already, as {same}."
            key = choose_name(name, reading.inside or filename, verdict, in_use, catalog)
            if not 0 < length(key) <= MAX_MAP_NAME or key in catalog.bundled:
                raise Failure(
                    f"A name has 1 to {MAX_MAP_NAME} characters, and is no bundled map's. Give one with --name."
                )
            if not name and (other := other_work(key, verdict, in_use, catalog, was_named=False)):
                raise Failure(
                    f"The name {key} belongs to “{other}”. Give another with --name, or that one to replace it."
                )
            version = await add_version(tx, LIBRARY, key, filename, verdict, int(time.time()))
        return f"Added {key}, version {version.version}."

    print(printable(f"{verdict.text}\n{asyncio.run(store())}"))


@library.command()
@click.argument("words", nargs=-1, required=True)
def search(words: tuple[str, ...]) -> None:
    """Search IFDB. Print each story's address, title, author and details, with tabs between."""
    found = asyncio.run(sites_with_progress().search(0, plain_terms(" ".join(words))))
    for each in found:
        print("\t".join((each.source.url, each.title, each.author, details(each))))
    print(CREDIT if found else "Nothing was found. Try fewer words, or another spelling.", file=sys.stderr)


@library.command("list")
def list_maps() -> None:
    """Print each one's name, format, title and author, with tabs between."""

    async def read() -> list[maps.Version]:
        async with open_database(load_settings().database_url, exclusive=False) as db:
            return list(await maps.playable(db, LIBRARY, drafts=False))

    for each in asyncio.run(read()):
        print("\t".join(map(printable, (each.name, each.format, each.title, each.author))).rstrip())


@library.command()
@click.argument("name")
def remove(name: str) -> None:
    """Take one away. Games under way on it can still be finished."""

    async def delete() -> bool:
        async with _transaction() as tx:
            return await maps.remove(tx, LIBRARY, map_key(name), int(time.time()))

    if not asyncio.run(delete()):
        raise Failure(f"The library has nothing called “{name}”. `lamplighter library list` shows what it has.")
    print(printable(f"Removed {map_key(name)}."))


def _open(catalog: Catalog, path: Path, options: ReadOptions) -> tuple[str, Verdict]:
    try:
        return path.name, check_upload(catalog, read_limited(path, catalog), path.name, options)
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}. Name a file that you can open.") from None


async def _download(catalog: Catalog, address: str, options: ReadOptions) -> tuple[str, Verdict]:
    sites = sites_with_progress()
    upload = as_upload(sites, 0, await sites.listing(0, require_source(address)))
    print(TERMS, file=sys.stderr)
    options = replace(options, inside=options.inside or upload.inside)
    return upload.filename, upload.credited(check_upload(catalog, await upload.fetch(), upload.filename, options))


@asynccontextmanager
async def _transaction() -> AsyncIterator[Transaction]:
    """Begin a transaction on the bot's database, and tell the operator if it is locked, full or away."""
    url = load_settings().database_url
    with explain_errors(locate(url)):
        async with open_database(url, exclusive=False) as db, db.transaction() as tx:
            yield tx
