"""Playing one turn of a story of any kind. Between turns a game is only its snapshot, so machines are reused."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import StoryFile, Unplayable
from bot.interpreters.turns import Input, Output
from bot.interpreters.wasm.subset import Fault

_IDLE_MACHINES = 2  # kept for each story


class Machine(Protocol):
    def start(self, seed: int, files: Files) -> Output: ...

    def resume(self, snapshot: bytes, given: Input, files: Files) -> Output:
        """Raises `ValueError` if the snapshot, or a save that the story restores, cannot be read."""

    def knows(self, word: str) -> bool: ...


def start(story: StoryFile, seed: int, files: Files) -> Output:
    """Raises `Fault`, `FilesNeeded`, or `Unplayable` if this computer cannot run stories of its kind."""
    with _machine(story) as machine:
        return machine.start(seed, files)


def resume(story: StoryFile, snapshot: bytes, given: Input, files: Files) -> Output:
    """Raises `Fault` or `FilesNeeded`. `given` must be of the kind that the last turn wanted."""
    with _unplayable_as_fault(), _machine(story) as machine:
        return machine.resume(snapshot, given, files)


def known_words(story: StoryFile, words: Iterable[str]) -> set[str]:
    """Those that are in the story's dictionary. Raises `Fault`."""
    with _machine(story) as machine:
        return set(filter(machine.knows, words))


@contextmanager
def _machine(story: StoryFile) -> Iterator[Machine]:
    """A machine that no other thread has. The idle ones are kept on the story, so that they are freed with it.

    One that has raised a `Fault` is not used again, since it may have stopped anywhere.
    """
    idle: deque[Machine] = vars(story).setdefault("idle_machines", deque(maxlen=_IDLE_MACHINES))
    try:
        machine = idle.pop()
    except IndexError:
        machine = _new_machine(story)
    try:
        yield machine
    except FilesNeeded:
        idle.append(machine)
        raise
    except ValueError as error:
        raise Fault("it could not read its saved state") from error
    idle.append(machine)


def _new_machine(story: StoryFile) -> Machine:
    """Each is imported here, so that a process loads only the runtimes that it uses."""
    if story.kind == "ink":
        return _new_ink_machine(story)
    from bot.interpreters.wasm.runtime import CompiledCore

    if story.kind == "zcode":
        from bot.interpreters.zcode.machine import ZMachine

        return ZMachine(story, CompiledCore)
    from bot.interpreters.glulx.machine import GlulxMachine

    return GlulxMachine(story, CompiledCore)


def _new_ink_machine(story: StoryFile) -> Machine:
    try:
        from bot.interpreters.ink import InkMachine
    except (ImportError, RuntimeError) as error:  # bink raises the second when its library does not load
        why = "is not installed" if isinstance(error, ImportError) else "has no library that loads"
        raise Unplayable(
            f"The file is an Ink story, and bink, the package that runs those, {why} on this computer.",
            "Use a story in Z-code or Glulx, or run this on a system that bink supports, such as x86-64 Linux.",
        ) from error
    return InkMachine(story)


@contextmanager
def _unplayable_as_fault() -> Iterator[None]:
    """For a game that was begun on another computer."""
    try:
        yield
    except Unplayable as error:
        raise Fault("it needs a runtime that this computer does not have") from error
