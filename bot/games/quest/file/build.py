"""Turns a checked quest file into a `QuestWorld`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine import Direction, Room, _
from bot.games.quest import conditions
from bot.games.quest.conditions import ALWAYS, Condition, bound_in
from bot.games.quest.definition import (
    Damage,
    Detail,
    Hazard,
    Illustration,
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
from bot.games.quest.file.compile_actions import EffectList, exits, taken
from bot.games.quest.file.compile_conditions import condition, none_true
from bot.games.quest.file.spec import QuestFile, each, written
from bot.games.quest.file.toml_source import TomlSource
from bot.games.quest.file.walk import strings_in
from bot.games.quest.play.answers import numbers_in
from bot.games.quest.texts import PLACEHOLDER, plain

_MAX_HANDLE = 30  # so that `use A on B` fits a control


def build_world(source: TomlSource, file: QuestFile) -> QuestWorld:
    index = {name: number for number, name in enumerate(file.rooms)}
    things, outcomes = _things(source, file, index), _outcomes(source, file, index)
    effects = EffectList(source, file, things, [outcome.id for outcome in outcomes])
    places = _places(source, file, things, effects)
    is_strict = file.one_attempt or any(riddle.tries for riddle in file.riddles.values())
    quest = Quest(
        title=file.title,
        intro=file.intro,
        hints=bool(file.hints),
        only_nudges=file.hints == "nudges",
        one_attempt=file.one_attempt,
        quotes_score=_quotes_score(file),
        undo=not is_strict if file.undo is None else file.undo,
        styles=file.styles,
        race=file.race,
        language=file.language,
        hp=file.player.hp,
        damage=_damage(file.player.damage),
        carrying=each(file.player.carrying),
        lamp=file.lamp.item if file.lamp else "",
        oil=file.lamp.oil if file.lamp else 0,
        places=places,
        things=things,
        riddles={name: _riddle(riddle) for name, riddle in file.riddles.items()},
        hazards={name: _hazard(source, file, name, index) for name in file.hazards},
        effects=tuple(effects.effects),
        outcomes=outcomes,
    )
    quest = replace(quest, counters=_counters(source, file, quest))
    starts = {"score": 0} | {key: counter.start for key, counter in quest.counters.items()}
    rooms = tuple(  # for the games that know nothing of styles or counters
        Room(
            key, _name(key, it.name), plain(quest, it.text, starts), {way: index[to.to] for way, _word, to in exits(it)}
        )
        for key, it in file.rooms.items()
    )
    for outcome in outcomes:
        if outcome.reached(index[file.start], quest.first_facts):
            path = ("endings", outcome.id) if outcome.id in file.endings else ("goal",)
            source.error(path, _("This ends the quest before it begins."), _("Ask for another room, or for an item."))
    return QuestWorld("quest", rooms, index[file.start], file.title, quest=quest)


def _quotes_score(file: QuestFile) -> bool:
    return any("{score}" in text for _path, _key, text in strings_in(file, ()))


def _name(key: str, name: str | None) -> str:
    return " ".join((name or key.replace("_", " ")).split()) or key


def _damage(roll: int | list[int]) -> Damage:
    return (roll, roll) if isinstance(roll, int) else (min(roll), max(roll))


def _picture(table: spec.PictureTable | None) -> Illustration | None:
    return Illustration(table.file, table.alt) if table else None


def _counters(source: TomlSource, file: QuestFile, quest: Quest) -> dict[str, conditions.Counter]:
    if not file.counters:
        return {}
    bounds = set(filter(None, map(bound_in, {fact for it in _conditions(quest) for fact in it.helped_by + it.hurt_by})))
    quoted = {word for _path, _key, text in strings_in(file, ()) for word in PLACEHOLDER.findall(text)}
    return {
        key: conditions.Counter(
            id=key,
            name=table.name or "",
            start=table.start,
            most=table.most,
            bounds=tuple(sorted(bound for counter, bound in bounds if counter == key and bound <= table.most)),
            quoted=key in quoted,
            clock=table.clock if isinstance(table.clock, str) else "units" if table.is_clock else "",
            per_turn=table.per_turn,
            line=source.line(("counters", key)),
        )
        for key, table in spec.counters(file).items()
    }


def _conditions(quest: Quest) -> Iterator[Condition]:
    for place in quest.places:
        yield from (detail.when for detail in place.details)
        yield from (lock.when for locks in place.locks.values() for lock in locks)
    yield from (thing.when for thing in quest.things.values())
    yield from (effect.when for effect in quest.effects)
    yield from (hazard.when for hazard in quest.hazards.values())
    yield from (outcome.when or ALWAYS for outcome in quest.outcomes)


def _things(source: TomlSource, file: QuestFile, index: dict[str, int]) -> dict[str, Thing]:
    def thing(section: str, key: str, kind: Kind, table: spec.ItemTable | spec.Character | spec.Monster) -> Thing:
        name, room = _name(key, table.name), index[table.room] if table.room else None
        aliases, line = tuple(table.aliases), source.line((section, key))
        made = Thing(id=key, kind=kind, name=name, handle=name, text=table.text, aliases=aliases, room=room, line=line)
        return replace(made, picture=_picture(table.picture), is_english=spec.is_english(file))

    things = []
    for key, item in file.items.items():
        gone = ALWAYS if item.fixed else Condition(unless=(taken(key) if item.once else key,))
        when = condition(item, file.counters) & gone
        made = thing("items", key, Kind.FIXTURE if item.fixed else Kind.ITEM, item)
        things.append(replace(made, when=when, damage=_damage(item.damage) if item.damage else None))
    for key, character in file.characters.items():
        made = thing("characters", key, Kind.CHARACTER, character)
        things.append(replace(made, when=condition(character, file.counters)))
    for key, monster in file.monsters.items():
        made = replace(thing("monsters", key, Kind.MONSTER, monster), hp=monster.hp, damage=_damage(monster.damage))
        if monster.special:
            made = replace(made, special=monster.special.name, special_damage=_damage(monster.special.damage))
        things.append(replace(made, when=Condition(unless=(key,))))
    return {made.id: made for made in _with_handles(things)}


def _with_handles(things: list[Thing], prefix: str = "#") -> Iterator[Thing]:
    """Give each thing the words that commands name it by: its name or else its id, which outlast a new version."""
    names, ids = Counter(it.name.casefold() for it in things), Counter(it.id.casefold() for it in things)
    for number, made in enumerate(things, 1):
        if names[made.name.casefold()] == 1 and _typable(made.name):
            yield made
        else:
            by_id = ids[made.id.casefold()] == 1 and re.fullmatch(r"[^\W\d][\w-]{,27}", made.id)
            yield replace(made, handle=f"{prefix}{made.id if by_id else number}")


def _scenery(room: spec.RoomTable, is_english: bool) -> tuple[Thing, ...]:
    things = []
    for key, entry in room.scenery.items():
        table, name = spec.Scenery(text=entry) if isinstance(entry, str) else entry, _name(key, None)
        made = Thing(id=key, kind=Kind.SCENERY, name=name, handle=name, text=table.text, is_english=is_english)
        things.append(replace(made, aliases=tuple(table.aliases)))
    return tuple(_with_handles(things, "##"))


def _typable(name: str) -> bool:
    return len(name) <= _MAX_HANDLE and name.isprintable() and "#" not in name and "on" not in name.lower().split()


def _places(source: TomlSource, file: QuestFile, things: dict[str, Thing], effects: EffectList) -> tuple[Place, ...]:
    guards = defaultdict(list)
    for key, monster in file.monsters.items():
        for word in each(monster.guards):
            lock = Lock(Condition((key,)), guard=key, line=things[key].line)
            guards[monster.room, Direction.parse(word)].append(lock)
    places, has_markup = [], file.styles or file.counters or _quotes_score(file)
    for number, (key, room) in enumerate(file.rooms.items()):
        locks = {}
        for direction, word, way in exits(room):
            path, own = ("rooms", key, "exits", word), []
            lock = Lock(condition(way, file.counters), way.locked, way.hidden, line=source.line(path))
            if way.spends:
                opener = effects.add_unlock(number, direction, way, path)
                own.append(replace(lock, when=Condition((effects.effects[opener].mark,)), opener=opener))
            elif lock.when != ALWAYS:
                own.append(lock)
            if every := (*guards[key, direction], *own):
                locks[direction] = every
        details = tuple(Detail(condition(also, file.counters), also.text) for also in room.also)
        passages = {direction: way.text for direction, _word, way in exits(room) if way.text}
        times = {direction: tuple(way.adds.items()) for direction, _word, way in exits(room) if way.adds}
        line = source.line(("rooms", key))
        place = Place(dark=room.dark, details=details, locks=locks, passages=passages, times=times, line=line)
        text = room.text if has_markup else ""
        scenery = _scenery(room, spec.is_english(file))
        places.append(replace(place, text=text, scenery=scenery, picture=_picture(room.picture)))
    return tuple(places)


def _riddle(riddle: spec.RiddleTable) -> Riddle:
    given = riddle.answer if isinstance(riddle.answer, list) else [riddle.answer]
    numeric = written([it for it in given if riddle.within is not None or not isinstance(it, str)])
    return Riddle(
        question=riddle.question,
        answers=tuple(dict.fromkeys(written(given))),
        choices=written(riddle.choices),
        wrong=riddle.wrong,
        penalty=riddle.penalty,
        exact=riddle.exact,
        numbers=tuple(f"{value:f}" for text in numeric for value in numbers_in(text)[:1]),
        within=written(riddle.within or 0)[0],
        tries=riddle.tries or 0,
        shuffle=riddle.shuffle,
        picture=_picture(riddle.picture),
    )


def _hazard(source: TomlSource, file: QuestFile, key: str, index: dict[str, int]) -> Hazard:
    hazard = file.hazards[key]
    return Hazard(
        name=_name(key, hazard.name),
        rooms=tuple(index[room] for room in each(hazard.room)),
        when=Condition(unless=(key,)) & none_true(hazard.unless, file.counters),
        warning=hazard.warning,
        text=hazard.text,
        to=index[hazard.to] if hazard.to else None,
        missed=hazard.shot.miss if hazard.shot else "",
        line=source.line(("hazards", key)),
    )


def _outcomes(source: TomlSource, file: QuestFile, index: dict[str, int]) -> tuple[Outcome, ...]:
    outcomes = []
    for key, ending in (file.endings | ({"goal": file.goal} if file.goal else {})).items():
        when, is_goal = Condition(each(ending.holding)) & condition(ending, file.counters), ending is file.goal
        outcomes.append(
            Outcome(
                id=key,
                name=_name(key, ending.name or (file.title if is_goal else None)),
                text=ending.text,
                won=ending.won,
                room=index[ending.reach] if ending.reach else None,
                when=when if ending.reach or ending.holding or ending.needs or ending.unless or ending.any else None,
                points=ending.points,
                line=source.line(("goal",) if is_goal else ("endings", key)),
            )
        )
    return tuple(sorted(outcomes, key=lambda outcome: outcome.won))
