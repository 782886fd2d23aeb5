"""Says what a chart lets the player know. Pictures and words both ask here, so neither tells more than the other."""

from collections.abc import Collection

from bot.engine import Chart, Direction, Leg, Mark, ngettext


class Visibility:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self.visited = chart.visited | {chart.here}
        self.rooms: Collection[int] = range(len(chart.world.rooms)) if chart.whole else self.visited
        self.unplayed = chart.whole and not chart.visited  # an author's view, in which nobody stands
        self._exits: dict[int, dict[Direction, int | None]] = {}

    def counted(self, count: int) -> str:
        if self._chart.numbered:
            return ngettext("{count} cave", "{count} caves", count)
        return ngettext("{count} room", "{count} rooms", count)

    def exits(self, room: int) -> dict[Direction, int | None]:
        """Return the exits that are seen from a known room. One that leads to no known room leads to None."""
        if room not in self._exits:
            self._exits[room] = {
                direction: target if target in self.rooms else None
                for direction, target in self._chart.world.rooms[room].exits.items()
                if (room, direction) not in self._chart.hidden_exits
            }
        return self._exits[room]

    def is_one_way(self, origin: int, target: int) -> bool:
        if self._chart.one_way is not None:
            return (origin, target) in self._chart.one_way
        return origin not in self.exits(target).values()

    def is_unnamed(self, room: int, direction: Direction | None) -> bool:
        return (room, direction) in self._chart.unnamed_exits

    def marks(self, room: int) -> list[Mark]:
        marks = self._chart.marks.get(room)
        return sorted(marks, key=lambda mark: mark.order) if marks else []

    def route(self) -> list[Leg]:
        return [leg for leg in self._chart.route if leg.origin in self.rooms and leg.target in self.rooms]
