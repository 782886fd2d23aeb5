"""Runs a Z-code story: it serves the instructions that the core leaves to Python, and takes snapshots."""

import re
from functools import lru_cache, partial

from msgspec import Struct, field

from bot.interpreters import snapshots
from bot.interpreters.objects import ZCodeTree, find_move
from bot.interpreters.snapshots import KEPT_UNDOS
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import (
    HEIGHT,
    MAX_INSTRUCTIONS,
    NOT_WANTED,
    REQUEST_COST,
    WIDTH,
    Input,
    Key,
    Line,
    Output,
    Trial,
    Wants,
    WordKind,
)
from bot.interpreters.wasm.runtime import CompiledCore, CoreFactory
from bot.interpreters.wasm.subset import Fault, Region
from bot.interpreters.zcode.core import state as layout
from bot.interpreters.zcode.core.instructions import run
from bot.interpreters.zcode.core.opcodes import FIRST_IGNORED, Op
from bot.interpreters.zcode.core.printing import COMMAND, NEWLINE
from bot.interpreters.zcode.core.state import APPLY_CHANGES, BRANCH, CARRY_ON, NAME_OBJECT, STORE, R, signed
from bot.interpreters.zcode.frames import Frame, read_frames, write_frames
from bot.interpreters.zcode.screen import Screen
from bot.interpreters.zcode.text import KEYS, Text, character, words_in

_FLAGS_2 = 0x11
_SHOWS_TIME = 2  # in the first flags. It is version 3's, but older Inform stories read it in any version
_DECSYSTEM_20 = 1  # of the computers that a story can be told it runs on, the one with a plain terminal
_ADDRESSABLE = 1 << 20
_KEPT_LOOKUPS = 2048
_QUEUED = re.compile("([\0-\u03ff]+)|([\u0400-\u07ff]+)|(...)")  # text, text of fixed pitch, or a screen command
_CHARACTER_COST, _STATE_COST = 16, 50_000  # in instructions: to show one character, and to save or load a state


class State(Struct, frozen=True, array_like=True):
    """Holds what a story's own save keeps (Standard §6.1)."""

    changes: bytes  # to dynamic memory
    frames: list[Frame]
    pc: int


class Snapshot(Struct):
    state: State
    seeds: tuple[int, int]
    undos: list[State] = []  # the newest first
    screen: Screen = field(default_factory=Screen)
    tables: list[int] = []  # of output stream 3
    wants: Wants = Wants.NOTHING
    buffers: list[int] = []  # for a line: its text and its words


