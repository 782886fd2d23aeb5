"""Single facts about this bot, shared by all its processes."""

from bot.storage.database import Connection


async def get(db: Connection, key: str) -> str | None:
    rows = await db.query("SELECT value FROM installation WHERE key = ?", key)
    return rows[0][0] if rows else None


async def put(tx: Connection, key: str, value: str) -> None:
    await tx.query(
        "INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
        key, value,
    )  # fmt: skip


async def set_default(tx: Connection, key: str, value: str) -> str:
    """The value that the first caller ever proposed."""
    await tx.query("INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT DO NOTHING", key, value)
    return await get(tx, key) or value
