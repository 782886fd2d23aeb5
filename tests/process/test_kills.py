"""SIGKILL at random moments while fifty people play."""

import asyncio
import multiprocessing
import random
import sqlite3
import time
from contextlib import closing
from ctypes import c_long

from tests.support.catalog import bundled_world
from tests.support.harness import Harness

PLAYERS, KILLS = 50, 100


async def play_for_ever(url, shown):
    async def walk(number):
        player = harness.player(id=number + 1)
        card = await player.play("explore", map="planetoid")
        while True:
            shown[number] = card.turn_ref.turn
            card = await player.press(card, "North")

    async with Harness(url) as harness:
        await asyncio.gather(*map(walk, range(PLAYERS)))


def test_no_shown_turn_is_lost_and_none_is_half_played(tmp_path):
    path, dice = tmp_path / "test.db", random.Random(1)
    forking = multiprocessing.get_context("fork")  # a hundred fresh interpreters would take minutes
    shown = forking.RawArray(c_long, PLAYERS)
    bundled_world("planetoid")  # read once, for all the children
    for _ in range(KILLS):
        before = sum(shown)
        child = forking.Process(target=lambda: asyncio.run(play_for_ever(f"sqlite:///{path}", shown)))
        child.start()
        while sum(shown) == before:
            assert child.is_alive()
            time.sleep(0.002)
        time.sleep(dice.uniform(0, 0.03))
        child.kill()
        child.join()
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            saved = db.execute(
                "SELECT player_id, turn, json_extract(state, '$.steps'),"
                " (SELECT count(*) - 1 FROM turns WHERE save_id = saves.id) FROM saves"
            ).fetchall()
        assert len(saved) == len({player for player, *_ in saved}) >= sum(map(bool, shown))
        for player, turn, steps, logged in saved:
            assert turn == steps == logged
            assert turn - shown[player - 1] in (0, 1)
