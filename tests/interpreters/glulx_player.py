"""Plays the Glulx test stories as the host does: each turn from the snapshot of the one before."""

from pathlib import Path

from bot.interpreters.glulx.machine import GlulxMachine
from bot.interpreters.storage import Files
from bot.interpreters.story import Image, Resource, StoryFile
from bot.interpreters.turns import Input, Line, Output
from bot.interpreters.wasm.runtime import CompiledCore, CoreFactory

STORIES = Path(__file__).parent / "stories"


def load(name: str, new_core: CoreFactory = CompiledCore) -> GlulxMachine:
    code = (STORIES / f"{name}.ulx").read_bytes()
    images, resources = {1: Image("png", b"", 4, 3)}, {3: Resource(b"a resource", is_text=True)}
    return GlulxMachine(StoryFile(kind="glulx", code=code, images=images, resources=resources), new_core)


class Player:
    def __init__(self, machine: GlulxMachine, seed: int = 1) -> None:
        self.machine, self.seed = machine, seed
        self.start()

    def start(self) -> Output:
        self.files: dict[str, bytes] = {}
        self.output = self.machine.start(self.seed, Files(None))
        return self.output

    def send(self, given: Input) -> Output:
        files = Files(self.files)
        self.output = self.machine.resume(self.output.snapshot, given, files)
        self.files = {name: data for name, data in (self.files | files.changes).items() if data is not None}
        return self.output

    def say(self, *lines: str) -> str:
        """The answer to the last line, without the prompt."""
        for line in lines:
            self.send(Line(line))
        return self.output.text.removesuffix(">").strip()
