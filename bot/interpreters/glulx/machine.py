"""Runs a Glulx story: it serves the instructions that the core leaves to Python, and takes snapshots."""

import struct
from array import array
from functools import cached_property

from msgspec import Struct, field

from bot.interpreters import snapshots
from bot.interpreters.glk import dispatch, events, streams
from bot.interpreters.glk.library import Glk
from bot.interpreters.glk.objects import GlkState
from bot.interpreters.glulx import floats, quetzal
from bot.interpreters.glulx.core import state as layout
from bot.interpreters.glulx.core.accelerated import LAST_FUNCTION
from bot.interpreters.glulx.core.instructions import run
from bot.interpreters.glulx.core.opcodes import BY_NUMBER, LOADS, UNKNOWN_OPCODE, Op
from bot.interpreters.glulx.core.printing import GLK_SYSTEM
from bot.interpreters.glulx.core.state import BRANCH, CARRY_ON, FLUSH, MASK, POP_STUB, START, STORE, STORE_TWO, R
from bot.interpreters.glulx.dictionary import Dictionary
from bot.interpreters.glulx.header import ALIGNMENT, Header
from bot.interpreters.glulx.heap import Heap
from bot.interpreters.glulx.memory import StoryMemory
from bot.interpreters.glulx.states import PackedState, State, UndoChain
from bot.interpreters.objects import GlulxTree, find_move
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import MAX_INSTRUCTIONS, MAX_MEMORY, REQUEST_COST, Input, Output, Trial, WordKind
from bot.interpreters.wasm.runtime import CompiledCore, CoreFactory
from bot.interpreters.wasm.subset import Fault

_SUCCEEDED, _FAILED, _RESTORED = 0, 1, MASK
_GLULX_VERSION, _OUR_VERSION = 0x00030103, 0x00010000
_SAVE_BYTE_COST = 40  # in instructions, for each byte of a save file
_MAX_GLK_ARGUMENTS = 8


class Settings(Struct, array_like=True):
    """Holds what stays as it is when a story restores, undoes or restarts (Glulx §1.8.5)."""

    seed: int
    spare_seed: int
    string_table: int
    io_system: int = 0
    io_rock: int = 0
    protected: tuple[int, int] = (0, 0)  # an address and a length
    accelerated: dict[int, int] = {}  # the number of the replacement, by a function's address
    parameters: dict[int, int] = {}


class Snapshot(Struct):
    present: PackedState  # against the story's file
    undos: list[PackedState]
    settings: Settings
    glk: GlkState = field(default_factory=GlkState)


