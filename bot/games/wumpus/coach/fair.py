"""Deals caves that need no luck. It deals at random, and keeps a deal that the coach wins without a risk."""

from msgspec.structs import replace

from bot.engine import N_, Dice, Refused, World, _, number
from bot.games.mechanics.oil import FULL_LAMP, MOST_BURN
from bot.games.wumpus import rules
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.plans import Aim, Plan, safe_plan
from bot.games.wumpus.coach.probabilities import probabilities
from bot.games.wumpus.events import Sensed
from bot.games.wumpus.rules import Hunt

MIN_PAR = 6
MAX_PAR = FULL_LAMP // MOST_BURN
WEEK_OF_PARS = (range(6, 8), range(8, 10), range(10, 12), range(12, 14), range(14, 16), range(16, 18), range(18, 26))
MAX_CAVES = 400

_NEAREST_LAIRS = 20  # a lamp cannot search more, so in a large cavern the hazards start in these
# The search is bounded by work and not by time, so that a slow machine deals the same game.
_MAX_DEALS = 1500
_MAX_EFFORT = 45_000
_SITUATION_EFFORT = 50  # and one more for each cave


def unsuited(cavern: Cavern) -> str | None:
    if len(cavern.caves) <= MAX_CAVES:
        return None
    large = N_("Fair caves are proven on maps of up to {most} caves, and this has {count}. Try classic.")
    return _(large, most=MAX_CAVES, count=number(len(cavern.caves)))


def deal(world: World, dice: Dice, difficulty: int | None) -> Hunt:
    """Return the first fair deal whose par suits the difficulty, or else the one that comes nearest."""
    cavern = cavern_of(world)
    wanted = range(MIN_PAR, MAX_PAR + 1) if difficulty is None else WEEK_OF_PARS[difficulty]
    allowed = set(cavern.lairs)
    lairs = [cave for cave in world.distances(world.start) if cave in allowed][:_NEAREST_LAIRS]
    simulator = _Simulator(cavern)
    near_misses: dict[int, Hunt] = {}
    for _deal in range(_MAX_DEALS):
        hunt = rules.deal(cavern, lairs, dice)
        par, dice = simulator.par(hunt), hunt.dice
        if par in wanted:
            return replace(hunt, par=par)
        if par >= MIN_PAR:
            near_misses.setdefault(par, replace(hunt, par=par))
        if simulator.effort > _MAX_EFFORT:
            break
    if not near_misses:
        none = N_(
            "No fair deal turned up on this map: those tried needed a guess, fewer than {least} actions "
            "or more oil than the lamp holds. Try again, or play classic here."
        )
        raise Refused(_(none, least=MIN_PAR))
    return near_misses[min(near_misses, key=lambda par: abs(par - wanted.start))]


class _Simulator:
    """Plays deals as the coach would. Deals that have given the same warnings so far share their plans."""

    def __init__(self, cavern: Cavern) -> None:
        self._cavern = cavern
        self._seen: dict[tuple[Sensed, ...], tuple[Belief, Plan | None]] = {}
        self._plan_for((), Belief.at_entrance(cavern))

    @property
    def effort(self) -> int:
        return len(self._seen) * (_SITUATION_EFFORT + len(self._cavern.caves))

    def par(self, hunt: Hunt) -> int:
        """Return how many actions the coach needs for a deal, or 0 if it needs a risk or might run out of oil."""
        trail: tuple[Sensed, ...] = ()
        belief, plan = self._seen[trail]
        while plan and len(trail) + plan.actions + (plan.aim is Aim.SCOUT) <= MAX_PAR:
            cave, shot = plan.first_step  # one at a time, since the walk to a kill may show a shorter one
            if shot:
                return len(trail) + 1
            sensed = Sensed(cave, rules.warnings(self._cavern, replace(hunt, cave=cave)))
            trail = (*trail, sensed)
            belief, plan = self._seen.get(trail) or self._plan_for(trail, belief.after([sensed]))
        return 0

    def _plan_for(self, trail: tuple[Sensed, ...], belief: Belief) -> tuple[Belief, Plan | None]:
        return self._seen.setdefault(trail, (belief, safe_plan(belief, probabilities(belief))))
