"""Answers `/privacy delete`."""

import asyncio
import logging
from contextlib import suppress
from datetime import time
from functools import partial

from bot.engine import Action, Refused, Tone, _, sentences
from bot.features.party import membership
from bot.features.party.tables.parties import joined_by
from bot.features.party.updates import Parties
from bot.features.privacy.tables import erasures, privacy
from bot.host.request import Request, Services
from bot.host.screen import Screen, question
from bot.storage.database import CommitUnknown, Unavailable
from bot.storage.tables import deletions
from bot.storage.tables.saves import DamagedSave
from bot.timing.zones import next_occurrence

log = logging.getLogger(__name__)

QUIET_HOUR = time(4)  # in the bot's time zone: when a large database is rebuilt, since turns wait for that
VACUUM_TIMEOUT = 4.0


async def ask_to_delete(request: Request, words: str = "") -> Screen:
    text = _(
        "This deletes your games, results, streaks, badges, reminders and choices, in every server, and takes you off "
        "all leaderboards and out of all parties. It cannot be undone, and it does not give you a second attempt at "
        "today’s daily hunt. For a copy first, use /privacy export."
    )
    return question(_("Delete all your data?"), text, Action("privacy.delete"), Action("privacy.keep"))


async def keep(request: Request, words: str) -> Screen:
    return Screen(title=_("Nothing was deleted"), text=_("Your games and results are as they were."))


async def delete(parties: Parties, request: Request, words: str) -> Screen:
    for party_id in await joined_by(request.db, request.caller.id):
        with suppress(Refused, DamagedSave):  # a party that cannot go on must not keep anyone's data
            await parties.apply_if_open(party_id, partial(membership.leave, request))
    replayed_games = sorted({game.about.name for game in request.catalog.games if game.needs_history})
    # A literal game's events never hold what was typed.
    quoting_games = sorted(
        {it.about.name for it in request.catalog.games if it.implements("answers") and not it.about.literal}
    )
    async with request.db.transaction() as tx:
        await privacy.forget(tx, request.caller.id, replayed_games, quoting_games)
        await deletions.record_player(tx, request.caller.id, replayed_games, quoting_games, request.services.clock())
        await erasures.schedule(tx, _next_quiet_hour(request.services))
    text = _("Your games, results and names are gone. If you play again, you start afresh.")
    if not await _vacuum(request):
        text = sentences(text, _("The space that they took on disk will be wiped within a day."))
    return Screen(title=_("Your data is deleted"), text=text, tone=Tone.GOOD)


async def _vacuum(request: Request) -> bool:
    """Erase the deleted rows from disk if that is quick, and return whether it was done.

    The deletion stands whatever happens here. So no fault may reach the host, which would say that nothing had changed.
    """
    try:
        async with asyncio.timeout(VACUUM_TIMEOUT):
            return await erasures.run_pending_if_quick(request.db)
    except (Unavailable, CommitUnknown, TimeoutError) as fault:
        log.warning("The VACUUM after a deletion is put off: %s", str(fault) or "no answer in time")
    except asyncio.CancelledError:
        raise CommitUnknown from None
    return False


def _next_quiet_hour(services: Services) -> int:
    return next_occurrence(QUIET_HOUR, services.zone, services.clock())
