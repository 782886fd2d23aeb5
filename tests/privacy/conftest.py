import pytest

from bot.features.party.evening import add_note
from bot.features.party.start import PartyOptions
from bot.features.preferences import plain
from bot.features.routing import start_party
from tests.party.helpers import command
from tests.support.guilds import win_hunt
from tests.support.harness import upload
from tests.support.quests import QUIZ
from tests.support.stories import COTTAGE


@pytest.fixture
def live_a_little():
    """Leave a player's mark in every table that can hold one. Returns the card of a party that a friend is in too."""

    async def live(player, friend):
        await player.run(lambda request: plain.choose(request, "on"))
        await player.type("daily")
        await player.press(await win_hunt(player), "Remind me")
        admin = friend.elsewhere(is_admin=True)
        await admin.run(lambda request: admin.harness.app.moderation.strike(request, player.caller.id, "struck"))
        await upload(player.elsewhere(is_admin=True), "cottage.z5", COTTAGE)
        await player.play(map="cottage")
        await player.type("save")
        await upload(player.elsewhere(is_admin=True), "quiz.toml", QUIZ)
        await player.play("quest", map="quiz")
        await player.type("answer lyon")
        await player.play("explore", name="Alias Quillfeather")
        await player.type("n")
        race = await friend.run(
            lambda request: start_party(friend.harness.app.parties, request, PartyOptions(game="explore", mode="race"))
        )
        await player.press(await player.press(race, "Join"), "North")
        party = await player.run(
            lambda request: start_party(player.harness.app.parties, request, PartyOptions(game="explore"))
        )
        await command(player, add_note, "Mind the gap")
        party = await friend.press(await friend.press(party, "Join"), "South")
        return await player.press(party, "East")

    return live
