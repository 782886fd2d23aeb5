"""The real process while Discord, the operator or the players misbehave."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.loopback import footer_turn


async def walking(discord, player=1):
    return await discord.ask(discord.command(player, "play", game="explore", map="planetoid"))


async def turn_now(discord, player=1):
    return footer_turn(await discord.ask(discord.command(player, "look")))


async def test_sigterm_under_load_answers_every_turn_that_was_played(discord):
    bot = await discord.serve(FLOOD_RATE="0")
    shown = dict.fromkeys(range(1, 51), 0)

    async def walk(player):
        card = await walking(discord, player)
        while True:
            card = await discord.ask(discord.button(player, card, "North"))
            shown[player] = footer_turn(card)

    discord.delay = 0.05  # so that answers are in flight when the signal comes
    walks = [asyncio.create_task(walk(player)) for player in shown]
    async with asyncio.timeout(60):
        while min(shown.values()) < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    bot.terminate()
    assert await bot.wait() == 0
    for each in walks:
        each.cancel()
    await asyncio.gather(*walks, return_exceptions=True)
    with closing(sqlite3.connect(discord.folder / "data" / "lamplighter.db")) as db:
        assert dict(db.execute("SELECT player_id, turn FROM saves")) == shown
    assert "Traceback" not in discord.log


async def test_twenty_presses_and_a_doubled_delivery_play_one_turn_each(discord):
    await discord.serve()
    card = await walking(discord)
    answers = await asyncio.gather(*(discord.ask(discord.button(1, card, "North")) for _ in range(20)))
    assert {footer_turn(answer) for answer in answers} == {1}

    move = discord.command(1, "move", direction="n")
    await asyncio.gather(discord.send(move), discord.ask(move))
    assert await turn_now(discord) == 2
    assert discord.calls[move["token"]] == 1


@pytest.mark.parametrize("status", [404, 503])
async def test_a_turn_stands_when_its_answer_fails(discord, status):
    await discord.serve()
    await walking(discord)
    discord.failures.append((status, 0))
    await discord.send(discord.command(1, "move", direction="n"))
    async with asyncio.timeout(60):
        while discord.failures:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert await turn_now(discord) == 1
    assert "Traceback" not in discord.log


async def test_play_goes_on_after_slow_answers_and_a_dropped_gateway(discord):
    await discord.serve()
    card = await walking(discord)
    discord.delay = 2.3  # past the moment when an unanswered press would be deferred
    press = discord.button(1, card, "North")
    card = await discord.ask(press)
    assert discord.calls[press["token"]] == 1
    discord.delay = 0
    await discord.drop_gateway()
    assert footer_turn(await discord.ask(discord.button(1, card, "North"))) == 2


async def test_a_locked_database_is_acknowledged_and_then_explained(discord):
    bot = await discord.serve()
    card = await walking(discord)
    with closing(sqlite3.connect(discord.folder / "data" / "lamplighter.db", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        press, move = discord.button(1, card, "North"), discord.command(2, "play", game="explore")
        answers = await asyncio.gather(discord.ask(press), discord.ask(move))
        assert [answer["embeds"][0]["title"] for answer in answers] == ["That was not played"] * 2
        assert discord.calls[press["token"]] == 2  # deferred, and then answered
    assert footer_turn(await discord.ask(discord.button(1, card, "North"))) == 1
    assert bot.returncode is None


async def test_the_bot_starts_while_its_database_is_locked(discord):
    bot = await discord.serve()
    card = await walking(discord)
    bot.terminate()
    await bot.wait()
    with closing(sqlite3.connect(discord.folder / "data" / "lamplighter.db", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        await discord.serve()
    assert footer_turn(await discord.ask(discord.button(1, card, "North"))) == 1


async def test_a_second_bot_on_one_file_is_refused(discord):
    await discord.serve()
    card = await walking(discord)
    status, printed = await discord.run("serve")
    assert status == 1
    assert "already running" in printed
    assert footer_turn(await discord.ask(discord.button(1, card, "North"))) == 1
