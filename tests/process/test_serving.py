"""`lamplighter serve` as a real process. CI runs these on the built wheel too."""

import pytest

from tests.support.loopback import TOKEN, footer_turn

GUILDS, GUILD_MESSAGES, DIRECT_MESSAGES = 1, 1 << 9, 1 << 12  # intents


async def test_the_bot_plays_and_its_buttons_outlive_a_kill(discord):
    bot = await discord.serve()
    card = await discord.ask(discord.command(1, "play", game="explore"))
    card = await discord.ask(discord.button(1, card, "North"))
    bot.kill()
    await bot.wait()
    await discord.serve()
    assert footer_turn(await discord.ask(discord.button(1, card, "South"))) == 2
    assert discord.registrations == 1
    assert discord.intents == GUILDS | GUILD_MESSAGES | DIRECT_MESSAGES
    assert "oauth2/authorize?client_id=42" in discord.log
    assert TOKEN not in discord.log
    assert set(discord.calls.values()) == {1}


async def test_commands_that_changed_at_discord_are_registered_again(discord):
    bot = await discord.serve()
    bot.terminate()
    assert await bot.wait() == 0
    discord.commands.pop()
    await discord.serve()
    assert discord.registrations == 2


@pytest.mark.parametrize(
    ("arguments", "settings", "advice"),
    [
        ([], {"DISCORD_TOKEN": ""}, "There is no DISCORD_TOKEN"),
        ([], {"DISCORD_TOKEN": "revoked"}, "Reset Token"),
        ([], {"DISCORD_TOKEN": "two\nlines"}, "characters that no token has"),
        ([], {"DAILY_TIMEZONE": "Mars/Olympus"}, "DAILY_TIMEZONE"),
        ([], {"METRICS_PORT": "http"}, "METRICS_PORT"),
        (["--shards", "2", "--shard-count", "2"], {}, "--shard-count 4"),
    ],
)
async def test_a_bad_start_says_what_to_do(discord, arguments, settings, advice):
    status, printed = await discord.run("serve", *arguments, **settings)
    assert status == 1
    assert advice in printed
    assert "Traceback" not in printed
