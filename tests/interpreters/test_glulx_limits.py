"""A Glulx story that is wrong, damaged or greedy stops with a `Fault`."""

import random
import struct
from contextlib import suppress

import pytest

from bot.interpreters import snapshots
from bot.interpreters.glk import characters, display, filerefs, objects
from bot.interpreters.glulx import heap, machine, quetzal
from bot.interpreters.glulx.machine import GlulxMachine
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import OutOfFuel, TooMuchText
from bot.interpreters.wasm.runtime import CompiledCore
from bot.interpreters.wasm.subset import Fault
from tests.interpreters.glulx_player import STORIES, Player, load

CODE = (STORIES / "glulx_machine.ulx").read_bytes()


def machine_for(code: bytes) -> GlulxMachine:
    return GlulxMachine(StoryFile(kind="glulx", code=code), CompiledCore)


def with_word(at: int, value: int) -> bytes:
    return CODE[:at] + struct.pack(">I", value) + CODE[at + 4 :]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rom", "read-only"),
        ("underflow", "empty stack"),
        ("recurse", "stack overflowed"),
        ("forge", "not on its stack"),
        ("misfree", "had not allocated"),
        ("miscall", "not a function"),
        ("opcode", "instruction that Glulx does not have"),
        ("selector", "call that Glk does not have"),
    ],
)
def test_a_wrong_program_is_stopped(line: str, message: str) -> None:
    with pytest.raises(Fault, match=message):
        Player(load("glulx_machine")).say(line)


@pytest.mark.parametrize("line", ["spin", "copying", "seeking", "asking", "undoing"])
def test_every_kind_of_work_uses_up_the_turn(line: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(machine, "MAX_INSTRUCTIONS", 1_000_000)
    with pytest.raises(OutOfFuel):
        Player(load("glulx_machine")).say(line)


def test_output_is_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(display, "MAX_OUTPUT", 1000)
    with pytest.raises(TooMuchText):
        Player(load("glulx_machine")).say("chatter")


def test_a_snapshot_is_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(snapshots, "MAX_SNAPSHOT", 4000)
    player = Player(load("glulx_machine"))
    with pytest.raises(Fault, match="too large to be saved"):
        player.say("noise")


def test_a_saved_game_is_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(quetzal, "MAX_BYTES", 4000)
    with pytest.raises(Fault, match="saved game is too large"):
        Player(load("glulx_machine")).say("noise", "save")


def test_the_text_in_one_call_is_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(characters, "MAX_AT_ONCE", 999)
    with pytest.raises(Fault, match="too much text in one call"):
        Player(load("glulx_glk")).say("hoard")


def test_too_much_memory_is_refused_and_the_story_goes_on() -> None:
    assert Player(load("glulx_machine")).say("greedy") == "0 1"


def test_heap_blocks_are_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(heap, "MAX_BLOCKS", 20)
    assert Player(load("glulx_machine")).say("blocks") == "20"


def test_windows_are_capped() -> None:
    opened = int(Player(load("glulx_glk")).say("windows"))
    assert 2 * opened + 1 == objects.MAX_WINDOWS - 1  # each comes with a pair window


def test_streams_are_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(objects, "MAX_OBJECTS", 20)
    with pytest.raises(Fault, match="too many streams"):
        Player(load("glulx_glk")).say("streams")


def test_temporary_files_are_capped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(filerefs, "MAX_BYTES", 5000)
    with pytest.raises(Fault, match="too much in its files"):
        Player(load("glulx_glk")).say("hoard")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (b"Glul", "cut short"),
        (CODE[:-1], "cut short"),
        (with_word(4, 0x40000), "unknown version"),
        (with_word(8, 0), "damaged header"),
        (with_word(16, 0x7F000000), "too much memory"),
    ],
    ids=["magic only", "truncated", "version", "no ROM", "huge"],
)
def test_a_bad_header_is_refused(code: bytes, message: str) -> None:
    with pytest.raises(Fault, match=message):
        machine_for(code)


def test_a_damaged_story_plays_or_raises_only_a_fault(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(machine, "MAX_INSTRUCTIONS", 300_000)
    dice, finished = random.Random(1), 0
    for _ in range(100):
        code = bytearray(CODE)
        for at in dice.sample(range(4, len(code)), 10):
            code[at] = dice.randrange(256)
        with suppress(Fault):
            Player(machine_for(bytes(code))).say("count", "sums", "floats", "filter", "save", "restore", "undo")
            finished += 1
    assert 0 < finished < 100
