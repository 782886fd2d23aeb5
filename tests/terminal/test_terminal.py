"""`lamplighter play`. To record the transcripts again, run with RECORD=1 and read the diff."""

import asyncio
import io
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from bot.cli import main
from tests.support.harness import controls
from tests.support.loopback import LAMPLIGHTER
from tests.support.stories import COTTAGE, COTTAGE_FILE

pytestmark = pytest.mark.slow

TRANSCRIPTS = Path(__file__).with_name("transcripts")


@pytest.fixture
def lamplighter(tmp_path, monkeypatch, capsys):
    """Run a command line with this on standard input, for its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)

    def run(arguments, typed=""):
        typed = typed.encode() if isinstance(typed, str) else typed
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        return main(arguments.split()), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*.txt")), ids=lambda path: path.stem)
def test_a_transcript_replays(lamplighter, path):
    """A transcript is a command line, and then all that it prints, with each typed line after a `>`."""
    command, recorded = path.read_text("utf-8").split("\n", 1)
    _, printed = lamplighter(command.removeprefix("$ lamplighter "), "\n".join(re.findall("(?m)^> (.*)", recorded)))
    if os.environ.get("RECORD"):
        path.write_text(f"{command}\n{printed}", "utf-8")
    assert printed == recorded


def test_with_no_token_it_says_how_to_connect_and_plays(lamplighter):
    status, printed = lamplighter("", "explore\nn\n")
    assert status == 0
    assert "lamplighter setup" in printed
    assert "Player goes north" in printed


def test_a_game_is_saved_for_the_next_run(lamplighter):
    lamplighter("play explore --name Wren", "n\n")
    assert "Wren goes north" in lamplighter("play explore")[1]
    assert "Wren" not in lamplighter("play explore --new")[1]


def test_the_daily_hunt_and_its_board_work_here_too(lamplighter):
    _, printed = lamplighter("play", "daily\nhint\nconfirm\nleaderboard\nstreaks\n")
    assert "Risk: 0%" in printed
    assert "Leaderboard: Streaks" in printed


def test_a_walkthrough_wins_when_piped(lamplighter):
    _, walkthrough = lamplighter("solve tutorial")
    commands = [line for line in walkthrough.splitlines() if "seed" not in line]
    assert "Result: Won" in lamplighter("play quest --map tutorial", "\n".join(commands))[1]


def test_a_file_is_played_and_its_text_steers_nothing(lamplighter):
    Path("odd.txt").write_text(
        "0|[bold]Hall[/] :smile:|\x1b[2J\u202e|1|-1|-1|-1|\n1|Attic|Dust.|-1|-1|0|-1|\n", "utf-8"
    )
    _, printed = lamplighter("play explore --map odd.txt", "n\n\x1b]0;title\x07\n")
    assert "[bold]Hall[/] :smile:" in printed
    assert "Attic" in printed
    assert not re.search("[\x1b\x07\u202e]", printed)


def test_a_script_reads_the_same_however_it_was_saved(lamplighter):
    clean = lamplighter("play explore --new", "n\ne\n")
    assert lamplighter("play explore --new", b"\xef\xbb\xbfn \r\n\r\ne") == clean
    _, printed = lamplighter("play explore --new", b"\xff\n" + b"n " * 100_000 + b"\ne\n")
    assert printed.count("at most 200") == printed.count("Player goes") == 1


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("play chess", "Choose wumpus"),
        ("play explore --map lost.txt", "lost.txt"),
        ("play pvz --class cactus", "Chomper"),
    ],
)
def test_a_bad_start_says_what_to_do(lamplighter, arguments, advice):
    status, printed = lamplighter(arguments)
    assert status == 1
    assert advice in printed


def test_a_person_is_asked_their_name_and_sees_colour(tmp_path):
    ours, theirs = pty.openpty()
    streams, environment = dict.fromkeys(("stdin", "stdout", "stderr"), theirs), {"TERM": "xterm", "LANG": "C.UTF-8"}
    with subprocess.Popen([LAMPLIGHTER, "play", "wumpus"], cwd=tmp_path, env=environment, **streams) as game:
        seen = b""
        for wait_for, keys in (
            (b"name?", b"Wren\n"),
            (b"> ", b"x\x7fs\n"),
            (b"Wren goes south", b"quit\n"),
            (b"Quit", b""),
        ):
            while wait_for not in seen:
                seen += os.read(ours, 4096)
            os.write(ours, keys)
    os.close(ours)
    os.close(theirs)
    assert game.returncode == 0
    assert b"\x1b[1" in seen
    assert "▰".encode() in seen


def test_a_story_gets_every_line_and_prints_all_its_text(lamplighter):
    Path("cottage.z5").write_bytes(COTTAGE)
    status, printed = lamplighter("play story --map cottage.z5", "read\nwait\n\nexit\nmap\nn\n/undo\n/map\n")
    assert status == 0
    assert "Day 100 of the almanac" in printed
    assert "You pressed key 13." in printed
    assert "Moves: 5" in printed
    assert printed.split("> /undo")[1].startswith("\n\nPlayer takes back a turn.\nKitchen")


async def test_the_library_serves_every_server_and_direct_messages(tmp_path, monkeypatch, capsys, harness):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", harness.url)

    async def library(*arguments):
        return await asyncio.to_thread(main, ["library", *arguments]), "".join(capsys.readouterr())

    assert (await library("add", str(COTTAGE_FILE), "--name", "Cot"))[1].endswith("Added cot, version 1.\n")
    assert (await library("add", __file__))[0] == 1
    assert await library("list") == (0, "cot\tzcode\n")
    admin, alone = harness.player(is_admin=True), harness.player(guild=None)
    page = await admin.press(await admin.type("maps"), "cot")
    assert "Remove" not in [button.label for button in controls(page)]
    await alone.play(map="cot")
    await alone.type("n")
    assert (await alone.play(map="cot")).title == "Garden"
    assert (await library("remove", "cot"))[0] == 0
    assert (await library("remove", "cot"))[0] == 1
    assert "or map called" in (await admin.play(map="cot")).text
    assert (await alone.type("e")).title == "Shed"


def test_the_language_is_the_flags_or_else_the_environments(lamplighter, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_AT.UTF-8:en")
    assert "Ausgänge" in lamplighter("play explore", "o\n")[1]
    assert "Salidas" in lamplighter("play explore --language es")[1]
    assert lamplighter("play explore --language tlh")[0] == 1


def test_a_story_has_no_picture_to_check(lamplighter):
    story = Path(__file__).parents[1] / "interpreters/stories/cottage.z5"
    Path("tale.z5").write_bytes(story.read_bytes())
    status, printed = lamplighter("check tale.z5 --picture out.png")
    assert (status, "no map to draw" in printed) == (1, True)


def test_a_games_name_is_read_in_any_case(lamplighter):
    assert "Cave 0" in lamplighter("play explore", "play Wumpus\n")[1]
