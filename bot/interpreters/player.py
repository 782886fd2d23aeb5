"""Plays one turn of a story of any kind. Between turns a game is only its snapshot, so machines are reused."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pkgutil import resolve_name
from typing import Protocol

from bot.interpreters.files import FORMATS
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import Input, Output, Trial, WordKind
from bot.interpreters.wasm.subset import Fault

_IDLE_MACHINES = 2  # kept for each story


class NoRuntime(Exception):
    """Signals that the package that runs a kind of story is not installed, or that its library does not load."""

    def __init__(self, package: str) -> None:
        super().__init__(package)
        self.package = package


class Machine(Protocol):
    """Runs one story. `files.FORMATS` names the class for each format."""

    def start(self, seed: int, files: Files) -> Output: ...

    def resume(self, snapshot: bytes, given: Input, files: Files, trial: Trial | None = None) -> Output:
        """Play a turn, or raise `ValueError` if the snapshot or a save that the story restores cannot be read."""

    def kind_of(self, word: str) -> WordKind: ...

    def plain_words(self) -> list[str]:
        """Return the words of the story's dictionary that are made of letters alone."""


def start(story: StoryFile, seed: int, files: Files) -> Output:
    """Play the opening turn, or raise `Fault`, `FilesNeeded`, `NoRuntime` or `Unplayable`."""
    with _machine(story) as machine:
        return machine.start(seed, files)


def resume(story: StoryFile, snapshot: bytes, given: Input, files: Files, trial: Trial | None = None) -> Output:
    """Play a later turn, or raise as `start` does. `given` must be of the kind that the last turn wanted."""
    with _machine(story) as machine:
        return machine.resume(snapshot, given, files, trial)


def kinds_of(story: StoryFile, words: Iterable[str]) -> dict[str, WordKind]:
    """Return the kind of each of the words that is in the story's dictionary, or raise `Fault`."""
    with _machine(story) as machine:
        return {word: kind for word in words if (kind := machine.kind_of(word))}


def plain_words(story: StoryFile) -> list[str]:
    with _machine(story) as machine:
        return machine.plain_words()


@contextmanager
def _machine(story: StoryFile) -> Iterator[Machine]:
    """Yield a machine that no other thread has. Idle ones are kept on the story, so that they are freed with it.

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
    """Import the story's runtime and its machine, or raise `NoRuntime`. A process loads only those that it uses."""
    format = FORMATS[story.kind]
    try:
        import_module(format.runtime)
    # After the first: a platform that it does not know, a library that does not load, and one that lacks a function.
    except (ImportError, RuntimeError, OSError, AttributeError) as error:
        raise NoRuntime(format.runtime.partition(".")[0]) from error
    machine: Machine = resolve_name(format.machine)(story)
    return machine
