"""The Z-machine, played through `player` with a snapshot between all turns."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.interpreters import player
from bot.interpreters.files import read_story
from bot.interpreters.snapshots import KEPT_UNDOS
from bot.interpreters.storage import Files, FilesNeeded
from bot.interpreters.turns import Choice, Key, Line, OutOfFuel, Style, TooMuchText, Wants
from bot.interpreters.wasm.runtime import CompiledCore, PythonCore
from bot.interpreters.wasm.subset import Fault
from bot.interpreters.zcode.machine import ZMachine

STORIES = Path(__file__).parent / "stories"
COTTAGE = read_story((STORIES / "cottage.z5").read_bytes())
VERSIONS = {number: read_story((STORIES / f"versions.z{number}").read_bytes()) for number in (3, 4, 5, 7, 8)}


def as_input(output, text):
    return Key(text) if output.wants is Wants.KEY else Line(text)


def play(*inputs, story=COTTAGE, seed=1, files=None):
    """Returns the last turn's output."""
    files = files or Files({})
    output = player.start(story, seed, files)
    for text in inputs:
        output = player.resume(story, output.snapshot, as_input(output, text), files)
    return output


def status(output):
    return " ".join(output.panel[0].split())


def starting_with(code):
    """The cottage, with these bytes as its first instructions."""
    start = int.from_bytes(COTTAGE.code[6:8])
    return read_story(COTTAGE.code[:start] + code + COTTAGE.code[start + len(code) :])


@pytest.mark.parametrize("version", VERSIONS)
def test_instructions_give_the_same_results_in_every_version(version):
    every = [
        "arithmetic: -3 -1 -4464 249 6 1",
        "properties: 300 9 6 3",
        "tree: box 0 0",
        "text: the fox & the dög",
        "table: 6 h",
        "recursion: 5040",
    ]
    later = ["shifts: 16380 -4", "tables: 2 7", "thrown: 42", "unicode: €?"]
    assert play(story=VERSIONS[version]).text.splitlines() == (every + later if version >= 5 else every)


@pytest.mark.parametrize("version", VERSIONS)
def test_lines_are_split_into_words_and_looked_up(version):
    replies = [play(line, story=VERSIONS[version]).text for line in ("a,b", "", "w " * 99, "LANTERNS", "lanternfish")]
    assert replies[:4] == ["3 words.\n", "0 words.\n", "4 words.\n", "Known.\n"]
    assert replies[4] == ("Known.\n" if version == 3 else "1 words.\n")  # version 3 reads six letters of a word


@pytest.mark.parametrize("version", VERSIONS)
def test_a_save_is_restored_in_another_game(version):
    story, files = VERSIONS[version], Files({})
    assert play("restore", story=story, files=files).text == "Failed.\n"
    assert play("a", "b", "save", story=story, files=files).text == "Done at move 3.\n"
    assert play("restore", story=story, files=files).text == "Done at move 3.\n"


def test_the_interpreter_draws_the_status_line_of_version_3():
    output = play("a", story=VERSIONS[3])
    assert output.panel == ["Hall  Score: -3  Moves: 1"]


def test_a_story_draws_its_own_status_line():
    output = play("n", "e", "take lamp")
    assert (output.text, output.wants, status(output)) == ("Taken.\n\n>", Wants.LINE, "Shed Score: 5 Moves: 3")


def test_styles_mark_their_spans():
    styled = [span for span in play("styles").spans if span[0]]
    assert styled == [(Style.BOLD, "bold"), (Style.ITALIC, "italic"), (Style.FIXED, "fixed")]


def test_a_line_arrives_in_the_characters_that_the_story_has():
    assert play("Echo  “É” it’s 灯").text.startswith('You typed: echo  "é" it\'s ?\n')


@pytest.mark.parametrize(("key", "code"), [("a", 97), (" ", 32), ("return", 13), ("up", 129), ("灯", 63)])
def test_keys_have_their_codes(key, code):
    assert play("wait", key).text.startswith(f"You pressed key {code}.")


def test_a_quote_box_joins_the_text():
    output = play("quote")
    [box] = [text for style, text in output.spans if style == Style.FIXED]
    assert [row.strip() for row in box.splitlines()] == ["A watched kettle", "is good company."]
    assert len(output.panel) == 1


def test_a_menu_is_in_the_panel_until_it_is_left():
    output = play("menu", "n")
    assert (output.wants, output.panel[-2:]) == (Wants.KEY, ["     About the beans", "   > About the well"])
    assert play("menu", "n", "return").text.startswith("The well is deep.")
    after = play("menu", "q")
    assert (after.text.split()[0], len(after.panel)) == ("Kitchen", 1)


