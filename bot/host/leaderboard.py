"""Who leads in a server. Only unaided solo games on the default maps rank."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from functools import partial

from msgspec import Struct

from bot.engine.action import Action
from bot.engine.screen import Button, Field, Screen, Tone
from bot.engine.text import counted
from bot.host.paging import Page, number_in
from bot.host.streaks import DAY, streak
from bot.host.visit import Visit
from bot.storage.database import Connection
from bot.storage.tables import results

PLACES_A_PAGE = 10


class Entry(Struct, frozen=True):
    player_id: int
    name: str
    figure: str  # equal figures share a place


class Board(Struct, frozen=True):
    title: str
    entries: Callable[[Connection, int, date], Awaitable[list[Entry]]]


async def daily_entries(db: Connection, guild: int, day: date) -> list[Entry]:
    return [
        Entry(hunt.player_id, hunt.name, f"{hunt.actions} actions, par {hunt.par}{', lucky' * hunt.lucky}")
        for hunt in await results.daily_wins(db, guild, day.isoformat())
    ]


async def _streaks(db: Connection, guild: int, today: date) -> list[Entry]:
    days = defaultdict(list)
    for player_id, name, day in await results.days_won_in(db, guild, (today - 2 * DAY).isoformat()):
        days[player_id, name].append(day)
    lengths = sorted(((streak(won, today), who) for who, won in days.items()), key=lambda each: -each[0])
    return [Entry(*who, counted(length, "day")) for length, who in lengths if length]


async def _totals(game: str, modes: Sequence[str], noun: str, db: Connection, guild: int, today: date) -> list[Entry]:
    totals = await results.totals(db, guild, game, modes, of_wins=noun == "win")
    return [Entry(player_id, name, counted(total, noun)) for player_id, name, total in totals]


BOARDS = {
    "today": Board("Today’s hunt", daily_entries),
    "streaks": Board("Streaks", _streaks),
    "wumpus": Board("Wumpus wins", partial(_totals, "wumpus", ("classic", "fair"), "win")),
    "zombies": Board("Zombies defeated", partial(_totals, "pvz", ("classic", "siege"), "zombie")),
    "sieges": Board("Sieges won", partial(_totals, "pvz", ("siege",), "win")),
}


def places(entries: Sequence[Entry]) -> list[str]:
    lines, place = [], 0
    for index, entry in enumerate(entries):
        place = place if index and entry.figure == entries[index - 1].figure else index + 1
        lines.append(f"#{place} {entry.name}: {entry.figure}")
    return lines


async def show(visit: Visit, words: str = "") -> Screen:
    """`words` are a board's name, and perhaps a page."""
    if visit.visitor.guild is None:
        text = "Leaderboards belong to servers that have added the bot. Your own record is in /stats."
        return Screen(title="Leaderboard", text=text)
    name, _, wanted = (words or "today").partition(" ")
    entries = await BOARDS[name].entries(visit.db, visit.visitor.guild, visit.today)
    lines, page = places(entries), Page.of(len(entries), PLACES_A_PAGE, number_in(wanted, 1))
    own = [line for line, entry in zip(lines, entries, strict=True) if entry.player_id == visit.visitor.id]
    tabs = tuple(
        Button(board.title, Action("leaderboard.page", key), tone=Tone.LEAD if key == name else Tone.PLAIN)
        for key, board in BOARDS.items()
    )
    return Screen(
        title=f"Leaderboard: {BOARDS[name].title}",
        text="\n".join(lines[page.offset : page.offset + page.size]) or "Nobody is on this board yet.",
        fields=(Field("Your place", own[0] if own else "Not on this board yet.", wide=True),),
        footer=f"{str(page).capitalize()} · solo games on the default maps, with no hint, cheat or chosen seed",
        rows=(tabs, page.buttons("leaderboard.page", name)) if page.count > 1 else (tabs,),
    )
