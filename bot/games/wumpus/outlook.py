"""A quick guess at the chance of winning from a situation. It ranks gambles, and is never shown as a risk."""

from bot.games.wumpus.cavern import Cavern
from bot.games.wumpus.chances import Chances
from bot.games.wumpus.knowledge import Knowledge
from bot.games.wumpus.plans import safe_routes, scent
from bot.games.wumpus.rules import STAYS_ONE_IN

STAYS = 1 / STAYS_ONE_IN

_FLIGHT_DANGER = 0.17
_AFTER_LANDING = 0.91
_WORST_DANGER = 0.5


def danger(odds: Chances, cave: int) -> float:
    """About how likely it is that walking into a cave loses the game."""
    weighted = odds.pit.get(cave, 0) + STAYS * odds.wumpus.get(cave, 0) + _FLIGHT_DANGER * odds.bats.get(cave, 0)
    return weighted / odds.total


def flight_worth(cavern: Cavern) -> float:
    """Of the caves where a flight can end, two are pits and one holds the Wumpus. The two with bats fly on."""
    return (1 - (2 + STAYS) / (len(cavern.landings) - 2)) * _AFTER_LANDING


def outlook(known: Knowledge, odds: Chances) -> float:
    """The weights are a least-squares fit to how the coach's own games on the standard cavern ended."""
    region = safe_routes(known, odds)
    in_range = sorted({beyond for cave in region for beyond in known.cavern.tunnels[cave]})
    shots = [odds.wumpus.get(cave, 0) / odds.total for cave in in_range]
    if max(shots) == 1:
        return 1
    unscouted = sum(cave not in known.surveyed for cave in region)
    stuck = 0.5**unscouted  # each cave left to scout halves the chance of having to gamble
    least_danger = min([_WORST_DANGER, *(danger(odds, cave) for cave in in_range if not odds.safe(cave))])
    no_scent = min(abs(0.5 - scent(known, odds, cave) / odds.total) for cave in region)
    out_of_range, few_arrows, cramped = 1 - sum(shots), 0.5 ** (known.arrows - 1), 1 / len(region)
    peril = (
        stuck * least_danger * (1.39 * (1 - max(shots)) - 0.495)
        + few_arrows * out_of_range * (0.223 * stuck - 0.357 * cramped)
        + few_arrows * 0.475 * least_danger * cramped
        + 0.152 * no_scent * cramped * (unscouted == 0)
    )
    return 1 - max(0.002, peril)
