"""Searches a model for a way to win.

A *zone* is a strongly connected set of rooms: the player can walk to each and back. A *position* is a zone with all its
safe effects done. A *transition* leads from one position to the next: a choice, or a walk with no way back.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from bot.engine import Direction
from bot.engine.graph import distances
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Effect, Verb
from bot.games.quest.play.rules import landing
from bot.games.quest.solver.model import Model, is_lost, survived, ways_on
from bot.games.quest.solver.upper_bound import upper_bound

_BREADTH_FIRST = 150  # positions


class BudgetExceeded(Exception):
    """Signals that a search has reached its bound on work, and has shown nothing more."""


class Budget:
    """Counts work in units of about a microsecond, since rules may not read a clock. Memory is charged too."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise BudgetExceeded


class Position(Struct, frozen=True):
    zone: frozenset[int]
    facts: Facts


class Transition(Struct, frozen=True):
    """Describes going to `room`, and then doing `effect` or walking in `direction`, or neither."""

    room: int | None
    effect: int | None = None
    direction: Direction | None = None


Allows = Callable[[Effect, frozenset[int], Facts], bool]  # whether to do an open effect, in a zone with these facts


class Search:
    def __init__(self, model: Model, budget: Budget, allows: Allows | None = None) -> None:
        self.model, self.budget, self._allows = model, budget, allows
        self.widest: list[Transition] = []  # the most that were open at once, which tells why work ran out
        self._counting = 1 + min(2, len(model.counters.ceilings))  # how much dearer counters make each fact
        self._winnable: dict[Position, bool] = {}
        self._zones: dict[Facts, dict[int, frozenset[int]]] = {}
        self._distinct: dict[frozenset[int], frozenset[int]] = {}  # so that equal zones share their memory
        self._plain_ways = _plain_ways(model)

    def ways(self, room: int, seen: Facts) -> dict[Direction, int]:
        plain = self._plain_ways.get(room)
        if plain is None:
            self.budget.spend(self._way_costs(room))
            return ways_on(self.model.world, room, seen)
        return plain

    def saturate(self, room: int, facts: Facts, safe_effects: dict[int, Effect] | None = None) -> Position:
        """Return the position after doing every safe effect that can be done, or every one of those given."""
        left = list((self.model.safe_effects if safe_effects is None else safe_effects).values())
        self.budget.spend(100 + 4 * len(facts) + len(left))
        while True:
            seen = self.model.seen(facts)
            zone = self.zone(room, seen)
            left = [effect for effect in left if not facts.issuperset(effect.adds)]
            ready = [
                effect for effect in left if (effect.room is None or effect.room in zone) and effect.when.holds(seen)
            ]
            ready = [effect for effect in ready if self._allows(effect, zone, seen)] if self._allows else ready
            self.budget.spend(5 + len(left) + len(facts) * self._counting // 4)
            if not ready or room in self.model.final_rooms:
                return Position(zone, facts)
            facts = facts.union(*(effect.adds for effect in ready))

    def victory(self, position: Position) -> Transition | None:
        seen = self.model.seen(position.facts)
        for win in self.model.wins:
            if (win.room is None or win.room in position.zone) and win.when and win.when.holds(seen):
                return Transition(win.room)
        for index, effect in self.open_choices(position):
            if effect.ends is not None and self.model.quest.outcomes[effect.ends].won:
                after = self.model.seen(self.model.after(effect, position.facts))
                if effect.goes is None or landing(self.model.quest, effect.goes, after)[2]:
                    return Transition(effect.room, index)
        return None

    def open_choices(self, position: Position) -> list[tuple[int, Effect]]:
        if not position.zone.isdisjoint(self.model.final_rooms):
            return []
        seen, choices = self.model.seen(position.facts), self.model.choices
        self.budget.spend(len(choices))
        return [
            (index, effect)
            for index, effect in choices.items()
            if (effect.room is None or effect.room in position.zone) and effect.when.holds(seen)
            if self._allows is None or self._allows(effect, position.zone, seen)
        ]

    def transitions(self, position: Position, everywhere: bool = False) -> Iterator[tuple[Transition, int, Facts]]:
        """Yield each transition that does not end the game, with the room and the facts just after it.

        An effect that can be done anywhere is tried in one room, unless the room matters or `everywhere` says so.
        """
        quest, rooms = self.model.quest, sorted(position.zone)
        choices = self.open_choices(position)
        walks = [walk for walk in self.walks(position) if walk[1] not in position.zone]
        if len(choices) + len(walks) > len(self.widest):
            self.widest = [*(Transition(None, index) for index, _ in choices), *(walk[0] for walk in walks)]
        for index, effect in choices:
            facts = self.model.after(effect, position.facts)
            seen = self.model.seen(facts)
            self.budget.spend(20 + len(facts) * self._counting)
            if effect.ends is not None or (facts == position.facts and effect.goes is None):
                continue
            roams = effect.room is None and effect.goes is None and (everywhere or self._cuts_rooms_off(position, seen))
            for origin in rooms if roams else [effect.room]:
                self.budget.spend(5)
                room = rooms[0] if origin is None else origin
                landed = room if effect.goes is None else survived(quest, effect.goes, seen)
                if landed is not None and not is_lost(quest, landed, seen):
                    yield Transition(origin, index), landed, facts
        yield from walks

    def walks(self, position: Position) -> Iterator[tuple[Transition, int, Facts]]:
        seen = self.model.seen(position.facts)
        for room in sorted(position.zone):
            ways = self.ways(room, seen)
            self.budget.spend(1 + len(ways))
            for direction, target in ways.items():
                yield Transition(room, direction=direction), target, position.facts

    def winnable(self, position: Position) -> bool:
        if position not in self._winnable:
            # Depth-first is quicker, but would go on earning money for as long as it could.
            self.plan(position, breadth_first=_BREADTH_FIRST if self.model.counters.caps else 0, whole=False)
        return self._winnable[position]

    def plan(self, start: Position, breadth_first: int = _BREADTH_FIRST, whole: bool = True) -> list[Transition] | None:
        """Return transitions that win, or None. The search is breadth-first for some positions, and then depth-first.

        Unless `whole`, it stops at any position that is known to be winnable.
        """
        came: dict[Position, tuple[Position, Transition] | None] = {}
        frontier: deque[tuple[tuple[Position, Transition] | None, int, Facts]] = deque(
            [(None, min(start.zone), start.facts)]
        )
        while frontier:
            breadth_first -= 1
            origin, room, facts = frontier.popleft() if breadth_first >= 0 else frontier.pop()
            position = self.saturate(room, facts) if origin else start
            known = self._winnable.get(position)
            if position in came or known is False:
                continue
            came[position] = origin
            last = self.victory(position)
            if last or (known and not whole):
                trail = retrace(came, position)
                self._winnable |= dict.fromkeys([position, *(before for before, _ in trail)], True)
                return [transition for _, transition in trail] + ([last] if last else [])
            transitions = list(self.transitions(position))
            if breadth_first <= 0:  # the last is tried first
                transitions.sort(key=lambda it: not self.is_failure(it[0]))
            if (origin and len(transitions) <= 1) or self._may_be_winnable(position):
                frontier += [((position, transition), room, facts) for transition, room, facts in transitions]
        self._winnable |= dict.fromkeys(came, False)
        return None

    def is_failure(self, transition: Transition) -> bool:
        return transition.effect is not None and self.model.quest.effects[transition.effect].verb is Verb.FAIL

    def _may_be_winnable(self, position: Position) -> bool:
        bound = upper_bound(
            self.model, min(position.zone), position.facts, {**self.model.safe_effects, **self.model.choices}
        )
        self.budget.spend(bound.work)
        return bound.wins

    def _cuts_rooms_off(self, position: Position, seen: Facts) -> bool:
        """Return whether these facts split the position's zone, so that it matters where an effect is done."""
        room = min(position.zone)
        return is_lost(self.model.quest, room, seen) or not position.zone <= self.zone(room, seen)

    def _way_costs(self, room: int) -> int:
        return 2 + len(self.model.world.rooms[room].exits) * (2 + len(self.model.quest.outcomes) // 2)

    def zone(self, start: int, seen: Facts) -> frozenset[int]:
        gates = seen & self.model.gates
        zones = self._zones.setdefault(gates, {})
        if start not in zones and (known := next((it for it in islice(zones.values(), 8) if start in it), None)):
            return known
        if start not in zones:
            entrances, reached = defaultdict(list), [start]
            for room in reached:
                for target in self.ways(room, seen).values():
                    if target not in entrances and target != start:
                        reached.append(target)
                    entrances[target].append(room)
            found = frozenset(distances(start, entrances.__getitem__))
            self.budget.spend(20 + 2 * len(gates) + 2 * len(reached) + sum(map(len, entrances.values())) // 2)
            zones[start] = self._distinct.setdefault(found, found)
        return zones[start]


def retrace(
    came: dict[Position, tuple[Position, Transition] | None], end: Position
) -> list[tuple[Position, Transition]]:
    trail = []
    while step := came[end]:
        trail.append(step)
        end = step[0]
    return trail[::-1]


def _plain_ways(model: Model) -> dict[int, dict[Direction, int]]:
    """Return the exits of each room where no fact makes a difference to them, which is most rooms."""
    quest = model.quest
    defeats = {outcome.room for outcome in quest.outcomes if not outcome.won and outcome.when is not None}
    conditional = defeats | quest.hazards_in.keys()
    return {
        index: {} if index in model.final_rooms else room.exits
        for index, room in enumerate(model.world.rooms)
        if index in model.final_rooms or (not quest.places[index].locks and conditional.isdisjoint(room.exits.values()))
    }
