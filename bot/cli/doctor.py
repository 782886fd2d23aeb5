"""Defines `lamplighter doctor`, which checks an installation. It changes nothing, and is safe while the bot runs."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec import Struct

from bot.app import App, Bot
from bot.cli.common import with_origin
from bot.content.catalog import Catalog
from bot.discord_ui.login import (
    ENDPOINT_SET,
    MESSAGE_CONTENT,
    LoginProblem,
    clean_token,
    explain_login_errors,
    has_message_content,
)
from bot.engine import counted, listed, printable, sentences
from bot.features.library.check import check_file
from bot.features.stories.addresses import Source
from bot.features.stories.sites import SiteFailure, Sites
from bot.games.registry import load_games
from bot.ops.config import BadSetting, Settings, export_picture_font, load_settings, misspelt_settings, origin_of
from bot.storage.backends.locations import Location, backup_path, locate
from bot.storage.backup.health import examine
from bot.storage.database import CannotOpen
from bot.storage.opening import open_database

MIN_FREE = 100 << 20  # bytes, beyond what one backup takes
_REINSTALL = "Install Lamplighter again."


class Finding(Struct, frozen=True):
    subject: str
    healthy: bool
    said: str  # of a failure, the fix too


class _ReadOnlyBot(Bot):
    """Knows the bot's commands, and registers none of them."""

    async def setup_hook(self) -> None:
        await self.prepare_commands()


@click.command()
@click.option("--sites", is_flag=True, help="Also make one request each to IFDB and the IF Archive.")
def doctor(sites: bool) -> int:
    """Check the installation."""
    return 0 if asyncio.run(_report(load_settings(), with_sites=sites)) else 1


async def _report(settings: Settings, *, with_sites: bool) -> bool:
    all_well = True
    for check in (
        _names_of_settings,
        _discord,
        _database,
        _zone_and_font,
        _games_and_maps,
        *([_sites] if with_sites else []),
    ):
        async for finding in check(settings):
            print(printable(f"{'ok' if finding.healthy else 'FAIL':4}  {finding.subject}: {finding.said}"), flush=True)
            all_well &= finding.healthy
    return all_well


async def _names_of_settings(settings: Settings) -> AsyncIterator[Finding]:
    for name, meant in misspelt_settings().items():
        yield Finding("Settings", False, f"{name} is no setting, and is ignored. Did you mean {meant}?")


async def _discord(settings: Settings) -> AsyncIterator[Finding]:
    try:
        token = clean_token(settings.discord_token)
        with TemporaryDirectory() as scratch, explain_login_errors():
            async with open_database(f"sqlite:///{scratch}/unused.db") as db, _ReadOnlyBot(App(db)) as bot:
                async with asyncio.timeout(30):
                    await bot.login(token)
                    user, application, wrong = bot.user, bot.application, await bot.unregistered_commands()
    except LoginProblem as problem:
        yield Finding("Token", False, with_origin(problem))
        yield Finding("Commands", False, "Not checked. Mend the token first.")
        return
    yield Finding("Token", True, f"Discord knows it as {user}.")
    if application and application.interactions_endpoint_url:
        yield Finding("Application", False, ENDPOINT_SET)
    is_on = application is not None and has_message_content(application)
    yield Finding(
        "Message Content", True, "On, so >take lamp works in threads." if is_on else f"Off. {MESSAGE_CONTENT}"
    )
    stale = f"Missing or out of date at Discord: {listed(wrong)}. Start the bot, which registers them."
    yield Finding("Commands", not wrong, stale if wrong else "All are registered.")


async def _database(settings: Settings) -> AsyncIterator[Finding]:
    try:
        location = locate(settings.database_url)
        if isinstance(location, Path) and not location.exists():
            yield Finding("Database", False, f"There is none at {location}. Start the bot, or correct DATABASE_URL.")
            yield _disk(location, 0)
            return
        health = await examine(location)
    except CannotOpen as failure:
        yield Finding("Database", False, sentences(str(failure), origin_of("DATABASE_URL")))
        return
    damaged = f"{location} is damaged: {health.damage[:3]}. Stop the bot, and `lamplighter restore` a backup."
    yield Finding("Database", not health.damage, damaged if health.damage else f"{location}, on {health.engine}.")
    behind = f"{counted(len(health.pending), 'migration')} still to run. Start the bot, which backs up and migrates."
    yield Finding(
        "Migrations", not health.pending, behind if health.pending else f"Format {health.format}, the latest."
    )
    yield _disk(location, health.size)


def _disk(location: Location, database_size: int) -> Finding:
    folder = next(each for each in backup_path(location, "any").absolute().parents if each.is_dir())
    free, needed = shutil.disk_usage(folder).free, database_size + MIN_FREE
    if not os.access(folder, os.W_OK):
        return Finding("Disk", False, f"{folder} cannot be written to. Give it to the user who runs the bot.")
    fix = f" A backup and further play need {needed >> 20:,} MiB. Free some, or lower BACKUPS_KEPT."
    return Finding("Disk", free >= needed, f"{free >> 20:,} MiB free in {folder}.{fix if free < needed else ''}")


async def _zone_and_font(settings: Settings) -> AsyncIterator[Finding]:
    try:
        yield Finding("Time zone", True, f"A new daily hunt starts at midnight, {settings.zone}.")
    except BadSetting as problem:
        yield Finding("Time zone", False, str(problem))
    try:
        export_picture_font()
    except BadSetting as problem:
        yield Finding("Font", False, str(problem))


async def _games_and_maps(settings: Settings) -> AsyncIterator[Finding]:
    games, failures = load_games()
    for plugin, error in failures.items():
        yield Finding("Plug-in", False, f"{plugin} failed to load, with {error!r}. Upgrade or uninstall its package.")
    catalog = Catalog(games)
    faults = list(_faults_of_bundled_maps(catalog))
    yield Finding(
        "Maps", not faults, " ".join([*faults, _REINSTALL]) if faults else f"All {len(catalog.bundled)} are playable."
    )


async def _sites(settings: Settings) -> AsyncIterator[Finding]:
    sites = Sites(settings.ifdb_url, settings.if_archive_url)
    for name, url, ask in (
        ("IFDB", sites.ifdb_url, partial(sites.search, 0, "lamplighter")),
        ("IF Archive", sites.archive_url, partial(sites.download, 0, Source("path", "README"))),
    ):
        try:
            if url:
                await ask()
            yield Finding(name, True, f"{url} answers." if url else "Turned off.")
        except SiteFailure as failure:
            answers = failure.status == 404 and name != "IFDB"  # a mirror need not have that one file
            yield Finding(name, answers, f"{url} answers." if answers else str(failure))


def _faults_of_bundled_maps(catalog: Catalog) -> Iterator[str]:
    for entry in catalog.bundled.values():
        try:
            report = check_file(catalog, entry.path.read_bytes(), entry.path.name, entry.options)
        except OSError as error:
            yield f"{entry.path.name}: {error.strerror}."
        else:
            yield from (f"{entry.path.name}: {problem.cause}" for problem in report.errors[:1])
