"""Stores parties and their members. A write succeeds only if the party's revision is still the one that was read."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns, columns_of, insert, upsert
from bot.storage.tables import saves
from bot.storage.tables.saves import Save, Status

IDLE_SECONDS = 7 * 86_400  # after which a party does not count toward the limit on open ones


class Mode(StrEnum):
    ANYONE = "anyone"
    TURNS = "turns"
    VOTE = "vote"
    DRIVER = "driver"
    RACE = "race"


class Presence(StrEnum):
    IN = "in"
    OUT = "out"
    REMOVED = "removed"  # and may not come back


class Party(Struct, frozen=True, kw_only=True, array_like=True):
    id: int
    guild_id: int
    channel_id: int
    mode: Mode
    seconds: int  # of a vote or a race, or until an idle player is skipped
    player_id: int | None  # the starter
    revision: int = 0
    ended: int = 0
    deadline: int | None = None  # of the turn, the vote or the race under way, or of its lobby
    next_place: int = 0  # the first member from this place on has the turn, or drives
    waiting_since: int  # for that member
    actor_id: int | None = None  # who acted last
    deed: str = ""  # what they did, as JSON that names nobody
    previous_state: str | None = None  # the state in which they chose, for the label of their choice
    played_at: int
    language: str = ""  # of its card: the server's, when it opened
    lobby: int = 0  # a race whose members start together
    started: int = 1
    round: int = 1  # each round of a race is a party of its own
    rounds: int = 1
    next_id: int | None = None  # the next round, or the rematch
    things_on: int = 0
    parent_id: int = 0  # if it is played in a thread with a message for each turn, the channel of that thread


class Member(Struct, frozen=True, kw_only=True, array_like=True):
    party_id: int
    player_id: int
    name: str
    place: int  # in the order of joining
    presence: Presence = Presence.IN
    acted: int = 0  # the party's revision at their last ballot or racing turn, which settles ties
    ballot: str | None = None  # an action
    # A racer's own save, and how it stands.
    save_id: int | None = None
    outcome: Status = Status.PLAYING
    turns: int = 0
    score: int = 0
    unranked: int = 0
    points: int = 0  # from earlier rounds
    missed: int = 0  # turns or votes in a row that ran out without them
    requests: str = ""  # the ids of their latest interactions, so that one which Discord delivers twice counts once


_PARTY, _MEMBER = Party.__struct_fields__, Member.__struct_fields__
_MEMBER_NAMES = ", ".join(_MEMBER)
_FIND = (
    f"SELECT {', '.join(f'parties.{name}' for name in _PARTY)}, {saves.SELECTED}"
    " FROM parties JOIN saves ON saves.id = parties.id WHERE parties.id = ?"
)
_COLUMNS = columns_of(Party)
_CREATE = structs.replace(insert("parties", _COLUMNS), stage=1)
_REVISE = Statement(
    f"UPDATE parties SET {', '.join(f'{name} = batch.{name}' for name in _PARTY[1:])} FROM batch"
    " WHERE parties.id = batch.id AND parties.revision = batch.read_revision RETURNING parties.id",
    (*_COLUMNS, *columns(read_revision=int)),
    stage=1,
    required=True,
)
_CLOSE_SAVES = Statement(
    "UPDATE saves SET status = 'closed', revision = revision + 1"
    " WHERE party_id IN (SELECT id FROM batch) AND status = 'playing'",
    columns(id=int),
)
_PUT_MEMBERS = upsert("party_members", columns_of(Member), keys=2)


async def find(db: Connection, party_id: int) -> tuple[Party, Save] | None:
    rows = await db.query(_FIND, party_id)
    if not rows:
        return None
    row = tuple(rows[0])
    return msgspec.convert(row[: len(_PARTY)], Party), saves.from_row(row[len(_PARTY) :])


async def members(db: Connection, party_id: int) -> tuple[Member, ...]:
    rows = await db.query(f"SELECT {_MEMBER_NAMES} FROM party_members WHERE party_id = ? ORDER BY place", party_id)
    return msgspec.convert([tuple(row) for row in rows], tuple[Member, ...])


async def nearest(db: Connection, guild_id: int, channel_id: int, player_id: int) -> int | None:
    """Return the party in a channel that someone most likely means: open, with them in it, and played last."""
    rows = await db.query(
        "SELECT id FROM parties WHERE guild_id = ? AND channel_id = ? ORDER BY ended, NOT EXISTS ("
        "SELECT 1 FROM party_members WHERE party_id = parties.id AND party_members.player_id = ? AND presence = 'in'"
        "), played_at DESC, id DESC LIMIT 1",
        guild_id, channel_id, player_id,
    )  # fmt: skip
    return rows[0][0] if rows else None


async def commanded_save(
    db: Connection, guild_id: int, channel_id: int, player_id: int, chosen: int | None, now: int
) -> Save | None:
    """Return the game of an open party that someone is in: the chosen one, this channel's, or the last played.

    An idle party in another channel is left out, since its member has probably forgotten it.
    """
    rows = await db.query(
        f"SELECT {saves.SELECTED} FROM party_members CROSS JOIN parties CROSS JOIN saves"
        " WHERE party_members.player_id = ? AND presence = 'in' AND parties.id = party_members.party_id AND ended = 0"
        " AND guild_id = ? AND saves.id = coalesce(party_members.save_id, parties.id)"
        " AND (parties.id = ? OR channel_id = ? OR parties.played_at > ?)"
        " ORDER BY parties.id = ? DESC, channel_id = ? DESC, parties.played_at DESC, parties.id DESC LIMIT 1",
        player_id, guild_id, chosen or 0, channel_id, now - IDLE_SECONDS, chosen or 0, channel_id,
    )  # fmt: skip
    return saves.from_row(rows[0]) if rows else None


async def taking_chat(db: Connection, guild_id: int, channel_id: int, *, only_threads: bool) -> int | None:
    """Return the open shared game that was played last in a channel, if it has one."""
    rows = await db.query(
        "SELECT id FROM parties WHERE guild_id = ? AND channel_id = ? AND ended = 0 AND mode <> 'race'"
        " AND parent_id >= ? ORDER BY played_at DESC, id DESC LIMIT 1",
        guild_id, channel_id, int(only_threads),
    )  # fmt: skip
    return rows[0][0] if rows else None


async def thread_save(db: Connection, guild_id: int, channel_id: int, player_id: int) -> Save | None:
    """Return the game of the open party whose thread this is, if someone is in it."""
    rows = await db.query(
        f"SELECT {saves.SELECTED} FROM parties CROSS JOIN party_members CROSS JOIN saves"
        " WHERE guild_id = ? AND channel_id = ? AND parent_id <> 0 AND ended = 0"
        " AND party_members.party_id = parties.id AND party_members.player_id = ? AND presence = 'in'"
        " AND saves.id = coalesce(party_members.save_id, parties.id) ORDER BY parties.played_at DESC LIMIT 1",
        guild_id, channel_id, player_id,
    )  # fmt: skip
    return saves.from_row(rows[0]) if rows else None


async def joined_by(db: Connection, player_id: int, guild_id: int = 0) -> list[int]:
    """Return the open parties that someone is in, in one server or in all."""
    rows = await db.query(
        "SELECT id FROM party_members JOIN parties ON id = party_id"
        " WHERE party_members.player_id = ? AND presence = 'in' AND ended = 0"
        " AND CAST(? AS BIGINT) IN (guild_id, 0)",
        player_id, guild_id,
    )  # fmt: skip
    return [party_id for (party_id,) in rows]


class Listing(Struct, frozen=True):
    """Holds enough of an open party to offer it in a menu."""

    id: int
    channel_id: int
    game: str
    map_name: str
    turn: int
    played_at: int
    is_theirs: int  # the player who asked is in it, or started it


async def listings(db: Connection, guild_id: int, player_id: int) -> list[Listing]:
    """Return a server's open parties: this player's first, and then the last played first."""
    rows = await db.query(
        "SELECT parties.id, channel_id, game, map_name, turn, parties.played_at, CASE WHEN parties.player_id = ?"
        " OR EXISTS (SELECT 1 FROM party_members WHERE party_members.party_id = parties.id"
        " AND party_members.player_id = ? AND presence = 'in') THEN 1 ELSE 0 END"
        " FROM parties JOIN saves ON saves.id = parties.id WHERE guild_id = ? AND ended = 0"
        " ORDER BY 7 DESC, 6 DESC, 1 DESC",
        player_id, player_id, guild_id,
    )  # fmt: skip
    return [Listing(*row) for row in rows]


async def count_active(db: Connection, guild_id: int, starter_id: int, now: int) -> tuple[int, int]:
    """Return how many of a server's parties are open and not idle, and how many of those this person started."""
    [(total, theirs)] = await db.query(
        "SELECT count(*), count(*) FILTER (WHERE player_id = ?) FROM parties"
        " WHERE guild_id = ? AND ended = 0 AND played_at > ?",
        starter_id, guild_id, now - IDLE_SECONDS,
    )  # fmt: skip
    return total, theirs


