"""Autocomplete: only what is possible now."""

from collections.abc import Iterable

from msgspec import Struct

from bot.engine.screen import MAX_OPTIONS, Button
from bot.host import catalog
from bot.host.bundled import BUNDLED
from bot.host.sitting import sit
from bot.host.visit import Visit


class Suggestion(Struct, frozen=True):
    label: str
    value: str


async def commands(visit: Visit, typed: str) -> list[Suggestion]:
    """Whole typed commands."""
    return matching((Suggestion(str(option.action), str(option.action)) for option in await _options(visit)), typed)


async def words_for(visit: Visit, verb: str, typed: str) -> list[Suggestion]:
    """What may follow a verb."""
    options = [option for option in await _options(visit) if option.action.verb == verb]
    return matching((Suggestion(option.label, option.action.words or "normal") for option in options), typed)


async def items_to_use(visit: Visit, typed: str) -> list[Suggestion]:
    return matching((Suggestion(item, item) for item, _ in await _uses(visit)), typed)


async def things_to_use_on(visit: Visit, item: str, typed: str) -> list[Suggestion]:
    targets = [target for used, target in await _uses(visit) if target and item.casefold() in used.casefold()]
    return matching((Suggestion(target, target) for target in targets), typed)


async def maps(visit: Visit, game: str | None, typed: str) -> list[Suggestion]:
    """The maps here that the game can use."""
    found = [
        Suggestion(f"{name} (draft)" if version.draft else name, name)
        for name, version in (await catalog.uploaded(visit)).items()
        if not game or version.suits_game(game)
    ]
    found += [Suggestion(name, name) for name, entry in BUNDLED.items() if not game or game in entry.suits]
    return matching(found, typed)


def roles(game: str | None, typed: str) -> list[Suggestion]:
    found = [role for name in catalog.NAMES if name == (game or name) for role in catalog.about(name).roles]
    return matching((Suggestion(role, role) for role in found), typed)


def matching(suggestions: Iterable[Suggestion], typed: str) -> list[Suggestion]:
    """Those that hold what was typed, the ones that start with it first."""
    typed = typed.strip().casefold()
    found = {each.value: each for each in suggestions if typed in f"{each.value} {each.label}".casefold()}
    return sorted(found.values(), key=lambda each: not each.value.casefold().startswith(typed))[:MAX_OPTIONS]


async def _options(visit: Visit) -> Iterable[Button]:
    save = visit.seat.save()
    sitting = save and await sit(visit.services, save)
    return sitting.game.options(sitting.world, sitting.state) if sitting and sitting.playing else ()


async def _uses(visit: Visit) -> list[tuple[str, str]]:
    uses = [option.action.words.partition(" on ") for option in await _options(visit) if option.action.verb == "use"]
    return [(item, target) for item, _, target in uses]
