"""A progress bar for each stage of a long copy."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from bot.storage.backup.rows import Progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn(), progress.TextColumn("rows"))
    bars = progress.Progress(*columns, console=Console(stderr=True))
    tasks: dict[str, progress.TaskID] = {}

    def advance(doing: str, done: int, total: int) -> None:
        if doing not in tasks:
            bars.start()
            tasks[doing] = bars.add_task(doing)
        bars.update(tasks[doing], completed=done, total=total)

    try:
        yield advance
    finally:
        if tasks:
            bars.stop()