def create(party: Party) -> Write:
    return Write(_CREATE, msgspec.to_builtins(party))


def revise(party: Party, read_revision: int) -> Write:
    """Return the write that stores a party's next revision. Its commit fails if another was stored first."""
    return Write(_REVISE, (*msgspec.to_builtins(party), read_revision))


def put_member(member: Member) -> Write:
    return Write(_PUT_MEMBERS, structs.astuple(member))


def close_saves(party_id: int) -> Write:
    """Return the write that stops every game of a party that has ended."""
    return Write(_CLOSE_SAVES, (party_id,))


async def mark_damaged(tx: Connection, party_id: int) -> None:
    """End a party whose save cannot be read, and ask for no more work on it."""
    await tx.query(
        "UPDATE parties SET ended = 1, announced = 1, deadline = NULL, shown = revision WHERE id = ?", party_id
    )


async def prune(tx: Connection, ended_before: int) -> None:
    await _delete(tx, "ended = 1 AND played_at < ?", ended_before)


async def forget_guild(tx: Connection, guild_id: int) -> None:
    await _delete(tx, "guild_id = ?", guild_id)


async def export(db: Connection, player_id: int) -> dict[str, list[dict[str, Any]]]:
    """Return what is stored of one person, by table. It names nobody else, and holds no game's state."""
    joined = await db.query(f"SELECT {_MEMBER_NAMES} FROM party_members WHERE player_id = ?", player_id)
    involved = await db.query(
        "SELECT id, guild_id, channel_id, mode, CASE WHEN player_id = ? THEN player_id END,"
        " CASE WHEN actor_id = ? THEN actor_id END, CASE WHEN actor_id = ? THEN deed END FROM parties"
        " WHERE player_id = ? OR actor_id = ? OR id IN (SELECT party_id FROM party_members WHERE player_id = ?)",
        *[player_id] * 6,
    )
    names = ("id", "guild_id", "channel_id", "mode", "player_id", "actor_id", "deed")
    return {
        "parties": [dict(zip(names, row, strict=True)) for row in involved],
        "party_members": [dict(zip(_MEMBER, row, strict=True)) for row in joined],
    }


async def forget(tx: Connection, player_id: int) -> None:
    """Take someone out of every party, with their racing saves. The new revision gets each card redrawn."""
    theirs = "FROM party_members WHERE party_members.player_id = ?"
    await tx.query(
        "UPDATE parties SET revision = revision + 1, player_id = nullif(player_id, ?), actor_id = nullif(actor_id, ?),"
        " deed = CASE WHEN actor_id = ? THEN '' ELSE deed END,"
        " deadline = CASE WHEN mode <> 'vote' OR EXISTS (SELECT 1 FROM party_members WHERE party_id = parties.id"
        " AND party_members.player_id <> ? AND ballot IS NOT NULL) THEN deadline END"
        f" WHERE player_id = ? OR actor_id = ? OR id IN (SELECT party_id {theirs})",
        *[player_id] * 7,
    )
    await tx.query(f"DELETE FROM saves WHERE id IN (SELECT save_id {theirs})", player_id)
    await tx.query(f"DELETE {theirs}", player_id)


async def _delete(tx: Connection, where: str, *values: int) -> None:
    """Delete parties by deleting their saves, from which all their other rows cascade."""
    await tx.query(f"DELETE FROM saves WHERE party_id IN (SELECT id FROM parties WHERE {where})", *values)
