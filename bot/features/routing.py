"""Sends each command where it belongs: to a menu, to a solo game, to a party or to a race."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import Action, _, printable
from bot.features.daily.variant import variant_of
from bot.features.party import manage, shared
from bot.features.party.commands import require_allowed
from bot.features.party.start import PartyOptions, start_shared_game
from bot.features.party.tables.parties import Mode
from bot.features.party.targets import target_save
from bot.features.party.updates import Parties
from bot.features.play import menus, saved_games, start
from bot.features.play.help import show_game, show_help
from bot.features.profile.record import show_record
from bot.features.race import commands as race
from bot.features.race.start import start_race
from bot.features.solo import commands as solo
from bot.host import errors
from bot.host.lines import require_short, typed_command
from bot.host.request import Command, Request, Route
from bot.host.screen import NOTHING_TO_SHOW, Delivery, Screen
from bot.storage.tables.saves import DamagedSave, Status

_TYPED_MENUS = {
    "menu": "menu.main",
    "play": "menu.main",
    "help": "menu.help",
    "?": "menu.help",
    "saves": "saves.page",
    "maps": "maps.page",
    "daily": "daily.play",
    "daily pvz": "daily.siege",
    "daily siege": "daily.siege",
    "leaderboard": "leaderboard.page",
    "profile": "profile.show",
}
_PLAY_ROUTES: dict[str, Route] = {
    "menu.main": menus.main,
    "menu.help": show_help,
    "menu.game": show_game,
    "play.open": start.open_pressed,
    "play.resume": start.resume_pressed,
    "play.start": start.start_pressed,
    "saves.page": saved_games.list_saves,
    "saves.resume": saved_games.resume,
    "saves.ask": saved_games.ask_to_delete,
    "saves.delete": saved_games.delete,
}


class Router:
    """Finds the menu or the game that a command is for, and has it answered there."""

    def __init__(self, routes: Mapping[str, Route], parties: Parties) -> None:
        """Take each feature's routes, by the dotted verb of a button. Old messages have those verbs, so rename none."""
        self._routes, self._parties = {**_PLAY_ROUTES, **routes}, parties

    async def answer(self, request: Request, command: Command) -> Screen:
        """Answer a slash command, a button or a typed line."""
        require_short(command)
        action = command.action
        if command.line is None and command.turn_ref is None:
            if route := self._routes.get(action.verb):
                return await route(request, action.words)
            return await menus.main(request, notice=_("That button is not one that I know."))
        if command.line is None:
            command = replace(command, action=Action(action.verb, printable(" ".join(action.words.split()))))
        elif (verb := _TYPED_MENUS.get(str(action).casefold())) and not _goes_to_game_as_typed(request, command.line):
            return await self._routes[verb](request, "")
        elif action.verb == "stories" and not _goes_to_game_as_typed(request, command.line):
            return await self._routes["stories.typed"](request, action.words)
        return await self._answer_in_game(request, command)

    async def answer_in_channel_party(self, request: Request, command: Command) -> Screen:
        """Answer `/party do`, `/party options` or `/party cheat`, in the party of the caller's channel."""
        require_short(command)
        return await self._answer_in_party(request, await manage.party_here(request), command)

    async def answer_in_chat(self, party_id: int, line: str, request: Request) -> Screen:
        """Answer a move that was written in a party's channel. A turn or a ballot has no answer but the party's own."""
        state = await self._parties.current(party_id)
        if request.is_barred:
            return NOTHING_TO_SHOW
        if state.in_thread:  # Discord does not say whose child an uncached thread is
            request = replace(request, caller=replace(request.caller, parent_channel=state.party.parent_id))
        require_short(command := typed_command(line))
        screen = await self._answer_in_party(request, state.party.id, command)
        return replace(screen, rows=(), prompt=None)

    async def _answer_in_game(self, request: Request, command: Command) -> Screen:
        request.require_play_channel()
        save = request.context.save() if command.turn_ref else await target_save(request, command.action.verb)
        if save is None and command.turn_ref:
            return errors.deleted()
        if save is None and command.action.verb == "stats":
            return await show_record(request)
        if save is None:
            return await menus.main(request, notice=_("You have no game open. Start one here, or with /play."))
        if save.party_id:
            return await self._answer_in_party(request, save.party_id, command)
        if save.player_id != request.caller.id:
            return errors.not_yours()
        if command.action.verb == "again" and save.status is not Status.PLAYING:
            return await start.play_again(request, save, command.action.words)
        return await solo.answer(request, save, command, variant_of(save))

    async def _answer_in_party(self, request: Request, party_id: int, command: Command) -> Screen:
        state = await self._parties.current(party_id)
        await require_allowed(request, state, command.action)
        answer = race.answer if state.is_race else shared.answer
        screen = await answer(self._parties, request, state, command)
        # The answer to a slash command is for the caller alone. The party's own card is brought up to date by itself.
        is_public_card = screen.shared and screen.delivery is Delivery.REPLACE
        if is_public_card and request.caller.from_chat:
            return NOTHING_TO_SHOW
        if is_public_card and state.in_thread and command.turn_ref not in (None, screen.turn_ref):
            return NOTHING_TO_SHOW  # the pressed message stays as the record of its own turn
        return screen if command.turn_ref or not is_public_card else replace(screen, public=False, shared=None)


async def start_party(parties: Parties, request: Request, options: PartyOptions) -> Screen:
    """Answer `/party start`, with a race or a shared game."""
    is_race = options.mode_for(request.catalog.find(options.game, options.variant)) is Mode.RACE
    return await (start_race if is_race else start_shared_game)(parties, request, options)


def _goes_to_game_as_typed(request: Request, line: str) -> bool:
    """Return whether the current game takes this line as it is. A story has its own `help` and `menu`."""
    with suppress(DamagedSave):
        save = request.context.save()
        if save and save.status is Status.PLAYING and (game := request.catalog.by_key.get((save.game, save.mode))):
            return game.about.literal and not line.lstrip().startswith("/")
    return False