def test_undo_works_after_death():
    assert status(play("n", "jump", "undo")) == "Garden Score: 0 Moves: 1"


def test_undo_goes_back_only_so_far():
    output = play(*["look"] * 9, *["undo"] * (KEPT_UNDOS + 1))
    assert output.text.startswith("There is nothing to undo.")
    assert status(output).endswith(f"Moves: {9 - KEPT_UNDOS}")


def test_restart_and_quit():
    assert (play("n", "restart").text, play("n", "restart").panel) == (play().text, play().panel)
    assert (play("quit").text, play("quit").wants) == ("Goodbye.\n", Wants.NOTHING)


def test_only_a_turn_that_uses_files_needs_them():
    output = play("n", files=Files(None))
    with pytest.raises(FilesNeeded):
        player.resume(COTTAGE, output.snapshot, Line("save"), Files(None))
    assert player.resume(COTTAGE, output.snapshot, Line("save"), Files({})).text.startswith("Saved.")


def test_the_seed_decides_the_dice():
    assert play("roll").text.startswith("You roll 347.")
    assert play("roll", "roll").text != play("roll").text != play("roll", seed=2**70 + 2).text


def test_a_story_can_seed_its_dice_and_then_make_them_random_again():
    one, other = (play("seed", story=VERSIONS[5], seed=seed).text.split() for seed in (1, 2))
    assert (one[0] == other[0], one[1] == other[1]) == (True, False)


def test_known_words_come_from_the_dictionary():
    assert player.kinds_of(COTTAGE, ["xyzzy", "Lamp", "kettle", "", "灯"]).keys() == {"xyzzy", "Lamp"}


def test_a_snapshot_stays_small():
    assert len(play(*["n", "s"] * 50).snapshot) < 1000


@pytest.mark.parametrize(("line", "fault"), [("spin", OutOfFuel), ("babble", TooMuchText)])
def test_a_runaway_turn_is_stopped_and_the_game_can_go_on(line, fault, monkeypatch):
    monkeypatch.setattr("bot.interpreters.zcode.machine.MAX_INSTRUCTIONS", 5_000_000)
    before = play("n")
    with pytest.raises(fault):
        player.resume(COTTAGE, before.snapshot, Line(line), Files({}))
    assert player.resume(COTTAGE, before.snapshot, Line("e"), Files({})) == play("n", "e")


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("00 00 00", "no instruction"),
        ("1d 00 00", "does not have"),
        ("17 01 00 00", "divided by zero"),
        ("e2 17 ff ff 00 00", "read-only"),
        ("b8", "empty stack"),
        ("b0", "main routine"),
        ("e8 7f 01 8c ff fc", "stack overflowed"),
        ("1c 01 09", "had returned"),
    ],
)
def test_a_damaged_story_stops_with_a_fault(code, fault):
    with pytest.raises(Fault, match=fault):
        play(story=starting_with(bytes.fromhex(code)))


@pytest.mark.parametrize(("before", "given"), [("look", Key("a")), ("wait", Choice(0)), ("quit", Line("look"))])
def test_input_of_the_wrong_kind_is_a_fault(before, given):
    with pytest.raises(Fault, match="not waiting"):
        player.resume(COTTAGE, play(before).snapshot, given, Files({}))


def test_a_damaged_snapshot_is_a_fault():
    with pytest.raises(Fault, match="saved state"):
        player.resume(COTTAGE, play().snapshot[:40], Line("look"), Files({}))


def test_threads_do_not_share_a_machine():
    def game(seed):
        return play(*["roll", "n", "s"] * 5, seed=seed)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(game, range(12))) == list(map(game, range(12)))


@pytest.mark.parametrize(
    ("story", "inputs"),
    [
        (COTTAGE, "n,e,take lamp,save,styles,roll,quote,menu,n,q,undo,restart,restore,jump,quit"),
        (VERSIONS[3], "a b,save,seed,restore"),
        (VERSIONS[8], "lanterns"),
    ],
    ids=["cottage", "version 3", "version 8"],
)
def test_the_compiled_core_agrees_with_its_source(story, inputs):
    def outputs(new_core):
        machine, files = ZMachine(story, new_core), Files({})
        turns = [machine.start(7, files)]
        for text in inputs.split(","):
            turns.append(machine.resume(turns[-1].snapshot, as_input(turns[-1], text), files))
        return turns

    assert outputs(CompiledCore) == outputs(PythonCore)
