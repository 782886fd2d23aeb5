"""What Discord does that is easy to overlook."""

import asyncio
import os

from tests.support.loopback import ended, usage

GUILD = 1 << 40
UPDATE = 7


def text_of(card):
    return card["embeds"][0]["description"]


def installs(discord):
    return {command["name"]: command["integration_types"] for command in discord.commands}


async def test_commands_follow_the_kinds_of_install_that_are_turned_on(discord):
    for turned_on, play, settings in (("01", [0, 1], [0]), ("0", [0], [0]), ("1", [1], None)):
        discord.application["integration_types_config"] = {kind: {} for kind in turned_on}
        bot = await discord.serve()
        assert (installs(discord)["play"], installs(discord).get("settings")) == (play, settings)
        bot.kill()
        await bot.wait()


async def test_a_refusal_at_start_is_not_blamed_on_the_network(discord):
    discord.refuses_commands = True
    status, printed = await discord.run("serve")
    assert status == 1
    assert "Discord refused a request (status 400, code 50035" in printed


async def test_an_interactions_endpoint_is_noticed(discord):
    discord.application["interactions_endpoint_url"] = "https://example.com/hook"
    assert "FAIL  Application: The application has an Interactions Endpoint URL" in (await discord.run("doctor"))[1]


async def test_a_bad_setting_says_where_it_came_from_and_quotes_are_understood(discord):
    (discord.folder / ".env").write_text("WORKERS=many\nDAILY_TIMEZONE='Europe/Paris'\n")
    assert f"WORKERS comes from {discord.folder / '.env'}" in (await discord.run("serve"))[1]
    _, printed = await discord.run("serve", WORKERS='"2"', DISCORD_TOKEN="revoked")
    assert "DISCORD_TOKEN comes from the environment" in printed


async def test_answers_that_need_care(discord):
    await discord.serve()
    card = await discord.ask(discord.command(1, "play", game="quest", map="tutorial"))

    box = await discord.ask(discord.button(1, card, "Type…"))
    offer = await discord.ask(discord.submit(1, box, "rename"))  # a box cannot answer a box
    assert "custom_id" in await discord.ask(discord.button(1, offer, "Rename"))

    party = await discord.ask(discord.command(1, "party start", GUILD, game="quest", map="tutorial"))
    picked = discord.pick(1, party, "inventory", GUILD)
    assert (await discord.ask(picked))["flags"] & 64
    assert discord.responses[picked["token"]] == UPDATE  # which clears the list's pick

    async with asyncio.timeout(30):  # the bot is no member of this server, which it knows once it is ready
        while "authorize?client_id=42" not in text_of(await discord.ask(discord.command(1, "settings", GUILD))):  # noqa: ASYNC110
            await asyncio.sleep(0.2)
    assert "not me" in text_of(await discord.ask(discord.command(1, "party start", GUILD, game="explore")))

    discord.failures.append((400, 200000))
    assert "AutoMod" in text_of(await discord.ask(discord.command(1, "look")))
    assert "code 200000" in discord.log

    large = f"0|Hall|Dust.|-1|-1|-1|-1|\n#{os.urandom(200_000).hex()}\n".encode()
    await discord.ask(discord.command(1, "loadmap", GUILD, file=("hall.txt", large)))
    page = await discord.ask(
        discord.pick(1, await discord.ask(discord.command(1, "maps", GUILD)), "maps.show hall", GUILD)
    )
    download = discord.button(1, page, "Original file", GUILD)
    await discord.ask(download)
    assert discord.calls[download["token"]] == 2  # acknowledged before the upload began


async def test_no_worker_outlives_a_killed_bot_even_in_the_middle_of_a_job(discord):
    bot = await discord.serve()
    await discord.ask(discord.command(1, "play", game="explore"))
    rooms = "\n".join(f"{n} 3 {(n + 1) % 9000} {(n - 1) % 9000} {(n + 4500) % 9000}" for n in range(9000))
    await discord.send(discord.command(1, "loadmap", GUILD, file=("big.txt", rooms.encode())))
    await asyncio.sleep(0.2)
    workers = usage(bot).processes[1:]
    bot.kill()
    assert await asyncio.wait_for(asyncio.gather(*map(ended, workers)), 10) == [True]
