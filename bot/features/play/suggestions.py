"""Offers what autocomplete suggests for `/play` and for the commands of a game: only what is possible now."""

from bot.content.maps import label_of, map_key, matches
from bot.engine import MAX_OPTIONS, Button, _
from bot.features.party.targets import target_save
from bot.features.tools.things import suggest_lines
from bot.host.lines import by_label
from bot.host.request import Request
from bot.host.session import GameSession, load_session
from bot.host.suggestions import Suggestion, among, matching


async def options(request: Request, verb: str) -> list[Button]:
    """Return the actions with this verb that the caller's current game offers."""
    session = await _game_under_way(request)
    offered = session.game.options(session.content, session.state) if session else ()
    return [option for option in offered if option.action.verb == verb]


async def commands(request: Request, typed: str) -> list[Suggestion]:
    """Return whole commands for the caller's current game."""
    return await suggest_lines(request, await _game_under_way(request), typed)


async def words_for(request: Request, verb: str, typed: str) -> list[Suggestion]:
    """Return the words that may follow a verb in the caller's current game."""
    labelled = by_label(await options(request, verb))
    return matching((Suggestion(label, option.action.words) for label, option in labelled.items()), typed)


async def maps(request: Request, game: str | None, typed: str) -> list[Suggestion]:
    """Return the maps here that suit a game, or all of them if no game is named."""
    uploaded, bundled = await request.maps.uploaded(), await request.services.contents.bundled_suits()
    added = [it for it in uploaded.values() if (not game or it.suits_game(game)) and matches(it, typed, by_author=True)]
    added.sort(key=lambda it: not it.name.startswith(map_key(typed)))
    ours = among((name for name in bundled if name not in uploaded and (not game or game in bundled[name])), typed)
    return [*(Suggestion(label_of(it), it.name) for it in added), *ours][:MAX_OPTIONS]


async def roles(request: Request, game: str | None, typed: str) -> list[Suggestion]:
    """Return the classes of a game, or of all games if none is named."""
    found = [role for each in request.catalog.games if game in (None, each.about.name) for role in each.about.roles]
    return matching((Suggestion(_(role), role) for role in found), typed)


async def _game_under_way(request: Request) -> GameSession | None:
    save = await target_save(request)
    session = save and await load_session(request.services.contents, save)
    return session if session and session.playing else None
