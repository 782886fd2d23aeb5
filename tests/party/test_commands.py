"""`/party` and its buttons, through a mocked Discord."""

from unittest.mock import Mock, patch

import discord
import pytest

from bot.discord_ui.outbox import lacks_to_post
from bot.host.outbox import Delayed, Undeliverable
from bot.host.screen import Screen
from tests.support.harness import upload
from tests.support.stories import COTTAGE

pytestmark = pytest.mark.slow


async def run_scheduler(server):
    scheduler = server.env.bot.scheduler
    for _ in range(3):
        await scheduler.run_due()
        await scheduler.wait_until_idle()


def shown(card):
    """The message as it is now."""
    return {field.name: field.value for field in card.message.embeds[0].fields}


async def test_a_vote_runs_out_on_the_card_after_a_restart(server):
    ada, bob = server.member("ada"), server.member("bob")
    card = await ada.slash("party start", game="explore", mode="vote", seconds=30)
    assert not card.private
    assert (await bob.press(card, "Join")).fields["Party"] == "ada and bob"
    assert (await bob.press(card, "North")).fields["Vote ends"].startswith("<t:")
    await server.restart()
    server.harness.now += 31
    await run_scheduler(server)
    assert shown(card)["Last"] == "bob proposed North, which won with 1 vote."


async def test_private_screens_leave_the_card_alone(server):
    ada = server.member("ada")
    card = await ada.slash("party start", game="quest", map="tutorial")
    picture = await ada.press(card, "Map")
    assert picture.private
    assert "map.png" in picture.files
    panel = await ada.press(card, "Options")
    assert (await ada.press(panel, "Log")).message.id == panel.message.id
    for line in ("help", "daily", "inventory", "xyzzy"):
        assert (await ada.submit(await ada.press(card, "Type"), line)).private
    assert shown(card) == card.fields
    taken = await ada.submit(await ada.press(card, "Type"), "take lantern")
    assert (taken.message.id, taken.fields["Score"]) == (card.message.id, "5")
    assert (await ada.press(await ada.slash("party options"), "Undo")).private
    await run_scheduler(server)
    assert shown(card)["Score"] == "0"


async def test_a_race_is_played_in_private(server):
    ada, bob = server.member("ada"), server.member("bob")
    card = await ada.slash("party start", game="pvz", mode="race", minutes=5)
    own = await bob.press(card, "Join")
    assert own.private
    assert "HP" in (await bob.press(own, "Chomper")).fields
    await run_scheduler(server)
    assert "bob: playing" in shown(card)["Standings"]


async def test_the_card_is_reposted_and_the_party_run_by_command(server):
    ada, bob = server.member("ada"), server.member("bob")
    assert "cavern" in await ada.suggestions("party start", "map", game="wumpus")
    old = await ada.slash("party start", game="wumpus", mode="turns")
    await bob.press(old, "Join")
    new = await bob.slash("party card")
    assert not new.private
    assert not old.message.components
    newest = await bob.press(await bob.press(new, "Options"), "Repost")
    assert not newest.private
    secrets = await ada.slash("party cheat")
    assert secrets.private
    assert "Pits" in secrets.fields
    assert (await ada.press(newest, "Skip")).fields["Turn"] == "bob"
    assert "removed" in (await ada.slash("party remove", member=bob.actor)).text
    await ada.press(await ada.slash("party end"), "Confirm")
    await run_scheduler(server)
    assert (shown(newest)["Party"], shown(newest)["Last"]) == ("ada", "ada ended the party.")


async def test_a_party_lives_in_a_thread_and_outlives_it(server):
    ada = server.member("ada")
    thread = await server.env.bot.get_channel(server.channel.id).create_thread(
        name="tonight", type=discord.ChannelType.public_thread
    )
    [ada.channel] = server.channel.threads
    card = await ada.slash("party start", game="explore")
    assert (await ada.press(card, "North")).fields["Last"] == "ada chose North."
    await thread.delete()
    await server.env.settle()
    ada.channel = server.channel
    assert "/party card" in (await ada.slash("party do", text="s")).text
    moved = await ada.slash("party card")
    assert (moved.private, moved.fields["Last"]) == (False, "ada chose North.")
    assert (await ada.slash("party do", text="s")).fields["Last"] == "ada chose South."


async def test_the_second_of_two_open_type_boxes_is_played_too(server):
    ada, bob = server.member("ada"), server.member("bob")
    await upload(server.harness.player(is_admin=True, guild=server.guild.id), "cottage.z5", COTTAGE)
    card = await ada.slash("party start", game="story", map="cottage")
    await bob.press(card, "Join")
    boxes = [await member.press(card, "Type") for member in (ada, bob)]
    await ada.submit(boxes[0], "n")
    assert (await bob.submit(boxes[1], "e")).embed.title == "Shed"


async def test_in_a_thread_the_outbox_needs_the_permission_for_threads(server):
    channel = server.env.bot.get_channel(server.channel.id)
    thread = await channel.create_thread(name="race", type=discord.ChannelType.public_thread)
    for granted, lacking in (("send_messages_in_threads", []), ("send_messages", ["send_messages_in_threads"])):
        permissions = discord.Permissions(view_channel=True, embed_links=True, **{granted: True})
        with patch.object(discord.Thread, "permissions_for", return_value=permissions):
            assert lacks_to_post(channel.guild, thread.id) == lacking


@pytest.mark.parametrize(("code", "fault"), [(40003, Delayed), (50007, Undeliverable), (50278, Undeliverable)])
async def test_only_a_final_refusal_of_a_direct_message_is_taken_as_final(server, code, fault):
    refusal = discord.Forbidden(Mock(status=403), {"code": code, "message": ""})
    with patch.object(server.env.bot, "create_dm", side_effect=refusal), pytest.raises(fault):
        await server.env.bot.outbox.tell(1, Screen(title="Reminder"), "key")


async def test_a_deleted_card_is_tried_once_and_can_be_brought_back(server, caplog):
    ada = server.member("ada")
    card = await ada.slash("party start", game="explore", mode="race")
    own = await ada.press(card, "Play")
    await server.env.bot.get_channel(server.channel.id).get_partial_message(card.message.id).delete()
    await ada.press(await ada.press(own, "North"), "South")
    await run_scheduler(server)
    assert caplog.text.count("did not take the edit") == 1
    assert "2 turns" in (await ada.slash("party card")).fields["Standings"]
