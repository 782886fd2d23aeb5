"""What a player has chosen for themselves."""

from bot.storage.database import Connection


async def set_plain(tx: Connection, player_id: int, plain: bool) -> None:
    await tx.query(
        "INSERT INTO players (id, plain) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET plain = excluded.plain",
        player_id, int(plain),
    )  # fmt: skip


async def set_current_save(tx: Connection, player_id: int, save_id: int) -> None:
    await tx.query("UPDATE players SET current_save = ? WHERE id = ?", save_id, player_id)
