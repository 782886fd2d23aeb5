import msgspec
import pytest

from bot.content.catalog import Catalog
from bot.engine import CLASSIC, Findings, Problem, ReadOptions
from bot.features.library.check import check_file, report_lines
from bot.formats.limits import MAX_BYTES
from bot.games.explore import Explore
from tests.support.catalog import CATALOG

STREET = "Café Row\n0|Yard|Mud.|1|-1|-1|-1|\n1|Pit|Deep.|-1|-1|-1|-1|\n".encode()


class Pretend(Explore):
    def __init__(self, name, mode=CLASSIC, reason=None, findings=None):
        self.about = msgspec.structs.replace(Explore.about, name=name, mode=mode)
        self.reason, self.findings = reason, findings or Findings()

    def unsuited(self, world):
        return self.reason

    def prove(self, world):
        return self.findings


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


@pytest.mark.parametrize(
    "data",
    [b"a" * (MAX_BYTES + 1), b"\x89PNG\r\n", b"PK\x03\x04", b'<!DOCTYPE a [<!ENTITY b "c">]><a/>'],
    ids=["oversize", "image", "zip", "entities"],
)
def test_what_is_no_map_gets_one_error(data):
    report = check_file(CATALOG, data, "upload", ReadOptions())
    assert (len(report.errors), report.playable) == (1, False)
