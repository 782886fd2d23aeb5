"""Stores saved games. Each is a state that does not grow, with columns that say whose it is and how it stands."""

import secrets
from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from bot.engine import _
from bot.storage.database import Connection, Row, Statement, Write, columns, columns_of, insert
from bot.storage.tables.maps import LIBRARY


class Status(StrEnum):
    PLAYING = "playing"
    QUIT = "quit"  # it can be resumed
    CLOSED = "closed"  # quit for good
    WON = "won"
    LOST = "lost"
    ENDED = "ended"  # and the game does not say how it went
    DAMAGED = "damaged"


class Save(Struct, frozen=True, kw_only=True, array_like=True):
    id: int
    player_id: int | None
    party_id: int | None = None
    game: str
    mode: str
    map_name: str
    map_guild_id: int | None = None  # None for a bundled map
    world_hash: str
    seeded: int = 0  # the player chose the seed, or a past day's hunt
    daily: str | None = None  # the day of a daily hunt or siege, as 2026-01-31
    started_at: int
    # A turn changes only the fields from here on.
    revision: Annotated[int, Meta(ge=0)] = 0  # for optimistic locking: every write raises it by one
    name: str
    state_format: int = 1  # the game's own `state_version`
    state: str
    turn: int = 0
    status: Status = Status.PLAYING
    cheated: int = 0
    hinted_turn: int | None = None
    public_in: int | None = None  # the channel where public cards were asked for; 0 if private ones were
    debrief: str | None = None
    played_at: int

    @property
    def aided(self) -> bool:
        return bool(self.seeded or self.cheated or self.hinted_turn is not None)

    @property
    def is_shared(self) -> bool:
        """Return whether a party plays this one save together. A racer's save belongs to a party, but is not shared."""
        return self.party_id == self.id

    @property
    def display_name(self) -> str:
        """Return the name that the game calls its player. A shared game has no one player."""
        return self.name or _("The Party")

    def is_overdue(self, today: date) -> bool:
        """Return whether this is a daily game from before yesterday, which is too late to rank."""
        return self.daily is not None and self.daily < (today - timedelta(days=1)).isoformat()


class DamagedSave(Exception):
    """Signals that a save cannot be read."""

    def __init__(self, save_id: int) -> None:
        super().__init__(save_id)
        self.save_id = save_id


FIELDS = Save.__struct_fields__
SELECTED = ", ".join(f"saves.{name}" for name in FIELDS)
_SOLO = "player_id = ? AND party_id IS NULL"
_COLUMNS, _FIRST_CHANGING = columns_of(Save), FIELDS.index("revision")
_CREATE = structs.replace(insert("saves", _COLUMNS, "DO NOTHING RETURNING id"), stage=0, required=True)
_REVISE = Statement(
    f"UPDATE saves SET {', '.join(f'{name} = batch.{name}' for name in FIELDS[_FIRST_CHANGING:])} FROM batch"
    " WHERE saves.id = batch.id AND saves.revision = batch.revision - 1 RETURNING saves.id",
    (_COLUMNS[0], *_COLUMNS[_FIRST_CHANGING:]),
    stage=0,
    required=True,
)


def put(save: Save) -> Write:
    """Return the write that stores a new save, or a save's next revision.

    Its commit fails if the save has been changed or deleted since the previous revision was read.
    """
    row = structs.astuple(save)
    return Write(_REVISE, (save.id, *row[_FIRST_CHANGING:])) if save.revision else Write(_CREATE, row)


def new_id(now: float) -> int:
    """Return a new id, made of the time and random bits.

    No id comes twice, even after a restore, so a button on an old message can never reach a new game.
    """
    return int(now * 1000) << 20 | secrets.randbits(20)


def from_row(row: Row) -> Save:
    try:
        return msgspec.convert(tuple(row), Save)
    except msgspec.ValidationError as error:
        raise DamagedSave(row[0]) from error


async def find(db: Connection, save_id: int) -> Save | None:
    rows = await db.query(f"SELECT {SELECTED} FROM saves WHERE id = ?", save_id)
    return from_row(rows[0]) if rows else None


