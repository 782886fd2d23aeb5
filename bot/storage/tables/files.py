"""Stores the files that a game keeps for a player from one game to the next, such as a story's own saves."""

from base64 import b64decode, b64encode
from collections.abc import Mapping

from msgspec import Struct

from bot.storage.database import Connection, Statement, Write, columns, upsert

_KEY = columns(owner_id=int, world_hash=str, name=str)
_PUT = upsert("files", (*_KEY, *columns(save_id=int, data=str)), keys=len(_KEY))
_DELETE = Statement(
    "DELETE FROM files WHERE (owner_id, world_hash, name) IN (SELECT owner_id, world_hash, name FROM batch)", _KEY
)


class Folder(Struct, frozen=True):
    """Identifies one player's files for one map. A party's files belong to its save, and are deleted with it."""

    player_id: int | None
    save_id: int
    world_hash: str

    async def read(self, db: Connection) -> dict[str, bytes]:
        rows = await db.query("SELECT name, data FROM files WHERE owner_id = ? AND world_hash = ?", *self._key)
        return {name: b64decode(data) for name, data in sorted(map(tuple, rows))}

    def writes(self, changes: Mapping[str, bytes | None]) -> tuple[Write, ...]:
        save_id = None if self.player_id else self.save_id
        return tuple(
            Write(_DELETE, (*self._key, name))
            if data is None
            else Write(_PUT, (*self._key, name, save_id, b64encode(data).decode()))
            for name, data in changes.items()
        )

    @property
    def _key(self) -> tuple[int, str]:
        return self.player_id or self.save_id, self.world_hash
