"""Makes the few changes that PostgreSQL needs in our SQL, which is written for SQLite."""

import itertools
import re
from functools import lru_cache

from bot.storage.database import Columns

_LEFT_ALONE = r"'[^']*'|--[^\n]*"  # strings and comments
_SPELLINGS = {
    "INTEGER": "BIGINT",
    "REAL": "DOUBLE PRECISION",
    "BLOB": "BYTEA",
    "TEXT": 'TEXT COLLATE "C"',  # sorted by its bytes, as in SQLite, whatever the server's language
    "AS TEXT": "AS TEXT",  # a cast takes no collation
    "WITHOUT ROWID": "",
}
_ARRAYS: dict[type, str] = {int: "bigint[]", str: "text[]"}


def script(sql: str) -> str:
    words = "|".join(_SPELLINGS)
    return re.sub(rf"{_LEFT_ALONE}|\b(?:{words})\b", lambda found: _SPELLINGS.get(found[0], found[0]), sql)


@lru_cache(512)
def statement(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(rf"{_LEFT_ALONE}|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql)


@lru_cache(512)
def with_batch(sql: str, columns: Columns) -> str:
    """Return a statement with the table `batch` defined, from an array for each column and then their length.

    The LIMIT cuts nothing. It makes the planner expect one row, and so start from the batch and look each row up.
    """
    names = ", ".join(name for name, _ in columns)
    arrays = ", ".join(f"?::{_ARRAYS[kind]}" for _, kind in columns)
    return statement(f"WITH batch ({names}) AS (SELECT * FROM unnest({arrays}) LIMIT ?) {sql}")