class GlulxMachine:
    def __init__(self, story: StoryFile, new_core: CoreFactory = CompiledCore) -> None:
        self._story, self._header = story, Header.read(story.code)
        self._original = story.code[self._header.ram_start : self._header.file_length]
        self._core = new_core(run, R)
        self._memory = StoryMemory(self._core, story.code[: self._header.ram_start])

    def start(self, seed: int, files: Files) -> Output:
        self._begin(Settings(seed & MASK, ~seed & MASK, self._header.string_table), GlkState(), files, MAX_INSTRUCTIONS)
        self._undos = UndoChain([], b"")
        self._restart()
        return self._run()[0]

    def resume(self, snapshot: bytes, given: Input, files: Files, trial: Trial | None = None) -> Output:
        saved = snapshots.decode(snapshot, Snapshot)
        present, ram_start = saved.present.unpacked(self._original), self._header.ram_start
        if trial and trial.reseed:
            saved.settings.seed = (saved.settings.seed + trial.reseed) & MASK
        self._begin(saved.settings, saved.glk, files, trial.fuel if trial else MAX_INSTRUCTIONS)
        self._undos = UndoChain([] if trial else saved.undos, present.ram)
        self._load(present)
        events.deliver(self._glk, given)
        self._answer(0, POP_STUB)
        output, after = self._run(keeps_undo=trial is None)
        output.moved = find_move(GlulxTree(present.ram, ram_start), GlulxTree(after.ram, ram_start))
        return output

    def kind_of(self, word: str) -> WordKind:
        return self._dictionary.kind_of(word)

    def plain_words(self) -> list[str]:
        return [word for word in self._dictionary.flags if word.isalpha()]

    @cached_property
    def _dictionary(self) -> Dictionary:
        return Dictionary.find(self._story.code, self._header)

    def _begin(self, settings: Settings, glk: GlkState, files: Files, fuel: int) -> None:
        """Leave nothing of the turn before, which may have been another player's and may have stopped anywhere."""
        registers = self._core.registers
        for name in R.__annotations__:
            setattr(registers, name, 0)
        registers.fuel = fuel
        registers.ram_start = registers.memory_size = self._header.ram_start
        registers.seed, registers.spare_seed = settings.seed, settings.spare_seed
        registers.string_table = settings.string_table
        registers.io_system, registers.io_rock = settings.io_system, settings.io_rock
        self._settings, self._glk = settings, Glk(glk, self._memory, self._story, files)
        self._write_accelerators()

    def _run(self, *, keeps_undo: bool = True) -> tuple[Output, State]:
        """Run until the story waits, and return what it showed and the state that it is then in."""
        core, memory, glk, fuel = self._core, self._memory, self._glk, self._core.registers.fuel
        while glk.state.is_running:
            core.run()
            request, core.registers.task = core.registers.request, CARRY_ON
            memory.spend(REQUEST_COST)
            self._flush()
            if request != FLUSH:
                self._serve(request, *memory.words(layout.operands, max(2, LOADS[request])).tolist())
        output, present = events.end_turn(glk), self._capture()
        if not keeps_undo:
            self._undos = UndoChain([], b"")
        output.snapshot, output.cost = self._snapshot(present), fuel - core.registers.fuel + len(present.ram)
        return output, present

    def _snapshot(self, present: State) -> bytes:
        registers, settings = self._core.registers, self._settings
        settings.seed, settings.spare_seed = registers.seed, registers.spare_seed
        settings.string_table = registers.string_table
        settings.io_system, settings.io_rock = registers.io_system, registers.io_rock
        packed = PackedState.of(present, self._original)
        return snapshots.encode(Snapshot(packed, self._undos.packed(present.ram), settings, self._glk.state))

    def _flush(self) -> None:
        """Pass on the text and the Glk calls that the core has queued."""
        registers, glk = self._core.registers, self._glk
        if not registers.text_length and not registers.call_count:
            return
        text = array("I", self._memory.words(layout.queued_text, registers.text_length).tobytes())
        calls = self._memory.words(layout.queued_calls, registers.call_count * layout.CALL_BYTES // 4)
        registers.text_length = registers.call_count = written = 0
        for before, selector, *arguments in struct.iter_unpack("5I", calls):
            if before > written:
                streams.write(glk, glk.state.current, text[written:before])
                written = before
            dispatch.call(glk, selector, arguments)
        if len(text) > written:
            streams.write(glk, glk.state.current, text[written:])

    def _serve(self, opcode: int, a: int, b: int, *more: int) -> None:  # noqa: C901 (one case for each instruction)
        match opcode:
            case Op.GLK:
                arguments = self._memory.words(layout.arguments, min(b, _MAX_GLK_ARGUMENTS)).tolist()
                self._answer(dispatch.call(self._glk, a, arguments), POP_STUB)
            case Op.SAVEUNDO:
                state = self._capture()
                self._memory.spend(len(state.ram) // 4 + 2 * self._undos.push(state))
                self._answer(_SUCCEEDED, POP_STUB)
            case Op.RESTOREUNDO:
                self._go_back_to(self._pop_undo())
            case Op.HASUNDO:
                self._answer(_SUCCEEDED if self._undos.newest else _FAILED)
            case Op.DISCARDUNDO:
                self._pop_undo()
            case Op.SAVE:
                self._answer(_SUCCEEDED if self._save(a) else _FAILED, POP_STUB)
            case Op.RESTORE:
                self._go_back_to(self._read_save(a))
            case Op.RESTART:
                self._restart()
            case Op.QUIT:
                events.exit_story(self._glk)
            case Op.PROTECT:
                self._settings.protected = a, b
            case Op.GESTALT:
                self._answer(self._gestalt(a, b))
            case Op.VERIFY:
                self._answer(_SUCCEEDED if self._is_intact else _FAILED)
            case Op.SETMEMSIZE:
                self._answer(_SUCCEEDED if self._resize(a) else _FAILED)
            case Op.MALLOC:
                self._answer(self._heap.allocate(self._memory, a))
            case Op.MFREE:
                self._heap.free(self._memory, a)
            case Op.ACCELFUNC:
                self._accelerate(a, b)
            case Op.ACCELPARAM:
                if a < layout.PARAMETER_COUNT:
                    self._settings.parameters[a] = b
                    self._write_accelerators()
            case Op.DEBUGTRAP:
                raise Fault("it stopped itself for debugging")
            case _ if opcode in BY_NUMBER:
                self._calculate(BY_NUMBER[opcode], [a, b, *more][: LOADS[opcode]])
            case _:
                raise Fault(UNKNOWN_OPCODE)

    def _answer(self, value: int, kind: int = STORE) -> None:
        registers = self._core.registers
        registers.answer, registers.task = value & MASK, kind

    def _calculate(self, op: Op, operands: list[int]) -> None:
        first, *rest = floats.calculate(op, operands)
        self._answer(first, BRANCH if op.shape.endswith("B") else STORE_TWO if rest else STORE)
        if rest:
            self._core.registers.second_answer = rest[0]

    def _capture(self) -> State:
        self._memory.spend(len(self._heap.blocks))
        return State(self._memory.ram(), self._memory.stack(), self._heap.copy())

    def _load(self, state: State, protected: tuple[int, int] = (0, 0)) -> None:
        memory, start = self._memory, self._header.ram_start
        memory.resize(start + len(state.ram))
        first, end = max(protected[0], start), min(sum(protected), memory.size)
        kept = memory.read(first, max(0, end - first))
        memory.write(start, state.ram)
        memory.write(first, kept)
        memory.set_stack(state.stack)
        self._heap = state.heap

    def _restart(self) -> None:
        header = self._header
        ram = self._original.ljust(header.memory_size - header.ram_start, b"\0")
        self._load(State(ram, b"", Heap()), self._settings.protected)
        self._answer(header.start_function, START)

    def _go_back_to(self, state: State | None) -> None:
        if state:
            self._load(state, self._settings.protected)
        self._answer(_RESTORED if state else _FAILED, POP_STUB)

    def _pop_undo(self) -> State | None:
        state = self._undos.pop()
        self._memory.spend(len(self._undos.newest.ram) if self._undos.newest else 0)
        return state

    def _save(self, stream: int) -> bool:
        self._memory.spend(self._memory.size)
        data = quetzal.write(self._story.code, self._header, self._capture())
        self._memory.spend(_SAVE_BYTE_COST * len(data))
        return streams.write_bytes(self._glk, stream, data)

    def _read_save(self, stream: int) -> State | None:
        start = streams.read_bytes(self._glk, stream, 8)
        if not start.startswith(b"FORM"):
            return None
        form = streams.read_bytes(self._glk, stream, int.from_bytes(start[4:]))
        self._memory.spend(_SAVE_BYTE_COST * len(form))
        try:
            return quetzal.read(self._story.code, self._header, form, self._memory.spend)
        except ValueError:
            return None

    def _resize(self, size: int) -> bool:
        if self._heap.blocks or size % ALIGNMENT or size < self._header.memory_size:
            raise Fault("it asked for a size of memory that is not allowed")
        if size <= MAX_MEMORY:
            self._memory.resize(size)
        return size <= MAX_MEMORY

    def _gestalt(self, selector: int, argument: int) -> int:
        match selector:
            case 0:
                return _GLULX_VERSION
            case 1:
                return _OUR_VERSION
            case 4:
                return argument <= GLK_SYSTEM
            case 8:
                return self._heap.start
            case 10:
                return 1 <= argument <= LAST_FUNCTION
        return selector <= 13  # each of the others asks after a feature, and all are here

    @cached_property
    def _is_intact(self) -> bool:
        words = struct.iter_unpack(">I", self._story.code[: self._header.file_length])
        return bool((sum(word for (word,) in words) - self._header.checksum) & MASK == self._header.checksum)

    def _accelerate(self, number: int, function: int) -> None:
        """Replace a function by a built-in one. The table can be small, since a request may be ignored."""
        accelerated = self._settings.accelerated
        accelerated.pop(function, None)
        if 1 <= number <= LAST_FUNCTION and len(accelerated) < 4 * LAST_FUNCTION:
            accelerated[function] = number
        self._write_accelerators()

    def _write_accelerators(self) -> None:
        parameters = self._memory.words(layout.parameters, layout.PARAMETER_COUNT)
        for index in range(len(parameters)):
            parameters[index] = self._settings.parameters.get(index, 0)
        table = self._memory.words(layout.accelerators, 2 * layout.ACCELERATOR_SLOTS)
        table.cast("B")[:] = bytes(table.nbytes)
        for function, number in self._settings.accelerated.items():
            slot = 2 * (function % layout.ACCELERATOR_SLOTS)
            table[slot], table[slot + 1] = function, number
