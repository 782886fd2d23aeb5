"""Works out the map that a player has walked, from the status line and their moves."""

import re

import msgspec
from msgspec import Struct

from bot.engine import Chart, Direction, Refused, Room, World, _

MAX_PLACES = 500
_ON_SOMETHING = re.compile(r"\s*(?:\(|, (?:in|on) ).*")  # as in "Kitchen (on the table)"
_OTHER_MOVES = {"enter": Direction.IN, "exit": Direction.OUT, "leave": Direction.OUT}


class Place(Struct, array_like=True):
    id: int  # tells places of one name apart, where the machine can
    name: str
    exits: dict[Direction, int] = {}


class Atlas(Struct, array_like=True):
    """Holds the places visited. It is stored packed, since only a change of place or a look at the map needs it."""

    here: int = 0
    places: list[Place] = []


def direction_of(line: str) -> Direction | None:
    words = re.sub(r"^(?:go|walk|run|climb) +", "", line.strip(" .").casefold())
    return Direction.parse(words) or _OTHER_MOVES.get(words)


def arrived(packed: bytes, name: str, place_id: int, by: Direction | None) -> bytes:
    atlas, name = _unpacked(packed), _ON_SOMETHING.sub("", name) or name
    known = [(place.id, place.name) for place in atlas.places]
    if (place_id, name) not in known:
        if len(known) == MAX_PLACES:
            return packed
        known.append((place_id, name))
        atlas.places.append(Place(place_id, name))
    before, atlas.here = atlas.here, known.index((place_id, name))
    if by and before != atlas.here:
        atlas.places[before].exits[by] = atlas.here
    return msgspec.msgpack.encode(atlas)


def count(packed: bytes) -> int:
    return len(_unpacked(packed).places)


def chart(packed: bytes) -> Chart:
    atlas = _unpacked(packed)
    if not atlas.places:
        raise Refused(_("The story has not said where you are, so there is no map yet."))
    rooms = tuple(Room(str(number), place.name, "", place.exits) for number, place in enumerate(atlas.places, 1))
    return Chart(world=World("story", rooms, 0), here=atlas.here, visited=frozenset(range(len(rooms))))


def _unpacked(packed: bytes) -> Atlas:
    return msgspec.msgpack.decode(packed, type=Atlas) if packed else Atlas()
