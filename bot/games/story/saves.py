"""Lists a player's saves of a story, to restore or delete. `Position.saves` has them, so no file is read."""

import re
from collections.abc import Mapping

from bot.engine import MAX_OPTIONS, Action, Aside, Button, Menu, Refused, Row, Tone, _, shortened
from bot.engine.typed import folded
from bot.games.story.state import Position

SAVE, RESTORE, DELETE = "save", "restore", "delete"
NAME_SAVE = "type-save"  # opens the modal for a name
MAX_NAME = 40
_PAGE_SIZE = MAX_OPTIONS - 2  # the other two options turn the page, and switch between restoring and deleting
_PAGE = re.compile(r"page (\d{1,4})", re.ASCII)
_CONFIRMED = " confirm"


def rows(state: Position) -> list[Row]:
    """Return the card's menu of saves, if it has one now."""
    if state.saves_full:
        return [_menu(state, DELETE, 1)]
    return [_menu(state, RESTORE, 1)] if state.saves and _can_restore(state) else []


def save_button() -> Button:
    return Button(_("Save as…"), Action(NAME_SAVE))


def buttons_for_ink() -> Row:
    """Return Save and Restore for a story that takes no typed commands."""
    return save_button(), Button(_("Restore"), Action(RESTORE))


def label(turn: int, place: str, name: str) -> str:
    """Return what is stored beside a save's number, to describe it."""
    return f"{turn} {place}\t{shortened(name, MAX_NAME)}".removesuffix("\t")


def number_called(saves: Mapping[int, str], name: str) -> int:
    """Return the number of the newest save with this name, or raise `Refused`."""
    for number, stored in saves.items():
        if folded(stored.partition("\t")[2]) == folded(name):
            return number
    raise no_such_save()


def interpret(state: Position, action: Action) -> Action | Aside:
    """Return a page of saves or the question before deleting, or else the action, which then costs a turn."""
    if page := _PAGE.fullmatch(action.words):
        return Aside((), (_menu(state, action.verb, int(page[1])), (Button(_("Back to the game"), Action("look")),)))
    if action.words.removesuffix(_CONFIRMED) not in map(str, state.saves):
        raise no_such_save()
    if action.verb == RESTORE or action.words.endswith(_CONFIRMED):
        return action
    save = _option(state, DELETE, number_in(action))
    named = " · ".join(filter(None, (save.label, save.detail)))
    confirm = Button(_("Confirm"), Action(DELETE, action.words + _CONFIRMED), tone=Tone.BAD)
    question = _("Delete this save? Undo will not bring it back.")
    return Aside((question, named), ((confirm, Button(_("Cancel"), Action("look"))),), stops=True)


def is_offered(state: Position, action: Action) -> bool:
    """Return whether the action is about saves, and the story is at a point where it can be taken."""
    return bool(state.saves and action.words) and (
        action.verb == DELETE or (action.verb == RESTORE and _can_restore(state))
    )


def number_in(action: Action) -> int:
    """Return the number of the save that an action restores or deletes."""
    return int(action.words.removesuffix(_CONFIRMED))


def no_such_save() -> Refused:
    return Refused(_("There is no such save now. Type save or restore to see the list again."))


def _menu(state: Position, verb: str, page: int) -> Menu:
    numbers = list(state.saves)
    pages = -(-len(numbers) // _PAGE_SIZE)
    page = min(max(page, 1), pages)
    options = [_option(state, verb, number) for number in numbers[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    if pages > 1:
        more = _("More… (this is page {page} of {pages})", page=page, pages=pages)
        options.append(Button(more, Action(verb, f"page {page % pages + 1}")))
    titles = {RESTORE: _("Restore a saved game"), DELETE: _("Delete a saved game")}
    other = DELETE if verb == RESTORE else RESTORE
    if is_offered(state, Action(other, "1")):
        options.append(Button(titles[other], Action(other, f"page {page}")))
    return Menu(titles[verb], tuple(options))


def _option(state: Position, verb: str, number: int) -> Button:
    turn_and_place, _tab, name = state.saves[number].partition("\t")
    turn, _space, place = turn_and_place.partition(" ")
    title = _("Save {number}, on turn {turn}", number=number, turn=turn)
    if name:
        return Button(name, Action(verb, str(number)), detail=" · ".join(filter(None, (title, place))))
    return Button(title, Action(verb, str(number)), detail=place)


def _can_restore(state: Position) -> bool:
    return state.takes_line or state.asks == "choice"
