"""Learns the tables of a format by running its migrations, so that no list of them has to be kept."""

import sqlite3
from contextlib import closing
from graphlib import TopologicalSorter

from msgspec import Struct

from bot.storage import migrate

_KINDS: dict[str, type] = {"INTEGER": int, "TEXT": str, "BLOB": bytes, "REAL": float}


class Table(Struct, frozen=True):
    name: str
    columns: dict[str, type]
    key: tuple[str, ...]
    parents: frozenset[str]  # the tables that its foreign keys point to


def tables(applied: list[int]) -> list[Table]:
    """Return a format's tables, each after those that it refers to. The table `migrations` is left out."""
    scripts = migrate.scripts()
    with closing(sqlite3.connect(":memory:")) as model:
        for number in applied:
            model.executescript(scripts[number])
        names = [name for (name,) in model.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        found = {name: _describe(model, name) for name in names}
    order = TopologicalSorter({name: table.parents for name, table in found.items()}).static_order()
    return [found[name] for name in order]


def _describe(model: sqlite3.Connection, table: str) -> Table:
    columns = model.execute("SELECT name, type FROM pragma_table_info(?) ORDER BY cid", [table])
    key = model.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
    parents = model.execute('SELECT "table" FROM pragma_foreign_key_list(?)', [table])
    return Table(
        table,
        {name: _KINDS[kind] for name, kind in columns},
        tuple(name for (name,) in key),
        frozenset(name for (name,) in parents),
    )
