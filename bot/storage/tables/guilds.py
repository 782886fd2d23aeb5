"""Stores each server's settings, and whether the bot is still in it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from hashlib import sha256

import msgspec
from msgspec import Struct

from bot.storage.database import Connection, Transaction, Write, columns, upsert


class PublicCards(StrEnum):
    ALLOWED = "allowed"
    DEFAULT = "default"
    NEVER = "never"


class Featured(Struct, frozen=True):
    """Describes a featured map, which has a board for the games that end between two times."""

    game: str
    mode: str
    map_name: str
    since: int
    until: int

    def ended_by(self, now: int) -> "Featured":
        """Return the same choice with its time cut short, so that it leaves the menus and keeps its board."""
        return msgspec.structs.replace(self, until=min(self.until, now))


class GuildSettings(Struct, frozen=True, omit_defaults=True):
    channels: tuple[int, ...] = ()  # where play is allowed; none means everywhere
    public_cards: PublicCards = PublicCards.ALLOWED
    cheating: bool = True
    map_role: int | None = None
    default_maps: dict[str, str] = {}  # by game
    time_zone: str = ""  # of its days and seasons; empty for the bot's
    language: str = ""  # of shared cards and posts; empty for the server's on Discord
    custom_names: bool = True  # on public cards and shares
    featured: Featured | None = None
    off: frozenset[str] = frozenset()  # the games and features that an admin has turned off
    barred: frozenset[str] = frozenset()  # a `bar_mark` each. It is here so that no turn needs another query

    def bars(self, guild_id: int | None, player_id: int) -> bool:
        return bool(self.barred and guild_id) and bar_mark(guild_id or 0, player_id) in self.barred


_DEFAULTS = GuildSettings()
_PRESENCE = columns(id=int, left_at=int)
_USED = upsert("guilds", columns(id=int, used_at=int, joined=int, left_at=int))


def bar_mark(guild_id: int, player_id: int) -> str:
    """Return the hash that stands for a barred member. It stays when they delete their data."""
    return sha256(f"{guild_id} {player_id}".encode()).hexdigest()[:16]


def decode_settings(stored: str | None) -> GuildSettings:
    return msgspec.json.decode(stored, type=GuildSettings) if stored and stored != "{}" else _DEFAULTS


async def settings_of(db: Connection, guild_id: int) -> GuildSettings:
    rows = await db.query("SELECT settings FROM guilds WHERE id = ?", guild_id)
    return decode_settings(rows[0][0] if rows else None)


async def change_settings(
    tx: Transaction, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
) -> GuildSettings:
    """Apply `change` to the settings as they stand now, so that it undoes no other admin's."""
    await tx.lock(guild_id)
    settings = change(await settings_of(tx, guild_id))
    await tx.query(
        "INSERT INTO guilds (id, settings) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET settings = excluded.settings",
        guild_id, msgspec.json.encode(settings).decode(),
    )  # fmt: skip
    return settings


async def presence(db: Connection) -> dict[int, int | None]:
    """Return when the bot left each server that it ever joined, or None for one that it is still in."""
    return {row[0]: row[1] for row in await db.query("SELECT id, left_at FROM guilds WHERE joined = 1")}


async def set_presence(tx: Connection, left_at: Sequence[tuple[int, int | None]]) -> None:
    await tx.query_batch(
        "INSERT INTO guilds (id, left_at, joined) SELECT id, left_at, 1 FROM batch WHERE true"
        " ON CONFLICT (id) DO UPDATE SET left_at = excluded.left_at, joined = 1",
        _PRESENCE, left_at,
    )  # fmt: skip


def used(guild_id: int, now: int) -> Write:
    """Return the write that notes a command in a server which has the bot's commands but not the bot."""
    return Write(_USED, (guild_id, now, 0, None))


async def unused_since(tx: Connection, since: int, now: int) -> list[int]:
    """Return the servers without the bot that have used no command since then. Those never timed are timed from now."""
    await tx.query("UPDATE guilds SET used_at = ? WHERE joined = 0 AND used_at IS NULL", now)
    return [row[0] for row in await tx.query("SELECT id FROM guilds WHERE joined = 0 AND used_at <= ?", since)]
