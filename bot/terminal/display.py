"""Prints a `Screen` as coloured text."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from datetime import datetime

import click
from msgspec.structs import replace

from bot.engine import Button, Field, Menu, Style, Tone, _, bar, buttons_in, printable
from bot.engine.i18n import labelled
from bot.engine.languages import ENGLISH, current_language
from bot.engine.styles import styled_parts, unstyled
from bot.engine.vocabulary import usual_spelling
from bot.host.screen import Screen
from bot.pictures.alt_text import describe

MAX_WIDTH = 100
_ORANGE = 208
_COLOURS: dict[Tone, str | int] = {
    Tone.PLAIN: "yellow",
    Tone.LEAD: "blue",
    Tone.GOOD: "green",
    Tone.WARY: _ORANGE,
    Tone.BAD: "red",
}


def controls(screen: Screen) -> list[Button]:
    """Return every control that can be used now. A menu's options get its placeholder too, unless they are tabs."""
    found: list[Button] = []
    for row in screen.rows:
        if isinstance(row, Menu) and any(option.label == row.placeholder for option in row.options):
            found += row.options
        elif isinstance(row, Menu):
            found += [replace(option, label=labelled(row.placeholder, option.label)) for option in row.options]
        elif isinstance(row, tuple):
            found += [button for button in row if button.enabled]
    return found


def show(screen: Screen) -> None:
    click.echo("\n".join(_lines(screen)), color=False if os.environ.get("NO_COLOR") else None)


def _lines(screen: Screen) -> Iterator[str]:
    yield ""
    if screen.notice:
        yield click.style(_wrapped(screen.notice), _ORANGE, bold=True)
    for line in screen.happened:
        yield click.style(_wrapped(unstyled(line)), "cyan", italic=True)
    yield click.style(_wrapped(screen.title), _COLOURS[screen.tone], bold=True)
    if screen.text:
        yield _styled(screen.text) if screen.styled else _wrapped(screen.text)
    yield from (printable(labelled(link.label, link.url)) for link in screen.links)
    yield from (_wrapped(_("Picture: {description}", description=it.alt_text)) for it in screen.pictures)
    yield from map(_field, screen.fields)
    if screen.chart:
        yield _wrapped(describe(screen.chart, unabridged=screen.poster))
    if screen.download and screen.download.name.endswith(".txt"):
        yield _wrapped(screen.download.content.decode(errors="replace"))
    yield from _offers(screen)


def _wrapped(text: str) -> str:
    """Return text wrapped to the terminal's width. Piped output keeps whole lines, which suit programs better."""
    if not sys.stdout.isatty():
        return printable(text)
    width = min(shutil.get_terminal_size().columns, MAX_WIDTH)
    return "\n".join(textwrap.fill(line, width) for line in printable(text).split("\n"))


def _styled(text: str) -> str:
    return "".join(
        click.style(part, bold=Style.BOLD in style, italic=Style.ITALIC in style) if style else part
        for style, part in styled_parts(_wrapped(text))
    )


def _field(field: Field) -> str:
    moment = f"{datetime.fromtimestamp(field.moment).astimezone():%Y-%m-%d %H:%M}" if field.moment else ""
    line = _wrapped("  " + labelled(field.name, f"{field.value} {moment}".strip().replace("\n", "\n    ")))
    name, colon, value = line.partition("：" if f"{field.name}：" in line else ":")
    gauge = f" {bar(field.level, field.gauge)}" if field.gauge and sys.stdout.isatty() else ""
    return click.style(name + colon, bold=True) + value + click.style(gauge, "green")


def _offers(screen: Screen) -> Iterator[str]:
    """Yield the lines that list a screen's controls: by number in a menu, and as words to type in a game."""
    if screen.turn_ref is None:
        for index, button in enumerate(controls(screen), 1):
            yield click.style(f"  {index:>2} ", bold=True) + printable(button.label)
    elif screen.literal:
        yield from (printable(f"  {it.label}") for it in controls(screen) if it.action.verb == "choose")
        if things := [it.label for it in _enabled(screen) if it.action.words.startswith("pick ")]:
            yield _wrapped("  " + labelled(_("Things"), ", ".join(things)))
        others = (
            f"/{it.action}"
            for it in controls(screen)
            if it.action.verb in ("map", "hint", "undo", "link", "tick", "restore", "goto")
        )
        yield click.style(_wrapped("  " + _("Try: {commands}", commands=" · ".join((*others, "/quit")))), dim=True)
    elif typable := [
        it for it in _enabled(screen) if it.action.verb != "move" and not it.action.verb.startswith("type")
    ]:
        words = (it.label.lower() if it.action.is_menu or screen.is_question else _as_typed(it) for it in typable)
        yield click.style(_wrapped("  " + _("Try: {commands}", commands=" · ".join(dict.fromkeys(words)))), dim=True)


def _enabled(screen: Screen) -> list[Button]:
    return [it for it in buttons_in(row for row in screen.rows if isinstance(row, Menu | tuple)) if it.enabled]


def _as_typed(button: Button) -> str:
    """Return what to type for a button. Its action is in English, so in another language that is its label."""
    if current_language.get() is ENGLISH:
        return str(button.action)
    return button.label if button.action.words else usual_spelling(button.action.verb)
