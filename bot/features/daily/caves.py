"""Each date's cave, and who has had their attempt at it."""

import hmac
import secrets
from datetime import date

from bot.engine import Dice, Setup
from bot.host.maps import MapChoice
from bot.host.request import Services
from bot.storage.tables import installation

GAME, MODE = "wumpus", "fair"
CAVERNS = ("cavern", "beads", "ribbon", "net", "cavern", "ribbon", "net")  # from Monday


async def cave_of(services: Services, day: date) -> tuple[MapChoice, Setup]:
    rotates = day.isoformat() > (await installation.get(services.db, "one_cavern_until") or "")
    name = CAVERNS[day.weekday() if rotates else 0]
    dice = Dice("daily-" + await _keyed(services, f"cave {day}"))
    return MapChoice(name, await services.contents.bundled(name)), Setup(dice, difficulty=day.weekday())


async def attempt_mark(services: Services, day: date, player_id: int) -> str:
    return await _keyed(services, f"attempt {day} {player_id}")


async def _keyed(services: Services, message: str) -> str:
    """The key is made once for each installation, so that a day's cave cannot be worked out from the source."""
    secret = await installation.get(services.db, "daily_secret")
    if not secret:
        async with services.db.transaction() as tx:
            secret = await installation.set_default(tx, "daily_secret", secrets.token_hex(32))
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()[:32]
