"""Buttons, menus and boxes. Each one's id says all that it means, so it works after any restart, on any process."""

import re
from typing import Any

import discord
from discord import ui

from bot.cards.text import one_line
from bot.engine.action import Action
from bot.engine.screen import Button, Menu, Picker, Prompt, Row, Screen, Ticket, Tone

# save:turn:slot:action. The save is in hex, and 0 for a menu's control. The slot only keeps ids in a message apart.
# A list has no action in its id: each option's value is one. This form is on old messages for good.
_ID = re.compile(r"([0-9a-f]{1,16}):(\d{1,12}):[a-y]:(.*)", re.DOTALL)
_SLOTS = ("abcde", "fghij", "klmno", "pqrst", "uvwxy")
_NO_TICKET = "0:0"
MAX_SPARES = 500

_STYLES = {
    Tone.PLAIN: discord.ButtonStyle.secondary,
    Tone.LEAD: discord.ButtonStyle.primary,
    Tone.GOOD: discord.ButtonStyle.success,
    Tone.WARY: discord.ButtonStyle.secondary,
    Tone.BAD: discord.ButtonStyle.danger,
}
_TEXT_CHANNELS = [discord.ChannelType.text, discord.ChannelType.news]
_PLAY_CHANNELS = [*_TEXT_CHANNELS, discord.ChannelType.forum, discord.ChannelType.voice]


class Controls(ui.View):
    """A screen's rows. Building them costs more than playing a turn, so those of a game are used again."""

    def __init__(self, rows: tuple[Row, ...], plain: bool) -> None:
        super().__init__(timeout=None)
        self.key = rows, plain
        self._endings: list[tuple[ui.Button[ui.View] | ui.Select[ui.View], str]] = []  # of ids, after the ticket
        for index, (row, slots) in enumerate(zip(rows, _SLOTS, strict=False)):
            if isinstance(row, Picker):
                self.add_item(_picker(row, f"{_NO_TICKET}:{slots[0]}:{row.verb}", index))
            elif isinstance(row, Menu):
                self._add(_menu(row, index, plain), f":{slots[0]}:")
            else:
                for slot, button in zip(slots, row, strict=False):
                    self._add(_button(button, index, plain), f":{slot}:{button.action}")
        self.stop()  # or discord.py would keep it, and a timer, for every message

    def address(self, ticket: Ticket | None) -> None:
        opening = _written(ticket)
        for control, ending in self._endings:
            control.custom_id = opening + ending

    def _add(self, control: ui.Button[ui.View] | ui.Select[ui.View], ending: str) -> None:
        self.add_item(control)
        self._endings.append((control, ending))


class Spares:
    """Controls whose message has been sent."""

    def __init__(self) -> None:
        self._idle: dict[tuple[tuple[Row, ...], bool], list[Controls]] = {}
        self._count = 0

    def take(self, screen: Screen) -> Controls:
        if idle := self._idle.get((screen.rows, screen.plain)):
            controls, self._count = idle.pop(), self._count - 1
        else:
            controls = Controls(screen.rows, screen.plain)
        controls.address(screen.ticket)
        return controls

    def give_back(self, controls: Controls) -> None:
        if self._count >= MAX_SPARES or len(self._idle) >= MAX_SPARES:
            self._idle, self._count = {}, 0
        self._idle.setdefault(controls.key, []).append(controls)
        self._count += 1


def modal_of(prompt: Prompt, ticket: Ticket | None) -> ui.Modal:
    modal = ui.Modal(title=one_line(prompt.title, 45), custom_id=f"{_written(ticket)}:a:{prompt.verb}")
    box: ui.TextInput[ui.Modal] = ui.TextInput(custom_id="words", max_length=prompt.max_length)
    modal.add_item(ui.Label(text=one_line(prompt.label, 45), component=box))
    modal.stop()
    return modal


def read_control(data: Any) -> tuple[Action, Ticket | None]:
    """What a press, a pick or a submitted box asks for. An id that is not ours gives an action that nothing answers."""
    found = _ID.fullmatch(data.get("custom_id", ""))
    if found is None:
        return Action("menu.unknown"), None
    save, turn, line = int(found[1], 16), int(found[2]), found[3]
    if given := data.get("values") or _typed(data.get("components", ())):
        line = " ".join((line, *given)).lstrip()
    verb, _, words = line.partition(" ")
    action = Action(verb, words)
    return action, Ticket(save, turn) if save and not action.is_menu else None


def _typed(rows: Any) -> list[str]:
    boxes = [box for row in rows for box in row.get("components") or [row.get("component", {})]]
    return [box["value"] for box in boxes if "value" in box]


def _written(ticket: Ticket | None) -> str:
    return f"{ticket.save:x}:{ticket.turn}" if ticket else _NO_TICKET


def _button(button: Button, row: int, plain: bool) -> ui.Button[ui.View]:
    return ui.Button(
        label=one_line(button.label, 80),
        custom_id=_NO_TICKET,  # until it is addressed
        style=_STYLES[button.tone],
        disabled=not button.enabled,
        emoji=None if plain else button.emoji or None,
        row=row,
    )


def _menu(menu: Menu, row: int, plain: bool) -> ui.Select[ui.View]:
    options = [
        discord.SelectOption(
            label=one_line(option.label, 100),
            value=str(option.action),
            description=one_line(option.detail, 100) if option.detail else None,
            emoji=None if plain else option.emoji or None,
        )
        for option in menu.options
    ]
    return ui.Select(
        custom_id=_NO_TICKET,  # until it is addressed
        placeholder=one_line(menu.placeholder, 150),
        options=options or [discord.SelectOption(label="Nothing")],  # Discord wants one even when disabled
        disabled=not options,
        row=row,
    )


def _picker(picker: Picker, custom_id: str, row: int) -> ui.Item[ui.View]:
    shared: dict[str, Any] = {
        "custom_id": custom_id,
        "placeholder": one_line(picker.placeholder, 150),
        "min_values": 0,
        "max_values": picker.most,
        "default_values": [discord.Object(chosen) for chosen in picker.chosen],
        "row": row,
    }
    if picker.kind == "roles":
        return ui.RoleSelect(**shared)
    return ui.ChannelSelect(channel_types=_PLAY_CHANNELS if picker.most > 1 else _TEXT_CHANNELS, **shared)
