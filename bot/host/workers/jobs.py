"""A call as bytes, and its outcome as bytes. A job is a pure function, so equal bytes give equal outcomes."""

import pickle
import traceback
from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from io import BytesIO
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Content, NeedsFiles, Refused
from bot.engine.languages import current_language

BATCH_SECONDS = 0.5  # of CPU: the most that a job which runs away can cost the others in its batch

Payload = bytes | list["Payload"]  # one call, or a batch


class Limits(Struct, frozen=True):
    seconds: float = 20  # of CPU
    memory_mib: int = 512  # of the whole worker
    wait: float = 30  # seconds in the queue
    least_cost: float = 0  # the seconds to expect of it, however quick the last one was
    caches: bool = False  # the memory that it takes is kept on purpose, for the next job of its kind
    batched: bool = False  # it is usually so quick that it may share one call of a worker with others of its kind


class JobFailed(Exception):
    """The job was stopped, or its worker died."""


class TooSlow(JobFailed):
    pass


class TooLarge(JobFailed):
    pass


class Job(Struct, frozen=True):
    payload: Payload
    contents: dict[str, Content]  # what the payload names by hash
    digest: bytes
    kind: tuple[object, ...]  # jobs of one kind are expected to cost about the same
    limits: Limits


def remember_hash(content: Content, content_hash: str) -> None:
    """From now on jobs name this content by its hash, and a worker is sent it only once."""
    vars(content)["_hash"] = content_hash


def encode(function: Callable[..., Any], args: tuple[Any, ...], limits: Limits) -> Job:
    payload, contents = _dumps((current_language.get(), function, args))
    called = function.func if isinstance(function, partial) else function
    name = type(getattr(called, "__self__", None)), getattr(called, "__qualname__", "")
    kind = *name, *contents, (len(payload) >> 14).bit_length()
    return Job(payload, contents, blake2b(payload, digest_size=16).digest(), kind, limits)


def batch(*several: Job) -> Job:
    """Jobs of one kind, which name the same contents, as one."""
    first = several[0]
    return replace(first, payload=[job.payload for job in several], limits=replace(first.limits, seconds=BATCH_SECONDS))


def outcomes_of_batch(outcome: bytes) -> list[bytes]:
    outcomes: list[bytes] = pickle.loads(outcome)
    return outcomes


def execute(payload: Payload, content_for: Callable[[str], Content]) -> bytes:
    """Make the call. Whatever it raises, but for `MemoryError`, is part of the outcome."""
    if isinstance(payload, list):
        return pickle.dumps([execute(each, content_for) for each in payload])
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
