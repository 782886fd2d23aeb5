"""`/privacy delete`, and the controls for what else is a player's own."""

import asyncio
import logging
from datetime import datetime, time

from bot.engine.action import Action
from bot.engine.screen import Screen, Tone
from bot.games import all_games
from bot.host import plain
from bot.host.notices import question
from bot.host.streaks import DAY
from bot.host.visit import Route, Services, Visit
from bot.storage.database import CommitUnknown, Unavailable
from bot.storage.tables import erasures, privacy

log = logging.getLogger(__name__)

QUIET_HOUR = time(4)  # in the bot's time zone: when a large database is rebuilt, since turns wait for that
ERASING_PATIENCE = 4.0


async def ask_to_delete(visit: Visit, words: str = "") -> Screen:
    text = (
        "This deletes your games, results, streaks and plain mode, in every server, and takes you off all leaderboards "
        "and out of all parties. It cannot be undone, and it does not give you a second attempt at today’s daily hunt. "
        "For a copy first, use /privacy export."
    )
    return question("Delete all your data?", text, Action("privacy.delete"), Action("privacy.keep"))


async def keep(visit: Visit, words: str) -> Screen:
    return Screen(title="Nothing was deleted", text="Your games and results are as they were.")


async def delete(visit: Visit, words: str) -> Screen:
    replayed_games = sorted({game.about.name for game in all_games() if game.about.reviewed})
    async with visit.db.transaction() as tx:
        await privacy.forget(tx, visit.visitor.id, replayed_games)
        await erasures.schedule(tx, _next_quiet_hour(visit.services))
    text = "Your games, results and names are gone. If you play again, you start afresh."
    if not await _erase_traces(visit):
        text += " The space that they took on disk will be wiped within a day."
    return Screen(title="Your data is deleted", text=text, tone=Tone.GOOD)


async def _erase_traces(visit: Visit) -> bool:
    """The deletion stands whatever happens here, so no fault may reach the host, which would say that it had not."""
    try:
        async with asyncio.timeout(ERASING_PATIENCE):
            return await erasures.run_pending_if_quick(visit.db)
    except (Unavailable, CommitUnknown, TimeoutError) as fault:
        log.warning("Erasing the traces of a deletion is put off: %s", str(fault) or "no answer in time")
    except asyncio.CancelledError:
        raise CommitUnknown from None
    return False


def _next_quiet_hour(services: Services) -> int:
    todays = datetime.combine(services.today(), QUIET_HOUR, services.zone)
    return int((todays if todays.timestamp() > services.clock() else todays + DAY).timestamp())


ROUTES: dict[str, Route] = {"privacy.delete": delete, "privacy.keep": keep, **plain.ROUTES}
