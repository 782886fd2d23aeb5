"""The Glulx machine: instructions, saving, and keeping players apart."""

import gzip

import pytest

from bot.interpreters.snapshots import KEPT_UNDOS
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.turns import Line, Wants
from bot.interpreters.wasm.runtime import CompiledCore, PythonCore
from bot.interpreters.wasm.subset import Fault
from tests.interpreters.glulx_player import Player, load

ANSWERS = {
    "sums": "-5 -1 -2147483648 1 -1 15 -128",
    "floats": "3 -2147483648 1000 nan",
    "stack": "3 1 2 2",
    "search": "3 1 -1",
    "filter": "a.b.-.1.2.",
    "nested": "a B! c",
    "throw": "caught 42",
    "objects": "7 12 1 0 1 0",
    "verify": "0",
}


@pytest.fixture
def player() -> Player:
    return Player(load("glulx_machine"))


@pytest.mark.parametrize("line", ANSWERS)
def test_instructions(player: Player, line: str) -> None:
    assert player.say(line) == ANSWERS[line]


def test_accelerated_functions_answer_as_the_storys_own_do(player: Player) -> None:
    assert player.say("faster") == "3"
    assert player.say("objects") == ANSWERS["objects"]


def test_compiled_core_and_python_core_agree() -> None:
    lines = [*ANSWERS, "roll", "faster", "objects", "count", "allocate", "save", "count", "undo", "restore", "restart"]
    compiled, plain = (Player(load("glulx_machine", core)) for core in (CompiledCore, PythonCore))
    for line in lines:
        assert compiled.send(Line(line)) == plain.send(Line(line))


def test_dice_follow_the_seed_and_the_snapshot(player: Player) -> None:
    first = player.say("roll")
    assert player.say("roll") != first
    assert Player(player.machine).say("roll") == first
    assert Player(player.machine, seed=2).say("roll") != first


def test_undo_goes_back_as_far_as_is_kept(player: Player) -> None:
    player.say(*["count"] * 8)
    assert [player.say("undo") for _ in range(KEPT_UNDOS)] == [f"undone to {7 - n}" for n in range(KEPT_UNDOS)]
    assert player.say("undo") == "nothing to undo"


def test_an_undo_state_can_be_discarded(player: Player) -> None:
    assert player.say("count", "count", "forget") == "0"
    assert player.say("undo") == "undone to 0"
    assert player.say("count", "forget") == "1"


def test_undo_brings_back_a_heap_that_was_freed(player: Player) -> None:
    assert player.say("allocate", "count", "free") == "1"
    assert player.say("count", "undo", "undo", "block") == "1234"


def test_restore_brings_back_globals_locals_stack_and_heap(player: Player) -> None:
    assert player.say("count", "allocate", "save") == "0 1 111 222 777"
    assert player.say("count", "free", "restore") == "-1 1 111 222 777"
    assert player.say("block") == "1234"
    assert player.say("free") == "1"


def test_restore_fails_without_a_save(player: Player) -> None:
    assert player.say("restore") == "failed"


@pytest.mark.parametrize("chunk", [b"IFhd", b"CMem", b"MAll", b"Stks"])
def test_restore_fails_on_a_damaged_save(player: Player, chunk: bytes) -> None:
    player.say("allocate", "save")
    [name] = player.files
    data = Files(player.files).read(name)
    at = data.index(chunk) + 8
    player.files[name] = gzip.compress(data[:at] if chunk == b"Stks" else data[:at] + b"\xff" + data[at + 1 :])
    assert player.say("restore") == "failed"


def test_restart_keeps_only_protected_memory(player: Player) -> None:
    assert player.say("count", "protect", "restart") == "Ready."
    assert (player.say("count"), player.say("kept")) == ("1", "99")


def test_a_story_that_has_quit_stays_ended(player: Player) -> None:
    assert (player.say("quit"), player.output.wants) == ("Bye.", Wants.NOTHING)
    assert (player.say("count"), player.output.wants) == ("", Wants.NOTHING)


def test_nothing_is_left_of_another_players_failed_turn(player: Player) -> None:
    before = player.output.snapshot
    expected = load("glulx_machine").resume(before, Line("count"), Files(None))
    other = Player(player.machine)
    with pytest.raises(Fault, match="divided by zero"):
        other.say("faster", "count", "spoil")
    assert player.machine.resume(before, Line("count"), Files(None)) == expected
    with pytest.raises(FilesNeeded):
        other.machine.resume(other.output.snapshot, Line("save"), Files(None))
    assert player.machine.resume(before, Line("count"), Files(None)) == expected


def test_another_players_heap_cannot_be_read(player: Player) -> None:
    Player(player.machine).say("allocate")
    with pytest.raises(Fault, match="memory that it does not have"):
        player.say("beyond")
    assert player.say("allocate") == "0"


def test_knows_the_words_in_the_dictionary(player: Player) -> None:
    assert [bool(player.machine.kind_of(word)) for word in ("Count", "underflowing", "coun", "")] == [
        True,
        True,
        False,
        False,
    ]
