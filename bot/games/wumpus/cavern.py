"""Presents a world as a hunter sees it: numbered caves, their tunnels, and the caves where hazards may start."""

from functools import cached_property

from msgspec.structs import replace

from bot.engine import N_, World, _, ngettext
from bot.engine.graph import distances, entrances

HAZARDS = 5  # one Wumpus, two pits and two colonies of bats
_MAX_DIGITS = 6


class Cavern:
    """Describes the caves of a hunt, as indexes into `World.rooms`. Rooms that cannot be reached play no part."""

    def __init__(self, world: World) -> None:
        self.entrance = world.start
        self.tunnels = world.neighbours
        self.caves = tuple(sorted(world.distances(world.start)))
        self.landings = tuple(cave for cave in self.caves if cave != self.entrance)
        self.lairs = tuple(cave for cave in self.landings if cave not in self.tunnels[self.entrance])
        self.numbers = _numbers(world)

    @cached_property
    def approaches(self) -> dict[int, list[int]]:
        """Return, for each cave, the caves that have a tunnel into it."""
        return entrances(self.caves, self.tunnels.__getitem__)

    @cached_property
    def linked(self) -> list[int]:
        """Return the caves that can be reached from every other, in a cavern that has no `problem`."""
        return sorted(distances(self.lairs[0], self.tunnels.__getitem__))

    @cached_property
    def by_number(self) -> dict[str, int]:
        return {self.numbers[cave]: cave for cave in self.caves}

    @property
    def problem(self) -> str | None:
        """Return why no hunt can be held here, or None if one can."""
        if len(self.lairs) < HAZARDS:
            return ngettext(
                "The Wumpus, the pits and the bats need 5 caves at least two tunnels from the entrance, "
                "and this map has {count} such cave.",
                "The Wumpus, the pits and the bats need 5 caves at least two tunnels from the entrance, "
                "and this map has {count} such caves.",
                len(self.lairs),
            )
        if self._trap is None:
            return None
        origin, target = (self.numbers[cave] for cave in self._trap)
        trapped = N_("A hunter could be trapped: there is no way from cave {origin} to cave {target}.")
        return _(trapped, origin=origin, target=target)

    @cached_property
    def _trap(self) -> tuple[int, int] | None:
        """Return a cave and a lair that cannot be reached from it, or None if there is no such pair.

        It is enough to check that one lair links both ways with all the rest.
        """
        hub = self.lairs[0]
        onward, back = distances(hub, self.tunnels.__getitem__), distances(hub, self.approaches.__getitem__)
        traps = [(cave, hub) for cave in self.caves if cave not in back]
        traps += [(hub, lair) for lair in self.lairs if lair not in onward]
        return min(traps, key=lambda trap: bool(self.tunnels[trap[0]]), default=None)


def cavern_of(world: World) -> Cavern:
    """Return a world's cavern. It is cached on the world, so that a turn costs the same on any size of map."""
    kept = vars(world)
    cavern: Cavern = kept.get("cavern") or kept.setdefault("cavern", Cavern(world))
    return cavern


def renumbered(world: World) -> World:
    """Return the world with each room's id set to the number that players know it by."""
    rooms = list(zip(world.rooms, cavern_of(world).numbers, strict=True))
    if all(room.id == number for room, number in rooms):
        return world
    return replace(world, rooms=tuple(replace(room, id=number) for room, number in rooms))


def as_number(words: str) -> str | None:
    """Return the cave number in some words, or None. `7`, `07` and `cave 7` all give `7`."""
    digits = words.casefold().removeprefix("cave").strip().removeprefix("#")
    return str(int(digits)) if digits.isdecimal() and len(digits) <= _MAX_DIGITS else None


def _numbers(world: World) -> tuple[str, ...]:
    """Return the map's own ids if they are all different numbers, and otherwise each room's place in the file."""
    own = tuple(number for room in world.rooms if (number := as_number(room.id)))
    return own if len(set(own)) == len(world.rooms) else tuple(map(str, range(len(world.rooms))))
