"""A player's record over all their games."""

from bot.engine.game import About
from bot.engine.screen import Field, Screen
from bot.engine.text import counted
from bot.games import all_games
from bot.host.notices import TO_MENU
from bot.host.streaks import streak
from bot.host.visit import Visit
from bot.storage.tables import results


async def record_fields(visit: Visit) -> list[Field]:
    totals_by_game = {(each.game, each.mode): each for each in await results.totals_by_game(visit.db, visit.visitor.id)}
    lines = [
        _line(game.about, tally)
        for game in all_games()
        if (tally := totals_by_game.get((game.about.name, game.about.mode)))
    ]
    if days := await results.days_won(visit.db, visit.visitor.id):
        lines.append(f"Daily hunts: {len(days):,} won, a streak of {counted(streak(days, visit.today), 'day')}")
    return [Field("Record", "\n".join(lines) or "No game finished yet.", wide=True)]


async def show(visit: Visit) -> Screen:
    return Screen(
        title=f"Stats for {visit.visitor.name}",
        text="You have no game open. Start one with /play.",
        fields=tuple(await record_fields(visit)),
        rows=((TO_MENU,),),
    )


def _line(about: About, tally: results.Totals) -> str:
    figures = [f"{tally.played:,} played", *[f"{tally.won:,} won"] * bool(tally.won)]
    if not about.low_score_leads:
        figures.append(f"best score {tally.highest:,}")
    elif tally.lowest_win:
        figures.append(f"the quickest in {counted(tally.lowest_win, 'action')}")
    return f"{about.title}: {', '.join(figures)}"
