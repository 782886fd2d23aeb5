"""The daily hunt, streaks and leaderboards."""

import asyncio
import re
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.host.screen import Delivery
from bot.storage.tables import installation, streaks
from tests.support.catalog import bundled_world
from tests.support.harness import Harness, fields, words

HOUR, DAY = 3600, 86400


async def coach_script(harness):
    """Today's solution, found by someone who gives up their own rank for it."""
    scout, script = harness.player("scout"), []
    card = await scout.type("daily")
    while "Result" not in fields(card):
        script.append(fields(await scout.type("hint confirm"))["Hint"])
        card = await scout.type(script[-1])
    return script


async def hunt(player, script):
    await player.type("daily")
    return [await player.type(line) for line in script][-1]


async def board(player, name="today"):
    return await player.run(lambda request: player.harness.app.leaderboard.show(request, name))


async def hazards(player):
    await player.type("daily")
    found = fields(await player.type("cheat confirm"))
    return found["Wumpus"], found["Pits"], found["Bats"]


async def test_everyone_has_one_cave_a_day_and_each_bot_its_own(harness, tmp_path):
    async def three_days(harness):
        caves = []
        for _ in range(3):
            caves.append(await hazards(harness.player()))
            await harness.restart()
            assert await hazards(harness.player(guild=5)) == caves[-1]
            harness.now += DAY
        return caves

    ours = await three_days(harness)
    assert len(set(ours)) > 1
    async with Harness(f"sqlite:///{tmp_path / 'other.db'}") as other:
        assert await three_days(other) != ours


async def test_the_day_follows_the_time_zone(harness):
    await harness.restart(zone=ZoneInfo("Pacific/Auckland"))
    assert "2026-03-03" in (await harness.player().type("daily")).footer


async def test_there_is_no_second_attempt(harness):
    ada = harness.player()
    first, second = await asyncio.gather(ada.type("daily"), ada.type("daily"))
    await ada.type("s")
    await ada.type("quit")
    resumed = await ada.type("daily")
    assert first.turn_ref.save == second.turn_ref.save == resumed.turn_ref.save
    assert resumed.turn_ref.turn == 1
    assert (await ada.play("wumpus")).turn_ref.save != first.turn_ref.save
    await ada.type("daily")
    await ada.press(await ada.press(await ada.type("saves"), f"saves.ask {first.turn_ref.save}"), "Confirm")
    assert "had today’s attempt" in words(await ada.type("daily"))


async def test_a_hunt_can_be_finished_after_midnight(harness):
    ada, script = harness.player("ada"), await coach_script(harness)
    await hunt(ada, script[:-1])
    harness.now += 13 * HOUR
    assert fields(await ada.type(script[-1]))["Result"].startswith("Won")
    assert "ada: 1 day" in (await board(ada, "streaks")).text
    assert "ada" not in (await board(ada)).text


async def test_an_older_hunt_cannot_fill_in_a_streak(harness):
    ada, script = harness.player("ada"), await coach_script(harness)
    await hunt(ada, script[:-1])
    harness.now += 2 * DAY
    assert "no longer ranks" in (await ada.press(await ada.type("saves"), "saves.resume")).notice
    assert fields(await ada.type(script[-1]))["Result"].startswith("Won")
    assert "Nobody" in (await board(ada, "streaks")).text


@pytest.mark.parametrize("aid", ["hint", "cheat"])
async def test_aid_asks_first_and_then_unranks(harness, aid):
    ada, bo, script = harness.player("ada"), harness.player("bo"), await coach_script(harness)
    for player, answer in ((ada, "Cancel"), (bo, "Confirm")):
        await player.type("daily")
        await player.press(await player.type(aid), answer)
        await hunt(player, script)
    assert (await board(ada)).text == f"#1 ada: {len(script)} actions, par {len(script)}"


