"""Refuses whatever would show a player the secrets of a map that has the same ones in every game."""

from typing import Any

from bot.content.maps import MapChoice
from bot.engine import AnyGame, Refused, _
from bot.features.spoilers.tables import race_marks
from bot.host.request import Request
from bot.storage.tables import guilds
from bot.storage.tables.maps import LIBRARY


async def require_fair_play(request: Request, game: AnyGame, where: MapChoice) -> None:
    """Raise `Refused` if playing this game on this map would show the caller secrets that they may not see."""
    content = await request.services.contents.get(where.world_hash)
    owner = request.catalog.game_with_secrets_in(content)
    if owner is None:
        return
    if not game.about.has_secrets and await keeps_secrets(request, content, where):
        raise Refused(_("That game would give away this quest’s secrets. Play it as {game}.", game=_(owner.about.name)))
    await require_not_racing(request, content, where)


async def require_not_racing(request: Request, content: Any, where: MapChoice, own_party: int = 0) -> None:
    """Refuse someone who is racing on this map. Anyone else may see it, but is then unranked in its open races."""
    owner, player_id = request.catalog.game_with_secrets_in(content), request.caller.id
    if owner is None:
        return
    races = await race_marks.open_races(
        request.db, player_id, owner.about.name, where.world_hash, where.name, where.guild_id
    )
    races = [race for race in races if race.id != own_party]
    if any(race.is_racing for race in races):
        raise Refused(_("You are in a race on this quest. Finish it or leave it first."))
    if races and (marks := await race_marks.missing(request.db, [race.id for race in races], player_id)):
        await request.services.commit(*marks)


async def require_cheating_allowed(request: Request, content: Any, where: MapChoice) -> None:
    """Raise `Refused` unless this server, the map's own server and the map's author all allow a cheat."""
    if not request.settings.cheating:
        raise Refused(_("Cheating is turned off in this server."))
    if not await _owner_allows_cheating(request, where):
        raise Refused(_("Cheating is turned off in the server that this was added to."))
    if await keeps_secrets(request, content, where):
        raise Refused(_("Its author has turned hints off, so only its managers can cheat here."))


async def keeps_secrets(request: Request, content: Any, where: MapChoice) -> bool:
    """Return whether a map's secrets are kept from this caller. Those of a bundled file are there for all to read."""
    owner = request.catalog.game_with_secrets_in(content)
    if owner is None or (request.manages_maps and _is_from_here(request, where)):
        return False
    hints_are_off = where.guild_id is not None and not owner.gives_hints(content)
    return hints_are_off or not request.settings.cheating or not await _owner_allows_cheating(request, where)


async def _owner_allows_cheating(request: Request, where: MapChoice) -> bool:
    return _is_from_here(request, where) or (await guilds.settings_of(request.db, where.guild_id or 0)).cheating


def _is_from_here(request: Request, where: MapChoice) -> bool:
    return where.guild_id in (None, LIBRARY, request.caller.guild)
