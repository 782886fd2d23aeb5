"""Holds the files that a story keeps for its player: saved games and data. None is a real file."""

import zlib
from collections.abc import Mapping

from bot.interpreters.wasm.subset import Fault

MAX_FILES, MAX_BYTES = 40, 2 << 20  # of data files. No one save is larger either
MAX_SAVES, MAX_SAVE_BYTES = 100, 32 << 20  # compressed. The save that passes the second is still kept
TOO_MUCH_STORED = "it tried to keep too much in its files"
_SAVE = "save "
_GZIP_FORMAT = 31


class FilesNeeded(Exception):
    """Signals that the turn uses files, and must be played again with them."""


class Files:
    """Gives one turn the player's files, and collects its `changes` to them."""

    def __init__(self, given: Mapping[str, bytes] | None, label: str = "", chosen_save: int = 0) -> None:
        """Start from the `given` files. `label` describes a new save. A restore takes `chosen_save`, or the newest."""
        self._files = None if given is None else dict(given)
        self._label, self._chosen = label, chosen_save
        self.changes: dict[str, bytes | None] = {}
        self._plain_saves: dict[str, bytes] = {}  # a story may read one a byte at a time
        self.used_saves = self.refused_save = False

    def read(self, name: str) -> bytes | None:
        data = self._all.get(name)
        if data is None or not name.startswith(_SAVE):
            return data
        if name not in self._plain_saves:
            self._plain_saves = {name: _decompressed(data)}
        return self._plain_saves[name]

    def write(self, name: str, data: bytes) -> None:
        is_save = name.startswith(_SAVE)
        self._plain_saves.pop(name, None)
        self._all[name] = self.changes[name] = zlib.compress(data, wbits=_GZIP_FORMAT) if is_save else data
        # A Glulx story can take a name from `new_save` and write to it much later, so saves are checked here too.
        most_files, most_bytes = (MAX_SAVES, MAX_SAVE_BYTES + MAX_BYTES) if is_save else (MAX_FILES, MAX_BYTES)
        sizes = self._sizes(of_saves=is_save)
        if len(sizes) > most_files or sum(sizes) > most_bytes:
            raise Fault(TOO_MUCH_STORED)

    def delete(self, name: str) -> None:
        if self._all.pop(name, None) is not None:
            self.changes[name] = None

    def saves(self) -> dict[int, str]:
        """Return the label of each save by its number, the newest first."""
        found = (name.removeprefix(_SAVE).partition(" ") for name in self._all if name.startswith(_SAVE))
        return dict(sorted(((int(number), label) for number, _, label in found), reverse=True))

    def is_full(self) -> bool:
        """Return whether a save must be deleted before another is made."""
        sizes = self._sizes(of_saves=True)
        return len(sizes) >= MAX_SAVES or sum(sizes) >= MAX_SAVE_BYTES

    def new_save(self) -> str | None:
        """Return a name for one more save, or None if there is no room for it."""
        self.used_saves, self.refused_save = True, self.is_full()
        return None if self.refused_save else f"{_SAVE}{max(self.saves(), default=0) + 1} {self._label}"

    def delete_save(self, number: int) -> None:
        self.delete(self._save_name(number))

    def save_to_restore(self) -> str | None:
        self.used_saves, saves = True, self.saves()
        return self._save_name(self._chosen if self._chosen in saves else max(saves)) if saves else None

    @staticmethod
    def data_name(name: str) -> str:
        return "data " + "".join(c for c in name[:60] if c.isalnum() or c in "-_").casefold()

    def _sizes(self, *, of_saves: bool) -> list[int]:
        return [len(data) for name, data in self._all.items() if name.startswith(_SAVE) == of_saves]

    def _save_name(self, number: int) -> str:
        return f"{_SAVE}{number} {self.saves()[number]}"

    @property
    def _all(self) -> dict[str, bytes]:
        if self._files is None:
            raise FilesNeeded
        return self._files


def _decompressed(data: bytes) -> bytes:
    try:
        return zlib.decompressobj(_GZIP_FORMAT).decompress(data, MAX_BYTES)
    except zlib.error as error:
        raise ValueError(str(error)) from None
