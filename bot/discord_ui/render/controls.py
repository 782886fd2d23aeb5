"""Builds buttons, menus and modals.

Each one's id says all that it means, so it works after a restart, in any process.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import discord
import msgspec
from discord import ui

from bot.discord_ui.render.text import one_line
from bot.engine import Action, Button, Menu, Prompt, Row, Tone
from bot.host.screen import Picker, Screen, TurnRef

Json = dict[str, Any]

# save:turn:slot:action. The save is in hex, and 0 for a menu's control. The slot only keeps ids in a message apart.
# A list has no action in its id: each option's value is one. This form is on old messages for good.
_ID = re.compile(r"([0-9a-f]{1,16}):(\d{1,12}):[a-y]:(.*)", re.DOTALL)
_SLOTS = ("abcde", "fghij", "klmno", "pqrst", "uvwxy")
_NO_TURN = "0:0"
_SHORTEST_LABEL = 20

_ROW, _BUTTON, _MENU, _ROLES, _CHANNELS = 1, 2, 3, 6, 8  # Discord's component types
_STYLES = {Tone.LEAD: 1, Tone.PLAIN: 2, Tone.WARY: 2, Tone.GOOD: 3, Tone.BAD: 4}
_TEXT_CHANNELS = [discord.ChannelType.text.value, discord.ChannelType.news.value]
_PLAY_CHANNELS = [*_TEXT_CHANNELS, discord.ChannelType.forum.value, discord.ChannelType.voice.value]


class Controls(ui.View):
    """Holds a screen's rows as the JSON that Discord takes. A `ui.Button` for each would cost more than the turn."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(timeout=None)
        self.rows: list[Json] = [
            {"type": _ROW, "components": _components(row, _prefix(screen.turn_ref), _SLOTS[index], screen.plain)}
            for index, row in enumerate(_usable_rows(screen))
        ]
        self.stop()  # or discord.py would keep it, and a timer, for every message

    def to_components(self) -> list[Json]:
        return self.rows

    def shrink_to(self, most: int) -> int:
        """Give up details, then the ends of labels, then the last options of lists. Returns the size in bytes."""
        longest = 100
        while (size := len(msgspec.json.encode(self.rows))) > most and longest > 1:
            controls = [control for row in self.rows for control in row["components"]]
            for control in controls:
                if longest < _SHORTEST_LABEL and "options" in control:
                    del control["options"][longest:]
                for labelled in control.get("options", [control]):
                    labelled.pop("description", None)
                    if "label" in labelled:
                        labelled["label"] = one_line(labelled["label"], max(longest, _SHORTEST_LABEL))
            longest = longest * 3 // 4
        return size


def modal_of(prompt: Prompt, turn_ref: TurnRef | None) -> ui.Modal:
    modal = ui.Modal(title=one_line(prompt.title, 45), custom_id=f"{_prefix(turn_ref)}:a:{prompt.verb}")
    field: ui.TextInput[ui.Modal] = ui.TextInput(custom_id="words", max_length=prompt.max_length)
    modal.add_item(ui.Label(text=one_line(prompt.label, 45), component=field))
    modal.stop()
    return modal


def read_control(data: Any) -> tuple[Action, TurnRef | None]:
    """Return the action and the turn that a control names. An id that is not ours gives an unknown action."""
    found = _ID.fullmatch(data.get("custom_id", ""))
    if found is None:
        return Action("menu.unknown"), None
    save, turn, line = int(found[1], 16), int(found[2]), found[3]
    if given := data.get("values") or _typed(data.get("components", ())):
        line = " ".join((line, *given)).lstrip()
    verb, _space, words = line.partition(" ")
    action = Action(verb, words)
    return action, TurnRef(save, turn) if save and not action.is_menu else None


def _typed(rows: Any) -> list[str]:
    fields = [field for row in rows for field in row.get("components") or [row.get("component", {})]]
    return [field["value"] for field in fields if "value" in field]


def _prefix(turn_ref: TurnRef | None) -> str:
    return f"{turn_ref.save:x}:{turn_ref.turn}" if turn_ref else _NO_TURN


def _usable_rows(screen: Screen) -> Iterator[Row | Picker]:
    """Yield the rows that have a control which works. For a screen reader, leave out disabled buttons too."""
    for row in screen.rows:
        if isinstance(row, tuple):
            if live := tuple(button for button in row if button.enabled):
                yield live if screen.plain else row
        elif isinstance(row, Picker) or row.options:
            yield row


def _components(row: Row | Picker, prefix: str, slots: str, plain: bool) -> list[Json]:
    if isinstance(row, Picker):
        return [_picker(row, f"{_NO_TURN}:{slots[0]}:{row.verb}")]
    if isinstance(row, Menu):
        return [_menu(row, f"{prefix}:{slots[0]}:", plain)]
    return [_button(it, plain) | {"custom_id": f"{prefix}:{slots[index]}:{it.action}"} for index, it in enumerate(row)]


@lru_cache(maxsize=512)  # most buttons are the same from turn to turn
def _button(button: Button, plain: bool) -> Json:
    shape = {"type": _BUTTON, "style": _STYLES[button.tone], "disabled": not button.enabled}
    return shape | _label(button, 80, plain)


def _label(button: Button, most: int, plain: bool) -> Json:
    label = {"label": one_line(button.label, most)}
    return (
        label | {"emoji": discord.PartialEmoji.from_str(button.emoji).to_dict()}
        if button.emoji and not plain
        else label
    )


def _menu(menu: Menu, custom_id: str, plain: bool) -> Json:
    options = [
        {"value": str(it.action), **_label(it, 100, plain)}
        | ({"description": one_line(it.detail, 100)} if it.detail else {})
        for it in menu.options
    ]
    return _select(_MENU, custom_id, menu.placeholder, 1, 1) | {"options": options}


def _picker(picker: Picker, custom_id: str) -> Json:
    roles = picker.kind == "roles"
    select = _select(_ROLES if roles else _CHANNELS, custom_id, picker.placeholder, 0, picker.most)
    if picker.chosen:
        select["default_values"] = [{"id": it, "type": "role" if roles else "channel"} for it in picker.chosen]
    return select if roles else select | {"channel_types": _PLAY_CHANNELS if picker.most > 1 else _TEXT_CHANNELS}


def _select(kind: int, custom_id: str, placeholder: str, least: int, most: int) -> Json:
    text = one_line(placeholder, 150)
    return {"type": kind, "custom_id": custom_id, "placeholder": text, "min_values": least, "max_values": most}
