"""The Options panel, and the solo game's tools as a party uses them: in private, and with a race's deal kept secret."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.chart import Sight
from bot.engine.screen import Button, Screen, Tone
from bot.host import coaching, tools
from bot.host.card import BACK, HINT, LOG, MAP, UNDO
from bot.host.notices import question
from bot.host.paging import number_in
from bot.host.party import cards, ledger, race
from bot.host.party.gathering import Gathering
from bot.host.sitting import Sitting
from bot.host.visit import Visit
from bot.storage.tables.changes import Change

Tool = Callable[[Visit, Gathering, Sitting, str], Awaitable[Screen]]

CHEAT = Button("Cheat", Action("cheat"))
REVIEW = Button("Review", Action("review"))


async def options(visit: Visit, gathering: Gathering, sitting: Sitting, words: str = "") -> Screen:
    party, game, world = gathering.party, sitting.game, sitting.world
    shared_and_open = not gathering.racing and not party.ended
    offered = (
        (MAP, _has_game(gathering, sitting)),
        (LOG, _has_game(gathering, sitting)),
        (HINT, shared_and_open and game.gives_hints(world)),
        (UNDO, shared_and_open and game.allows_undo(world)),
        (REVIEW, party.ended and game.about.reviewed and _has_game(gathering, sitting)),
    )
    rows = [
        tuple(button for button, wanted in offered if wanted),
        (Button("Members", Action("party.members", str(party.id))), cards.REPOST, BACK),
    ]
    if gathering.led_by(visit.visitor):
        end = Button("End the party", Action("party.end", str(party.id)), not party.ended, Tone.BAD)
        rows.append((replace(CHEAT, enabled=visit.settings.cheating), end))
    return Screen(
        title="Party options",
        text="Only you see this. If chat has buried the party’s card, repost it here or with /party card.",
        fields=tuple(game.stats(world, sitting.state)) if _has_game(gathering, sitting) else (),
        footer=cards.footer(gathering),
        rows=tuple(row for row in rows if row),
        ticket=sitting.ticket,
    )


async def show_map(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    return replace(cards.game_card(gathering, sitting), chart=await tools.chart_of(visit.db, sitting, Sight.KNOWN))


async def show_page(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    return cards.game_card(gathering, sitting, page=number_in(words, 1))


async def show_log(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    return replace(await tools.show_log(visit, sitting, words), footer=cards.footer(gathering, sitting))


async def hint(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    if gathering.racing:
        raise Refused("There are no hints in a race.")
    gathering.require_open()
    gathering.require_member(visit.visitor)
    if not sitting.playing:
        raise Refused("This game is over.")
    fields = await coaching.hint_fields(visit.db, sitting)
    await visit.commit(Change(sitting.revised(hinted_turn=sitting.save.turn).save))
    # A hint names a slash command, and those go to the solo game.
    fields[0] = replace(fields[0], value=fields[0].value.removeprefix("/do ").removeprefix("/"))
    screen = cards.game_card(gathering, sitting)
    return replace(screen, fields=(*screen.fields, *fields))


async def review(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    if not gathering.party.ended:
        raise Refused("A review shows where everything is, so it comes when the party is over.")
    return replace(await coaching.review(visit, sitting, words), footer=cards.footer(gathering, sitting))


async def cheat(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    gathering.require_leader(visit.visitor, "cheat in it")
    tools.require_cheating(visit)
    if gathering.racing and not gathering.party.ended:
        if words != tools.CONFIRMED:
            text = "Cheating takes you out of the ranking, and the race’s card will say that you looked."
            asking = question("Give up your rank?", text, Action("cheat", tools.CONFIRMED), cards.OPTIONS.action)
            return replace(asking, ticket=sitting.ticket)
        await ledger.update(visit.services, gathering.party.id, lambda now: race.give_up_rank(visit, now))
    return replace(await tools.cheat(visit, sitting, words), rows=(), footer=cards.footer(gathering, sitting))


async def no_quitting(visit: Visit, gathering: Gathering, sitting: Sitting, words: str) -> Screen:
    raise Refused("To go, press Leave on the party’s card. Its starter can end it for everyone with /party end.")


def _has_game(gathering: Gathering, sitting: Sitting) -> bool:
    """A race's deal is not played itself."""
    return not gathering.racing or sitting.save.id != gathering.party.id


TOOLS: dict[str, Tool] = {
    cards.OPTIONS.action.verb: options,
    "stats": options,
    "map": show_map,
    "page": show_page,
    "log": show_log,
    "hint": hint,
    "review": review,
    "cheat": cheat,
    "quit": no_quitting,
}
