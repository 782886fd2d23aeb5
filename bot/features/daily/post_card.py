"""Builds the card of the daily post."""

from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from bot.engine import Action, Button, Field, Tone, _, isolated, listed, number, shortened
from bot.features.daily.boards import TODAY, days_in_words
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.leaderboard.rankings import Entry, Scope
from bot.features.leaderboard.tables import standings
from bot.host.screen import Delivery, Screen
from bot.storage.tables.streaks import DAY

MAX_PLACES, MAX_NAMES, MAX_NAME = 5, 15, 24
_DAYS_PER_READ = 32


async def post_card(scope: Scope) -> Screen:
    rows = await standings.hunters_on(scope.db, scope.guild_id, scope.today)
    hunters = scope.without_barred(Entry(player_id, name, None) for player_id, name in rows)
    names = [isolated(shortened(hunter.name, MAX_NAME)) for hunter in hunters[:MAX_NAMES]]
    if len(hunters) > MAX_NAMES:
        names.append(_("{count} more", count=number(len(hunters) - MAX_NAMES)))
    won, yesterday = await TODAY.entries(scope), await TODAY.entries(replace(scope, today=scope.today - DAY))
    return Screen(
        title=_("Daily hunt, {date}", date=scope.today),
        text=_("A new cave is open, the same for everyone. You have one attempt, and only you see your game."),
        fields=(
            Field(_("Hunted today"), listed(names) or _("Nobody yet. Be the first."), wide=True),
            Field(_("Won"), _("{count} of {total}", count=number(len(won)), total=number(len(hunters)))),
            Field(_("Server streak"), days_in_words(await _server_streak(scope))),
            Field(_("Yesterday"), _first_places(yesterday) or _("Nobody here had a ranked win."), wide=True),
        ),
        tone=Tone.LEAD,
        rows=((Button(_("Play"), Action("daily.play"), tone=Tone.GOOD), leaderboard_button(TODAY.key)),),
        delivery=Delivery.PUBLIC,
    )


def _first_places(wins: Sequence[Entry]) -> str:
    lines = TODAY.lines(wins, range(len(wins))[:MAX_PLACES])
    if len(wins) > MAX_PLACES:
        lines.append(_("…and {count} more.", count=number(len(wins) - MAX_PLACES)))
    return "\n".join(lines)


async def _server_streak(scope: Scope) -> int:
    """Return on how many days in a row a member has won. Today does not break the streak until it is over."""
    length, latest = 0, scope.today
    while True:
        days: list[date] = [latest - back * DAY for back in range(_DAYS_PER_READ)]
        won = await standings.days_won(scope.db, scope.guild_id, days)
        for day in days:
            if day in won:
                length += 1
            elif day != scope.today:
                return length
        latest = days[-1] - DAY
