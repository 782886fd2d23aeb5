"""Writes the commented quest that an author starts from."""

import json
import re

from bot.engine import Room, World, printable
from bot.engine.graph import distances, entrances
from bot.games.quest.definition import QuestWorld
from bot.games.quest.file.spec import MAX_QUEST_ROOMS, MAX_QUEST_TEXT

_HEAD = """\
# A Lamplighter quest. It can be played as it is: change a little, check it, and play again.
#   In Discord:   /loadmap with this file (draft:true while it is unfinished), then /play game:quest with its map
#   In a shell:   lamplighter check FILE, then lamplighter play quest --map FILE
# A line that starts with # is a comment. Every key is described in docs/authors/quest-keys.md.

title = {title}
start = {start}  # the id of the first room
intro = {intro}
# styles = true  # lets a text have **bold** and *italic*
# language = "es"  # if it is not in English

# A room's id follows "rooms.". An exit runs one way, so the way back is another exit.
"""

_ROOMS = """\
[rooms.porch]
name = "Porch"
text = "Rain drums on the roof. The garden is east, and the front door north."
exits.east = "garden"
# This exit is shut until the player carries the key.
exits.north = { to = "hall", needs = "key", locked = "The front door is locked." }

[rooms.garden]
name = "Garden"
text = "One flowerpot stands a little apart from the others."
exits.west = "porch"
scenery.flowerpot = "It has been moved more often than it has been watered."  # something to examine

[rooms.hall]
name = "Hall"
text = "Dust sheets, and a clock that has stopped."
exits.south = "porch"

# An item starts "in" a room.
[items.key]
name = "iron key"
text = "Cold, and rather muddy."
in = "garden"
"""

_TAIL = """
[items.treasure]
name = "treasure"
text = "Heavier than it looks."
in = {far}
points = 10

# The quest is won in this room, while carrying all of these.
[goal]
reach = {home}
holding = ["treasure"]
text = "You are here, and so is the treasure."

# More to try. Take the # off the lines of one block at a time.

# [characters.cat]
# name = "cat"
# text = "It has the look of one who knows."
# in = {start}
# topics = [{{ say = "Where is the treasure?", reply = "It yawns at you." }}]

# [riddles.holes]
# in = {far}
# question = "What is full of holes, and still holds water?"
# answer = ["sponge", "cloud"]
# points = 5

# [counters]  # test one with needs = "coins >= 2", and tell it in a text with {{coins}}
# coins = {{ name = "Coins", start = 1 }}
# [items.purse]
# in = {start}
# adds = {{ coins = 4 }}
# [items.toffee]  # this costs two coins
# in = {start}
# adds = {{ coins = -2 }}

# [riddles.boiling]  # a question can also be exact = true, or have choices and shuffle = true
# in = {start}
# question = "At how many degrees Celsius does water boil?"
# answer = 100
# within = 1
# tries = 2
# points = 5

# [items.gong]  # for its picture, put that and this file in one zip, and load the zip
# in = {start}
# fixed = true
# picture = {{ file = "gong.png", alt = "A brass gong with a dent in it" }}
# [[uses]]
# item = "gong"
# verbs = ["bang", "sound"]  # your own words for it
# text = "Somewhere, a dog starts to bark."

# [monsters.rat]
# name = "giant rat"
# in = {far}
# hp = 4
# damage = [1, 2]
"""


def starter(world: World | None = None) -> str:
    """Return a quest that can be won as it is, in the rooms of `world` if one is given.

    If that was made from a sheet of questions, return the very quest that the sheet became.
    """
    if isinstance(world, QuestWorld) and world.toml:
        return world.toml
    if world is None:
        head = _HEAD.format(title='"My First Quest"', start='"porch"', intro=_intro("Porch"))
        return head + _ROOMS + _TAIL.format(start='"porch"', home='"porch"', far='"hall"')
    kept = _rooms_that_fit(world)
    ids = _ids(world, kept)
    start = quoted(ids[world.start])
    rooms = "\n".join(_room(world.rooms[index], ids[index], ids) for index in sorted(kept))
    if len(kept) < len(world.rooms):
        rooms = (
            f"# The map is larger than a quest can be: these are its {len(kept):,} rooms nearest the start.\n{rooms}"
        )
    home, far = _goal_and_treasure(world, kept)
    title = quoted(world.title.strip() or "My First Quest", 200)
    head = _HEAD.format(title=title, start=start, intro=_intro(world.rooms[home].name.strip()[:200] or ids[home]))
    return head + rooms + _TAIL.format(start=start, home=quoted(ids[home]), far=quoted(ids[far]))


def _intro(home: str) -> str:
    return quoted(f"{{name}} has to find the treasure and bring it to {home}, since everybody else is busy.")


def _rooms_that_fit(world: World) -> set[int]:
    kept: set[int] = set()
    room_left = 800_000  # characters, which leaves the author some to add
    for index in dict.fromkeys([*world.distances(world.start), *range(len(world.rooms))]):
        room = world.rooms[index]
        room_left -= len(quoted(room.text)) + len(quoted(room.name, 200)) + 60 * (len(room.exits) + 1)
        if len(kept) == MAX_QUEST_ROOMS or room_left < 0:
            break
        kept.add(index)
    return kept


def _ids(world: World, kept: set[int]) -> dict[int, str]:
    """Return an id for each room that is made from its name. Exits are easier to write with those than with numbers."""
    ids: dict[str, int] = {}
    for index in sorted(kept):
        name = re.sub(r"[^a-z0-9]+", "_", world.rooms[index].name.lower())[:30].strip("_") or "room"
        ids[f"{name}-{index}" if name in ids else name] = index
    return {index: name for name, index in ids.items()}


def _goal_and_treasure(world: World, kept: set[int]) -> tuple[int, int]:
    """Return the rooms for the goal and the treasure. Both lie past the last one-way exit, so nobody is stuck."""
    exits = {index: [room for room in world.neighbours[index] if room in kept] for index in kept}
    into = entrances(kept, exits.__getitem__)
    beyond = [world.start]
    while beyond:
        zone, homeward = distances(beyond[-1], exits.__getitem__), distances(beyond[-1], into.__getitem__)
        beyond = [room for room in zone if room not in homeward]
    home = next(room for room in distances(world.start, exits.__getitem__) if room in zone)
    return home, list(distances(home, exits.__getitem__))[-1]


def _room(room: Room, key: str, ids: dict[int, str]) -> str:
    lines = [f"[rooms.{key}]", f"name = {quoted(room.name.strip() or key, 200)}", f"text = {quoted(room.text)}"]
    lines += [f'exits.{direction} = "{ids[target]}"' for direction, target in room.exits.items() if target in ids]
    return "\n".join(lines) + "\n"


def quoted(text: str, most: int = MAX_QUEST_TEXT) -> str:
    """Return a text as a TOML string. A JSON string is one too, once it has no control characters."""
    return json.dumps(printable(text)[:most], ensure_ascii=False)
