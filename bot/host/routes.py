"""Where each action goes: to a menu, to one of the host's tools, or to the game."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from bot.engine.action import MAX_LINE, Action, Refused
from bot.engine.screen import Screen, Ticket
from bot.engine.text import printable
from bot.host import (
    coaching,
    daily,
    leaderboard,
    library,
    menus,
    notices,
    party,
    privacy,
    records,
    savegames,
    server_settings,
    solo,
    starting,
    tools,
)
from bot.host.sitting import Sitting, sit
from bot.host.visit import Route, Visit
from bot.storage.tables.saves import DamagedSave

Tool = Callable[[Visit, Sitting, str], Awaitable[Screen]]

# These verbs live on in the buttons of old messages: add to them, but never rename one.
MENUS: dict[str, Route] = {
    "menu.main": menus.main,
    "menu.help": menus.help_menu,
    "play.start": starting.start_pressed,
    "daily.play": daily.play,
    "leaderboard.page": leaderboard.show,
    **savegames.ROUTES,
    **library.ROUTES,
    **party.ROUTES,
    **privacy.ROUTES,
    **server_settings.ROUTES,
}
_TYPED_MENUS: dict[str, Route] = {
    "menu": menus.main,
    "play": menus.main,
    "help": menus.help_menu,
    "?": menus.help_menu,
    "saves": savegames.list_saves,
    "maps": library.ROUTES["maps.page"],
    "daily": daily.play,
    "leaderboard": leaderboard.show,
}
# A free tool plays no turn, so it works from a card of any age.
_FREE_TOOLS: dict[str, Tool] = {
    "look": solo.look,
    "l": solo.look,
    "page": tools.show_page,
    "map": tools.show_map,
    "log": tools.show_log,
    "stats": tools.show_stats,
    "rename": tools.rename,
    **tools.BOXES,
    "cheat": tools.cheat,
    "share": tools.share,
    "hint": coaching.hint,
    "review": coaching.review,
    "quit": solo.quit_game,
    "resume": solo.resume,
    "again": starting.play_again,
}


async def typed(visit: Visit, line: str, ticket: Ticket | None) -> Screen:
    action = read_line(line)
    if route := _TYPED_MENUS.get(str(action)):
        return await route(visit, "")
    return await _in_game(visit, action, ticket)


async def pressed(visit: Visit, action: Action, ticket: Ticket | None) -> Screen:
    if action.verb == "type" and action.words:
        return await typed(visit, action.words, ticket)
    if ticket:
        return await _in_game(visit, Action(action.verb, printable(" ".join(action.words.split()))), ticket)
    if action.verb not in MENUS:
        return await menus.main(visit, notice="That button is not one that I know.")
    return await MENUS[action.verb](visit, action.words)


def read_line(line: str) -> Action:
    if len(line) > MAX_LINE:
        raise Refused(f"A command has at most {MAX_LINE} characters. Say it in fewer.")
    return Action.parse(printable(" ".join(line.split())))


async def _in_game(visit: Visit, action: Action, ticket: Ticket | None) -> Screen:
    visit.require_play_channel()
    save = visit.seat.save()
    if save is None:
        if ticket:
            return notices.notice("That game has been deleted", "Start another with /play.", (notices.TO_MENU,))
        if action.verb == "stats":
            return await records.show(visit)
        return await menus.main(visit, notice="You have no game open. Start one here, or with /play.")
    if save.party_id and ticket:
        return await party.pressed(visit, save, action, ticket)
    if save.player_id != visit.visitor.id:
        return notices.NOT_YOURS
    sitting = await sit(visit.services, save)
    try:
        return await _act(visit, sitting, action, ticket)
    except Refused as refusal:
        return replace(solo.show(visit, sitting, notice=str(refusal)), public=False)
    except (LookupError, ValueError):
        _require_valid(sitting)
        raise


async def _act(visit: Visit, sitting: Sitting, action: Action, ticket: Ticket | None) -> Screen:
    if _is_tool(action):
        if sitting.playing and visit.seat.current_save != sitting.save.id:
            await solo.make_current(visit, sitting)  # or a hint's command would be played in another game
        return await _FREE_TOOLS[action.verb](visit, sitting, action.words)
    if visit.seat.repeated:
        return await solo.look(visit, sitting)
    if ticket and ticket.turn != sitting.save.turn:
        return await solo.look(visit, sitting, notice="That button was out of date: its turn had already been played.")
    if action.verb == "undo":
        return await solo.undo(visit, sitting)
    return await solo.play_turn(visit, sitting, action)


def _is_tool(action: Action) -> bool:
    """With other words, `look` and `page` belong to the game: `look lamp`, or the next page of its own menu."""
    if action.verb in ("look", "l"):
        return not action.words
    return action.words.isdecimal() if action.verb == "page" else action.verb in _FREE_TOOLS


def _require_valid(sitting: Sitting) -> None:
    """A state can be well formed and still name a room that its world lacks."""
    try:
        sitting.game.scene(sitting.world, sitting.state, sitting.save.name)
    except (LookupError, ValueError) as error:
        raise DamagedSave(sitting.save.id) from error
