"""Builds the card of the daily post."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

from bot.engine import Action, Button, Field, Tone, _, number, sentences
from bot.engine.i18n import labelled
from bot.features.daily import days, news
from bot.features.daily.boards import STREAKS, TODAY, TODAYS_SIEGE, days_in_words
from bot.features.daily.days import DAILIES
from bot.features.daily.news import Yesterday
from bot.features.leaderboard import featured
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.leaderboard.rankings import Entry, Scope
from bot.features.leaderboard.tables import standings
from bot.host.screen import Delivery, Screen
from bot.storage.tables.results import HUNT, SIEGE
from bot.storage.tables.streaks import DAY

MAX_PLACES = 5
SHORTEST_STREAK = 3  # that is worth a warning
_DAYS_PER_READ = 32


async def post_card(scope: Scope) -> Screen:
    off, before = scope.settings.off, replace(scope, today=scope.today - DAY)
    has_hunt, has_siege = HUNT not in off, SIEGE not in off
    wins, streaks = await TODAY.entries(before), await STREAKS.entries(scope)
    yesterday = Yesterday(before.today, len(await _hunters(before)), wins, await TODAYS_SIEGE.entries(before), streaks)
    today = sentences(
        news.todays_cave(scope.today) if has_hunt else "", news.todays_siege(scope.today) if has_siege else ""
    )
    fields = await _hunt_fields(scope, yesterday) if has_hunt else []
    buttons = [Button(_("Play"), Action("daily.play"), tone=Tone.GOOD)] if has_hunt else []
    if has_siege:
        fields.append(Field(_("This week’s twist"), days.twist_in_words(scope.today), wide=True))
        buttons.append(Button(_("Daily siege"), Action("daily.siege"), tone=Tone.GOOD))
    if "leaderboard" not in off:
        buttons.append(leaderboard_button(TODAY.key if has_hunt else TODAYS_SIEGE.key))
    chosen = scope.settings.featured
    if chosen and chosen.game not in off and scope.today <= datetime.fromtimestamp(chosen.until - 1, scope.zone).date():
        buttons.append(featured.play_button(chosen))
    return Screen(
        title=_(DAILIES[HUNT if has_hunt else SIEGE].dated, date=scope.today),
        text="\n\n".join(filter(None, (news.story(yesterday), today))),
        fields=tuple(fields),
        footer=_("the same for everyone, with one attempt, and only you see your game"),
        tone=Tone.LEAD,
        rows=(tuple(buttons),),
        delivery=Delivery.PUBLIC,
    )


async def _hunt_fields(scope: Scope, yesterday: Yesterday) -> list[Field]:
    hunters, won, season = await _hunters(scope), await TODAY.entries(scope), await news.season(scope)
    at_risk = await standings.at_risk(scope.db, scope.guild_id, scope.today)
    hunted = {hunter.player_id for hunter in hunters}
    streaks = [it for it in yesterday.streaks if it.player_id in at_risk - hunted and it.value >= SHORTEST_STREAK]
    lines = [labelled(news.names([entry]), days_in_words(entry.value)) for entry in streaks[:MAX_PLACES]]
    return [
        *([Field(_("Season"), season, wide=True)] if season else []),
        Field(_("Hunted today"), news.names(hunters) or _("Nobody yet. Be the first."), wide=True),
        Field(_("Won"), _("{count} of {total}", count=number(len(won)), total=number(len(hunters)))),
        Field(_("Server streak"), days_in_words(await _server_streak(scope))),
        Field(_("Yesterday"), _first_places(yesterday.wins) or _("Nobody here had a ranked win."), wide=True),
        *([Field(_("Streaks that need a win today"), "\n".join(lines), wide=True)] if lines else []),
    ]


async def _hunters(scope: Scope) -> list[Entry]:
    rows = await standings.hunters_on(scope.db, scope.guild_id, scope.today)
    return scope.without_barred(Entry(player_id, name, None) for player_id, name in rows)


def _first_places(wins: Sequence[Entry]) -> str:
    lines = TODAY.lines(wins, range(len(wins))[:MAX_PLACES])
    if len(wins) > MAX_PLACES:
        lines.append(_("…and {count} more.", count=number(len(wins) - MAX_PLACES)))
    return "\n".join(lines)


async def _server_streak(scope: Scope) -> int:
    """Return on how many days in a row a member has won. Today does not break the streak until it is over."""
    length, latest = 0, scope.today
    while True:
        dates: list[date] = [latest - back * DAY for back in range(_DAYS_PER_READ)]
        won = await standings.days_won(scope.db, scope.guild_id, dates)
        for day in dates:
            if day in won:
                length += 1
            elif day != scope.today:
                return length
        latest = dates[-1] - DAY
