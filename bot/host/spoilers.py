"""Keeping the secrets of content that has the same ones in every game, such as a quest's."""

from typing import Any

from bot.engine import AnyGame, Refused, _
from bot.host.maps import MapChoice
from bot.host.request import Request
from bot.storage.tables import guilds, parties
from bot.storage.tables.maps import LIBRARY


async def require_fair_play(request: Request, game: AnyGame, content: Any, where: MapChoice) -> None:
    """For any use of a game of one's own, and for opening a party."""
    owner = request.catalog.game_with_secrets_in(content)
    if owner is None:
        return
    if not game.about.has_secrets and await keeps_secrets(request, content, where):
        raise Refused(_("That game would give away this map’s secrets. Play it as {game}.", game=_(owner.about.name)))
    if await parties.is_racing_on(request.db, request.caller.id, where.world_hash, where.name):
        raise Refused(_("You are in a race on this map. Finish it or leave it first."))


async def require_cheating_allowed(request: Request, content: Any, where: MapChoice) -> None:
    if not request.settings.cheating:
        raise Refused(_("Cheating is turned off in this server."))
    if not await _owner_allows_cheating(request, where):
        raise Refused(_("Cheating is turned off in the server that this map belongs to."))
    if await keeps_secrets(request, content, where):
        raise Refused(_("Its author has turned hints off, so only those who manage maps can cheat here."))


async def keeps_secrets(request: Request, content: Any, where: MapChoice) -> bool:
    """From this caller. A file that was not loaded into a server is one that its player can read anyway."""
    owner = request.catalog.game_with_secrets_in(content)
    if owner is None or (request.manages_maps and _is_from_here(request, where)):
        return False
    hints_are_off = where.guild_id is not None and not owner.gives_hints(content)
    return hints_are_off or not request.settings.cheating or not await _owner_allows_cheating(request, where)


async def _owner_allows_cheating(request: Request, where: MapChoice) -> bool:
    return _is_from_here(request, where) or (await guilds.settings_of(request.db, where.guild_id or 0)).cheating


def _is_from_here(request: Request, where: MapChoice) -> bool:
    return where.guild_id in (None, LIBRARY, request.caller.guild)
