"""Stores single facts about this installation, which all its processes share."""

import hmac
import secrets

from bot.storage.database import Connection

_SECRET = "daily_secret"


async def get(db: Connection, key: str) -> str | None:
    rows = await db.query("SELECT value FROM installation WHERE key = ?", key)
    return rows[0][0] if rows else None


async def put(tx: Connection, key: str, value: str) -> None:
    await tx.query(
        "INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
        key, value,
    )  # fmt: skip


async def make_secret(tx: Connection) -> None:
    """Give this installation its secret key, unless it has one."""
    sql = "INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT DO NOTHING"
    await tx.query(sql, _SECRET, secrets.token_hex(32))


async def keyed_hash(db: Connection, message: str) -> str:
    """Return a hash of the message that nobody can work out without this installation's secret key."""
    [(secret,)] = await db.query("SELECT value FROM installation WHERE key = ?", _SECRET)
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()[:32]
