"""Chooses each date's cave, and names each player's attempt at it."""

from datetime import date

from bot.content.maps import MapChoice
from bot.engine import Dice, Setup
from bot.host.request import Services
from bot.storage.tables import installation

GAME, MODE = "wumpus", "fair"
CAVERNS = ("cavern", "beads", "ribbon", "net", "cavern", "ribbon", "net")  # from Monday


async def cave_of(services: Services, day: date) -> tuple[MapChoice, Setup]:
    """Return the map and the setup of a day's hunt.

    Its dice are keyed, so they cannot be worked out from the source.
    """
    rotates = day.isoformat() > (await installation.get(services.db, "one_cavern_until") or "")
    name = CAVERNS[day.weekday() if rotates else 0]
    dice = Dice("daily-" + await installation.keyed_hash(services.db, f"cave {day}"))
    return MapChoice(name, await services.contents.bundled(name)), Setup(dice, difficulty=day.weekday())


async def attempt_mark(services: Services, day: date, player_id: int) -> str:
    """Return the keyed hash that stands for one player's attempt on one day."""
    return await installation.keyed_hash(services.db, f"attempt {day} {player_id}")
