"""Collects what a hunter has observed, with no reasoning."""

from msgspec import Struct

from bot.games.wumpus.events import Eaten, Fell, Flew, Hazard, History, HuntEvent, Sensed, Shot, Snatched, Startled


class Observations(Struct):
    warnings: dict[int, tuple[Hazard, ...]] = {}
    met: dict[int, Hazard] = {}
    fresh: set[int] = set()  # caves whose air has been tried since the Wumpus last woke
    woken: bool = False

    def add(self, event: HuntEvent) -> None:
        match event:
            case Sensed(cave, warnings):
                self.warnings[cave] = warnings
                self.fresh.add(cave)
            case Shot(hit=False) | Flew(hit="") | Startled():
                self._forget_stenches()
            case Shot(cave) | Flew([*_, cave], "wumpus") | Eaten(cave):
                self.met[cave] = Hazard.WUMPUS
            case Snatched(cave):
                self.met[cave] = Hazard.BATS
            case Fell(cave):
                self.met[cave] = Hazard.PIT

    def _forget_stenches(self) -> None:
        """Forget every stench, because the Wumpus may have moved."""
        self.woken, self.fresh = True, set()
        for cave, warnings in self.warnings.items():
            self.warnings[cave] = tuple(hazard for hazard in warnings if hazard is not Hazard.WUMPUS)


def observe(history: History) -> Observations:
    seen = Observations()
    for turn in history:
        for event in turn.events:
            seen.add(event)
    return seen
