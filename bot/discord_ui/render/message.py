"""A Screen as the parts of a message, with its picture drawn."""

import asyncio
from io import BytesIO
from typing import Any

import discord
from msgspec import Struct
from msgspec.structs import replace

from bot.discord_ui.render.controls import Controls
from bot.discord_ui.render.embeds import as_text, embed_of
from bot.discord_ui.render.text import clip
from bot.engine import printable
from bot.host.screen import Screen
from bot.pictures import draw
from bot.pictures.alt_text import describe

PICTURE = "map.png"
MAX_ALT_TEXT, MAX_FILE = 1024, 8 << 20
MAX_POSTER_ROOMS = 400  # more would take seconds to draw, and be too small to read


class Message(Struct, frozen=True):
    embed: discord.Embed
    view: Controls
    files: list[discord.File]

    def to_send(self) -> dict[str, Any]:
        return {"embed": self.embed, "view": self.view, "files": self.files}

    def to_edit(self) -> dict[str, Any]:
        return {"embed": self.embed, "view": self.view, "attachments": self.files}


async def message_of(screen: Screen, *, pictures: bool = True) -> Message:
    files: list[discord.File] = []
    if screen.chart:
        screen, files = await asyncio.to_thread(_with_chart, screen, pictures and not screen.plain)
    embed, whole = embed_of(screen)
    if files and files[0].filename == PICTURE:
        embed.set_image(url=f"attachment://{PICTURE}")
    if not whole:
        files.append(discord.File(BytesIO(printable(as_text(screen)).encode()), "full-text.txt"))
    if screen.download:
        files.append(discord.File(BytesIO(screen.download.content), screen.download.name))
    return Message(embed, Controls(screen), files)


def _with_chart(screen: Screen, as_picture: bool) -> tuple[Screen, list[discord.File]]:
    """What of a poster cannot be drawn, or said in an embed, is listed in a file."""
    chart, files = screen.chart, []
    assert chart
    words, poster = describe(chart), screen.poster and len(chart.world.rooms) <= MAX_POSTER_ROOMS
    if as_picture:
        picture = BytesIO(draw(chart, poster))
        files.append(discord.File(picture, PICTURE, description=clip(words, MAX_ALT_TEXT)))
    else:
        screen = replace(screen, text=f"{screen.text}\n\n{words}".strip())
    if screen.poster and not (poster and as_picture) and (whole := describe(chart, unabridged=True)) != words:
        files.append(discord.File(BytesIO(whole.encode()[:MAX_FILE]), "whole-map.txt"))
    return screen, files
