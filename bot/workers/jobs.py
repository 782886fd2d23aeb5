"""Turns a call into bytes for a worker, and its outcome into bytes for the bot."""

import pickle
import traceback
from collections.abc import Callable
from hashlib import blake2b
from io import BytesIO
from typing import Any

from msgspec import Struct

from bot.engine import Content, NeedsFiles, Refused
from bot.engine.languages import current_language


class Limits(Struct, frozen=True):
    """Says what a job may use, and how it queues."""

    seconds: float = 20  # of CPU
    memory_mib: int = 512  # of the whole worker
    wait: float = 60  # seconds in the queue
    long: bool = False  # it starts in the lane for long work
    optional: bool = False  # the answer can go without it, so its owner's other jobs go first
    caches: bool = False  # it keeps memory on purpose, for the next job of its kind


USUAL_LIMITS = Limits()
PICTURE_LIMITS = Limits(wait=30, optional=True)


class Busy(Exception):
    """Signals that a job could not start in time. Nothing was done."""


class JobFailed(Exception):
    """Signals that a job was stopped, or that its worker died."""


class TooSlow(JobFailed):
    """Signals that a job used all of its time."""


class TooLarge(JobFailed):
    """Signals that a job used all of its memory."""


class Job(Struct, frozen=True):
    """Holds one call of a pure function, ready to send. Equal digests give equal outcomes."""

    payload: bytes
    contents: dict[str, Content]  # those that the payload names by hash
    digest: bytes
    limits: Limits


def remember_hash(content: Content, content_hash: str) -> None:
    """Make jobs name this content by its hash, so that each worker is sent it only once."""
    vars(content)["_hash"] = content_hash


def encode(function: Callable[..., Any], args: tuple[Any, ...], limits: Limits) -> Job:
    """Return the job that calls `function(*args)` in the current language."""
    payload, contents = _dumps((current_language.get(), function, args))
    return Job(payload, contents, blake2b(payload, digest_size=16).digest(), limits)


def execute(payload: bytes, content_for: Callable[[str], Content]) -> bytes:
    """Make a job's call, and return its outcome: the result, or any exception but `MemoryError`."""
    try:
        language, function, args = _loads(payload, content_for)
        current_language.set(language)
        return _dumps((function(*args), None))[0]
    except MemoryError:
        raise
    except Refused as refusal:
        return _dumps((None, Refused(str(refusal))))[0]
    except NeedsFiles:
        return _dumps((None, NeedsFiles()))[0]
    except Exception as error:
        # The host tells a damaged state by these two types. Any other may not survive pickling.
        kind = next((kind for kind in (LookupError, ValueError) if isinstance(error, kind)), RuntimeError)
        return _dumps((None, kind(f"In a worker:\n{traceback.format_exc()}")))[0]


def result_of(job: Job, outcome: bytes) -> Any:
    """Return the result in an outcome, or raise its exception."""
    result, error = _loads(outcome, job.contents.__getitem__)
    if error:
        raise error
    return result


class _Pickler(pickle.Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.contents: dict[str, Content] = {}

    def persistent_id(self, obj: Any) -> str | None:
        if isinstance(obj, Content) and (content_hash := vars(obj).get("_hash")):
            self.contents[content_hash] = obj
            return str(content_hash)
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, content_for: Callable[[str], Content]) -> None:
        super().__init__(BytesIO(data))
        self._content_for = content_for

    def persistent_load(self, pid: Any) -> Content:
        return self._content_for(pid)


def _dumps(value: object) -> tuple[bytes, dict[str, Content]]:
    pickler = _Pickler(file := BytesIO())
    pickler.dump(value)
    return file.getvalue(), pickler.contents


def _loads(data: bytes, content_for: Callable[[str], Content]) -> Any:
    return _Unpickler(data, content_for).load()
