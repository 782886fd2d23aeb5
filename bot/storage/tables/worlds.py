"""Stores the content of maps, quests and stories, each under its hash, with the file that it was read from."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from bot.engine import Content
from bot.storage.database import Connection


class StoredContent(Struct, frozen=True):
    hash: str
    original: bytes
    parsed: bytes


def pack(content: Content | None, original: bytes) -> StoredContent:
    parsed = msgspec.json.encode(content)
    return StoredContent(sha256(parsed + original).hexdigest()[:32], original, parsed)


async def put(tx: Connection, packed: StoredContent, *, bundled: bool = False) -> None:
    """Store it, or mend a damaged copy. A bundled one is never pruned, so a bot may remember that it is stored."""
    await tx.query(
        "INSERT INTO worlds (hash, bundled, original, parsed) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (hash) DO UPDATE SET parsed = excluded.parsed, bundled = worlds.bundled | excluded.bundled"
        " WHERE excluded.bundled > worlds.bundled OR worlds.parsed <> excluded.parsed",
        packed.hash, int(bundled), packed.original, packed.parsed,
    )  # fmt: skip


async def parsed(db: Connection, world_hash: str) -> bytes:
    [(found,)] = await db.query("SELECT parsed FROM worlds WHERE hash = ?", world_hash)
    return bytes(found)


async def original(db: Connection, world_hash: str) -> bytes:
    [(found,)] = await db.query("SELECT original FROM worlds WHERE hash = ?", world_hash)
    return bytes(found)
