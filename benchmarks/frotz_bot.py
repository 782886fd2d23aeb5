"""Runs the baseline for stories. Each command starts dfrotz, which restores a save, plays a line and saves.

It has no buttons, and does not sync its saves.
"""

import asyncio
import os
import sys
from pathlib import Path
from typing import Any

import discord


async def play(frotz: str, story: str, save: Path, line: str) -> str:
    resumed = save.exists()
    options = ["-L", str(save)] if resumed else []
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(frotz, "-qmp", *options, story, stdin=pipe, stdout=pipe, stderr=pipe)
    typed = [line, "save", str(save), *["y"] * resumed, ""]  # it asks before overwriting
    printed, _errors = await process.communicate("\n".join(typed).encode())
    return printed.decode()


def main(frotz: str, story: str) -> None:
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        data: Any = interaction.data
        line = data["options"][0]["value"] if data["name"] == "do" else "look"
        text = await play(frotz, story, Path(f"{interaction.user.id}.qzl"), line)
        await interaction.response.send_message(embed=discord.Embed(description=text[:4000]), ephemeral=True)

    client.run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main(*sys.argv[1:])
