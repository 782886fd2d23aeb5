"""These tests check the shape in docs/developers/architecture.md. import-linter checks the layers."""

import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

from bot import host
from bot.engine import Action

HOST = Path(host.__file__).parent


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("bot", "cogs", "migrations", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_the_host_names_no_party_leaderboard_or_game():
    names = re.compile(r"\b(?:part(?:y|ies)|race|leaderboard|wumpus|pvz|quest|explore)\b", re.IGNORECASE)
    assert [(path.name, found) for path in HOST.glob("*.py") for found in names.findall(path.read_text("utf-8"))] == []


async def test_a_move_runs_at_most_seven_files_of_the_host(harness):
    ada, files = harness.player(), set()
    await ada.play("explore")
    sys.setprofile(lambda frame, event, argument: files.add(Path(frame.f_code.co_filename)))
    try:
        card = await harness.host.run_command(ada.caller, Action("move", "n"))
    finally:
        sys.setprofile(None)
    assert card.turn_ref.turn == 1
    assert len([path for path in files if path.parent == HOST]) <= 7
