import json
from pathlib import Path

import pytest

from bot.cli import main

STREET = "5|Shed \x1b[31m|Dry.|-1|-1|-1|-1|\n0|Yard \x1b[31m|Mud.|-1|5|-1|-1|\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text=None, options="", file="map.txt"):
        if text is not None:
            Path(file).write_text(text, "utf-8")
        return main(["check", file, *options.split()]), *capsys.readouterr()

    return run


def test_a_playable_map_exits_with_0_and_its_text_cannot_steer_the_terminal(run):
    status, out, err = run(STREET)
    assert status == 0
    assert out.startswith("Read as the rooms format: 2 rooms and 1 exit.\nStart: Yard ‹U+001B›[31m\nSuits ")
    assert err.startswith("map.txt:1: warning: Room 5 (Shed ‹U+001B›[31m) has no way out.")


def test_json_has_the_rooms_in_the_order_of_the_file(run):
    status, out, _ = run(STREET, "--json")
    answer = json.loads(out)
    assert (status, answer["format"], answer["start"], answer["playable"]) == (0, "rooms", "0", True)
    assert answer["rooms"] == [
        {"id": "5", "name": "Shed \x1b[31m", "text": "Dry.", "exits": {}},
        {"id": "0", "name": "Yard \x1b[31m", "text": "Mud.", "exits": {"east": "5"}},
    ]
    assert answer["warnings"][0].startswith("Line 1: Room 5")
    assert "\x1b" not in out


def test_errors_exit_with_1_as_file_line_and_cause(run):
    status, out, err = run("0|Yard|Mud.|7|-1|-1|-1|\n1|Shed|\n", "--json")
    assert status == 1
    assert [line.split(" has ")[0] for line in err.splitlines()] == ["map.txt:1: Room 0", "map.txt:2: Room 1"]
    assert (json.loads(out)["playable"], len(json.loads(out)["errors"])) == (False, 2)


def test_the_options_reach_the_reader(run):
    _, out, _ = run("1|Grass.\n" * 12, "--json --width 4 --wrap --format grid")
    assert json.loads(out)["grid"] == {"width": 4, "height": 3, "wraps": True}


@pytest.mark.parametrize(
    ("file", "cause"), [("nothing.txt", "no such file"), (".", "a folder"), ("/dev/zero", "2 MiB")]
)
def test_what_is_not_a_map_file_is_named(run, file, cause):
    if file.startswith("/dev") and not Path(file).exists():
        pytest.skip("this system has no endless device")
    status, _, err = run(file=file)
    assert (status, cause in err) == (1, True)


def test_a_picture_is_saved(run):
    assert run(STREET, "--picture map.png")[0] == 0
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("picture", "cause"), [("missing/map.png", "cannot be saved"), ("map.txt", "overwrite")])
def test_a_picture_that_cannot_be_saved_fails_and_spares_the_map(run, picture, cause):
    status, _, err = run(STREET, f"--picture {picture}")
    assert (status, cause in err, Path("map.txt").read_text("utf-8")) == (1, True, STREET)
