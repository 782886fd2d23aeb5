"""A walk with nothing to fear: the smallest whole game, and the one to copy when adding another."""

from collections.abc import Sequence

from msgspec import Struct

from bot.engine.action import Action, Refused
from bot.engine.chart import Chart, Sight
from bot.engine.direction import CARDINALS, Direction
from bot.engine.game import About, Event, Game, Scene, Setup, Step, Turn
from bot.engine.screen import Button, Field
from bot.engine.text import shortened
from bot.engine.world import RoomSet, World
from bot.games.mechanics.walking import choose_exit, exits_field, in_order, move_button, pad, ways_out

_NUMBERED = {str(number): direction.value for number, direction in enumerate(CARDINALS, 1)}


class Walk(Struct, frozen=True):
    room: int
    visited: RoomSet
    steps: int = 0


class Walked(Event, frozen=True):
    direction: Direction
    room: int
    discovered: bool = False


class SawEverything(Event, frozen=True):
    pass


WalkEvent = Walked | SawEverything


class Explore(Game[Walk, WalkEvent]):
    about = About(
        name="explore",
        title="Explore",
        emoji="🧭",
        pitch="Wander a map at your own pace. Nothing here bites.",
        how_to_play="Pick a direction and see what is there. There is nothing to win or lose, only places to find.",
        commands=("n", "east", "1 to 4 for north, east, south, west"),
        default_map="moor",
    )
    state_type = Walk
    event_type = WalkEvent

    def start(self, world: World, setup: Setup) -> Step[Walk, WalkEvent]:
        return Step(Walk(world.start, RoomSet().plus(world.start)), ())

    def play(self, world: World, state: Walk, action: Action) -> Step[Walk, WalkEvent]:
        exits = world.rooms[state.room].exits
        if action.verb != "move":
            raise Refused(f"You cannot “{shortened(action.verb)}” here: exploring is all walking. {ways_out(exits)}")
        direction = choose_exit(exits, _NUMBERED.get(action.words, action.words))
        room = exits[direction]
        discovered = room not in state.visited
        after = Walk(room, state.visited.plus(room), state.steps + 1)
        events: list[WalkEvent] = [Walked(direction, room, discovered)]
        if discovered and len(after.visited) == len(world.rooms):
            events.append(SawEverything())
        return Step(after, events)

    def options(self, world: World, state: Walk) -> Sequence[Button]:
        return [move_button(direction) for direction in in_order(world.rooms[state.room].exits)]

    def scene(self, world: World, state: Walk, name: str) -> Scene:
        room = world.rooms[state.room]
        location = (Field("Location", world.grid.location(state.room)),) if world.grid else ()
        fields = (exits_field(room.exits), *location, _discovered(world, state))
        return Scene(title=room.name, text=room.text, fields=fields, rows=pad(world, room.exits))

    def narrate(self, world: World, events: Sequence[WalkEvent], name: str) -> Sequence[str]:
        return [_tell(world, event, name) for event in events]

    def stats(self, world: World, state: Walk) -> Sequence[Field]:
        return _discovered(world, state), Field("Steps", str(state.steps))

    def score(self, world: World, state: Walk) -> int:
        return len(state.visited)

    def chart(self, world: World, state: Walk, history: Sequence[Turn[WalkEvent]], sight: Sight) -> Chart:
        return Chart(world=world, here=state.room, visited=frozenset(state.visited), whole=sight is Sight.REVEALED)


def _discovered(world: World, state: Walk) -> Field:
    return Field("Discovered", f"{len(state.visited)} of {len(world.rooms)}")


def _tell(world: World, event: WalkEvent, name: str) -> str:
    match event:
        case Walked(direction, room, discovered):
            return f"{name} goes {direction}{' and discovers' if discovered else ', back to'} {world.rooms[room].name}."
        case SawEverything():
            return "That was the last blank on the map."
