"""Writes the sentences that make each daily post differ: yesterday's story, today's games, and the season."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, _, isolated, listed, ngettext, number, shortened
from bot.features.daily import days
from bot.features.daily.boards import SEASON, days_in_words
from bot.features.leaderboard.boards import last_month, month_in_words
from bot.features.leaderboard.rankings import Entry, Scope
from bot.storage.tables.streaks import DAY

MAX_NAMES, MAX_NAME = 15, 24
_MILESTONES = (7, 14, 21, 30, 50, 100, 200, 365)
_CAVES = (  # from Monday
    N_("The week begins gently, in the old twenty caves."),
    N_("Today’s Wumpus hides among five hollow gems."),
    N_("Today’s hunt is in a mine with only one side."),
    N_("Today’s hunt is in the honeycomb, where every way leads round."),
    N_("Back to the twenty caves, but the Wumpus has learned a trick or two."),
    N_("The one-sided mine again, and a longer trail for the weekend."),
    N_("Sunday’s honeycomb is the hardest hunt of the week."),
)
_SIEGES = {
    "town": N_("The siege is in the town. Today’s plant: {plant}."),
    "pier": N_("The siege has gone to the seaside. Today’s plant: {plant}."),
    "manor": N_("The siege has reached the manor. Today’s plant: {plant}."),
}


class Yesterday(Struct, frozen=True):
    """Holds what a server's members did on one day. Each board has its best first."""

    day: date
    hunters: int
    wins: Sequence[Entry]
    sieges: Sequence[Entry]
    streaks: Sequence[Entry]


def names(entries: Sequence[Entry], most: int = MAX_NAMES) -> str:
    named = [isolated(shortened(entry.name, MAX_NAME)) for entry in entries[:most]]
    return listed([*named, _("{count} more", count=number(len(entries) - most))] if len(entries) > most else named)


def todays_cave(day: date) -> str:
    return _(_CAVES[day.weekday()])


def todays_siege(day: date) -> str:
    return _(_SIEGES[days.battlefield_of(day)], plant=_(days.plant_of(day)))


def story(yesterday: Yesterday) -> str:
    """Return yesterday in a line. What is rare comes first, and the rest take turns, so that no line grows stale."""
    usual = [*_hunt_stories(yesterday), *_siege_stories(yesterday.sieges)]
    return next(_rare_stories(yesterday), usual[yesterday.day.toordinal() % len(usual)] if usual else "")


def _rare_stories(yesterday: Yesterday) -> Iterator[str]:
    winners, hunters = {entry.player_id for entry in yesterday.wins}, number(yesterday.hunters)
    if kept := [it for it in yesterday.streaks if it.value in _MILESTONES and it.player_id in winners]:
        same = [entry for entry in kept if entry.value == kept[0].value]
        yield _(
            "A streak of {days}, as of yesterday: {names}.", names=names(same, 3), days=days_in_words(kept[0].value)
        )
    if yesterday.hunters > 2 and not winners:
        yield _("Yesterday the Wumpus saw off all {count} hunters.", count=hunters)
    if yesterday.hunters > 2 and len(winners) == 1:
        yield _("Of yesterday’s {count} hunters, only {name} came back.", count=hunters, name=names(yesterday.wins))


def _hunt_stories(yesterday: Yesterday) -> Iterator[str]:
    if not (wins := yesterday.wins):
        return
    (lucky, actions, par), best = wins[0].value, names(wins[:1])
    level = [entry for entry in wins if entry.value == wins[0].value]
    if len(level) > 1:
        yield _("Nothing could part yesterday’s best hunters: {names}.", names=names(level, 3))
    elif len(wins) > 1 and not wins[1].value[0]:
        gap = wins[1].value[1] - actions
        yield ngettext(
            "Yesterday {name} beat {other} to the Wumpus by {count} action.",
            "Yesterday {name} beat {other} to the Wumpus by {count} actions.",
            gap, name=best, other=names(wins[1:2]),
        )  # fmt: skip
    else:
        yield _("Yesterday’s hunt went to {name}.", name=best)
    if not lucky and par and actions < par:
        yield _(
            "Yesterday {name} outdid the coach: {actions} actions, against a par of {par}.",
            name=best,
            actions=actions,
            par=par,
        )
    if gamblers := [entry for entry in wins if entry.value[0]]:
        yield _("Yesterday’s luck was with {names}.", names=names(gamblers, 3))
    if len(wins) == yesterday.hunters > 2:
        yield _("A bad day for the Wumpus: all {count} of yesterday’s hunters won.", count=number(len(wins)))


def _siege_stories(sieges: Sequence[Entry]) -> Iterator[str]:
    victors = [entry for entry in sieges if entry.value[0]]
    if len(victors) == 1:
        yield _("Yesterday the Mayor met {name}, and regretted it.", name=names(victors))
    elif victors:
        shares = {"count": number(len(victors)), "total": number(len(sieges))}
        yield _("The Mayor fell to {count} of {total} yesterday, soonest to {name}.", name=names(victors[:1]), **shares)
    elif sieges:
        yield _("The Mayor held out all yesterday, though {name} gave him a fright.", name=names(sieges[:1]))


async def season(scope: Scope) -> str:
    """Return who won last month, as a month begins, or who leads this one, on Mondays and in its last three days."""
    today = scope.today
    if today.day <= 2:
        month = last_month(today)
        entries = await SEASON.entries(replace(scope, period=month))
        winners = [entry for entry in entries if entry.value == entries[0].value]
        said = N_("🏆 {month} was won by {names}, with {points}. A new season has begun.")
        return (
            _(said, month=month_in_words(month), names=names(winners, 5), points=SEASON.figure(winners[0].value))
            if winners
            else ""
        )
    is_ending = (today + 3 * DAY).month != today.month
    if not (is_ending or today.weekday() == 0):
        return ""
    entries = await SEASON.entries(scope.this_month)
    lines = SEASON.lines(entries, range(len(entries))[:3])
    return "\n".join([*lines, _("These are the season’s last days.")] if lines and is_ending else lines)
