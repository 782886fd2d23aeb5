"""Chooses a story's buttons.

A machine says only that it waits for a line or a key, so the rest is read from its text.
"""

import re

from bot.engine import (
    MAX_BUTTONS,
    MAX_OPTIONS,
    MAX_ROWS,
    TYPED,
    Action,
    Button,
    Direction,
    Menu,
    Row,
    Tone,
    _,
    button_rows,
    shortened,
    unstyled,
)
from bot.games.story import saves
from bot.games.story.state import Position

MAX_LABEL = 72
_ROWS = MAX_ROWS - 1  # the host adds one
_PAD = ("northwest north northeast up in", "west east down out", "southwest south southeast")
_YES_OR_NO = re.compile(
    r"\by(?:es)? ?(?:/|or) ?no?\b|\bY is affirmative"
    r"|(?:^|[.!?\"] +)(?:do|did|would|will|are|is|shall|should|have|can|really|sure)\b(?:(?! or )[^.!?])*\?\W*$",
    re.IGNORECASE,
)
_FINAL_QUESTION = re.compile(r"RESTART\b[^.]*\bQUIT\b[^.]*\?|[Tt]ype RESTART\b[^.]*\bQUIT\b")
_KEY_NAMED = re.compile(
    r"(?<![\w'’])(?!I (?:to|for) )([A-Z0-9]) ?(?:=|\)|\]|(?:to|for) [a-z])"  # N = Next, 1) Begin, R to restore
    r"|[Pp]ress ['\"]?([A-Z0-9])\b|['\"]([A-Za-z0-9])['\"]"
    r"|\(([a-z])\)[a-z]|: +([A-Z])$",  # (d)eep, Quit: Q
    re.MULTILINE,
)
_ANY_KEY = re.compile(r"\b(?:any key|a key|space(?: ?bar)?|more)\b", re.IGNORECASE)


def rows_for(state: Position) -> tuple[Row, ...]:
    if state.asks == "choice":
        return _choices(state.choices)
    rows: tuple[Row, ...] = ()
    if state.takes_line:
        rows = _for_line(state)
    elif state.takes_key:
        rows = _for_key(state)
    # Where rows are short, leave out what can be typed instead: yes and no, and then directions.
    rows += (*_links(state), *saves.rows(state))
    return rows[-_ROWS:]


def asks_yes_or_no(state: Position) -> bool:
    return bool(_YES_OR_NO.search(_last_line(state)))


def labels_fit(choices: tuple[str, ...]) -> bool:
    return len(choices) <= MAX_OPTIONS and all(len(choice) <= MAX_LABEL for choice in choices)


def choice_buttons(choices: tuple[str, ...]) -> list[Button]:
    return [
        Button(f"{number}. {shortened(choice, MAX_LABEL)}".strip(), Action("choose", str(number)), tone=Tone.LEAD)
        for number, choice in enumerate(choices, 1)
    ]


def _last_line(state: Position) -> str:
    return unstyled(state.text[-400:]).rpartition("\n")[2]


def _choices(choices: tuple[str, ...]) -> tuple[Row, ...]:
    """Return rows for a story's choices, with as few in each row as will fit, since their labels are long."""
    buttons = choice_buttons(choices)
    if len(buttons) <= _ROWS * MAX_BUTTONS:
        return button_rows(buttons, -(-len(buttons) // _ROWS))
    menus = [Menu(_("Choose"), options) for options in button_rows(buttons, MAX_OPTIONS)]
    return (*menus[: _ROWS - 1], (_type(),))


def _for_line(state: Position) -> tuple[Row, ...]:
    if _FINAL_QUESTION.search(unstyled(state.text[-400:])):
        return ((_line(_("Restart"), "restart"), _line(_("Restore"), "restore"), _type()),)
    answers = (_line(_("Yes"), "yes"), _line(_("No"), "no")) if asks_yes_or_no(state) else ()
    if answers and state.asks == "line":
        return ((*answers, _type()),)
    pad = _pad()
    return (answers, *pad) if answers else pad


def _pad() -> tuple[Row, ...]:
    top, middle, bottom = (tuple(_move(Direction(word)) for word in row.split()) for row in _PAD)
    look, inventory = _line(_("Look"), "look"), _line(_("Inventory"), "inventory")
    return top, (middle[0], look, *middle[1:]), (*bottom, inventory, _type())


def _for_key(state: Position) -> tuple[Row, ...]:
    if state.asks == "key" and asks_yes_or_no(state):
        return ((_key(_("Yes"), "y"), _key(_("No"), "n"), _type()),)
    text = f"{state.status} {unstyled(state.text[:1500] if state.asks == 'menu' else state.text[-600:])}"
    named = dict.fromkeys("".join(groups).upper() for groups in _KEY_NAMED.findall(text))
    letters = [_key(letter, letter.lower()) for letter in named][: 2 * MAX_BUTTONS - 1]
    if state.asks == "key" and _ANY_KEY.search(_last_line(state)):
        return button_rows([Button(_("Continue"), Action("key", "space"), tone=Tone.LEAD), *letters, _type()])
    space = _key(_("Space") if letters else _("Continue"), "space")
    usual = space, _key(_("Enter"), "enter"), _key("↑", "up"), _key("↓", "down"), _key(_("Escape"), "escape")
    return usual, *button_rows([*letters, _type()])


def _links(state: Position) -> list[Row]:
    links = [Button(shortened(text, MAX_LABEL) or "…", Action("link", str(key))) for key, text in state.links.items()]
    if state.has_timer:
        links.insert(0, Button(_("Let time pass"), Action("tick")))
    if len(links) > MAX_BUTTONS:
        return [Menu(_("Follow a link"), tuple(links[:MAX_OPTIONS]))]
    return [tuple(links)] if links else []


def _move(direction: Direction) -> Button:
    return Button(direction.label, Action("move", direction.value))


def _line(label: str, line: str) -> Button:
    return Button(label, Action(TYPED, line))


def _key(label: str, key: str) -> Button:
    return Button(label, Action("key", key))


def _type() -> Button:
    return Button(_("Type…"), Action("type"), tone=Tone.LEAD)
