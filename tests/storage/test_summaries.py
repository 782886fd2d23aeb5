"""Totals and streaks agree with the results, and reading them costs the same however long the history."""

from datetime import date, timedelta
from random import Random

import pytest

from bot.storage.tables import results, streaks, totals
from tests.support.guilds import DAY, win_hunt
from tests.support.harness import GUILD, Harness, fields
from tests.support.large_database import add_hunts


async def summaries(db):
    return [sorted(await db.query(f"SELECT * FROM {table}"), key=repr) for table in ("totals", "streaks")]


async def test_what_an_upgrade_works_out_is_what_play_would_have_kept(harness):
    chance, days = Random(1), {player: [] for player in (1, 2, 3)}
    async with harness.db.transaction() as tx:
        for number in range(1, 300):
            player, ended_at = chance.choice([*days]), 1_780_000_000 + number * DAY // 3
            day = (date(2026, 6, 1) + timedelta(number // 3)).isoformat()
            result = results.Result(
                save_id=number, player_id=player, player_name=f"name {number}", guild_id=chance.choice((None, 5, 6)),
                game="wumpus", mode=chance.choice(("fair", "classic")), outcome=chance.choice(("won", "won", "lost")),
                score=chance.randrange(50), actions=3, ranked=int(chance.random() < 0.9), par=3, lucky=0,
                daily=None if day in days[player] else day, ended_at=ended_at,
            )  # fmt: skip
            writes = [results.put(result), *totals.changes(result)]
            if result.daily and result.ranked and result.outcome == "won":
                days[player].append(day)
                writes.append(streaks.put(streaks.from_wins(player, days[player])))
            for write in writes:
                await write.run(tx)
    kept = await summaries(harness.db)
    async with harness.db.transaction() as tx:
        await tx.run_script("DELETE FROM totals;\nDELETE FROM streaks;\n")
        await totals.fill(tx)
        await streaks.fill(tx)
    assert await summaries(harness.db) == kept
    assert len(kept[1]) == 3


async def test_a_game_that_is_quit_and_then_won_counts_once(harness):
    ada = harness.player()
    await ada.play("wumpus", mode="fair")
    await ada.press(await ada.type("quit"), "Resume")
    await win_hunt(ada)
    assert "1 played, 1 won" in fields(await ada.type("stats"))["Record"]


@pytest.mark.parametrize("line", ["leaderboard", "streaks", "wumpus", "stats", "daily"])
@pytest.mark.slow
async def test_no_read_grows_with_history(tmp_path, line):
    async def steps(days):
        async with Harness(f"sqlite:///{tmp_path}/{days}.db") as harness:
            await add_hunts(harness.db, GUILD, hunters=5, days=days, last=harness.app.services.today())
            ada, counted = harness.player(id=1), []
            for reader in (harness.db._reader, harness.db.long_reads):
                await reader.raw.set_progress_handler(lambda: counted.append(1), 1)
            if line in ("streaks", "wumpus"):
                assert "#1" in (await ada.run(lambda request: harness.app.leaderboard.show(request, line))).text
            else:
                await ada.type(line)
            return len(counted)

    assert await steps(3650) <= await steps(10) + 20
