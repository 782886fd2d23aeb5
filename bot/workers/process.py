"""Starts one worker process, sends it jobs, and kills it."""

import asyncio
import logging
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import msgspec

from bot.workers.child import HEADER, Tag
from bot.workers.jobs import Job, JobFailed, TooLarge, TooSlow

START_TIMEOUT = 30.0
WALL_TIME_FACTOR = 4  # a job that sleeps, or gets little of a core, is stopped at this many times its CPU limit

# `-I` keeps the working folder off the worker's path, which then becomes the one that it is given.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from bot.workers.child import main; main()"
_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL", "PGPASSWORD")


class Worker(Protocol):
    @property
    def usable(self) -> bool: ...

    async def start(self) -> None: ...

    async def call(self, job: Job) -> bytes:
        """Run a job and return its outcome, or raise `JobFailed`."""

    async def kill(self) -> None: ...


class WorkerProcess:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._retiring = False

    @property
    def usable(self) -> bool:
        return self._process is not None and self._process.returncode is None and not self._retiring

    async def start(self) -> None:
        environment = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        command, pipe = (sys.executable, "-I", "-c", _PROGRAM, *_import_path()), asyncio.subprocess.PIPE
        try:
            self._process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=environment)
            await asyncio.wait_for(self._receive(), START_TIMEOUT)
        except OSError as error:
            raise JobFailed(f"a worker could not start: {error!r}") from None

    async def call(self, job: Job) -> bytes:
        try:
            async with asyncio.timeout(job.limits.seconds * WALL_TIME_FACTOR):
                return await self._converse(job)
        except TimeoutError:
            raise TooSlow(f"it ran for over {job.limits.seconds * WALL_TIME_FACTOR:g} s") from None

    async def kill(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()  # `wait` would hang on a pipe that is still full

    async def _converse(self, job: Job) -> bytes:
        self._send(Tag.JOB, (job.limits, job.payload))
        while True:
            tag, body = await self._receive()
            if tag == Tag.NEED_CONTENT:
                content = job.contents[body.decode()]
                self._send(Tag.CONTENT, (type(content), msgspec.json.encode(content)))
            elif tag == Tag.LOG:
                name, level, message = pickle.loads(body)
                logging.getLogger(name).log(level, "%s", message)
            elif tag == Tag.OUT_OF_MEMORY:
                raise TooLarge(f"it needed over {job.limits.memory_mib} MiB")
            else:
                self._retiring = tag == Tag.DONE_AND_RETIRING
                return body

    def _send(self, tag: Tag, value: object) -> None:
        assert self._process
        assert self._process.stdin
        body = pickle.dumps(value)
        self._process.stdin.write(HEADER.pack(tag, len(body)) + body)

    async def _receive(self) -> tuple[int, bytes]:
        assert self._process
        assert self._process.stdout
        try:
            tag, size = HEADER.unpack(await self._process.stdout.readexactly(HEADER.size))
            return tag, await self._process.stdout.readexactly(size)
        except asyncio.IncompleteReadError:
            status = await self._process.wait()
        if sys.platform != "win32" and status == -signal.SIGPROF:
            raise TooSlow("it used all of its CPU time")
        raise JobFailed(f"its worker ended with status {status}")


def _import_path() -> list[str]:
    """Return this process's import path without the working folder, unless that is where this code lives."""
    home, here = Path(__file__).resolve().parents[2], Path.cwd()
    folders = [Path(entry).resolve() for entry in sys.path]
    return [str(folder) for folder in (*folders, home) if folder != here or folder == home]
