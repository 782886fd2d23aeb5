"""Goes through every table and every string of a quest file."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import fields

from bot.games.quest.file.spec import TomlTable
from bot.games.quest.file.toml_source import KeyPath

_fields = cache(fields)


def tables_in(table: TomlTable, path: KeyPath) -> Iterator[tuple[KeyPath, TomlTable]]:
    yield path, table
    for where, entry in _entries(table):
        if isinstance(entry, TomlTable):
            yield from tables_in(entry, (*path, *where))


def strings_in(table: TomlTable, path: KeyPath) -> Iterator[tuple[KeyPath, str, str]]:
    """Yield the path, the key and the text of each string in a table."""
    for where, entry in _entries(table):
        if isinstance(entry, TomlTable):
            yield from strings_in(entry, (*path, *where))
        elif isinstance(entry, str) and entry:
            yield (*path, *where), str(where[0]), entry


def _entries(table: TomlTable) -> Iterator[tuple[KeyPath, object]]:
    for field in _fields(type(table)):
        key, value = field.encode_name, getattr(table, field.name)
        if isinstance(value, dict | list):
            yield from (((key, at), it) for at, it in (value.items() if isinstance(value, dict) else enumerate(value)))
        else:
            yield (key,), value
