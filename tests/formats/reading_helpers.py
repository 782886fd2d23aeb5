from bot.engine import ReadOptions
from tests.support.catalog import read_map


def read(text, filename="map.txt", **options):
    return read_map(text.encode() if isinstance(text, str) else text, filename, ReadOptions(**options))


def exits(world):
    return {room.id: {way: world.rooms[to].id for way, to in room.exits.items()} for room in world.rooms}


def contents(world):
    ways = exits(world)
    return {room.id: (room.name, room.text, ways[room.id]) for room in world.rooms}


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())
