"""Chooses a story's buttons, to fit what it is asking."""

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
)
from bot.games.story import prompts, saves, things
from bot.games.story.state import Position

MAX_LABEL = 72
_ROWS = MAX_ROWS - 1  # the host adds one
_PAD = ("northwest north northeast up in", "west look east down out", "southwest south southeast inventory")


def rows_for(state: Position) -> tuple[Row, ...]:
    rows: tuple[Row, ...] = ()
    if state.asks == "choice":
        rows = _choices(state.choices, _ROWS - 1 - bool(state.saves))
        return (*rows, *saves.rows(state), saves.buttons_for_ink())[:_ROWS]
    if state.takes_line:
        rows = _for_line(state)
    elif state.takes_key:
        rows = _for_key(state)
    # Where rows are short, leave out what can be typed instead: things, yes and no, and then directions.
    rows += (*_links(state), *saves.rows(state))
    if state.takes_command and len(rows) < _ROWS and _pad(state)[-1] in rows:
        rows += (_things_row(state),)
    return rows[-_ROWS:]


def rows_with_map(state: Position) -> tuple[Row, ...]:
    """Return the compass and a menu of the rooms to walk to, or nothing if the story would take neither now."""
    menu = things.walk_menu(state)
    return (*_pad(state), menu) if state.takes_command and menu.options else ()


def labels_fit(choices: tuple[str, ...]) -> bool:
    return len(choices) <= MAX_OPTIONS and all(len(choice) <= MAX_LABEL for choice in choices)


def choice_buttons(choices: tuple[str, ...]) -> list[Button]:
    return [
        Button(f"{number}. {shortened(choice, MAX_LABEL)}".strip(), Action("choose", str(number)), tone=Tone.LEAD)
        for number, choice in enumerate(choices, 1)
    ]


def _choices(choices: tuple[str, ...], most_rows: int) -> tuple[Row, ...]:
    """Return rows for a story's choices, with as few in each row as will fit, since their labels are long."""
    buttons = choice_buttons(choices)
    if len(buttons) <= most_rows * MAX_BUTTONS:
        return button_rows(buttons, -(-len(buttons) // most_rows))
    menus = [Menu(_("Choose"), options) for options in button_rows(buttons, MAX_OPTIONS)]
    return (*menus[:most_rows], (_type(),)) if len(menus) > most_rows else tuple(menus)


def _for_line(state: Position) -> tuple[Row, ...]:
    if final := state.answers or prompts.final_answers(state.text):
        labels = {"restart": _("Restart"), "restore": _("Restore"), "quit": _("End the story")}
        offered = [word for word in final if word != "undo"]  # the host has an Undo button
        return button_rows([*(_line(labels.get(word, word.capitalize()), word) for word in offered), _type()])
    enter, numbered = _line(_("Enter"), ""), _numbered(state, TYPED)
    answers = (_line(_("Yes"), state.spelled("yes")), _line(_("No"), state.spelled("no")))
    if numbered and state.asks == "line":
        return (*_in_rows(numbered, _ROWS - 1), (enter, _type()))
    if numbered:
        return (*_in_rows(numbered, 1), *_pad(state))
    if prompts.asks_yes_or_no(state.text):
        return ((*answers, _type()),) if state.asks == "line" else (answers, *_pad(state))
    if offered := prompts.offered_words(state.text):
        return (tuple(_line(word.capitalize(), word.lower()) for word in offered), *_pad(state))
    if prompts.asks_for_enter(state.text):
        return ((enter, _type()),) if state.asks == "line" else ((enter,), *_pad(state))
    return _pad(state) if state.asks == "command" else ((enter,), *_pad(state))  # some stories have their own prompt


def _pad(state: Position) -> tuple[Row, ...]:
    """Return the compass, with only the commands that the story knows. With Things on, In and Out move to a menu."""
    buttons = {way.value: Button(way.label, Action("move", way.value)) for way in Direction}
    buttons["look"], buttons["inventory"] = (
        _line(_("Look"), state.spelled("look")),
        _line(_("Inventory"), state.spelled("inventory")),
    )
    buttons = {command: button for command, button in buttons.items() if state.spelled(command)}
    if state.survey and state.survey.things:
        buttons |= {"in": _wait(state), "out": things.other_button(is_on=True)}
    top, middle, bottom = (tuple(buttons[it] for it in row.split() if it in buttons) for row in _PAD)
    return tuple(filter(None, (top, middle, (*bottom, _type()))))


def _things_row(state: Position) -> Row:
    if state.survey and state.survey.things:
        return things.things_menu(state.survey)
    is_on = state.survey is not None
    return things.switch_button(is_on=is_on), _wait(state), things.other_button(is_on=is_on)


def _for_key(state: Position) -> tuple[Row, ...]:
    if state.asks == "key" and prompts.asks_yes_or_no(state.text):
        yes, no = (state.spelled(word)[:1] or word[0] for word in ("yes", "no"))
        return ((_key(_("Yes"), yes), _key(_("No"), no), _type()),)
    numbered = [button for button in _numbered(state, "key") if len(button.action.words) == 1]
    named = prompts.named_keys(f"{state.status} {state.text[:1500] if state.asks == 'menu' else state.text[-600:]}")
    letters = [_key(it, it.lower()) for it in named if not (numbered and it.isdecimal())][: 2 * MAX_BUTTONS - 1]
    menu = _in_rows(numbered, 1)
    if state.asks == "key" and prompts.asks_for_any_key(state.text):
        return *menu, *button_rows([Button(_("Continue"), Action("key", "space"), tone=Tone.LEAD), *letters, _type()])
    space = _key(_("Space") if letters else _("Continue"), "space")
    usual = space, _key(_("Enter"), "enter"), _key("↑", "up"), _key("↓", "down"), _key(_("Escape"), "escape")
    sideways = [_key("←", "left"), _key("→", "right")] if state.asks == "menu" and len(letters) < 8 else []
    return *menu, usual, *button_rows([*letters, *sideways, _type()])


def _numbered(state: Position, verb: str) -> list[Button]:
    return [
        Button(f"{number}. {shortened(line, MAX_LABEL)}", Action(verb, number), tone=Tone.LEAD)
        for number, line in prompts.numbered_menu(state.text).items()
    ]


def _in_rows(buttons: list[Button], most_rows: int) -> tuple[Row, ...]:
    if len(buttons) > most_rows * MAX_BUTTONS:
        return (Menu(_("Choose"), tuple(buttons[:MAX_OPTIONS])),)
    return button_rows(buttons, -(-len(buttons) // most_rows) or 1)


def _links(state: Position) -> list[Row]:
    links = [Button(shortened(text, MAX_LABEL) or "…", Action("link", str(key))) for key, text in state.links.items()]
    if state.has_timer:
        links.insert(0, Button(_("Let time pass"), Action("tick")))
    if len(links) > MAX_BUTTONS:
        return [Menu(_("Follow a link"), tuple(links[:MAX_OPTIONS]))]
    return [tuple(links)] if links else []


def _wait(state: Position) -> Button:
    return Button(_("Wait"), Action(TYPED, state.spelled("wait")), enabled=bool(state.spelled("wait")))


def _line(label: str, line: str) -> Button:
    return Button(label, Action(TYPED, line))


def _key(label: str, key: str) -> Button:
    return Button(label, Action("key", key))


def _type() -> Button:
    return Button(_("Type…"), Action("type"), tone=Tone.LEAD)
