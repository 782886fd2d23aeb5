"""Defines the classic game. Each room rolls a zombie or peace, and the score is how many fall before the plant does."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import (
    CLASSIC,
    N_,
    About,
    Badge,
    Board,
    BundledMap,
    Button,
    Direction,
    Field,
    RoomSet,
    Setup,
    Step,
    World,
    _,
    ngettext,
)
from bot.games.mechanics.combat import Fought, fight_round, tell_round
from bot.games.pvz.base import ATTACK, REST, SPECIAL, Battle
from bot.games.pvz.kinds import PLANTS, ZOMBIES
from bot.games.pvz.narration import named, tell_shared
from bot.games.pvz.state import (
    FULL_SPECIALS,
    REST_HP,
    Defeated,
    FoundPeace,
    Levelled,
    Met,
    Moved,
    Patrol,
    Rested,
    SharedEvent,
    Sprouted,
    Wilted,
    Zombie,
)
from maps import FOLDER

ZOMBIES_A_LEVEL = 3
MANY_ZOMBIES = 12  # careful play reaches it in about one game in four, whatever the map
_ENCOUNTERS = ("Buckethead", "Engineer", "Imp", None)
_PLANTS = {name: kind.entity for name, kind in PLANTS.items()}

PatrolEvent = SharedEvent | Fought


class Pvz(Battle[Patrol, PatrolEvent]):
    about = About(
        name=N_("pvz"),
        title=N_("Battle for Neighborville"),
        emoji="🌻",
        pitch=N_("One plant against a town full of zombies. How many can you take with you?"),
        how_to_play=N_(
            "Defeat as many zombies as you can. You may walk past one, but once you strike there is no leaving until "
            "one of you falls, and it always strikes back. You have three specials, and one rest: taken in a peaceful "
            "room, it gives 10 HP and refills them."
        ),
        commands=(N_("n"), N_("attack"), N_("attack special"), N_("rest")),
        slash_verbs=("move", "attack", "rest"),
        default_map="town",
        roles=tuple(PLANTS),
        role_aliases={"none": "No Class"},
    )
    state_type = Patrol
    event_type = PatrolEvent
    bundled_maps = (
        BundledMap("street", FOLDER / "street.txt", N_("Two rooms and no peace"), order=4, translated=World.translated),
        BundledMap(
            "town", FOLDER / "town.txt", N_("A town, and the cave below it"), order=5, translated=World.translated
        ),
        BundledMap("pier", FOLDER / "pier.txt", N_("A day at the seaside"), order=11, translated=World.translated),
        BundledMap(
            "manor", FOLDER / "manor.txt", N_("A stately home, open to all"), order=12, translated=World.translated
        ),
    )
    boards = (
        Board(
            key="zombies",
            title=N_("Zombies defeated"),
            figure=lambda count: ngettext("{count} zombie", "{count} zombies", count),
            sums_scores=True,
        ),
    )
    badges = (
        Badge(
            key="pvz.dozen",
            title=N_("A Round Dozen"),
            description=N_("Defeat 12 zombies in one classic battle."),
            finish=lambda finish: finish.mode == CLASSIC and finish.score >= MANY_ZOMBIES,
        ),
    )
    starts_quickly = True
    plants = _PLANTS
    commands = (ATTACK, SPECIAL, REST)

    def initial_state(self, world: World, setup: Setup) -> Patrol:
        return Patrol(dice=setup.dice, room=world.start, visited=RoomSet().plus(world.start))

    def begin(self, world: World, state: Patrol) -> Step[Patrol, PatrolEvent]:
        return _enter(state, world.start, Sprouted(state.plant.kind))

    def walk(self, world: World, state: Patrol, direction: Direction) -> Step[Patrol, PatrolEvent]:
        room = world.rooms[state.room].exits[direction]
        return _enter(state, room, Moved(direction, room, state.zombie.kind if state.zombie else ""))

    def perform(self, state: Patrol, command: Button) -> Step[Patrol, PatrolEvent]:
        return _fight(state, state.zombie, special=command is SPECIAL) if state.zombie else _rest(state)

    def level(self, state: Patrol) -> int:
        return _level(state.plant.defeated)

    def notes(self, world: World, state: Patrol) -> Sequence[Field]:
        return (Field(_("Defeated"), str(state.plant.defeated)),)

    def narrate(self, world: World, events: Sequence[PatrolEvent], name: str) -> Sequence[str]:
        lines: list[str] = []
        for event in events:
            if isinstance(event, Fought):
                lines += tell_round(Fought(_(event.foe), named(event.dealt), named(event.taken)), name)
            else:
                lines.append(tell_shared(world, event, name))
        return lines


def _level(defeated: int) -> int:
    return 1 + defeated // ZOMBIES_A_LEVEL


def _enter(state: Patrol, room: int, arrival: PatrolEvent) -> Step[Patrol, PatrolEvent]:
    kind, dice = state.dice.pick(_ENCOUNTERS)
    state = replace(state, dice=dice, room=room, visited=state.visited.plus(room), zombie=None)
    if kind is None:
        return Step(state, (arrival, FoundPeace()))
    hp = ZOMBIES[kind].entity.hp
    return Step(replace(state, zombie=Zombie(kind, hp, hp)), (arrival, Met(kind)))


def _fight(state: Patrol, zombie: Zombie, special: bool) -> Step[Patrol, PatrolEvent]:
    plant, kind = state.plant, _PLANTS[state.plant.kind]
    attack = kind.special if special and kind.special else kind.normal
    fought, dice = fight_round(attack, plant.hp, ZOMBIES[zombie.kind].entity, zombie.hp, state.dice)
    plant = replace(plant, hp=fought.taken.hp_left, specials=plant.specials - special)
    state = replace(state, dice=dice, plant=plant, zombie=replace(zombie, hp=fought.dealt.hp_left, engaged=True))
    events: list[PatrolEvent] = [fought]
    if fought.dealt.hp_left == 0:
        state = replace(state, plant=replace(plant, defeated=plant.defeated + 1), zombie=None)
        events.append(Defeated(zombie.kind))
        if (level := _level(state.plant.defeated)) > _level(plant.defeated):
            events.append(Levelled(level))
    if plant.hp == 0:
        state = replace(state, felled_by=zombie.kind)
        events.append(Wilted())
    return Step(state, events)


def _rest(state: Patrol) -> Step[Patrol, PatrolEvent]:
    specials = FULL_SPECIALS if _PLANTS[state.plant.kind].special else 0
    plant = replace(state.plant, hp=state.plant.hp + REST_HP, rests=state.plant.rests - 1, specials=specials)
    return Step(replace(state, plant=plant), (Rested(REST_HP, specials),))
