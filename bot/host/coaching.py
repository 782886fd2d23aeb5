"""Hints during a game, and the review after it."""

import asyncio

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.game import Hint
from bot.engine.screen import Field, Screen
from bot.engine.text import percent
from bot.host.card import BACK, footer
from bot.host.notices import question
from bot.host.sitting import Sitting
from bot.host.solo import require_playing, show
from bot.host.tools import CONFIRMED, ask_before_aid
from bot.host.visit import Visit
from bot.storage.database import Connection
from bot.storage.tables.changes import Change
from bot.storage.tables.saves import Status

_SLASH_VERBS = ("move", "shoot", "attack", "rest", "take")


async def hint(visit: Visit, sitting: Sitting, words: str) -> Screen:
    require_playing(sitting)
    if asking := ask_before_aid(sitting, "hint", words):
        return asking
    fields = await hint_fields(visit.db, sitting)
    after = sitting.revised(hinted_turn=sitting.save.turn)
    screen = show(visit, after)
    await visit.commit(Change(after.save))
    return replace(screen, fields=(*screen.fields, *fields))


async def hint_fields(db: Connection, sitting: Sitting) -> list[Field]:
    if not sitting.game.gives_hints(sitting.world):
        raise Refused("This game has no hints.")
    again = sitting.save.hinted_turn == sitting.save.turn
    given = await asyncio.to_thread(sitting.game.hint, sitting.world, sitting.state, await sitting.history(db), again)
    if given.action is None:
        return [Field("Hint", given.reason, wide=True)]
    command = f"/{given.action}" if given.action.verb in _SLASH_VERBS else f"/do {given.action}"
    return [Field("Hint", command), *_risk(given), Field("Why", given.reason, wide=True)]


def _risk(given: Hint) -> list[Field]:
    if given.risk is None:
        return []
    return [Field("Risk", f"{percent(given.risk)}{' (estimated)' if given.estimated else ''}")]


async def review(visit: Visit, sitting: Sitting, words: str) -> Screen:
    save = sitting.save
    if not sitting.game.about.reviewed:
        raise Refused("This game has no review. Hunt the Wumpus does.")
    if sitting.playing:
        raise Refused("A review shows where everything is, so it comes after the game. Finish it or /quit first.")
    if save.status is Status.QUIT and words != CONFIRMED:
        text = "A review shows where everything is, so you could not resume this game afterwards."
        asking = question("End this game for good?", text, Action("review", CONFIRMED), BACK.action)
        return replace(asking, ticket=sitting.ticket)
    history = await sitting.history(visit.db)
    found = await asyncio.to_thread(sitting.game.review, sitting.world, sitting.state, history)
    if save.status is Status.QUIT:
        await visit.commit(Change(sitting.revised(status=Status.CLOSED).save))
    return Screen(
        title="Review",
        happened=(found.summary,),
        text="\n".join(found.steps),
        footer=footer(sitting),
        chart=found.chart,
        rows=((BACK,),),
        ticket=sitting.ticket,
    )