class ZMachine:
    def __init__(self, story: StoryFile, new_core: CoreFactory = CompiledCore) -> None:
        self._code, self._version, self._text = story.code, story.code[0], Text(story.code)
        self._core = new_core(run, R)
        self._core.grow_to(layout.story.start + max(len(self._code), _ADDRESSABLE))
        self._registers, self._memory = self._core.registers, self._region(layout.story)
        self._stack, self._changes = self._region(layout.stack), self._region(layout.changes)
        self._operands, self._tables = self._words(layout.operands, 8), self._words(layout.tables, layout.MAX_TABLES)
        self._memory[: len(self._code)] = self._code
        self._read_header()
        self._static_entry = lru_cache(_KEPT_LOOKUPS)(partial(self._text.look_up, self._memory))
        self._dynamic = self._memory[: self._registers.static]
        self._region(layout.original)[: layout.DYNAMIC_BYTES] = self._memory[: layout.DYNAMIC_BYTES]

    def start(self, seed: int, files: Files) -> Output:
        self._begin(Snapshot(self._first_state(), (seed & 0xFFFFFFFF, 0)), files, MAX_INSTRUCTIONS)
        return self._run()

    def resume(self, snapshot: bytes, given: Input, files: Files, trial: Trial | None = None) -> Output:
        saved = snapshots.decode(snapshot, Snapshot)
        if trial and trial.reseed:
            saved.seeds = (saved.seeds[0] + trial.reseed) & 0xFFFFFFFF, saved.seeds[1]
        self._begin(saved, files, trial.fuel if trial else MAX_INSTRUCTIONS)
        before = ZCodeTree(bytes(self._dynamic))
        match saved.wants, given:
            case Wants.KEY, Key(name):
                self._answer(KEYS.get(name) or self._text.typed(name or " ")[0])
            case Wants.LINE, Line(text):
                self._take_line(text, *saved.buffers)
            case _:
                raise Fault(NOT_WANTED)
        output = self._run()
        output.moved = find_move(before, ZCodeTree(bytes(self._dynamic)))
        return output

    def kind_of(self, word: str) -> WordKind:
        dictionary = self._word(0x08)
        if not (entry := self._entry(dictionary, self._text.typed(word.lower()))):
            return WordKind(0)
        return WordKind.of(self._text.flags(self._memory, dictionary, entry))

    def plain_words(self) -> list[str]:
        return self._text.plain_words(self._memory, self._word(0x08))

    def _read_header(self) -> None:
        registers, version = self._registers, self._version
        registers.version, registers.packing = version, {3: 1, 8: 3}.get(version, 2)
        registers.object_table, registers.global_table, registers.static = map(self._word, (0x0A, 0x0C, 0x0E))
        registers.abbreviations, registers.alphabet = self._word(0x18), self._word(0x34) if version >= 5 else 0
        registers.routine_offset, registers.string_offset = (8 * self._word(at) * (version == 7) for at in (0x28, 0x2A))

    def _write_header(self) -> None:
        """Tell the story that we have styles and a split screen, but no colours, sounds or timers (Standard §11)."""
        memory = self._memory
        memory[1] = memory[1] & 0x0F | 0x20 if self._version == 3 else memory[1] & _SHOWS_TIME | 0x1C
        memory[_FLAGS_2] &= 0x13
        memory[0x32:0x34] = b"\1\1"
        if self._version > 3:
            memory[0x1E:0x22] = bytes((_DECSYSTEM_20, ord("L"), HEIGHT, WIDTH))
        if self._version > 4:
            memory[0x22:0x28] = bytes((0, WIDTH, 0, HEIGHT, 1, 1))
            memory[0x2C:0x2E] = bytes((2, 9))  # white on black

    def _first_state(self) -> State:
        return State(b"", [Frame()], int.from_bytes(self._code[6:8]))

    def _begin(self, saved: Snapshot, files: Files, fuel: int) -> None:
        self._saved, self._screen, self._files, self._output = saved, saved.screen, files, Output()
        registers = self._registers
        registers.seed, registers.spare_seed = saved.seeds
        registers.fuel, registers.printed, registers.open_tables = fuel, 0, len(saved.tables)
        for index, table in enumerate(saved.tables):
            self._tables[index] = table
        self._region(layout.operands)[: self._operands.nbytes] = bytes(self._operands.nbytes)  # of another game
        self._screen.unseen = False
        self._load(saved.state)

    def _load(self, state: State) -> None:
        registers = self._registers
        self._dynamic[:] = self._code[: registers.static]
        self._changes[: len(state.changes)], registers.changed = state.changes, len(state.changes)
        self._run_task(APPLY_CHANGES)
        write_frames(self._stack, registers, state.frames)
        registers.pc = state.pc
        registers.fuel -= _STATE_COST + 10 * registers.sp
        self._write_header()

    def _capture(self) -> State:
        """Return the state of play. The core has recorded its changes, on reaching the instruction that needs them."""
        registers = self._registers
        registers.fuel -= _STATE_COST + 10 * registers.sp
        return State(bytes(self._changes[: registers.changed]), read_frames(self._stack, registers), registers.pc)

    def _run(self) -> Output:
        registers, wants, fuel = self._registers, None, self._registers.fuel
        while wants is None:
            self._run_task(registers.task)
            registers.fuel -= REQUEST_COST
            self._flush()
            wants = self._serve(registers.request, *self._operands[: registers.count].tolist(), *[0] * 4)
        output, saved = self._output, self._saved
        saved.state, saved.undos, saved.wants = self._capture(), saved.undos[:KEPT_UNDOS], wants
        saved.seeds = registers.seed, registers.spare_seed
        saved.tables = self._tables[: registers.open_tables].tolist()
        status_line, upper = self._status_line(), self._screen.upper
        output.panel, output.selected = [*status_line, *upper.rows], upper.selected(first_row=len(status_line))
        output.cursor = (len(status_line) + upper.y, upper.x) if self._screen.in_upper else None
        output.wants, output.cost = wants, fuel - registers.fuel
        output.snapshot = snapshots.encode(saved)
        return output

    def _run_task(self, task: int) -> None:
        self._registers.task = task
        self._core.run()
        self._registers.task = CARRY_ON

    def _serve(self, number: int, a: int, b: int, c: int, d: int, *_: int) -> Wants | None:  # noqa: C901
        """Carry out one instruction, and return what the story waits for, if it now does."""
        screen = self._screen
        match number:
            case Op.READ:
                self._saved.buffers = [a, b]
                return Wants.LINE
            case Op.READ_CHAR:
                return Wants.KEY
            case Op.QUIT:
                return Wants.NOTHING
            case Op.SAVE | Op.EXT_SAVE:
                self._save(a, b, c)
            case Op.RESTORE | Op.EXT_RESTORE:
                self._restore(a, b, c)
            case Op.RESTART:
                self._go_to(self._first_state())
                self._screen = self._saved.screen = Screen()
                self._registers.open_tables = 0
            case Op.VERIFY:
                length = self._word(0x1A) * {3: 2, 4: 4, 5: 4}.get(self._version, 8)
                self._answer(sum(self._code[0x40:length]) & 0xFFFF == self._word(0x1C), BRANCH)
            case Op.GET_CURSOR:
                self._write(a, bytes((0, min(screen.upper.y + 1, 255), 0, min(screen.upper.x + 1, 255))))
            case Op.OUTPUT_STREAM:
                self._select_stream(signed(a))
            case Op.TOKENISE:
                self._tokenise(a, b, c, keep_unknown=bool(d))
            case Op.ENCODE_TEXT:
                self._write(d, self._text.encoded(bytes(self._memory[a + c : a + c + b])))
            case Op.PRINT_TABLE:
                self._print_table(a, b, c if self._registers.count > 2 else 1, d)
            case Op.SET_FONT:
                self._answer(screen.set_font(a))
            case Op.SAVE_UNDO:
                self._saved.undos = [self._capture(), *self._saved.undos[: 2 * KEPT_UNDOS]]
                self._answer(1)
            case Op.RESTORE_UNDO:
                self._undo()
            case Op.PRINT_UNICODE:
                self._print_unicode(character(a))
            case Op.CHECK_UNICODE:
                self._answer((character(a) == chr(a)) | self._text.can_input(chr(a)) << 1)
            case _ if number < FIRST_IGNORED:
                raise Fault("it used an instruction that its version of the Z-machine does not have")
        return None

    def _answer(self, value: int, task: int = STORE) -> None:
        self._registers.answer, self._registers.task = value, task

    def _flush(self) -> None:
        for plain, fixed, command in _QUEUED.findall(self._take_queue()):
            if command:
                number, a, b = (ord(word) - COMMAND for word in command)
                self._screen.carry_out(self._output, number, a, b)
            else:
                self._screen.write(self._output, self._text.unicode(plain or fixed), fixed=bool(fixed))

    def _take_queue(self) -> str:
        """Return what the core has printed, with a character for each word, and empty its queue."""
        queue = str(self._region(layout.output)[: self._registers.printed], "utf-32-le")
        self._registers.printed = 0
        self._registers.fuel -= _CHARACTER_COST * len(queue)
        return queue

    def _status_line(self) -> list[str]:
        """Return the status line of version 3, which is made from the first three globals (Standard §8.2)."""
        if self._version > 3 or self._registers.open_tables:
            return []
        place, first, second = (self._word(self._registers.global_table + 2 * n) for n in range(3))
        self._registers.answer = place if place < 256 else 0
        self._run_task(NAME_OBJECT)
        name = " ".join(self._text.unicode(self._take_queue()).split())[:WIDTH]
        if self._memory[1] & _SHOWS_TIME:
            return [f"{name}  Time: {(first - 1) % 12 + 1}:{second:02} {'am' if first < 12 else 'pm'}"]
        return [f"{name}  Score: {signed(first)}  Moves: {second}"]

    def _take_line(self, line: str, text: int, parse: int) -> None:
        typed, most = self._text.typed(line[:255].lower()), self._memory[text]
        if self._version < 5:
            self._write(text + 1, typed[: max(0, most - 1)] + b"\0")
        else:
            begun = bytes(self._memory[text + 2 : text + 2 + min(self._memory[text + 1], most)])
            whole = (begun + typed)[:most]
            self._write(text + 1, bytes((len(whole), *whole)))
            self._answer(NEWLINE)
        if parse:
            self._tokenise(text, parse, 0, keep_unknown=False)

    def _tokenise(self, text: int, parse: int, dictionary: int, *, keep_unknown: bool) -> None:
        memory, dictionary, start = self._memory, dictionary or self._word(0x08), 1 if self._version < 5 else 2
        line = bytes(memory[text + start : text + start + 255])
        line = line.partition(b"\0")[0] if self._version < 5 else line[: memory[text + 1]]
        words = list(words_in(memory, dictionary, line))[: memory[parse]]
        self._write(parse + 1, bytes((len(words),)))
        for index, word in enumerate(words):
            self._registers.fuel -= REQUEST_COST
            entry = self._entry(dictionary, word[0]) & 0xFFFF
            if entry or not keep_unknown:
                self._write(
                    parse + 2 + 4 * index, entry.to_bytes(2) + bytes((len(word[0]), word.start() + start & 0xFF))
                )

    def _entry(self, dictionary: int, word: bytes) -> int:
        """Return the address of a word's entry, or 0. What is found in read-only memory is cached."""
        if dictionary >= self._registers.static:
            return self._static_entry(dictionary, word)
        return self._text.look_up(self._memory, dictionary, word)

    def _save(self, table: int, length: int, name: int) -> None:
        if length:
            self._files.write(self._file_name(name), bytes(self._memory[table : table + length]))
        elif save := self._files.new_save():
            self._files.write(save, snapshots.encode(self._capture()))
        self._answer(1 if length or save else 0, BRANCH if self._version == 3 else STORE)

    def _restore(self, table: int, length: int, name: int) -> None:
        chosen = self._file_name(name) if length else self._files.save_to_restore()
        data = self._files.read(chosen) if chosen else None
        if data and length:
            self._write(table, data[:length])
        elif data:
            self._go_to(snapshots.decode(data, State))
        outcome = 0 if not data else len(data[:length]) if length else 2
        self._answer(outcome, BRANCH if self._version == 3 else STORE)

    def _undo(self) -> None:
        undos = self._saved.undos
        if undos:
            self._go_to(undos.pop(0))
            self._answer(2)
        else:
            self._answer(0)

    def _go_to(self, state: State) -> None:
        """Load a state, but keep the flags for a transcript and for fixed pitch (Standard §6.1.2)."""
        kept = self._memory[_FLAGS_2] & 3
        self._load(state)
        self._memory[_FLAGS_2] = self._memory[_FLAGS_2] & ~3 | kept

    def _file_name(self, at: int) -> str:
        return Files.data_name(bytes(self._memory[at + 1 : at + 1 + self._memory[at]]).decode("latin-1") if at else "")

    def _select_stream(self, stream: int) -> None:
        """Turn an output stream on or off (Standard §7.1). A transcript needs nothing, since the host keeps one."""
        if abs(stream) == 1:
            self._screen.silent = stream < 0
        elif abs(stream) == 2:
            self._memory[_FLAGS_2] = self._memory[_FLAGS_2] & ~1 | (stream > 0)

    def _print_table(self, at: int, width: int, height: int, skip: int) -> None:
        screen, left = self._screen, self._screen.upper.x
        self._registers.fuel -= (width * _CHARACTER_COST + REQUEST_COST) * min(height, 255)
        for row in range(min(height, 255)):
            if row and screen.in_upper:
                screen.upper.x, screen.upper.y = left, screen.upper.y + 1
            elif row:
                screen.write(self._output, "\n")
            start = at + row * (width + skip)
            screen.write(self._output, self._text.unicode(str(self._memory[start : start + width], "latin-1")))

    def _print_unicode(self, letter: str) -> None:
        if count := self._registers.open_tables:
            table = self._tables[count - 1]
            self._write(table + 2 + self._word(table), self._text.zscii(letter))
            self._write(table, (self._word(table) + 1 & 0xFFFF).to_bytes(2))
        else:
            self._screen.write(self._output, letter)

    def _word(self, at: int) -> int:
        return int.from_bytes(self._memory[at : at + 2])

    def _region(self, region: Region) -> memoryview:
        return self._core.memory[region.start :]

    def _words(self, region: Region, count: int) -> memoryview:
        return self._region(region)[: 4 * count].cast("I")

    def _write(self, at: int, data: bytes) -> None:
        if at + len(data) > len(self._dynamic):
            raise Fault("it wrote to memory that is read-only")
        self._dynamic[at : at + len(data)] = data
