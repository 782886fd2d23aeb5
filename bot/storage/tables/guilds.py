"""What a server has chosen, and whether the bot is still in it."""

from collections.abc import Callable, Sequence
from enum import StrEnum

import msgspec
from msgspec import Struct

from bot.storage.database import Connection, Transaction, columns


class PublicCards(StrEnum):
    ALLOWED = "allowed"
    DEFAULT = "default"
    NEVER = "never"


class GuildSettings(Struct, frozen=True, omit_defaults=True):
    channels: tuple[int, ...] = ()  # where play is allowed; none means everywhere
    public_cards: PublicCards = PublicCards.ALLOWED
    cheating: bool = True
    map_role: int | None = None
    default_maps: dict[str, str] = {}  # by game


_DEFAULTS = GuildSettings()
_PRESENCE = columns(id=int, left_at=int)


def decode_settings(stored: str | None) -> GuildSettings:
    return msgspec.json.decode(stored, type=GuildSettings) if stored and stored != "{}" else _DEFAULTS


async def change_settings(
    tx: Transaction, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
) -> GuildSettings:
    """Apply `change` to the settings as they stand now, so that it undoes no other admin's."""
    await tx.lock(guild_id)
    rows = await tx.query("SELECT settings FROM guilds WHERE id = ?", guild_id)
    settings = change(decode_settings(rows[0][0] if rows else None))
    await tx.query(
        "INSERT INTO guilds (id, settings) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET settings = excluded.settings",
        guild_id, msgspec.json.encode(settings).decode(),
    )  # fmt: skip
    return settings


async def presence(db: Connection) -> dict[int, int | None]:
    """When the bot left each server that it ever joined, or None if it has not."""
    return {row[0]: row[1] for row in await db.query("SELECT id, left_at FROM guilds WHERE joined = 1")}


async def set_presence(tx: Connection, left_at: Sequence[tuple[int, int | None]]) -> None:
    await tx.query_batch(
        "INSERT INTO guilds (id, left_at, joined) SELECT id, left_at, 1 FROM batch WHERE true"
        " ON CONFLICT (id) DO UPDATE SET left_at = excluded.left_at, joined = 1",
        _PRESENCE, left_at,
    )  # fmt: skip
