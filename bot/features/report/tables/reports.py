"""Stores the games that a server's map managers may see, and the answers given in them."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct, structs

from bot.engine import Answer, printable
from bot.storage.database import Connection, Statement, Write, columns, columns_of, insert
from bot.storage.tables import saves


class ReportedGame(Struct, frozen=True):
    """Records a game whose player was told, when it began, that managers would see it."""

    save_id: int
    guild_id: int  # where it began
    map_name: str
    player_id: int  # for a party's shared game, the save's id
    name: str  # on Discord, and empty for a party


class ReportedAnswer(Struct, frozen=True):
    """Records one answer. It stays if its turn is taken back."""

    save_id: int
    turn: int
    player_id: int
    question: str
    given: str
    correct: int
    question_id: str = ""


_ADD_GAME = insert("reported_games", columns_of(ReportedGame))
_ANSWER = ", ".join(ReportedAnswer.__struct_fields__)
_ADD_ANSWER = Statement(
    f"INSERT INTO reported_answers ({_ANSWER}) SELECT {_ANSWER} FROM batch"
    " WHERE EXISTS (SELECT 1 FROM reported_games WHERE reported_games.save_id = batch.save_id)"
    " ON CONFLICT (save_id, turn) DO UPDATE"
    " SET question = excluded.question, correct = excluded.correct, question_id = excluded.question_id",
    columns_of(ReportedAnswer),
)
_DELETE_ANSWER = Statement(
    "DELETE FROM reported_answers WHERE (save_id, turn) IN (SELECT save_id, turn FROM batch)",
    columns(save_id=int, turn=int),
)
_OF_MAP = "reported_games.guild_id = ? AND reported_games.map_name = ?"


def add_game(game: ReportedGame) -> Write:
    return Write(_ADD_GAME, structs.astuple(game))


def put_answer(save_id: int, turn: int, player_id: int, answer: Answer) -> Write:
    """Return the write that stores a turn's answer, or marks it anew. It is kept only if its game is reported."""
    question, given = printable(answer.question), printable(answer.given)
    return Write(_ADD_ANSWER, (save_id, turn, player_id, question, given, int(answer.correct), answer.question_id))


def delete_answer(save_id: int, turn: int) -> Write:
    return Write(_DELETE_ANSWER, (save_id, turn))


async def is_reported(db: Connection, save_id: int) -> bool:
    return bool(await db.query("SELECT 1 FROM reported_games WHERE save_id = ?", save_id))


async def has_played(db: Connection, guild_id: int, map_name: str, player_id: int) -> bool:
    """Return whether a player has begun a game on a map, or has given an answer in a party's."""
    answered = "SELECT save_id FROM reported_answers WHERE player_id = ?"
    sql = f"SELECT 1 FROM reported_games WHERE {_OF_MAP} AND (player_id = ? OR save_id IN ({answered})) LIMIT 1"
    return bool(await db.query(sql, guild_id, map_name, player_id, player_id))


async def games(db: Connection, guild_id: int, map_name: str, most: int) -> list[tuple[int, str, saves.Save]]:
    """Return the player, name and save of the latest `most` games on a map, the earliest first."""
    rows = await db.query(
        f"SELECT reported_games.player_id, reported_games.name, {saves.SELECTED}"
        f" FROM reported_games JOIN saves ON saves.id = save_id WHERE {_OF_MAP} ORDER BY save_id DESC LIMIT ?",
        guild_id, map_name, most,
    )  # fmt: skip
    found = []
    for player_id, name, *save in reversed(rows):
        with suppress(saves.DamagedSave):
            found.append((player_id, name, saves.from_row(save)))
    return found


async def answers(
    db: Connection, guild_id: int, map_name: str, from_save: int, per_game: int
) -> Sequence[ReportedAnswer]:
    """Return the first `per_game` answers of each game on a map, in the order that they were given."""
    rows = await db.query(
        f"SELECT {_ANSWER} FROM (SELECT reported_answers.*,"
        " row_number() OVER (PARTITION BY reported_answers.save_id ORDER BY turn) AS nth"
        " FROM reported_games JOIN reported_answers ON reported_answers.save_id = reported_games.save_id"
        f" WHERE {_OF_MAP} AND reported_games.save_id >= ?) AS numbered WHERE nth <= ? ORDER BY save_id, turn",
        guild_id, map_name, from_save, per_game,
    )  # fmt: skip
    return [ReportedAnswer(*row) for row in rows]
