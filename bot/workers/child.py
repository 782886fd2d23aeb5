"""Runs inside a worker process.

It reads a job from standard input, runs it within its limits, and writes the outcome.
"""

import logging
import os
import pickle
import signal
import struct
import sys
from enum import IntEnum
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import msgspec
from cachetools import LRUCache

from bot.engine import Content
from bot.workers import jobs

if sys.platform != "win32":
    import resource

HEADER = struct.Struct("!BI")  # of each message: its tag and its length
MAX_CONTENT_BYTES = 16 << 20  # counted as JSON
# Python seldom gives memory back. So a worker makes way for a new one if a job grew it so much, or it is so large.
RETIRE_GROWTH_MIB, RETIRE_MIB = 32, 256
USUAL_MIB = 64  # growth is counted from at least this size, so that a job's imports do not retire its worker


class Tag(IntEnum):
    READY = 0
    JOB = 1
    NEED_CONTENT = 2
    CONTENT = 3
    LOG = 4
    DONE = 5
    DONE_AND_RETIRING = 6
    OUT_OF_MEMORY = 7


class Child(logging.Handler):
    """Runs the jobs that the bot sends. It is also a log handler, so that a job's records reach the bot's own log."""

    def __init__(self) -> None:
        super().__init__()
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # so that a `print` in a game cannot corrupt a message
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._contents: LRUCache[str, tuple[Content, int]] = LRUCache(MAX_CONTENT_BYTES, lambda entry: entry[1])

    def run(self) -> None:
        Thread(target=self._read, daemon=True).start()
        self._send(Tag.READY)
        peak = 0
        while True:
            limits, payload = pickle.loads(self._inbox.get())
            _impose(limits)
            most = RETIRE_MIB if limits.caches else min(RETIRE_MIB, max(USUAL_MIB, peak) + RETIRE_GROWTH_MIB)
            try:
                outcome = jobs.execute(payload, self._content)
            except MemoryError:
                outcome = b""
            peak = _peak_mib()
            tag = Tag.DONE_AND_RETIRING if peak > most else Tag.DONE
            self._send(tag if outcome else Tag.OUT_OF_MEMORY, outcome)

    def emit(self, record: logging.LogRecord) -> None:
        self._send(Tag.LOG, pickle.dumps((record.name, record.levelno, self.format(record))))

    def _read(self) -> None:
        """Pass messages from the bot to the main thread, and exit when the bot ends, even in the middle of a job."""
        source = sys.stdin.buffer
        while len(header := source.read(HEADER.size)) == HEADER.size:
            self._inbox.put(source.read(HEADER.unpack(header)[1]))
        os._exit(0)

    def _send(self, tag: Tag, body: bytes = b"") -> None:
        try:
            self._output.write(HEADER.pack(tag, len(body)) + body)
            self._output.flush()
        except BrokenPipeError:  # the bot has been killed, and a traceback in its log would suggest another fault
            os._exit(0)

    def _content(self, content_hash: str) -> Content:
        if content_hash not in self._contents:
            self._send(Tag.NEED_CONTENT, content_hash.encode())
            kind, encoded = pickle.loads(self._inbox.get())
            content = msgspec.json.decode(encoded, type=kind)
            jobs.remember_hash(content, content_hash)
            self._contents[content_hash] = content, min(len(encoded), MAX_CONTENT_BYTES)
        return self._contents[content_hash][0]


def main() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a stopping bot still wants its answers
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    child = Child()
    logging.basicConfig(level=logging.INFO, handlers=[child], format="%(message)s")
    child.run()


def _impose(limits: jobs.Limits) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, limits.seconds)  # its signal kills the process
    if sys.platform == "linux":
        wanted, ceiling = limits.memory_mib << 20, resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))


def _peak_mib() -> int:
    if sys.platform == "win32":
        return 0
    if sys.platform == "linux":  # where `getrusage` would count the bot's own peak, from before `exec`
        return int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split(maxsplit=1)[0]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
