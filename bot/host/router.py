"""Where each action goes: to a feature's menu, to a tool, or to the game."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import MAX_LINE, TYPED, Action, AnyGame, Refused, _, printable
from bot.engine.typed import plain_letters
from bot.engine.vocabulary import read_command
from bot.host import card, errors, tools
from bot.host.controller import Controller, ControllerFactory, EndingHook, Tool, open_controller
from bot.host.lines import RecentActions, play_line
from bot.host.request import Request, Route, SaveFinder
from bot.host.screen import Screen, Ticket
from bot.host.turn import TurnHook
from bot.storage.tables.saves import DamagedSave, Status

HOME = "menu.main"  # some feature must answer this


class Feature(Struct, frozen=True, kw_only=True):
    """What a feature adds to the host. Its verbs are in the buttons of old messages, so none is ever renamed."""

    routes: Mapping[str, Route] = {}  # by dotted verb
    typed: Mapping[str, Route] = {}  # by the whole line
    tools: Mapping[str, Tool] = {}
    without_game: Mapping[str, Route] = {}  # what answers a tool's verb when no game is open
    controller: ControllerFactory | None = None
    turn_hook: TurnHook | None = None
    ending_hook: EndingHook | None = None
    save_finder: SaveFinder | None = None


class Router:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._routes = {verb: route for each in features for verb, route in each.routes.items()}
        self._typed = {line: route for each in features for line, route in each.typed.items()}
        self._tools = tools.TOOLS | {verb: tool for each in features for verb, tool in each.tools.items()}
        self._without_game = {verb: route for each in features for verb, route in each.without_game.items()}
        self._recent = RecentActions()

    async def typed(self, request: Request, line: str, ticket: Ticket | None) -> Screen:
        _require_short(line)
        action = read_command(printable(line.removeprefix("/")))
        if (route := self._typed.get(str(action).casefold())) and not _is_for_game(request, line):
            return await route(request, "")
        controller = await self._controller(request, action, ticket)
        return controller if isinstance(controller, Screen) else await self.typed_in(controller, line, ticket)

    async def typed_in(self, controller: Controller, line: str, ticket: Ticket | None) -> Screen:
        _require_short(line)
        session, line = controller.session, line.strip()
        if session.game.about.literal and session.playing and not line.startswith("/"):
            action = Action(TYPED, printable(plain_letters(line).replace("\n", " ")))
            return await controller.handle(action, ticket, None)
        line = printable(" ".join(line.removeprefix("/").split()))
        return await play_line(controller, line, ticket, self._recent, partial(self._tool, session.game))

    async def pressed(self, request: Request, action: Action, ticket: Ticket | None) -> Screen:
        if action.verb == "type" and action.words:
            return await self.typed(request, action.words, ticket)
        if ticket:
            return await self._in_game(request, Action(action.verb, printable(" ".join(action.words.split()))), ticket)
        if route := self._routes.get(action.verb):
            return await route(request, action.words)
        return await self._home(request, _("That button is not one that I know."))

    async def _in_game(self, request: Request, action: Action, ticket: Ticket) -> Screen:
        controller = await self._controller(request, action, ticket)
        if isinstance(controller, Screen):
            return controller
        controller.by_button = True
        tool = self._tool(controller.session.game, action)
        screen = await controller.handle(action, ticket, tool)
        if tool is None and not screen.notice:
            self._recent.add(controller, action)
        return screen

    async def _controller(self, request: Request, action: Action, ticket: Ticket | None) -> Controller | Screen:
        """Of the game that the action is for, or else the answer that there is none."""
        request.require_play_channel()
        save = request.context.save() if ticket else await request.commanded_save(action.verb)
        if save is None:
            if ticket:
                return errors.deleted()
            if route := self._without_game.get(action.verb):
                return await route(request, action.words)
            return await self._home(request, _("You have no game open. Start one here, or with /play."))
        if save.player_id not in (request.caller.id, None):
            return errors.not_yours()
        return await open_controller(request, save)

    def _tool(self, game: AnyGame, action: Action) -> Tool | None:
        """With other words, these belong to the game: `look lamp`, `type 42`, `hide key`, or a page of its own menu."""
        if action.words and (
            action.verb in ("look", "type") or (action.verb == "page" and not action.words.isdecimal())
        ):
            return None
        if action.verb == card.HIDE_MAP.verb and action.spelled_out() != card.HIDE_MAP:
            return None
        if prompt := game.prompts().get(action.verb):
            return partial(tools.open_prompt, prompt=prompt, verb=action.verb)
        return self._tools.get(action.verb)

    async def _home(self, request: Request, notice: str) -> Screen:
        return replace(await self._routes[HOME](request, ""), notice=notice)


def _require_short(line: str) -> None:
    if len(line.removeprefix("/")) > MAX_LINE:
        raise Refused(_("A command has at most {most} characters. Say it in fewer.", most=MAX_LINE))


def _is_for_game(request: Request, line: str) -> bool:
    """Whether it goes to a literal game, which has its own `help` and `menu`."""
    with suppress(DamagedSave):
        save = request.context.save()
        if save and save.status is Status.PLAYING and (game := request.catalog.by_key.get((save.game, save.mode))):
            return game.about.literal and not line.lstrip().startswith("/")
    return False
