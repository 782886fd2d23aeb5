"""What the two modes have in common: picking a class, reading commands, what is allowed when, and the card."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.chart import Chart, Sight
from bot.engine.direction import Direction
from bot.engine.game import Ending, Game, Scene, Setup, Step, Turn
from bot.engine.screen import Button, Field, Tone, meter
from bot.engine.text import listed, shortened
from bot.engine.world import World
from bot.games.mechanics.combat import Entity
from bot.games.mechanics.walking import choose_exit, exits_field, in_order, move_button, pad
from bot.games.pvz.choosing import PICK_BUTTONS, picking_scene, read_pick
from bot.games.pvz.state import FULL_SPECIALS, Patrol, Plant

S = TypeVar("S", bound=Patrol)
E = TypeVar("E")

ATTACK = Button("Attack", Action("attack", "normal"), tone=Tone.BAD, emoji="⚔️")
SPECIAL = Button("Special", Action("attack", "special"), tone=Tone.BAD, emoji="💥")
REST = Button("Rest", Action("rest"), tone=Tone.GOOD, emoji="💤")


class Battle(Game[S, E]):
    """A mode supplies its plants, its buttons and the abstract methods, which are only called with legal actions."""

    plants: Mapping[str, Entity]
    deeds: tuple[Button, ...]  # all that a plant does besides walking

    @abstractmethod
    def deal(self, world: World, setup: Setup) -> S:
        """The state before a class is picked."""

    @abstractmethod
    def begin(self, world: World, state: S) -> Step[S, E]:
        """Put a plant that has just got its class into the first room."""

    @abstractmethod
    def walk(self, world: World, state: S, direction: Direction) -> Step[S, E]: ...

    @abstractmethod
    def perform(self, state: S, deed: Button) -> Step[S, E]: ...

    @abstractmethod
    def level(self, state: S) -> int: ...

    def start(self, world: World, setup: Setup) -> Step[S, E]:
        if reason := self.unsuited(world):
            raise Refused(reason)
        state = self.deal(world, setup)
        return self.play(world, state, Action("pick", setup.role)) if setup.role else Step(state, ())

    def play(self, world: World, state: S, action: Action) -> Step[S, E]:
        if not state.plant.kind:
            return self.begin(world, replace(state, plant=_sprout(self.plants[read_pick(action)])))
        deed = self._read_deed(action)
        if deed is None and action.verb != "move":
            problem = f"There is no “{shortened(str(action))}” in this game."
        elif reason := self.forbids(state, deed):
            problem = reason
        elif deed:
            return self.perform(state, deed)
        else:
            return self.walk(world, state, choose_exit(world.rooms[state.room].exits, action.words))
        raise Refused(f"{problem} {self._possible(world, state)}")

    def forbids(self, state: S, deed: Button | None) -> str | None:
        """Why a deed, or with None walking, is not possible now. Refusals and buttons both come from this."""
        plant, zombie = state.plant, state.zombie
        if deed is None:
            return f"There is no leaving until you or the {zombie.kind} falls." if zombie and zombie.engaged else None
        if deed is REST:
            if zombie:
                return f"You cannot rest with the {zombie.kind} here."
            return None if plant.rests else "You have no rests left."
        if zombie is None:
            return "There is no zombie here to fight."
        if deed is SPECIAL and self.plants[plant.kind].special is None:
            return f"{plant.kind} has no special attack."
        return "You have no specials left." if deed is SPECIAL and not plant.specials else None

    def options(self, world: World, state: S) -> Sequence[Button]:
        if not state.plant.kind:
            return PICK_BUTTONS
        moves = [move_button(direction) for direction in self._open_exits(world, state)]
        return moves + [deed for deed in self.deeds if self._allows(state, deed)]

    def scene(self, world: World, state: S, name: str) -> Scene:
        if not state.plant.kind:
            return picking_scene(self.plants, name)
        room, plant, zombie = world.rooms[state.room], state.plant, state.zombie
        fields = [
            meter("HP", plant.hp, max(plant.hp, plant.full_hp)),
            Field("Rests", str(plant.rests)),
            Field("Specials", str(plant.specials)),
        ]
        if zombie:
            fields.append(Field("Zombie", f"{zombie.kind}, {zombie.hp} HP", level=zombie.hp, gauge=zombie.full_hp))
        fields += [*self.notes(world, state), exits_field(room.exits)]
        deeds = tuple(
            deed if self._allows(state, deed) else replace(deed, enabled=False, tone=Tone.PLAIN) for deed in self.deeds
        )
        return Scene(
            title=room.name,
            text=room.text,
            fields=tuple(fields),
            rows=(*pad(world, self._open_exits(world, state)), deeds),
            tone=Tone.GOOD if zombie is None else Tone.BAD if zombie.engaged else Tone.WARY,
        )

    def notes(self, world: World, state: S) -> Sequence[Field]:
        """What a mode adds to the card."""
        return ()

    def stats(self, world: World, state: S) -> Sequence[Field]:
        plant = state.plant
        if not plant.kind:
            return (Field("Class", "Not picked yet"),)
        return (
            Field("Class", plant.kind),
            Field("Level", str(self.level(state))),
            Field("HP", str(plant.hp)),
            Field("Rests", str(plant.rests)),
            Field("Specials", str(plant.specials)),
            Field("Zombies defeated", str(plant.defeated)),
        )

    def score(self, world: World, state: S) -> int:
        return state.plant.defeated

    def chart(self, world: World, state: S, history: Sequence[Turn[E]], sight: Sight) -> Chart:
        return Chart(world=world, here=state.room, visited=frozenset(state.visited), whole=sight is Sight.REVEALED)

    def unsuited(self, world: World) -> str | None:
        if world.quest:
            return "This map is a quest, whose locks and puzzles make no battlefield. Play it as a quest."
        return None

    def ending(self, world: World, state: S) -> Ending | None:
        return Ending(won=False, cause=f"Felled by the {state.felled_by}.") if state.felled_by else None

    def _read_deed(self, action: Action) -> Button | None:
        if action.verb == "special":
            action = Action("attack", f"special {action.words}".strip())
        meant = Action(action.verb, action.words.casefold() or ("normal" if action.verb == "attack" else ""))
        return next((deed for deed in self.deeds if deed.action == meant), None)

    def _allows(self, state: S, deed: Button | None) -> bool:
        return not state.over and self.forbids(state, deed) is None

    def _open_exits(self, world: World, state: S) -> list[Direction]:
        return in_order(world.rooms[state.room].exits) if self._allows(state, None) else []

    def _possible(self, world: World, state: S) -> str:
        exits = self._open_exits(world, state)
        choices = [str(deed.action) for deed in self.deeds if self._allows(state, deed)]
        if exits:
            choices.append(f"go {listed(exits, 'or')}")
        return f"You can {listed(choices, 'or')}." if choices else "There is nothing left to do here but quit."


def _sprout(kind: Entity) -> Plant:
    return Plant(kind=kind.name, hp=kind.hp, full_hp=kind.hp, specials=FULL_SPECIALS if kind.special else 0)
