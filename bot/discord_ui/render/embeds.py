"""Puts the words of a `Screen` into an embed, within Discord's limits."""

import discord
from msgspec.structs import replace

from bot.discord_ui.render.markdown import markdown
from bot.discord_ui.render.text import clip, escape, one_line
from bot.engine import Field, Tone, _, bar, length, unstyled
from bot.engine.styles import StyledLine
from bot.host.screen import Screen

MAX_TITLE, MAX_DESCRIPTION, MAX_VALUE, MAX_FIELDS, MAX_TOTAL = 256, 4096, 1024, 25, 6000
MAX_FOOTER = 400  # our own, to leave room for the rest

_COLOURS = {
    Tone.PLAIN: 0xE0A63C,
    Tone.LEAD: 0x5865F2,
    Tone.GOOD: 0x3BA55C,
    Tone.WARY: 0xE8772E,
    Tone.BAD: 0xD83C3E,
}


def embed_of(screen: Screen, characters: int = MAX_TOTAL) -> tuple[discord.Embed, bool]:
    """Return a screen's embed, and whether everything fitted in it."""
    space = _Space(characters)
    embed = discord.Embed(
        title=space.fit(escape(screen.title).replace("\n", " "), MAX_TITLE), colour=_COLOURS[screen.tone]
    )
    if screen.footer:
        embed.set_footer(text=space.fit(one_line(screen.footer, MAX_FOOTER), MAX_FOOTER))
    for field in screen.fields[:MAX_FIELDS]:
        name, value = space.fit(escape(field.name), MAX_TITLE), space.fit(_value(field, screen.plain), MAX_VALUE)
        embed.add_field(name=name, value=value, inline=not (field.wide or screen.plain))
    description = _description(screen)
    if screen.styled and length(description) > min(MAX_DESCRIPTION, space.left):  # a cut would leave code open
        description = _description(without_styles(screen))
    embed.description = space.fit(description, MAX_DESCRIPTION)
    return embed, space.whole and len(screen.fields) <= MAX_FIELDS


def without_styles(screen: Screen) -> Screen:
    if not screen.styled:
        return screen
    happened = tuple(unstyled(str(line)) for line in screen.happened)
    return replace(screen, text=unstyled(screen.text), happened=happened, styled=False)


def as_text(screen: Screen) -> str:
    """Return all the words of a screen, for a file when they do not fit in an embed."""
    screen = without_styles(screen)
    fields = "\n".join(f"{field.name}: {field.value}" for field in screen.fields)
    return "\n\n".join(filter(None, (screen.title, screen.notice, "\n".join(screen.happened), screen.text, fields)))


class _Space:
    """Counts how many are left of the characters that the parts of an embed share."""

    def __init__(self, characters: int) -> None:
        self.left = characters - 2 * MAX_FIELDS - 1  # held back for the ellipsis of each part that finds none left
        self.whole = True

    def fit(self, text: str, most: int) -> str:
        fitted = clip(text, max(1, min(most, self.left)))
        self.left -= length(fitted)
        self.whole &= fitted is text
        return fitted


def _description(screen: Screen) -> str:
    parts = []
    if screen.notice:
        parts.append(_emphasised(screen.notice, "**"))
    if screen.happened:
        lines = (markdown(line) if isinstance(line, StyledLine) else escape(line) for line in screen.happened)
        parts.append("> " + "\n".join(lines).replace("\n", "\n> "))
    if screen.text:
        parts.append(markdown(screen.text) if screen.styled else escape(screen.text))
    if screen.channels:
        parts.append(" ".join(f"<#{channel}>" for channel in screen.channels))
    if screen.links:
        parts.append(" · ".join(f"[{escape(link.label)}]({link.url})" for link in screen.links))
    return "\n\n".join(parts)


def _emphasised(text: str, mark: str) -> str:
    return "\n".join(f"{mark}{line.strip()}{mark}" for line in escape(text).split("\n") if line.strip())


def _value(field: Field, plain: bool) -> str:
    value = escape(field.value)
    if field.moment:
        value = f"{value} <t:{field.moment}:R>".strip()
    if field.gauge and not plain:
        value += f" {bar(field.level, field.gauge)}"
    return value or _("None")
