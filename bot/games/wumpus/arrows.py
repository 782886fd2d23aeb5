"""Reads the path of a crooked arrow, and lets a player build one a cave at a time."""

import re

from bot.engine import Action, Aside, Button, Direction, Refused, Tone, World, _, button_rows, shortened
from bot.games.wumpus.cavern import as_number, cavern_of
from bot.games.wumpus.rules import Hunt

MAX_CAVES = 5


def read_path(world: World, hunt: Hunt, words: str) -> list[int]:
    """Return the caves that an arrow is aimed through, such as `8 3 12`. The first may be given as a direction."""
    cavern, exits = cavern_of(world), world.rooms[hunt.cave].exits
    names, path = re.findall(r"[^\s,;>→-]+", words.casefold().replace("cave", "")), list[int]()
    if not 1 <= len(names) <= MAX_CAVES:
        raise Refused(_("Name 1 to 5 caves for the arrow to fly through, as in: shoot 8 3 12"))
    for name in names:
        way = None if path else Direction.parse(name)
        cave = exits.get(way) if way else cavern.by_number.get(as_number(name) or "")
        if cave is None:
            raise Refused(_("There is no cave “{name}”. Give the caves by number.", name=shortened(name)))
        if path[-2:-1] == [cave]:
            raise Refused(_("No arrow is that crooked: it cannot turn straight back. Choose another cave."))
        path.append(cave)
    return path


def shot(world: World, path: list[int], verb: str = "shoot") -> Action:
    return Action(verb, " ".join(cavern_of(world).numbers[cave] for cave in path))


def aiming(world: World, hunt: Hunt, path: list[int]) -> Aside:
    """Return the buttons that release an arrow along a path, or make the path longer."""
    cavern = cavern_of(world)
    onward = [cave for cave in dict.fromkeys(cavern.tunnels[path[-1]]) if cave not in (hunt.cave, *path[-2:-1])]
    further = [
        Button(_("Then {cave}", cave=cavern.numbers[cave]), shot(world, [*path, cave], "aim"))
        for cave in (onward if len(path) < MAX_CAVES else ())
    ]
    release = Button(_("Release"), shot(world, path), tone=Tone.BAD, emoji="🏹")
    aimed = _("The arrow is aimed: {path}.", path=" → ".join(cavern.numbers[cave] for cave in path))
    return Aside((aimed,), (*button_rows(further), (Button(_("Cancel"), Action("look")), release)), stops=True)
