"""Holds what the two modes share: picking a class, reading commands, what is allowed when, and the card."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from bot.engine import N_, Action, Chart, Direction, Refused, Sight, World, _, listed, sentences, shortened
from bot.engine.game import Ending, Game, Scene, Setup, Step, Turn
from bot.engine.screen import Button, Field, Tone, meter
from bot.engine.typed import loose
from bot.engine.vocabulary import usual_spelling
from bot.games.mechanics.combat import Entity
from bot.games.mechanics.walking import choose_exit, exits_field, in_order, move_button, pad
from bot.games.pvz.choosing import picking_scene, read_pick
from bot.games.pvz.kinds import ZOMBIES
from bot.games.pvz.state import FULL_SPECIALS, Patrol, Plant

S = TypeVar("S", bound=Patrol)
E = TypeVar("E")

ATTACK = Button(N_("Attack"), Action("attack", "normal"), tone=Tone.BAD, emoji="⚔️")
SPECIAL = Button(N_("Special"), Action("attack", "special"), tone=Tone.BAD, emoji="💥")
REST = Button(N_("Rest"), Action("rest"), tone=Tone.GOOD, emoji="💤")


class Battle(Game[S, E]):
    """Plays a battle.

    A mode supplies its plants, its buttons and the abstract methods, which get only legal actions.
    """

    plants: Mapping[str, Entity]
    commands: tuple[Button, ...]  # all that a plant does besides walking

    @abstractmethod
    def initial_state(self, world: World, setup: Setup) -> S:
        """Return the state before a class is picked."""

    @abstractmethod
    def begin(self, world: World, state: S) -> Step[S, E]:
        """Put a plant that has just got its class into the first room."""

    @abstractmethod
    def walk(self, world: World, state: S, direction: Direction) -> Step[S, E]:
        """Move the plant through an exit, and play what happens in the next room."""

    @abstractmethod
    def perform(self, state: S, command: Button) -> Step[S, E]:
        """Play one of `commands`, such as an attack or a rest."""

    @abstractmethod
    def level(self, state: S) -> int:
        """Return the level that the plant has reached."""

    def start(self, world: World, setup: Setup) -> Step[S, E]:
        if reason := self.unsuited(world):
            raise Refused(reason)
        state = self.initial_state(world, setup)
        return self.play(world, state, Action("pick", setup.role)) if setup.role else Step(state)

    def interpret(self, world: World, state: S, action: Action) -> Action:
        if not state.plant.kind:
            return Action("pick", read_pick(action).casefold())
        command = self._read_command(action)
        if command is None and action.verb != "move":
            problem = _(
                "There is no “{words}” in this game.", words=shortened(f"{usual_spelling(action.verb)} {action.words}")
            )
        elif reason := self.forbids(state, command):
            problem = reason
        else:
            return (
                command.action
                if command
                else Action("move", choose_exit(world.rooms[state.room].exits, action.words).value)
            )
        raise Refused(sentences(problem, self._possible(world, state)))

    def play(self, world: World, state: S, action: Action) -> Step[S, E]:
        action = self.interpret(world, state, action)
        if action.verb == "pick":
            return self.begin(world, replace(state, plant=_new_plant(self.plants[read_pick(action)])))
        command = self._read_command(action)
        if command and state.zombie:
            state = replace(state, zombie=replace(state.zombie, fought=True))
        return self.perform(state, command) if command else self.walk(world, state, Direction(action.words))

    def forbids(self, state: S, command: Button | None) -> str | None:
        """Return why a command is not possible now, or None if it is. With no command, the question is about walking.

        Both the refusals and the disabled buttons come from this.
        """
        plant, zombie = state.plant, state.zombie
        if command is None:
            if zombie and zombie.engaged:
                return _("There is no leaving until you or the {zombie} falls.", zombie=_(zombie.kind))
            return None
        if command is REST:
            if zombie:
                return _("You cannot rest with the {zombie} here.", zombie=_(zombie.kind))
            return None if plant.rests else _("You have no rests left.")
        if zombie is None:
            return _("There is no zombie here to fight.")
        if command is SPECIAL and self.plants[plant.kind].special is None:
            return _("{kind} has no special attack.", kind=_(plant.kind))
        return _("You have no specials left.") if command is SPECIAL and not plant.specials else None

    def options(self, world: World, state: S) -> Sequence[Button]:
        if not state.plant.kind:
            return super().options(world, state)
        moves = [move_button(direction) for direction in self._open_exits(world, state)]
        return moves + [command.translated() for command in self.commands if self._allows(state, command)]

    def scene(self, world: World, state: S, name: str) -> Scene:
        if not state.plant.kind:
            return picking_scene(self.plants, name)
        room, plant, zombie = world.rooms[state.room], state.plant, state.zombie
        fields = [
            meter(_("HP"), plant.hp, max(plant.hp, plant.full_hp)),
            Field(_("Rests"), str(plant.rests)),
            Field(_("Specials"), str(plant.specials)),
        ]
        if zombie:
            health = _("{foe}, {hp} HP", foe=_(zombie.kind), hp=zombie.hp)
            fields.append(Field(_("Zombie"), health, level=zombie.hp, gauge=zombie.full_hp))
        fields += [*self.notes(world, state), exits_field(room.exits)]
        return Scene(
            title=room.name,
            text="" if zombie and zombie.fought else room.text,  # it was read before the first round
            fields=tuple(fields),
            rows=(*pad(world, self._open_exits(world, state)), self.buttons(state)),
            tone=Tone.GOOD if zombie is None else Tone.BAD if zombie.engaged else Tone.WARY,
        )

    def buttons(self, state: S) -> tuple[Button, ...]:
        """Return the row of buttons under the directions."""
        commands = [
            it if self._allows(state, it) else replace(it, enabled=False, tone=Tone.PLAIN) for it in self.commands
        ]
        return tuple(command.translated() for command in commands)

    def notes(self, world: World, state: S) -> Sequence[Field]:
        """Return the fields that a mode adds to the card."""
        return ()

    def stats(self, world: World, state: S) -> Sequence[Field]:
        plant = state.plant
        if not plant.kind:
            return (Field(_("Class"), _("Not picked yet")),)
        return (
            Field(_("Class"), _(plant.kind)),
            Field(_("Level"), str(self.level(state))),
            Field(_("HP"), str(plant.hp)),
            Field(_("Rests"), str(plant.rests)),
            Field(_("Specials"), str(plant.specials)),
            Field(_("Zombies defeated"), str(plant.defeated)),
        )

    def score(self, world: World, state: S) -> int:
        return state.plant.defeated

    def chart(self, world: World, state: S, history: Sequence[Turn[E]], sight: Sight) -> Chart:
        return Chart(world=world, here=state.room, visited=frozenset(state.visited), whole=sight is Sight.REVEALED)

    def unsuited(self, world: World) -> str | None:
        if world.format == "quest":
            return _("This map is a quest, whose locks and puzzles make no battlefield. Play it as a quest.")
        return None

    def ending(self, world: World, state: S) -> Ending | None:
        return Ending(False, _("Felled by the {zombie}.", zombie=_(state.felled_by))) if state.felled_by else None

    def _read_command(self, action: Action) -> Button | None:
        if action.verb == "special":
            action = Action("attack", f"special {action.words}".strip())
        if action.verb in ("attack", "fight") and (not action.words or _names_a_zombie(action.words)):
            return ATTACK
        meant = Action(action.verb, action.words.casefold())
        return next((command for command in self.commands if command.action == meant), None)

    def _allows(self, state: S, command: Button | None) -> bool:
        return not state.over and self.forbids(state, command) is None

    def _open_exits(self, world: World, state: S) -> list[Direction]:
        return in_order(world.rooms[state.room].exits) if self._allows(state, None) else []

    def _possible(self, world: World, state: S) -> str:
        exits = self._open_exits(world, state)
        choices = [
            _(str(command.action).removesuffix(" normal")) for command in self.commands if self._allows(state, command)
        ]
        if exits:
            choices.append(_("go {directions}", directions=listed((way.adverb for way in exits), "or")))
        if not choices:
            return _("There is nothing left to do here but quit.")
        return _("You can {commands}.", commands=listed(choices, "or"))


def _new_plant(kind: Entity) -> Plant:
    return Plant(kind=kind.name, hp=kind.hp, full_hp=kind.hp, specials=FULL_SPECIALS if kind.special else 0)


def _names_a_zombie(words: str) -> bool:
    return any(loose(words).removeprefix("the ") in (loose(name), loose(_(name))) for name in ("Zombie", *ZOMBIES))
