"""Stores the remarks that a party keeps."""

from msgspec import Struct, structs

from bot.storage.database import Connection, Write, columns_of, insert


class Note(Struct, frozen=True):
    party_id: int
    id: int  # that of the request that made it, so that one which Discord delivers twice is kept once
    turn: int  # after which it was made
    player_id: int
    name: str
    text: str


_ADD = insert("party_notes", columns_of(Note), "DO NOTHING")


def add(note: Note) -> Write:
    return Write(_ADD, structs.astuple(note))


async def of_party(db: Connection, party_id: int) -> list[Note]:
    """Return a party's notes, the earliest first."""
    sql = f"SELECT {', '.join(Note.__struct_fields__)} FROM party_notes WHERE party_id = ? ORDER BY turn, id"
    return [Note(*row) for row in await db.query(sql, party_id)]
