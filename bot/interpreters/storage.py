"""The files that a story keeps for its player: saved games, and data under names of its own. None is a real file."""

from collections.abc import Mapping

from bot.interpreters.wasm.subset import Fault

MAX_FILES, MAX_BYTES = 40, 2 << 20
TOO_MUCH_STORED = "it tried to keep too much in its files"
MAX_SAVES = 10
_SAVE = "save "


class FilesNeeded(Exception):
    """The turn uses files, and must be played again with them."""


class Files:
    def __init__(self, given: Mapping[str, bytes] | None, label: str = "", chosen_save: int = 0) -> None:
        """`label` describes a save that this turn makes. A restore takes `chosen_save`, or else the newest."""
        self._files = None if given is None else dict(given)
        self._label, self._chosen = label, chosen_save
        self.changes: dict[str, bytes | None] = {}
        self.used_saves = False

    def read(self, name: str) -> bytes | None:
        return self._all.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._all[name] = self.changes[name] = data
        while sum(map(len, self._all.values())) > MAX_BYTES and len(self.saves()) > 1:
            self.delete(self._save_name(min(self.saves())))
        if len(self._all) > MAX_FILES or sum(map(len, self._all.values())) > MAX_BYTES:
            raise Fault(TOO_MUCH_STORED)

    def delete(self, name: str) -> None:
        if self._all.pop(name, None) is not None:
            self.changes[name] = None

    def saves(self) -> dict[int, str]:
        """The label of each, by its number. The newest is first."""
        found = (name.removeprefix(_SAVE).partition(" ") for name in self._all if name.startswith(_SAVE))
        return dict(sorted(((int(number), label) for number, _, label in found), reverse=True))

    def new_save(self) -> str:
        """A name for one more. The oldest makes way for it."""
        self.used_saves, numbers = True, list(self.saves())
        for number in numbers[MAX_SAVES - 1 :]:
            self.delete(self._save_name(number))
        return f"{_SAVE}{max(numbers, default=0) + 1} {self._label}"

    def save_to_restore(self) -> str | None:
        self.used_saves, saves = True, self.saves()
        return self._save_name(self._chosen if self._chosen in saves else max(saves)) if saves else None

    @staticmethod
    def data_name(name: str) -> str:
        return "data " + "".join(c for c in name[:60] if c.isalnum() or c in "-_").casefold()

    def _save_name(self, number: int) -> str:
        return f"{_SAVE}{number} {self.saves()[number]}"

    @property
    def _all(self) -> dict[str, bytes]:
        if self._files is None:
            raise FilesNeeded
        return self._files
