import asyncio

import msgspec
import pytest

from benchmarks.catalog import CATALOG
from bot.engine import CLASSIC, Findings, Problem, ReadOptions
from bot.features.library import check
from bot.features.library.check import check_file, check_in_process, report_lines
from bot.formats.limits import MAX_BYTES
from bot.games.explore import Explore
from bot.host.catalog import Catalog

STREET = "Café Row\n0|Yard|Mud.|1|-1|-1|-1|\n1|Pit|Deep.|-1|-1|-1|-1|\n".encode()


class Pretend(Explore):
    def __init__(self, name, mode=CLASSIC, reason=None, findings=None):
        self.about = msgspec.structs.replace(Explore.about, name=name, mode=mode)
        self.reason, self.findings = reason, findings or Findings()

    def unsuited(self, world):
        return self.reason

    def prove(self, world):
        return self.findings


@pytest.fixture
def children(monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def watched(*args, **kwargs):
        started.append(await start(*args, **kwargs))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return started


def test_the_report_names_the_format_the_games_and_every_problem():
    games = (
        Pretend("walk", findings=Findings(notes=("Every room was seen.",))),
        Pretend("walk", "race", "Too short."),
        Pretend("hunt", reason="Too small.", findings=Findings(errors=(Problem(0, "Never asked."),))),
        Pretend("hunt", "fair", "Too small."),
    )
    report = check_file(Catalog(games), STREET, "street.txt", ReadOptions())
    assert report.playable
    assert report_lines(report) == [
        "Read as the rooms format: 2 rooms and 1 exit.",
        "Title: Café Row",
        "Start: Yard",
        "Suits walk.",
        "Not for walk (race): Too short.",
        "Not for hunt: Too small.",
        "Every room was seen.",
        "",
        "2 warnings:",
        "Line 3: Room 1 (Pit) has no way out. Give it an exit.",
        "Line 2: The exit north from room 0 (Yard) to room 1 (Pit) has no way back. "
        "Add an exit back, unless it is meant to be one-way.",
    ]


def test_a_map_that_fails_its_proof_keeps_its_world_but_is_not_playable():
    lost = Problem(3, "It cannot be won.")
    report = check_file(
        Catalog([Pretend("quest", findings=Findings(errors=(lost,)))]), STREET, "street.txt", ReadOptions()
    )
    assert (len(report.content.rooms), report.errors, report.playable) == (2, (lost,), False)


def test_a_broken_file_still_says_which_format_was_read():
    lines = report_lines(check_file(CATALOG, b"0|Yard|Mud.|5|-1|-1|-1|", "street.txt", ReadOptions()))
    assert lines[0] == "Read as the rooms format: 1 error."
    assert lines[-1].startswith("Line 1: Room 0 has an exit north to room 5")


async def test_the_child_gives_the_same_report_and_ignores_the_working_folder(tmp_path, monkeypatch):
    for name in ("bot", "msgspec", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    grid, options = b"Grass.\n" * 12, ReadOptions(width=4, wrap=True)
    report = await check_in_process(grid, "field.txt", options, timeout=60)
    assert report.playable
    assert report == check_file(CATALOG, grid, "field.txt", options)


@pytest.mark.parametrize(
    "data",
    [b"a" * (MAX_BYTES + 1), b"\x89PNG\r\n", b"PK\x03\x04", b'<!DOCTYPE a [<!ENTITY b "c">]><a/>'],
    ids=["oversize", "image", "zip", "entities"],
)
async def test_what_is_no_map_gets_one_error(data):
    report = await check_in_process(data, "upload", ReadOptions(), timeout=60)
    assert (len(report.errors), report.playable) == (1, False)


async def test_a_slow_check_is_killed_and_says_so(children, monkeypatch):
    monkeypatch.setattr(check, "_CHILD", "import time; time.sleep(60)")
    report = await check_in_process(b"Grass.\n" * 100_000, "field.txt", ReadOptions(), timeout=0.05)
    assert "took more than 0.05 seconds" in report.errors[0].cause
    assert children[0].returncode is not None


async def test_a_cancelled_check_is_killed(children, monkeypatch):
    monkeypatch.setattr(check, "_CHILD", "import time; time.sleep(60)")
    task = asyncio.create_task(check_in_process(STREET, "street.txt", ReadOptions(), timeout=60))
    while not children:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert children[0].returncode is not None


async def test_a_child_that_dies_gives_a_message_and_a_log_line(monkeypatch, caplog):
    monkeypatch.setattr(check, "_CHILD", "raise MemoryError")
    report = await check_in_process(STREET, "street.txt", ReadOptions(), timeout=60)
    assert "broke off" in report.errors[0].cause
    assert "MemoryError" in caplog.text
