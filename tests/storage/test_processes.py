"""Two hosts on one PostgreSQL, as two processes would be."""

import asyncio

import pytest

from bot.storage import saves, turns
from tests.support.table import Player, Table


@pytest.fixture
async def twins(postgres_url, no_errors_logged):
    """One player, as each of the hosts sees them."""
    async with Table(postgres_url) as one, Table(postgres_url) as other:
        player = one.player()
        yield player, Player(other, player.visitor)


async def test_commands_through_both_at_once_each_play_one_turn(twins):
    card = await twins[0].play("explore")
    there, back = "east", "west"
    assert (await twins[0].type(there)).ticket.turn == 1
    answers = await asyncio.gather(*(twin.type(way) for _ in range(10) for twin in twins for way in (back, there)))
    db = twins[0].table.db
    save = await saves.find(db, card.ticket.save)
    history = await turns.between(db, save.id, 0, 99)
    assert [row.number for row in history] == list(range(save.turn + 1))
    assert {answer.ticket.turn for answer in answers if answer.ticket} >= set(range(2, save.turn + 1))
