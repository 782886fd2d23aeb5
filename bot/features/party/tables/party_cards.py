"""Stores where each party's public card is, and whether it is up to date. None of this raises the party's revision."""

from collections.abc import Collection

from msgspec import Struct

from bot.storage.database import Connection, Statement, Write, columns


class CardMessage(Struct, frozen=True):
    id: int  # the party's
    guild_id: int
    channel_id: int  # of the message, which is the party's old channel until a moved party's new card is sent
    message_id: int | None  # None until Discord has said
    editable: int  # 0 once Discord has refused, until there is a new message
    shown: int  # the last revision that the message is known to have shown
    revision: int
    deadline: int | None
    language: str
    to_announce: bool  # the party has ended, and no message has said so yet
    in_thread: bool  # so each turn is a message of its own
    posted: int  # the last turn that has its message, or -1 if the card is due as a new message
    turn: int

    @property
    def to_post(self) -> bool:
        return self.posted < (self.turn if self.in_thread else 0)


_SELECT = (
    "SELECT id, guild_id, coalesce(card_channel_id, channel_id), message_id, editable, shown, revision, deadline,"
    " language, ended = 1 AND announced = 0, parent_id <> 0, posted,"
    " (SELECT turn FROM saves WHERE saves.id = parties.id) FROM parties"
)
_POST_AGAIN, _REOPEN = (
    Statement(f"UPDATE parties SET {change} WHERE id IN (SELECT id FROM batch)", columns(id=int))
    for change in ("posted = -1", "announced = 0")
)


async def find(db: Connection, party_id: int) -> CardMessage | None:
    rows = await db.query(f"{_SELECT} WHERE id = ?", party_id)
    return CardMessage(*rows[0]) if rows else None


async def due(db: Connection, now: int, also: Collection[int]) -> list[CardMessage]:
    """Return the cards whose deadline has passed or that may be out of date, and those of the parties in `also`."""
    rows = [
        *await db.query(f"{_SELECT} WHERE deadline <= ? UNION {_SELECT} WHERE shown < revision", now),
        *await db.query_batch(f"{_SELECT} WHERE id IN (SELECT id FROM batch)", columns(id=int), list(zip(also))),
    ]
    return list({row[0]: CardMessage(*row) for row in rows}.values())


async def next_deadline(db: Connection, now: int) -> int | None:
    [(deadline,)] = await db.query("SELECT min(deadline) FROM parties WHERE deadline > ?", now)
    return None if deadline is None else int(deadline)


async def move(tx: Connection, party_id: int, message_id: int) -> None:
    """Make a message the party's card, unless a newer one is. Discord's ids rise with time."""
    await tx.query(
        "UPDATE parties SET message_id = ?, card_channel_id = channel_id, editable = 1"
        " WHERE id = ? AND coalesce(message_id, 0) < ?",
        message_id, party_id, message_id,
    )  # fmt: skip


def post_again(party_id: int) -> Write:
    """Return the write that makes a party's card due as a new message."""
    return Write(_POST_AGAIN, (party_id,))


def reopen(party_id: int) -> Write:
    """Return the write that makes the announcement due again when a party next ends."""
    return Write(_REOPEN, (party_id,))


async def mark_posted(tx: Connection, party_id: int, turn: int) -> None:
    await tx.query("UPDATE parties SET posted = ? WHERE id = ?", turn, party_id)


async def mark_shown(tx: Connection, party_id: int, revision: int) -> None:
    await tx.query("UPDATE parties SET shown = ? WHERE id = ?", revision, party_id)


async def mark_refused(tx: Connection, party_id: int, message_id: int) -> None:
    await tx.query("UPDATE parties SET editable = 0 WHERE id = ? AND message_id = ?", party_id, message_id)


async def mark_announced(tx: Connection, party_id: int) -> None:
    await tx.query("UPDATE parties SET announced = 1 WHERE id = ?", party_id)
