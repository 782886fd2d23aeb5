"""Provides the time that deletions go by. A clock can be wrong for a while, and what is deleted cannot come back."""

import logging

from bot.storage.database import Transaction
from bot.storage.tables import installation, saves

log = logging.getLogger(__name__)

MAX_STEP = 6 * 3600  # seconds between two looks at the clock that need no explaining
CONFIRM_AFTER = 86_400  # seconds of running
_KEY = "trusted_time"


async def trusted_time(tx: Transaction, now: int, running_for: int) -> int:
    """Return `now`, unless the clock has jumped ahead. A jump is believed once the bot has run with it for a day.

    `running_for` is the seconds since this process last asked, by a clock that cannot be set.
    """
    if stored := await installation.get(tx, _KEY):
        trusted, doubted_for = map(int, stored.split())
    else:
        trusted, doubted_for = await saves.newest_start(tx) or now, 0
    if now <= trusted + MAX_STEP or doubted_for + running_for >= CONFIRM_AFTER:
        trusted, doubted_for = now, 0
    else:
        if not doubted_for:
            log.info("The clock has moved on by %d hours, so deletions wait for a day", (now - trusted) // 3600)
        doubted_for += max(running_for, 1)
    await installation.put(tx, _KEY, f"{trusted} {doubted_for}")
    return trusted
