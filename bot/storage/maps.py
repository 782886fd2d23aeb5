"""The maps that servers have loaded, and their versions."""

from collections.abc import Sequence

from msgspec import Struct

from bot.storage.database import Connection


class Version(Struct, frozen=True):
    guild_id: int
    name: str
    version: int
    world_hash: str
    filename: str
    format: str
    rooms: int
    suits: str
    draft: int
    loaded_at: int

    def suits_game(self, game: str) -> bool:
        return game in self.suits.split()


_SELECTED = ", ".join(f"v.{name}" for name in Version.__struct_fields__)


async def playable(db: Connection, guild_id: int, *, drafts: bool) -> Sequence[Version]:
    """The version of each map that a new game would use, by name."""
    chosen = "coalesce(maps.draft_version, maps.live_version)" if drafts else "maps.live_version"
    rows = await db.query(
        f"SELECT {_SELECTED} FROM maps JOIN map_versions AS v"
        f" ON v.guild_id = maps.guild_id AND v.name = maps.name AND v.version = {chosen}"
        " WHERE maps.guild_id = ? ORDER BY maps.name",
        guild_id,
    )
    return [Version(*row) for row in rows]
