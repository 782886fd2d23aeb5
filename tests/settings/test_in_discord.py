"""The panel and the daily post, through a mocked Discord."""

import discord
import pytest

from bot.features.daily.post import CHECK_INTERVAL, post_all
from bot.host.outbox import EditResult
from bot.host.screen import Screen
from tests.support.guilds import DAY
from tests.support.server import Member

pytestmark = pytest.mark.slow

POSTS = "/channels/*/messages"


@pytest.fixture
def admin(server):
    return server.member("admin", admin=True)


async def next_round(server, *, after=0):
    server.harness.now += after
    await post_all(server.harness.app.services, server.env.bot.outbox)
    await server.env.settle()


def posts_tried(server):
    return sum(each.method == "POST" and each.path.startswith("/channels/") for each in server.env.http_requests)


async def test_every_control_of_the_panel(server, admin):
    lobby, role = server.guild.create_text_channel("lobby"), server.guild.create_role("keepers")
    card = await admin.slash("settings")
    assert card.private
    card = await admin.pick(card, "Play channels", lobby)
    assert [int(each["id"]) for each in card.control("Play channels")["default_values"]] == [lobby.id]
    assert f"<#{lobby.id}>" in (await admin.slash("play", game="explore")).text
    await server.restart()
    card = await admin.pick(card, "Play channels")
    assert card.fields["Play channels"] == "Every channel"
    card = await admin.press(await admin.pick(card, "Play channels", lobby, server.channel), "Play anywhere")
    assert card.fields["Play channels"] == "Every channel"
    card = await admin.pick(card, "Map managers", role)
    assert [(int(each["id"]), each["type"]) for each in card.control("Map managers")["default_values"]] == [
        (role.id, "role")
    ]
    card = await admin.press(await admin.press(card, "Forbid cheating"), "Public by default")
    assert card.private
    card = await admin.pick(await admin.press(await admin.press(card, "Default maps"), "explore"), "Choose a map", 1)
    assert card.fields["Default map"] == "planetoid"
    assert (await admin.press(card, "Back to settings")).fields["Cheating"] == "Forbidden"
    game = await server.member().slash("play", game="explore")
    assert not game.private
    assert "planetoid" in game.embed.footer.text


async def test_settings_is_offered_only_to_admins_in_servers_that_added_the_bot(server):
    tree = server.env.bot.tree
    registered = tree.get_command("settings").to_dict(tree)
    assert (registered["contexts"], registered["integration_types"]) == ([0], [0])
    assert registered["default_member_permissions"] == discord.Permissions(manage_guild=True).value


async def test_the_job_posts_once_and_play_opens_a_private_hunt(server, admin):
    news = server.guild.create_text_channel("news")
    await admin.pick(await admin.slash("settings"), "Daily post", news)
    await server.env.advance_time(CHECK_INTERVAL + 1)
    await server.restart()
    await next_round(server)
    [post] = news.history()
    assert post.embeds[0].title == "Daily hunt, 2026-03-02"
    pressed = await server.member().actor.click(post, label="Play")
    assert pressed.response.ephemeral
    assert "Oil" in [field.name for field in pressed.response.embeds[0].fields]
    assert [message.embeds[0].title for message in news.history(viewer=admin.actor)] == [post.embeds[0].title]


async def test_missing_permissions_are_named_and_cost_no_request(server, admin):
    denied = discord.PermissionOverwrite(send_messages=False, embed_links=False)
    locked = server.guild.create_text_channel("rules", overwrites={server.guild.default_role: denied})
    chosen = await admin.pick(await admin.slash("settings"), "Daily post", locked)
    assert "I lack Send Messages and Embed Links" in chosen.embed.description
    await next_round(server)
    card = await admin.slash("settings")
    assert "I lack Send Messages and Embed Links" in card.fields["Daily post"]
    assert posts_tried(server) == 0
    await admin.pick(card, "Daily post", server.channel)
    await next_round(server)
    assert posts_tried(server) == 1


@pytest.mark.parametrize(("status", "code"), [(401, 0), (403, 50013), (404, 10003)])
async def test_a_refused_post_is_never_retried_unasked(server, admin, status, code):
    await admin.pick(await admin.slash("settings"), "Daily post", server.channel)
    server.env.inject_error("POST", POSTS, status=status, code=code)
    for step in 0, 3600, DAY:
        await next_round(server, after=step)
    assert posts_tried(server) == 1
    card = await admin.slash("settings")
    assert card.fields["Daily post"].startswith("Paused")
    await admin.press(card, "Retry daily post")
    await next_round(server)
    assert server.channel.last_message.embeds[0].title == "Daily hunt, 2026-03-03"


async def test_a_post_that_met_an_outage_goes_out_a_minute_later(server, admin):
    news = server.guild.create_text_channel("news")
    await admin.pick(await admin.slash("settings"), "Daily post", news)
    server.env.inject_error("POST", POSTS, status=503)
    await next_round(server)
    assert news.history() == []
    await next_round(server, after=61)
    assert len(news.history()) == 1


async def test_a_card_is_not_edited_where_it_would_lose_its_embed(server):
    card = await server.member().slash("party start", game="explore")
    guild = server.env.bot.get_guild(server.guild.id)
    bare = server.guild.create_text_channel(
        "bare", overwrites={server.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    )
    await server.env.settle()
    assert (
        await server.env.bot.outbox.edit(guild.id, bare.id, card.message.id, Screen(title="Hall")) is EditResult.DROPPED
    )
    assert "Embed Links" in (await Member(server.member().actor, bare).slash("party start", game="explore")).text
