"""`lamplighter serve`: run the bot until it is told to stop."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, aclosing, suppress

from bot.cli import Failure
from bot.client import Lamplighter
from bot.host.host import DATABASE_FAULTS, Host
from bot.login import LoginProblem, explained, tidy_token
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.storage.backup.daily import keep_daily_backups
from bot.storage.opening import open_database

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    if not _are_shards(args.shards, args.shard_count):
        raise Failure("Give --shards with --shard-count, each shard from 0 to one less: --shards 0,1 --shard-count 4.")
    try:
        token = tidy_token(settings.discord_token)
        start_logging(settings)
        with explained():
            asyncio.run(_serve(settings, token, args.shards, args.shard_count))
    except LoginProblem as problem:
        raise Failure(problem) from None
    except DATABASE_FAULTS as fault:
        raise Failure(f"The database is locked, full or away ({fault}). Mend that, and start again.") from None
    return 0


async def _serve(settings: Settings, token: str, shard_ids: list[int] | None, shard_count: int | None) -> None:
    stop, zone = _stop_signal(), settings.zone
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(settings.database_url))
        host = Host(db, zone=zone, flood_burst=settings.flood_burst, flood_rate=settings.flood_rate)
        await stack.enter_async_context(aclosing(host))
        bot = await stack.enter_async_context(Lamplighter(host, shard_ids, shard_count))
        if settings.metrics_port:
            from bot.monitoring import monitored

            await stack.enter_async_context(monitored(bot, settings.metrics_host, settings.metrics_port))
        stack.callback(asyncio.create_task(keep_daily_backups(settings.database_url, settings.backups_kept)).cancel)
        _tune_python()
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
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows, where Ctrl-C still works
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _tune_python() -> None:
    # A turn's objects die young, so look seldom. Then look at all ages, or those caught in mid-turn would pile up.
    gc.set_threshold(30_000, 0, 0)
    sys.setswitchinterval(0.001)  # the database's thread needs the interpreter for an instant between rows
