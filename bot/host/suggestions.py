"""Autocomplete: only what is possible now."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from bot.engine import MAX_OPTIONS, Button, _
from bot.engine.typed import folded, tidy
from bot.host.maps import label_of, uploaded_maps
from bot.host.request import Request
from bot.host.session import GameSession, load_session


class Suggestion(Struct, frozen=True):
    label: str
    value: str


async def options(request: Request, verb: str = "") -> list[Button]:
    """Those of the caller's current game: all, or those with this verb."""
    session = await _under_way(request)
    offered = session.game.options(session.content, session.state) if session else ()
    return [option for option in offered if verb in ("", option.action.verb)]


async def commands(request: Request, typed: str) -> list[Suggestion]:
    """Whole typed commands."""
    return lines_for(await _under_way(request), typed)


def lines_for(session: GameSession | None, typed: str) -> list[Suggestion]:
    return among(session.game.suggest(session.content, session.state, typed), typed) if session else []


async def words_for(request: Request, verb: str, typed: str) -> list[Suggestion]:
    """What may follow a verb."""
    labelled = by_label(await options(request, verb))
    return matching((Suggestion(label, option.action.words) for label, option in labelled.items()), typed)


def by_label(options: Iterable[Button]) -> dict[str, Button]:
    """Labels that are the same are told apart, since Discord may send one in place of its value."""
    options = list(options)
    uses = Counter(folded(option.label) for option in options)
    return {it.label if uses[folded(it.label)] == 1 else f"{it.label} ({it.action.words})": it for it in options}


async def maps(request: Request, game: str | None, typed: str) -> list[Suggestion]:
    """The maps here that the game can use."""
    found = [
        Suggestion(label_of(version), name)
        for name, version in (await uploaded_maps(request)).items()
        if not game or version.suits_game(game)
    ]
    bundled = await request.services.contents.bundled_suits()
    return matching([*found, *(Suggestion(name, name) for name in bundled if not game or game in bundled[name])], typed)


async def roles(request: Request, game: str | None, typed: str) -> list[Suggestion]:
    found = [role for each in request.catalog.games if game in (None, each.about.name) for role in each.about.roles]
    return matching((Suggestion(_(role), role) for role in found), typed)


def among(values: Iterable[str], typed: str) -> list[Suggestion]:
    return matching((Suggestion(value, value) for value in values), typed)


def matching(suggestions: Iterable[Suggestion], typed: str) -> list[Suggestion]:
    """Those that hold what was typed, the ones that start with it first."""
    typed = folded(typed)
    found = {
        each.value: each
        for each in suggestions
        if each.value and typed in tidy(f"{each.value} {each.label}").casefold()
    }
    return sorted(found.values(), key=lambda each: not folded(each.value).startswith(typed))[:MAX_OPTIONS]


async def _under_way(request: Request) -> GameSession | None:
    save = await request.commanded_save()
    session = save and await load_session(request.services, save)
    return session if session and session.playing else None
