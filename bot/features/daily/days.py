"""Chooses each date's hunt and siege, and names each player's attempt at them."""

from datetime import date

from msgspec import Struct

from bot.content.maps import MapChoice
from bot.engine import N_, Dice, Setup, _
from bot.games.pvz.siege.balance import SIEGE_PLANTS, TWISTS
from bot.host.request import Services
from bot.storage.tables import installation
from bot.storage.tables.results import HUNT, SIEGE

CAVERNS = ("cavern", "beads", "ribbon", "net", "cavern", "ribbon", "net")  # from Monday
BATTLEFIELDS = ("town", "pier", "manor")  # in turn. With four plants, no pair comes twice in twelve days


class Daily(Struct, frozen=True, kw_only=True):
    """Holds what differs between the daily hunt and the daily siege, which is mostly words."""

    game: str
    mode: str
    board: str
    title: str
    dated: str
    rule: str
    past: str
    used_up: str
    next_one: str


DAILIES = {
    HUNT: Daily(
        game=HUNT,
        mode="fair",
        board="today",
        title=N_("Daily hunt"),
        dated=N_("Daily hunt, {date}"),
        rule=N_("Everyone hunts in this cave today, once. Win in few actions, with no step left to luck."),
        past=N_("This is a past day’s cave, so it is not ranked."),
        used_up=N_("You have had today’s attempt. There is a new cave tomorrow, and /play has others now."),
        next_one=N_("Next hunt"),
    ),
    SIEGE: Daily(
        game=SIEGE,
        mode="siege",
        board="siege",
        title=N_("Daily siege"),
        dated=N_("Daily siege, {date}"),
        rule=N_("Everyone has this plant and these zombies today, once. Win in few actions, or take many with you."),
        past=N_("This is a past day’s siege, so it is not ranked."),
        used_up=N_("You have had today’s attempt. There is a new siege tomorrow, and /play has others now."),
        next_one=N_("Next siege"),
    ),
}


async def game_of(services: Services, game: str, day: date) -> tuple[MapChoice, Setup]:
    """Return the map and the setup of a day's hunt or siege. Its dice are keyed, so the source does not tell them."""
    dice = Dice("daily-" + await installation.keyed_hash(services.db, f"{'cave' if game == HUNT else game} {day}"))
    if game == HUNT:
        rotates = day.isoformat() > (await installation.get(services.db, "one_cavern_until") or "")
        name, setup = CAVERNS[day.weekday() if rotates else 0], Setup(dice, difficulty=day.weekday())
    else:
        name, setup = battlefield_of(day), Setup(dice, plant_of(day), twist=_week_of(day))
    return MapChoice(name, await services.contents.bundled(name)), setup


def battlefield_of(day: date) -> str:
    return BATTLEFIELDS[day.toordinal() % len(BATTLEFIELDS)]


def plant_of(day: date) -> str:
    return list(SIEGE_PLANTS)[day.toordinal() % len(SIEGE_PLANTS)]


def twist_in_words(day: date) -> str:
    return _(TWISTS[_week_of(day) % len(TWISTS)].text)


def _week_of(day: date) -> int:
    return (day.toordinal() - 1) // 7  # the first day of all was a Monday


async def attempt_mark(services: Services, day: date, player_id: int, game: str = HUNT) -> str:
    """Return the keyed hash that stands for one player's attempt on one day."""
    return await installation.keyed_hash(
        services.db, f"attempt {day} {player_id}" + ("" if game == HUNT else f" {game}")
    )
