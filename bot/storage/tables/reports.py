"""The games that a server's map managers may see, and the answers given in them."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns_of, insert
from bot.storage.tables import saves


class ReportedGame(Struct, frozen=True):
    """A game whose player was told so when it began."""

    save_id: int
    guild_id: int  # where it began
    map_name: str
    player_id: int
    name: str  # on Discord


class ReportedAnswer(Struct, frozen=True, gc=False):
    """It stays if its turn is taken back."""

    save_id: int
    turn: int
    player_id: int
    question: str
    given: str
    correct: int


_ADD_GAME = insert("reported_games", columns_of(ReportedGame))
_ANSWER = ", ".join(ReportedAnswer.__struct_fields__)
_ADD_ANSWER = Statement(
    f"INSERT INTO reported_answers ({_ANSWER}) SELECT {_ANSWER} FROM batch"
    " WHERE EXISTS (SELECT 1 FROM reported_games WHERE reported_games.save_id = batch.save_id) ON CONFLICT DO NOTHING",
    columns_of(ReportedAnswer),
)
_OF_MAP = "reported_games.guild_id = ? AND reported_games.map_name = ?"


def add_game(game: ReportedGame) -> Write:
    return Write(_ADD_GAME, structs.astuple(game))


def add_answer(answer: ReportedAnswer) -> Write:
    """It is kept only if its game is reported."""
    return Write(_ADD_ANSWER, structs.astuple(answer))


async def games(db: Connection, guild_id: int, map_name: str, most: int) -> list[tuple[int, str, saves.Save]]:
    """Player, name and save of the latest so many, the earliest first."""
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
    """The first so many of each game, in the order given."""
    rows = await db.query(
        f"SELECT {_ANSWER} FROM (SELECT reported_answers.*,"
        " row_number() OVER (PARTITION BY reported_answers.save_id ORDER BY turn) AS nth"
        " FROM reported_games JOIN reported_answers ON reported_answers.save_id = reported_games.save_id"
        f" WHERE {_OF_MAP} AND reported_games.save_id >= ?) AS numbered WHERE nth <= ? ORDER BY save_id, turn",
        guild_id, map_name, from_save, per_game,
    )  # fmt: skip
    return [ReportedAnswer(*row) for row in rows]
