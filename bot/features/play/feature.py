"""The routes and tools of solo play."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.engine.languages import using
from bot.features.play import menus, saved_games, start
from bot.host.controller import Controller
from bot.host.limits import RateLimit
from bot.host.request import BARRED
from bot.host.router import Feature
from bot.host.screen import Screen, notice
from bot.host.session import load_session
from bot.storage.tables.guilds import PublicCards

SHARE_INTERVAL = 60


def feature(clock: Callable[[], float]) -> Feature:
    shares = RateLimit(1, 1 / SHARE_INTERVAL, clock)  # so that a double press posts a result once

    async def share(controller: Controller, words: str) -> Screen:
        request, session = controller.request, controller.session
        if session.playing:
            raise Refused(_("There is something to share once the game has ended."))
        if request.settings.public_cards is PublicCards.NEVER:
            raise Refused(_("This server keeps games private, so results cannot be shared here."))
        if request.is_barred:
            raise Refused(_(BARRED))
        if not shares.allows((session.ticket, request.caller.channel)):
            return notice(_("Already shared"), _("This result was posted here a moment ago."))
        with using(request.shared_language):
            controller.session = await load_session(request.services, session.save)
            return replace(await controller.share_screen(), language=request.shared_language)

    return Feature(
        routes={
            "menu.main": menus.main,
            "menu.help": menus.help_menu,
            "play.start": start.start_pressed,
            "saves.page": saved_games.list_saves,
            "saves.resume": saved_games.resume,
            "saves.ask": saved_games.ask_to_delete,
            "saves.delete": saved_games.delete,
        },
        typed={
            "menu": menus.main,
            "play": menus.main,
            "help": menus.help_menu,
            "?": menus.help_menu,
            "saves": saved_games.list_saves,
        },
        tools={"again": start.play_again, "share": share},
    )