def shortcut(wumpus, *hazards):
    """Straight to the Wumpus, as someone would go who had been told where everything is."""
    world, shunned = bundled_world("cavern"), re.findall(r"\d+", " ".join(hazards))
    routes = [[world.start]]
    for route in routes:
        for room in world.neighbours[route[-1]]:
            cave = world.rooms[room].id
            if cave == wumpus:
                return [*(f"move {world.rooms[each].id}" for each in route[1:]), f"shoot {cave}"]
            if cave not in shunned and room not in route:
                routes.append([*route, room])
    raise AssertionError("a fair cave has a way")


async def test_a_lucky_win_ranks_below_a_clean_one_and_a_share_spoils_nothing(harness):
    async with harness.db.transaction() as tx:
        await installation.put(tx, "daily_secret", "known, so that the cave is too")
    script, clean, told = await coach_script(harness), harness.player("clean"), harness.player("told")
    cut, par = shortcut(*await hazards(harness.player())), len(script)
    await hunt(told, cut)
    ended = await hunt(clean, script)
    assert len(cut) < par
    assert (await board(told)).text.splitlines() == [
        f"#1 clean: {par} actions, par {par}",
        f"#2 told: {len(cut)} actions, par {par}, lucky",
    ]
    shared = await clean.press(ended, "Share")
    assert shared.delivery is Delivery.PUBLIC
    assert shared.text.splitlines() == [
        "🟩🟦⬜🟩🟦🏹🏆",
        f"Won in {par}, par {par} · streak 1",
        "Danger was close in 2 caves. 1 step was retraced. Nothing was left to luck.",
    ]
    assert "Daily hunt, 2026-03-02" in (await harness.player().press(shared, "Play")).footer


async def test_reviewing_a_quit_game_ends_it_for_good_after_asking(harness):
    ada = harness.player()
    await ada.play("wumpus")
    await ada.type("s")
    assert "after the game" in (await ada.type("review")).notice
    ended = await ada.type("quit")
    assert (await ada.press(await ada.type("review"), "Confirm")).chart.route
    assert "for good" in fields(await ada.press(ended, "Resume"))["Result"]


@pytest.mark.parametrize(
    ("days", "expected"),
    [("", 0), ("WWW", 3), ("WWW.", 3), ("WWW..", 3), ("WWW...", 0), ("WW.WW", 4), ("WW..WW", 2), ("W.WW.WW", 2),
     ("W.WWWWWW.W", 8), ("W.WWWWW.W", 1)],
)  # fmt: skip
def test_a_streak_forgives_one_missed_day_in_seven(days, expected):
    """The last letter is today."""
    today = date(2026, 3, 2)
    won = [(today - timedelta(ago)).isoformat() for ago, day in enumerate(reversed(days)) if day == "W"]
    assert streaks.from_wins(1, won).on(today) == expected


async def fight_to_the_end(player, **options):
    card = await player.play("pvz", role="sunflower", **options)
    while "Result" not in fields(card):
        card = await player.type("attack" if "Zombie" in fields(card) else fields(card)["Exits"].split(",")[0])
    return int(fields(card)["Zombies defeated"])


async def test_only_unaided_games_on_the_default_map_rank_and_they_outlive_their_saves(harness):
    ada = harness.player("ada")
    total = 0
    while not total:
        total += await fight_to_the_end(ada)
    await fight_to_the_end(ada, seed=1)
    await fight_to_the_end(ada, map="street")
    async with harness.db.transaction() as tx:
        await tx.query("DELETE FROM saves")
    assert re.fullmatch(f"#1 ada: {total} zombies?", (await board(ada, "zombies")).text)
    assert "Nobody" in (await board(harness.player(guild=5), "zombies")).text
    assert "played" in fields(await ada.type("stats"))["Record"]


async def test_the_board_is_paged_and_shows_the_askers_place(harness):
    script, players = await coach_script(harness), [harness.player(f"p{number}") for number in range(12)]
    for player in players:
        await hunt(player, script)
    first = await board(players[-1])
    assert "p11" not in first.text
    assert fields(first)["Your place"].startswith("#1 p11")
    assert "p11" in (await players[-1].press(first, "Next")).text
    assert (await board(players[0], "wumpus")).text.count("1 win") == 10
