"""Stores a machine between two turns as bytes: a version, and then compressed MessagePack."""

import zlib
from typing import TypeVar

import msgspec

from bot.interpreters.turns import MAX_MEMORY, MAX_SNAPSHOT
from bot.interpreters.wasm.subset import Fault

T = TypeVar("T")

VERSION = b"\x01"
KEPT_UNDOS = 5  # of the states that a story keeps for its own undo


def encode(snapshot: object) -> bytes:
    packed = msgspec.msgpack.encode(snapshot)
    data = VERSION + zlib.compress(packed, 1)
    if len(data) > MAX_SNAPSHOT or len(packed) > MAX_MEMORY:
        raise Fault("its state grew too large to be saved")
    return data


def decode(data: bytes, kind: type[T]) -> T:
    """Return what a snapshot holds, or raise `ValueError` if it is no snapshot."""
    if not data.startswith(VERSION):
        raise ValueError("not a snapshot of this version")
    try:
        return msgspec.msgpack.decode(zlib.decompressobj().decompress(data[1:], MAX_MEMORY), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ValueError(str(error)) from None