async def unfinished(db: Connection, player_id: int, game: str, map_name: str, guild_id: int | None) -> Save | None:
    """Return the player's latest game under way on a map of this name: bundled, in the library or this server's."""
    rows = await db.query(
        f"SELECT {SELECTED} FROM saves WHERE {_SOLO} AND game = ? AND map_name = ? AND status = 'playing'"
        f" AND daily IS NULL AND (map_guild_id IS NULL OR map_guild_id IN (?, {LIBRARY}))"
        " ORDER BY id = (SELECT current_save FROM players WHERE players.id = player_id) DESC, played_at DESC, id DESC"
        " LIMIT 1",
        player_id, game, map_name, guild_id,
    )  # fmt: skip
    return from_row(rows[0]) if rows else None


class Listing(Struct, frozen=True):
    """Holds enough of a save to list it, even a damaged one."""

    id: int
    game: str
    mode: str
    map_name: str
    name: str
    turn: int
    status: str
    daily: str | None


_TO_LIST = f"{_SOLO} AND (daily IS NULL OR status IN ('playing', 'quit'))"  # /daily has the finished ones
_LISTED = f"SELECT {', '.join(Listing.__struct_fields__)} FROM saves WHERE {_TO_LIST}"


async def listing(db: Connection, player_id: int, save_id: int) -> Listing | None:
    rows = await db.query(f"{_LISTED} AND id = ?", player_id, save_id)
    return Listing(*rows[0]) if rows else None


async def listings(db: Connection, player_id: int, offset: int, limit: int) -> Sequence[Listing]:
    """Return a page of a player's games: those under way, then those quit, then the rest, the latest first."""
    rows = await db.query(
        f"{_LISTED} ORDER BY status = 'playing' DESC, status = 'quit' DESC, played_at DESC, id DESC LIMIT ? OFFSET ?",
        player_id, limit, offset,
    )  # fmt: skip
    return [Listing(*row) for row in rows]


async def count(db: Connection, player_id: int) -> int:
    [(total,)] = await db.query(f"SELECT count(*) FROM saves WHERE {_TO_LIST}", player_id)
    return int(total)


async def count_unfinished(db: Connection, player_id: int) -> int:
    """Return how many of a player's games are under way or can be resumed.

    Daily hunts are left out, so that abandoned ones never stand in the way of another game.
    """
    sql = f"SELECT count(*) FROM saves WHERE {_SOLO} AND daily IS NULL AND status IN ('playing', 'quit')"
    [(total,)] = await db.query(sql, player_id)
    return int(total)


def set_world(save_id: int, world_hash: str) -> Write:
    sql = "UPDATE saves SET world_hash = batch.world_hash FROM batch WHERE saves.id = batch.id"
    return Write(Statement(sql, columns(id=int, world_hash=str)), (save_id, world_hash))


async def newest_start(db: Connection) -> int | None:
    rows = await db.query("SELECT started_at FROM saves ORDER BY id DESC LIMIT 1")
    return rows[0][0] if rows else None


async def delete(tx: Connection, save_id: int, player_id: int) -> bool:
    return bool(await tx.query(f"DELETE FROM saves WHERE id = ? AND {_SOLO} RETURNING id", save_id, player_id))


async def mark_damaged(tx: Connection, save_id: int) -> None:
    """Keep a damaged row for repair, out of the way of `/play`."""
    await tx.query("UPDATE saves SET status = 'damaged' WHERE id = ?", save_id)


async def daily(db: Connection, player_id: int, day: str, game: str) -> Save | None:
    rows = await db.query(
        f"SELECT {SELECTED} FROM saves WHERE {_SOLO} AND daily = ? AND game = ?", player_id, day, game
    )
    return from_row(rows[0]) if rows else None


async def daily_status(db: Connection, player_id: int, day: str, game: str) -> str | None:
    rows = await db.query(f"SELECT status FROM saves WHERE {_SOLO} AND daily = ? AND game = ?", player_id, day, game)
    return rows[0][0] if rows else None
