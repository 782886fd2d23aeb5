"""Playing one turn of a story of any kind. Between turns a game is only its snapshot, so machines are reused."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Protocol

from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import Input, Output
from bot.interpreters.wasm.subset import Fault

_IDLE_MACHINES = 2  # kept for each story


class NoRuntime(Exception):
    """Raise it when the package that runs a kind of story is not installed, or its library does not load."""

    def __init__(self, package: str) -> None:
        super().__init__(package)
        self.package = package


class Machine(Protocol):
    def start(self, seed: int, files: Files) -> Output: ...

    def resume(self, snapshot: bytes, given: Input, files: Files) -> Output:
        """Raises `ValueError` if the snapshot, or a save that the story restores, cannot be read."""

    def knows(self, word: str) -> bool: ...


def start(story: StoryFile, seed: int, files: Files) -> Output:
    """Play the opening turn, or raise `Fault`, `FilesNeeded`, `NoRuntime` or `Unplayable`."""
    with _machine(story) as machine:
        return machine.start(seed, files)


def resume(story: StoryFile, snapshot: bytes, given: Input, files: Files) -> Output:
    """Play a later turn, or raise as `start` does. `given` must be of the kind that the last turn wanted."""
    with _machine(story) as machine:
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
        _require("bink.story")
        from bot.interpreters.ink import InkMachine

        return InkMachine(story)
    _require("wasmtime")
    from bot.interpreters.wasm.runtime import CompiledCore

    if story.kind == "zcode":
        from bot.interpreters.zcode.machine import ZMachine

        return ZMachine(story, CompiledCore)
    from bot.interpreters.glulx.machine import GlulxMachine

    return GlulxMachine(story, CompiledCore)


def _require(module: str) -> None:
    """Import a runtime, or raise `NoRuntime`."""
    try:
        import_module(module)
    # After the first: a platform that it does not know, a library that does not load, and one that lacks a function.
    except (ImportError, RuntimeError, OSError, AttributeError) as error:
        raise NoRuntime(module.partition(".")[0]) from error
