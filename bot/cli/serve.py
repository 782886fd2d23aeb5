"""`lamplighter serve`: run the bot until it is told to stop."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import aclosing, suppress

import aiohttp
import discord

from bot.cli import Failure
from bot.client import Lamplighter
from bot.host.host import Host
from bot.settings import Settings, load_settings
from bot.storage.opening import open_database

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    if not settings.discord_token:
        raise Failure("There is no DISCORD_TOKEN. Run `lamplighter setup`, or put your bot's token in .env.")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        asyncio.run(_serve(settings, args.shards, args.shard_count))
    except discord.LoginFailure:
        raise Failure(
            "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page, "
            "and run `lamplighter setup` with the new one."
        ) from None
    except (aiohttp.ClientError, discord.GatewayNotFound, discord.DiscordServerError) as error:
        raise Failure(f"Discord cannot be reached: {error}. Check the network, and start again.") from None
    return 0


async def _serve(settings: Settings, shard_ids: list[int] | None, shard_count: int | None) -> None:
    stop = _stop_signal()
    zone = settings.zone
    async with (
        open_database(settings.database_url) as db,
        aclosing(Host(db, zone=zone, flood_burst=settings.flood_burst, flood_rate=settings.flood_rate)) as host,
        Lamplighter(host, shard_ids, shard_count) as bot,
    ):
        _tune_python()
        running, stopping = asyncio.create_task(bot.start(settings.discord_token)), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        log.info("Stopping")
        await bot.finish_turns()
        running.cancel()


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows, where Ctrl-C still works
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _tune_python() -> None:
    gc.freeze()  # what is loaded by now lives for good, and need not be searched for cycles
    gc.set_threshold(20_000, 5, 5)  # a turn's objects die young: let them, before looking
    sys.setswitchinterval(0.001)  # the database's thread needs the interpreter for an instant between rows
