"""Works out the map that a player has walked, and the way from one of its rooms to another."""

import re
from collections import deque
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from bot.engine import Chart, Direction, Refused, Room, World, _

MAX_PLACES = 500
_ON_SOMETHING = re.compile(r"\s*(?:\(|, (?:in|on) ).*")  # as in "Kitchen (on the table)"
_DARKNESS = re.compile(
    r"(?:in the )?dark(?:ness)?|dunkelheit|(?:la )?oscuridad|(?:l')?obscurité|buio|mörker|темнота", re.I
)


class Place(Struct, array_like=True):
    id: int  # of its object, or 0 where the machine has not said
    name: str
    exits: dict[Direction, int] = {}
    lines: dict[int, str] = {}  # by where it leads, a line that was no direction. It is empty if it cannot be repeated
    blocked: list[Direction] = []  # tried, and led nowhere


class Atlas(Struct, array_like=True):
    """Holds the places visited. It is stored packed, since only a change of place or a look at the map needs it."""

    here: int = 0
    places: list[Place] = []

    @classmethod
    def unpacked(cls, packed: bytes) -> "Atlas":
        return msgspec.msgpack.decode(packed, type=cls) if packed else cls()

    def packed(self) -> bytes:
        return msgspec.msgpack.encode(self)

    def arrive(self, name: str, moved: tuple[int, int] | None, by: Direction | str | None) -> None:
        """Record a move to the place with this name. `moved` has the objects of both rooms, where the machine knows.

        `by` is the direction or the line that led there, or None if the player was put there, as by a restore.
        """
        before = self.here
        if moved and self.places and by is not None:
            before = self._index(self.places[before].name, moved[0])
        self.here = self._index(_plain(name), moved[1] if moved else 0)
        self.rename(name)
        origin = self.places[before]
        if isinstance(by, Direction) and before != self.here:
            origin.exits[by] = self.here
            origin.blocked = [way for way in origin.blocked if way != by]
        elif by is not None and before != self.here:
            origin.lines[self.here] = by or origin.lines.get(self.here, "")

    def rename(self, name: str) -> None:
        """Give the current place the name that the story now has for it. A dark room keeps the name it had when lit."""
        if not is_darkness(name):
            self.places[self.here].name = _plain(name)

    def is_called(self, name: str) -> bool:
        return self.places[self.here].name == _plain(name)

    def block(self, direction: Direction) -> None:
        """Record that a direction led nowhere from the current place."""
        place = self.places[self.here]
        if direction not in (*place.blocked, *place.exits):
            place.blocked.append(direction)

    def routes(self) -> dict[int, list[tuple[Direction | str, int]]]:
        """Return the steps to each other room that can be reached, the nearest first. Each step has where it leads."""
        if not self.places:
            return {}
        ways_back: dict[int, list[tuple[Direction, int]]] = {}
        for origin, place in enumerate(self.places):
            for direction, target in place.exits.items():
                if direction.opposite not in (*self.places[target].exits, *self.places[target].blocked):
                    ways_back.setdefault(target, []).append((direction.opposite, origin))
        routes: dict[int, list[tuple[Direction | str, int]]] = {self.here: []}
        for guesses in ({}, ways_back):  # a way that has been walked is surer than the way back along one
            waiting = deque(routes)
            while waiting:
                room = waiting.popleft()
                for step, target in (*self._steps_from(room), *guesses.get(room, ())):
                    if target not in routes:
                        routes[target] = [*routes[room], (step, target)]
                        waiting.append(target)
        return dict(sorted(routes.items(), key=lambda route: len(route[1]))[1:])

    def _steps_from(self, room: int) -> Iterator[tuple[Direction | str, int]]:
        yield from self.places[room].exits.items()
        yield from ((line, target) for target, line in self.places[room].lines.items() if line)

    def _index(self, name: str, object_id: int) -> int:
        """Return the number of a place, which is added if it is new. Without an object it is known by its name."""
        by_object = (at for at, it in enumerate(self.places) if it.id == object_id != 0)
        by_name = (at for at, it in enumerate(self.places) if it.name == name and not (it.id and object_id))
        index = next(by_object, next(by_name, len(self.places)))
        if index == MAX_PLACES:
            return self.here
        if index == len(self.places):
            self.places.append(Place(0, name))
        self.places[index].id = object_id or self.places[index].id
        return index


def is_darkness(name: str) -> bool:
    return bool(_DARKNESS.fullmatch(name))


def chart(atlas: Atlas) -> Chart:
    if not atlas.places:
        raise Refused(_("The story has not said where you are, so there is no map yet."))
    rooms, unnamed, one_way = [], set(), set()
    for index, place in enumerate(atlas.places):
        exits = dict(place.exits)
        for target in place.lines:
            other = atlas.places[target]
            is_drawn = (
                target in exits.values() or index in other.exits.values() or (target < index and index in other.lines)
            )
            # A picture needs a side for each exit, so a passage with no direction takes one that is free.
            if not is_drawn and (side := next((way for way in reversed(Direction) if way not in exits), None)):
                exits[side] = target
                unnamed.add((index, side))
        one_way |= {(index, to) for way, to in place.exits.items() if _has_no_way_back(atlas.places[to], way, index)}
        rooms.append(Room(str(index + 1), place.name, "", exits))
    return Chart(
        world=World("story", tuple(rooms), 0),
        here=atlas.here,
        visited=frozenset(range(len(rooms))),
        unnamed_exits=frozenset(unnamed),
        one_way=frozenset(one_way),
    )


def _has_no_way_back(place: Place, arrived_by: Direction, origin: int) -> bool:
    """Return whether going back has been tried and has led nowhere, and no other way back is known."""
    return arrived_by.opposite in place.blocked and origin not in (*place.exits.values(), *place.lines)


def _plain(name: str) -> str:
    return _ON_SOMETHING.sub("", name) or name
