"""Locks a file against other processes, and against other users of it in this process."""

import sqlite3
from pathlib import Path

from bot.storage.database import CannotOpen


class FileLock:
    """Holds a lock as a transaction on an empty database, which works on every system and ends with the process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None)

    def try_acquire(self) -> bool:
        """Take the lock and return True, or return False at once if another holds it."""
        try:
            self._file.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise CannotOpen(f"{self._path} cannot be locked: {error}. If no bot is running, delete it.") from None
        return self._file.in_transaction

    def release(self) -> None:
        self._file.rollback()

    def close(self) -> None:
        self._file.close()
