"""Stores the maps that servers have loaded, and their versions."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, placeholders

LIBRARY = 0  # in place of a server's id, for the maps that every server has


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
    title: str = ""
    author: str = ""
    quota_bytes: int = 0
    blurb: str = ""
    source: str = ""  # its id at IFDB or its path in the IF Archive, if it was added from there

    def suits_game(self, game: str) -> bool:
        return game in self.suits.split()


_SELECTED = ", ".join(f"v.{name}" for name in Version.__struct_fields__)


async def playable(db: Connection, guild_id: int, *, drafts: bool) -> Sequence[Version]:
    """Return the version of each map that a new game would use. Of two with one name, the library's comes first."""
    sql = f"{_in_use(drafts)} WHERE maps.guild_id IN (?, {LIBRARY}) ORDER BY maps.name, maps.guild_id"
    return [Version(*row) for row in await db.query(sql, guild_id)]


async def stories_played_by(db: Connection, player_id: int) -> Sequence[Version]:
    """Return the live version of each server's story that a player has a game of, alone or in a party."""
    rows = await db.query(
        f"{_in_use(drafts=False)} WHERE v.suits = 'story' AND (maps.guild_id, maps.name) IN ("
        " SELECT map_guild_id, map_name FROM saves WHERE player_id = ? UNION SELECT map_guild_id, map_name"
        " FROM party_members JOIN saves ON saves.id = party_members.party_id WHERE party_members.player_id = ?"
        ") ORDER BY v.loaded_at",
        player_id, player_id,
    )  # fmt: skip
    return [Version(*row) for row in rows]


async def successor(db: Connection, guild_id: int, name: str, world_hash: str, *, drafts: bool) -> Version | None:
    """Return the version that a new game would use, if it is later than the one with this content."""
    rows = await db.query(
        f"{_in_use(drafts)} WHERE maps.guild_id = ? AND maps.name = ? AND NOT EXISTS (SELECT 1 FROM map_versions AS old"
        " WHERE old.guild_id = v.guild_id AND old.name = v.name AND old.world_hash = ? AND old.version >= v.version)",
        guild_id, name, world_hash,
    )  # fmt: skip
    return Version(*rows[0]) if rows else None


def _in_use(drafts: bool) -> str:
    chosen = "coalesce(maps.draft_version, maps.live_version)" if drafts else "maps.live_version"
    return (
        f"SELECT {_SELECTED} FROM maps JOIN map_versions AS v"
        f" ON v.guild_id = maps.guild_id AND v.name = maps.name AND v.version = {chosen}"
    )


async def versions(db: Connection, guild_id: int, name: str) -> Sequence[Version]:
    """Return all the versions of a map that are kept, the newest first."""
    sql = f"SELECT {_SELECTED} FROM map_versions AS v WHERE guild_id = ? AND name = ? ORDER BY version DESC"
    return [Version(*row) for row in await db.query(sql, guild_id, name)]


async def quota_used(db: Connection, guild_id: int) -> int:
    """Return the bytes of a server's stories, and of the removed files that are kept because a game needs them."""
    [(listed,)] = await db.query("SELECT coalesce(sum(quota_bytes), 0) FROM map_versions WHERE guild_id = ?", guild_id)
    [(removed,)] = await db.query(
        "SELECT coalesce(sum(length(original)), 0) FROM worlds WHERE hash IN (SELECT world_hash FROM saves"
        " WHERE map_guild_id = ? EXCEPT SELECT world_hash FROM map_versions WHERE guild_id = ?)",
        guild_id, guild_id,
    )  # fmt: skip
    return int(listed) + int(removed)


async def add(tx: Connection, version: Version, kept: int) -> None:
    """Make it the one in use, and forget all but the newest `kept` and the live one."""
    key = version.guild_id, version.name
    await tx.query("INSERT INTO maps (guild_id, name) VALUES (?, ?) ON CONFLICT DO NOTHING", *key)
    values = structs.astuple(version)
    await tx.query(
        f"INSERT INTO map_versions ({', '.join(Version.__struct_fields__)}) VALUES ({placeholders(values)})",
        *values,
    )
    await use(tx, version)
    await tx.query(
        "DELETE FROM map_versions WHERE guild_id = ? AND name = ? AND version <= ?"
        " AND version <> (SELECT coalesce(live_version, 0) FROM maps WHERE guild_id = ? AND name = ?)",
        *key, version.version - kept, *key,
    )  # fmt: skip


async def use(tx: Connection, version: Version) -> None:
    """Make a version the one that new games use.

    A draft stands beside the live version, and any other replaces both.
    """
    chosen = "draft_version = ?" if version.draft else "live_version = ?, draft_version = NULL"
    sql = f"UPDATE maps SET {chosen} WHERE guild_id = ? AND name = ?"
    await tx.query(sql, version.version, version.guild_id, version.name)


async def remove(tx: Connection, guild_id: int, name: str, asked_at: int) -> bool:
    """Remove a map, unless a version was loaded after `asked_at`, which whoever asked has not seen."""
    return bool(
        await tx.query(
            "DELETE FROM maps WHERE guild_id = ? AND name = ? AND NOT EXISTS (SELECT 1 FROM map_versions AS v"
            " WHERE v.guild_id = maps.guild_id AND v.name = maps.name AND v.loaded_at > ?) RETURNING name",
            guild_id, name, asked_at,
        )
    )  # fmt: skip


async def world_hashes(db: Connection) -> list[str]:
    return [world_hash for (world_hash,) in await db.query("SELECT DISTINCT world_hash FROM map_versions")]


async def set_suits(tx: Connection, world_hash: str, games: Sequence[str]) -> None:
    await tx.query("UPDATE map_versions SET suits = ? WHERE world_hash = ?", " ".join(games), world_hash)
