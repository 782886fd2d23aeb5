"""Two hosts on one PostgreSQL, as two processes would be."""

import asyncio

import pytest

from bot.storage.tables import turns
from tests.support.harness import Harness, Player


@pytest.fixture
async def twins(postgres_url, no_errors_logged):
    """One player, as each of the hosts sees them."""
    async with Harness(postgres_url) as one, Harness(postgres_url) as other:
        player = one.player()
        yield player, Player(other, player.caller)


async def history(player, card):
    return [row.action for row in await turns.between(player.harness.db, card.turn_ref.save, 1, 999)]


async def test_commands_through_both_at_once_each_play_one_turn(twins):
    async def pace(twin, there, back):
        return [(await twin.type(way)).turn_ref.turn for _ in range(10) for way in (there, back)]

    card = await twins[0].play("explore")  # in the middle of a grid, so every move is possible
    one, other = await asyncio.gather(pace(twins[0], "east", "west"), pace(twins[1], "north", "south"))
    assert sorted(one + other) == list(range(1, 41))
    assert len(await history(twins[0], card)) == 40
    assert (await twins[1].type("look")).title == card.title


async def test_a_button_pressed_through_both_at_once_plays_once(twins):
    card = await twins[0].play("explore")
    for turn, label in enumerate(["East", "West"] * 5, 1):
        card, same = await asyncio.gather(*(twin.press(card, label) for twin in twins))
        assert card.turn_ref.turn == same.turn_ref.turn == turn
    assert len(await history(twins[0], card)) == 10


async def test_a_game_started_through_both_at_once_can_be_played_through_either(twins):
    await asyncio.gather(*(twin.play("explore") for twin in twins))
    first, second = await twins[0].type("east"), await twins[1].type("west")
    assert (first.turn_ref.save, first.turn_ref.turn + 1) == (second.turn_ref.save, second.turn_ref.turn)
