"""Turns a `Screen` into a whole message, with its map drawn and its files attached."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from io import BytesIO
from typing import Any

import discord
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot import pictures
from bot.discord_ui.render.controls import Controls
from bot.discord_ui.render.embeds import MAX_TOTAL, as_text, embed_of
from bot.discord_ui.render.text import clip
from bot.engine import Chart, Field, Refused, _, isolated, printable, sentences, shortened
from bot.engine.languages import ENGLISH, using
from bot.host.screen import NO_PICTURE, Screen
from bot.workers.jobs import PICTURE_LIMITS, Busy, JobFailed

log = logging.getLogger(__name__)

PICTURE = "map.png"
MAX_ALT_TEXT, MAX_FILE = 1024, 8 << 20
MAX_BYTES = 9000  # of the embed and the controls together, as JSON: Discord fails near 10,000, and does not say so

Runner = Callable[..., Awaitable[Any]]  # runs a function in a worker, for whoever the message is for


class Message(Struct, frozen=True):
    embed: discord.Embed
    view: Controls
    files: list[discord.File]
    file_bytes: int

    def to_send(self) -> dict[str, Any]:
        return {"embed": self.embed, "view": self.view, "files": self.files}

    def to_edit(self) -> dict[str, Any]:
        return {"embed": self.embed, "view": self.view, "attachments": self.files}


async def message_of(screen: Screen, run: Runner, *, can_attach: bool = True) -> Message:
    with using(screen.language or ENGLISH):
        return await _message_of(screen, run, can_attach)


async def _message_of(screen: Screen, run: Runner, can_attach: bool) -> Message:
    files: dict[str, bytes] = {}
    alt_texts: dict[str, str] = {}  # of the pictures among them
    if chart := screen.chart:
        try:
            drawn = await _render(
                chart, screen.poster, can_attach and not screen.plain, partial(run, limits=PICTURE_LIMITS)
            )
        except (Busy, JobFailed, Refused) as failure:  # the turn stands, so the card goes without
            log.warning("A map was not drawn: %s", failure)
            screen = replace(screen, notice=sentences(screen.notice, _(NO_PICTURE)))
        else:
            files = {PICTURE: drawn.png, "whole-map.txt": drawn.unabridged.encode()[:MAX_FILE]}
            alt_texts = {PICTURE: drawn.words} if drawn.png else {}
            screen = _with_words(screen, drawn)
    for index, picture in enumerate(screen.pictures, 1):
        if can_attach and not screen.plain and sum(map(len, files.values())) + len(picture.data) <= MAX_FILE:
            name = f"picture-{index}.{picture.extension}"
            files[name], alt_texts[name] = picture.data, picture.alt_text
        else:
            screen = replace(screen, fields=(*screen.fields, Field(_("Picture"), picture.alt_text, wide=True)))
    embed, controls, whole = _fitted(screen)
    if alt_texts:  # any others show beside the card
        embed.set_image(url=f"attachment://{next(iter(alt_texts))}")
    if not whole:
        files["full-text.txt"] = printable(as_text(screen)).encode()
    if screen.download:
        files[screen.download.name] = screen.download.content
    attached = [
        discord.File(BytesIO(content), name, description=clip(printable(alt_texts.get(name, "")), MAX_ALT_TEXT) or None)
        for name, content in files.items()
        if content
    ]
    return Message(embed, controls, attached, sum(map(len, files.values())))


async def _render(chart: Chart, poster: bool, as_picture: bool, run: Runner) -> pictures.Rendering:
    layout = b""
    if as_picture and len(chart.world.rooms) >= pictures.SHARED_LAYOUT_ROOMS:
        layout = await run(pictures.packed_layout, chart.world, chart.numbered)
    drawn: pictures.Rendering = await run(pictures.render, chart, poster, as_picture, layout)
    return drawn


def _with_words(screen: Screen, drawn: pictures.Rendering) -> Screen:
    """Add to a screen what its map's picture could not show: names without a font, or with no picture the map."""
    if not drawn.png:
        return replace(screen, text=f"{screen.text}\n\n{drawn.words}".strip())
    key = "\n".join(f"{label}: {isolated(shortened(name))}" for label, name in drawn.key.items())
    return replace(screen, fields=(*screen.fields, Field(_("Key"), key, wide=True))) if key else screen


def _fitted(screen: Screen) -> tuple[discord.Embed, Controls, bool]:
    """Return the embed and the controls within the limit in bytes. Each may have half, or what the other leaves."""
    (embed, whole), controls, characters = embed_of(screen), Controls(screen), MAX_TOTAL
    embed_bytes = _size(embed.to_dict())
    controls_bytes = controls.shrink_to(max(MAX_BYTES // 2, MAX_BYTES - embed_bytes))
    while embed_bytes + controls_bytes > MAX_BYTES:
        characters = min(characters, len(embed)) * 9 // 10
        embed, whole = embed_of(screen, characters)
        embed_bytes = _size(embed.to_dict())
    return embed, controls, whole


def _size(part: object) -> int:
    return len(msgspec.json.encode(part))
