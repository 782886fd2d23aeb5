"""A worker that is only a thread. Jobs and outcomes are still pickled, but no process has to start."""

import asyncio

from bot.discord_ui.render.message import message_of
from bot.workers import jobs


class ThreadWorker:
    usable = True

    async def start(self):
        pass

    async def call(self, job):
        return await asyncio.to_thread(jobs.execute, job.payload, job.contents.__getitem__)

    async def kill(self):
        pass


async def run_here(function, *args, limits=None):
    return function(*args)


async def rendered(screen):
    return await message_of(screen, run_here)
