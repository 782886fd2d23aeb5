"""The routes, tools and hook of a player's record."""

from bot.features.profile import awards, page, record
from bot.host.request import Request
from bot.host.router import Feature
from bot.host.turn import PendingTurn


async def _on_turn(request: Request, turn: PendingTurn) -> PendingTurn:
    return await record.store_result(request, await awards.award_in_play(request, turn))


FEATURE = Feature(
    routes={"profile.show": page.show_own, "profile.badges": page.show_badges, "profile.hide": page.hide},
    typed={"profile": page.show_own},
    tools={"stats": record.show_stats},
    without_game={"stats": record.show_record},
    turn_hook=_on_turn,
)
