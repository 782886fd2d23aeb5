"""Defines `lamplighter serve`, which runs the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from contextlib import AsyncExitStack, aclosing
from functools import partial

import click

from bot.app import App, Bot
from bot.cli.common import Failure, with_origin
from bot.discord_ui.login import LoginProblem, clean_token, explain_login_errors
from bot.engine import sentences
from bot.features.stories.sites import Sites
from bot.ops.config import Settings, export_picture_font, load_settings, origin_of
from bot.ops.logs import start_logging
from bot.storage.backup.daily import CHECK_INTERVAL, FIRST_CHECK_DELAY, maintain_backups
from bot.storage.database import DATABASE_FAULTS, CannotOpen
from bot.storage.opening import open_database
from bot.timing.periodic import repeat
from bot.workers.pool import WorkerPool

log = logging.getLogger(__name__)


def _numbers(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers between commas, such as 0,1") from None


@click.command()
@click.option("--shards", type=_numbers, metavar="0,1", help="The shards that this process runs.")
@click.option("--shard-count", type=int, metavar="N", help="How many shards all the processes run.")
def serve(shards: list[int] | None, shard_count: int | None) -> None:
    """Run the bot."""
    settings = load_settings()
    export_picture_font()
    if not _are_shards(shards, shard_count):
        raise Failure("Give --shards with --shard-count, each shard from 0 to one less: --shards 0,1 --shard-count 4.")
    gc.set_threshold(30_000)  # under load, the default spends a fifth of the CPU on requests that are still under way
    try:
        token = clean_token(settings.discord_token)
        start_logging(settings)
        with explain_login_errors():
            asyncio.run(_serve(settings, token, shards, shard_count))
    except LoginProblem as problem:
        raise Failure(with_origin(problem)) from None
    except CannotOpen as failure:
        raise Failure(sentences(str(failure), origin_of("DATABASE_URL"))) from None
    except DATABASE_FAULTS as fault:
        raise Failure(f"The database is locked, full or away ({fault}). Mend that, and start again.") from None


async def _serve(settings: Settings, token: str, shard_ids: list[int] | None, shard_count: int | None) -> None:
    stop, zone = _stop_signal(), settings.zone
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(settings.database_url))
        workers = WorkerPool(settings.workers)
        sites = Sites(settings.ifdb_url, settings.if_archive_url)
        app = App(
            db,
            zone=zone,
            flood_burst=settings.flood_burst,
            flood_rate=settings.flood_rate,
            workers=workers,
            sites=sites,
        )
        await stack.enter_async_context(aclosing(app))
        bot = await stack.enter_async_context(Bot(app, shard_ids, shard_count))
        if settings.metrics_port:
            from bot.ops.metrics import monitored  # an optional part, with a web server

            await stack.enter_async_context(monitored(bot, settings.metrics_host, settings.metrics_port))
        backup = partial(maintain_backups, settings.database_url, settings.backups_kept)
        stack.callback(asyncio.create_task(repeat(CHECK_INTERVAL, backup, delay=FIRST_CHECK_DELAY)).cancel)
        running, stopping = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
        stack.callback(running.cancel)
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        log.info("Stopping")
        await bot.finish_turns()


def _are_shards(shard_ids: list[int] | None, count: int | None) -> bool:
    if count is None:
        return shard_ids is None
    shard_ids = shard_ids or [0]
    return len(set(shard_ids)) == len(shard_ids) and all(0 <= shard < count for shard in shard_ids)


def _stop_signal() -> asyncio.Event:
    """Return an event that is set by SIGTERM or Ctrl-C."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def set_stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # on Windows
            signal.signal(number, set_stop)
    return stop
