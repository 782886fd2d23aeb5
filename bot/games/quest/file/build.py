"""Turning a checked quest file into a World."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from bot.engine import Direction, Room
from bot.games.quest.definition import (
    Condition,
    Damage,
    Detail,
    Hazard,
    Kind,
    Lock,
    Outcome,
    Place,
    Quest,
    QuestWorld,
    Riddle,
    Thing,
)
from bot.games.quest.file import spec
from bot.games.quest.file.compile_actions import DeedList, condition, exits, taken
from bot.games.quest.file.spec import QuestFile, each
from bot.games.quest.file.toml_source import TomlSource

_MAX_HANDLE = 30  # so that `use A on B` fits a control


def build_world(source: TomlSource, file: QuestFile) -> QuestWorld:
    index = {name: number for number, name in enumerate(file.rooms)}
    things, outcomes = _things(source, file, index), _outcomes(source, file, index)
    deeds = DeedList(source, file, things, [outcome.id for outcome in outcomes])
    places = _places(source, file, things, deeds)
    quest = Quest(
        title=file.title,
        intro=file.intro,
        hints=file.hints,
        undo=file.undo,
        race=file.race,
        hp=file.player.hp,
        damage=_damage(file.player.damage),
        carrying=each(file.player.carrying),
        lamp=file.lamp.item if file.lamp else "",
        oil=file.lamp.oil if file.lamp else 0,
        places=places,
        things=things,
        riddles={name: _riddle(riddle) for name, riddle in file.riddles.items()},
        hazards={name: _hazard(source, name, hazard, index) for name, hazard in file.hazards.items()},
        deeds=tuple(deeds.deeds),
        outcomes=outcomes,
    )
    rooms = tuple(
        Room(name, _name(name, room.name), room.text, {way: index[to.to] for way, _, to in exits(room)})
        for name, room in file.rooms.items()
    )
    for outcome in outcomes:
        if outcome.reached(index[file.start], quest.first_facts):
            path = ("endings", outcome.id) if outcome.id in file.endings else ("goal",)
            source.error(path, "This ends the quest before it begins.", "Ask for another room, or for an item.")
    return QuestWorld("quest", rooms, index[file.start], file.title, quest=quest)


def _name(key: str, name: str | None) -> str:
    return " ".join((name or key.replace("_", " ")).split()) or key


def _damage(roll: int | list[int]) -> Damage:
    return (roll, roll) if isinstance(roll, int) else (min(roll), max(roll))


def _things(source: TomlSource, file: QuestFile, index: dict[str, int]) -> dict[str, Thing]:
    def thing(section: str, key: str, kind: Kind, table: spec.ItemTable | spec.Character | spec.Monster) -> Thing:
        name, room = _name(key, table.name), index[table.room] if table.room else None
        aliases, line = tuple(table.aliases), source.line((section, key))
        return Thing(id=key, kind=kind, name=name, handle=name, text=table.text, aliases=aliases, room=room, line=line)

    things = []
    for key, item in file.items.items():
        when = condition(item) if item.fixed else condition(item) & Condition(unless=(taken(key),))
        made = thing("items", key, Kind.FIXTURE if item.fixed else Kind.ITEM, item)
        things.append(replace(made, when=when, damage=_damage(item.damage) if item.damage else None))
    for key, character in file.characters.items():
        things.append(replace(thing("characters", key, Kind.CHARACTER, character), when=condition(character)))
    for key, monster in file.monsters.items():
        made = replace(thing("monsters", key, Kind.MONSTER, monster), hp=monster.hp, damage=_damage(monster.damage))
        if monster.special:
            made = replace(made, special=monster.special.name, special_damage=_damage(monster.special.damage))
        things.append(replace(made, when=Condition(unless=(key,))))
    uses = Counter(made.name.casefold() for made in things)
    return {
        made.id: made if uses[made.name.casefold()] == 1 and _typable(made.name) else replace(made, handle=f"#{number}")
        for number, made in enumerate(things, 1)
    }


def _typable(name: str) -> bool:
    return len(name) <= _MAX_HANDLE and name.isprintable() and "#" not in name and "on" not in name.lower().split()


def _places(source: TomlSource, file: QuestFile, things: dict[str, Thing], deeds: DeedList) -> tuple[Place, ...]:
    guards = defaultdict(list)
    for key, monster in file.monsters.items():
        for word in each(monster.guards):
            lock = Lock(Condition((key,)), guard=key, line=things[key].line)
            guards[monster.room, Direction.parse(word)].append(lock)
    places = []
    for number, (key, room) in enumerate(file.rooms.items()):
        locks = {}
        for direction, word, way in exits(room):
            path, own = ("rooms", key, "exits", word), []
            lock = Lock(condition(way), way.locked, way.hidden, line=source.line(path))
            if way.spends:
                opener = deeds.add_unlock(number, direction, way, path)
                own.append(replace(lock, when=Condition((deeds.deeds[opener].mark,)), opener=opener))
            elif way.needs or way.unless:
                own.append(lock)
            if every := (*guards[key, direction], *own):
                locks[direction] = every
        details = tuple(Detail(condition(also), also.text) for also in room.also)
        passages = {direction: way.text for direction, _, way in exits(room) if way.text}
        line = source.line(("rooms", key))
        places.append(Place(dark=room.dark, details=details, locks=locks, passages=passages, line=line))
    return tuple(places)


def _riddle(riddle: spec.RiddleTable) -> Riddle:
    answers = tuple(" ".join(answer.split()) for answer in each(riddle.answer))
    choices = tuple(" ".join(choice.split()) for choice in riddle.choices)
    return Riddle(
        question=riddle.question, answers=answers, choices=choices, wrong=riddle.wrong, penalty=riddle.penalty
    )


def _hazard(source: TomlSource, key: str, hazard: spec.HazardTable, index: dict[str, int]) -> Hazard:
    return Hazard(
        name=_name(key, hazard.name),
        rooms=tuple(index[room] for room in each(hazard.room)),
        when=Condition(unless=(key, *each(hazard.unless))),
        warning=hazard.warning,
        text=hazard.text,
        to=index[hazard.to] if hazard.to else None,
        missed=hazard.shot.miss if hazard.shot else "",
        line=source.line(("hazards", key)),
    )


def _outcomes(source: TomlSource, file: QuestFile, index: dict[str, int]) -> tuple[Outcome, ...]:
    outcomes = []
    for key, ending in (file.endings | ({"goal": file.goal} if file.goal else {})).items():
        when, is_goal = Condition(each(ending.holding)) & condition(ending), ending is file.goal
        outcomes.append(
            Outcome(
                id=key,
                name=_name(key, ending.name or (file.title if is_goal else None)),
                text=ending.text,
                won=ending.won,
                room=index[ending.reach] if ending.reach else None,
                when=when if ending.reach or when.needs or when.unless else None,
                points=ending.points,
                line=source.line(("goal",) if is_goal else ("endings", key)),
            )
        )
    return tuple(sorted(outcomes, key=lambda outcome: outcome.won))
