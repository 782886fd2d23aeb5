"""Defines `explore`, a walk over any map with nothing to win or lose."""

from collections.abc import Sequence

from msgspec import Struct

from bot.engine import N_, Action, Badge, Button, Chart, Field, Refused, RoomSet, Sight, World, _, sentences, shortened
from bot.engine.content import BundledMap, ReadOptions
from bot.engine.direction import CARDINALS, Direction
from bot.engine.game import About, Event, Game, Scene, Setup, Step, Turn
from bot.games.mechanics.walking import choose_exit, discovered_field, exits_field, in_order, move_button, pad, ways_out
from maps import FOLDER

_NUMBERED = {str(number): direction.value for number, direction in enumerate(CARDINALS, 1)}
_MOOR_ROOMS = 25


class Walk(Struct, frozen=True):
    room: int
    visited: RoomSet
    steps: int = 0


class Walked(Event, frozen=True):
    direction: Direction
    room: int
    discovered: bool = False


class SawEverything(Event, frozen=True):
    rooms: int = 0
    in_one_stroke: bool = False  # no room twice, on a grid with edges. Other maps can leave no way to go wrong


WalkEvent = Walked | SawEverything

BADGES = (
    Badge(
        key="explore.whole_map",
        title=N_("No Blanks Left"),
        description=N_("Find every place on the moor, or on a map at least as large."),
        finish=lambda finish: finish.bundled_map == "moor" and finish.score >= _MOOR_ROOMS,
        event=lambda event: isinstance(event, SawEverything) and event.rooms >= _MOOR_ROOMS,
    ),
    Badge(
        key="explore.one_stroke",
        title=N_("Never Look Back"),
        description=N_("Find every place on the moor without entering any twice."),
        event=lambda event: isinstance(event, SawEverything) and event.rooms >= _MOOR_ROOMS and event.in_one_stroke,
    ),
)


class Explore(Game[Walk, WalkEvent]):
    about = About(
        name=N_("explore"),
        title=N_("Explore"),
        emoji="🧭",
        pitch=N_("Wander a map at your own pace. Nothing here bites."),
        how_to_play=N_("Pick a direction and see what is there. There is nothing to win or lose, only places to find."),
        commands=(N_("n"), N_("east"), N_("1 to 4 for north, east, south, west")),
        default_map="moor",
    )
    state_type = Walk
    event_type = WalkEvent
    bundled_maps = (
        BundledMap("moor", FOLDER / "moor.txt", N_("Open country, with edges"), order=1, translated=World.translated),
        BundledMap(
            "planetoid",
            FOLDER / "planetoid.txt",
            N_("A world small enough to walk around"),
            ReadOptions(wrap=True),
            order=2,
            translated=World.translated,
        ),
    )
    badges = BADGES
    starts_quickly = True

    def start(self, world: World, setup: Setup) -> Step[Walk, WalkEvent]:
        return Step(Walk(world.start, RoomSet().plus(world.start)))

    def interpret(self, world: World, state: Walk, action: Action) -> Action:
        exits = world.rooms[state.room].exits
        if action.verb != "move":
            problem = _("You cannot “{verb}” here: exploring is all walking.", verb=shortened(action.verb))
            raise Refused(sentences(problem, ways_out(exits)))
        return Action("move", choose_exit(exits, _NUMBERED.get(action.words, action.words)).value)

    def play(self, world: World, state: Walk, action: Action) -> Step[Walk, WalkEvent]:
        direction = Direction(self.interpret(world, state, action).words)
        room = world.rooms[state.room].exits[direction]
        discovered = room not in state.visited
        after = Walk(room, state.visited.plus(room), state.steps + 1)
        events: list[WalkEvent] = [Walked(direction, room, discovered)]
        if discovered and len(after.visited) == len(world.rooms):
            has_edges = world.grid is not None and not world.grid.wraps
            events.append(SawEverything(len(world.rooms), has_edges and after.steps < len(world.rooms)))
        return Step(after, events)

    def options(self, world: World, state: Walk) -> Sequence[Button]:
        return [move_button(direction) for direction in in_order(world.rooms[state.room].exits)]

    def scene(self, world: World, state: Walk, name: str) -> Scene:
        room = world.rooms[state.room]
        location = (Field(_("Location"), world.grid.location(state.room)),) if world.grid else ()
        fields = (exits_field(room.exits), *location, discovered_field(world, state.visited))
        return Scene(title=room.name, text=room.text, fields=fields, rows=pad(world, room.exits))

    def narrate(self, world: World, events: Sequence[WalkEvent], name: str) -> Sequence[str]:
        return [_tell(world, event, name) for event in events]

    def stats(self, world: World, state: Walk) -> Sequence[Field]:
        return discovered_field(world, state.visited), Field(_("Steps"), str(state.steps))

    def score(self, world: World, state: Walk) -> int:
        return len(state.visited)

    def chart(self, world: World, state: Walk, history: Sequence[Turn[WalkEvent]], sight: Sight) -> Chart:
        return Chart(world=world, here=state.room, visited=frozenset(state.visited), whole=sight is Sight.REVEALED)


def _tell(world: World, event: WalkEvent, name: str) -> str:
    if isinstance(event, SawEverything):
        return _("That was the last blank on the map.")
    values = {"name": name, "direction": event.direction.adverb, "room": world.rooms[event.room].name}
    if event.discovered:
        return _("{name} goes {direction} and discovers {room}.", **values)
    return _("{name} goes {direction}, back to {room}.", **values)
