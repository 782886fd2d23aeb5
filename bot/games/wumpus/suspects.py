"""Lets a hunter mark caves on their map as suspect."""

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, Action, Button, Menu, Refused, World, _, shortened
from bot.games.wumpus.cavern import as_number, cavern_of
from bot.games.wumpus.rules import Hunt

MAX_SUSPECTS = 20


def menu(world: World, hunt: Hunt) -> Menu:
    """Return a menu of the marked caves, and then of the nearest that have not been visited."""
    cavern, marked = cavern_of(world), suspects(hunt)
    near, seen = [hunt.cave], {hunt.cave}
    for cave in near:
        if len(near) < 4 * MAX_OPTIONS:
            near += [it for it in dict.fromkeys(cavern.tunnels[cave]) if it not in seen]
            seen.update(cavern.tunnels[cave])
    caves = [*marked, *(cave for cave in near if cave not in hunt.visited and cave not in marked)][:MAX_OPTIONS]
    labels = {True: _("Clear the mark"), False: _("Mark as suspect")}
    options = (
        Button(_("Cave {cave}", cave=number), Action("mark", number), detail=labels[cavern.by_number[number] in marked])
        for number in sorted((cavern.numbers[cave] for cave in caves), key=int)
    )
    return Menu(_("Mark a cave as suspect"), tuple(options))


def suspects(hunt: Hunt) -> list[int]:
    """Return the marked caves, but for those that have been visited since."""
    return [cave for cave in hunt.suspects if cave not in hunt.visited]


def toggled(world: World, hunt: Hunt, words: str) -> Hunt:
    cave, marked = cavern_of(world).by_number.get(as_number(words) or ""), suspects(hunt)
    if cave is None:
        raise Refused(_("There is no cave “{name}”. Give the caves by number.", name=shortened(words)))
    if cave in hunt.visited:
        raise Refused(_("You have been in that cave, so the map already shows what is there."))
    if cave not in marked and len(marked) >= MAX_SUSPECTS:
        raise Refused(_("{most} caves are marked, which is the limit. Clear one first.", most=MAX_SUSPECTS))
    return replace(hunt, suspects=tuple(sorted({*marked} ^ {cave})))
