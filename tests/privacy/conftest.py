import pytest

from bot.host import plain
from bot.host.party.opening import Plan, start
from tests.support.guilds import win_hunt


@pytest.fixture
def live_a_little():
    """Leave a player's mark in every table that can hold one. Returns the card of a party that a friend is in too."""

    async def live(player, friend):
        await player.run(lambda visit: plain.choose(visit, "on"))
        await player.type("daily")
        await win_hunt(player)
        await player.play("explore", name="Alias Quillfeather")
        await player.type("n")
        race = await friend.run(lambda visit: start(visit, Plan(game="explore", mode="race")))
        await player.press(await player.press(race, "Join"), "North")
        party = await player.run(lambda visit: start(visit, Plan(game="explore")))
        party = await friend.press(await friend.press(party, "Join"), "South")
        return await player.press(party, "East")

    return live
