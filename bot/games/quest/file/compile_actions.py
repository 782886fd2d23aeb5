"""Turns all that an author lets the player do into one list of effects."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from bot.engine import Action, Direction, _, number
from bot.games.quest.conditions import ALWAYS, Condition, all_of, at_least
from bot.games.quest.definition import FUELLED, Effect, Kind, Thing, Verb
from bot.games.quest.file import spec
from bot.games.quest.file.compile_conditions import all_true, condition, none_true
from bot.games.quest.file.spec import QuestFile, each, written
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.play.phrasing import with_verb_joined

MAX_EFFECTS = 3000


def exits(room: spec.RoomTable) -> list[tuple[Direction, str, spec.ExitTable]]:
    """Return each exit of a room in its long form, with its direction as it is meant and as it is written."""
    return [
        (direction, word, spec.ExitTable(to=way) if isinstance(way, str) else way)
        for word, way in room.exits.items()
        if (direction := Direction.parse(word))
    ]


def taken(item: str) -> str:
    return f"#taken {item}"


def _closed(riddle: str) -> str:
    """Return the fact that is true once a riddle with limited tries is answered, or its tries are used up."""
    return f"#closed {riddle}"


def _opened(room: int, direction: Direction) -> str:
    return f"#opened {room} {direction}"


class EffectList:
    """Collects a quest's effects. Each one's `when` is complete: it covers light, monsters and who is present."""

    def __init__(self, source: TomlSource, quest: QuestFile, things: Mapping[str, Thing], endings: list[str]) -> None:
        self.effects: list[Effect] = []
        self._source, self._quest, self._things, self._endings = source, quest, things, endings
        self._rooms = {name: index for index, name in enumerate(quest.rooms)}
        self._alike: dict[tuple[object, ...], list[Effect]] = defaultdict(list)
        self._clocks = spec.clocks(quest)
        self._foes: dict[int, list[str]] = defaultdict(list)
        self._dark = {self._rooms[name] for name, room in quest.rooms.items() if room.dark}
        for name, monster in quest.monsters.items():
            self._add_fight(name, monster)
        for name, item in quest.items.items():
            self._add_item(name, item)
        for index, use in enumerate(quest.uses):
            self._add_use(use, ("uses", index))
        for name, character in quest.characters.items():
            self._add_topics(name, character)
        self._add_riddles()
        self._add_clocks()
        for name, hazard in quest.hazards.items():
            if hazard.shot:
                self._add_shots(name, hazard, hazard.shot)

    def add_unlock(self, room: int, direction: Direction, way: spec.ExitTable, path: KeyPath) -> int:
        """Add an effect that opens an exit for good, and return its index."""
        spent = tuple(name for name in each(way.needs) if name in self._quest.items)
        if not spent:
            self._source.error(path, _("Only an item can be spent, and this exit needs none."), _("Take out “spends”."))
        effect = Effect(verb=Verb.UNLOCK, subject=spent[0] if spent else "", target=direction.value, room=room)
        self._add(replace(effect, when=self._when(way), removes=spent, mark=_opened(room, direction)), path)
        return len(self.effects) - 1

    def _add_fight(self, name: str, monster: spec.Monster) -> None:
        room = self._rooms[monster.room]
        earlier = Condition(tuple(self._foes[room]))
        effect = Effect(verb=Verb.FIGHT, subject=name, room=room, when=earlier, mark=name, text=monster.beaten)
        self._add(self._rewarded(effect, monster), ("monsters", name))
        self._foes[room].append(name)

    def _add_item(self, name: str, item: spec.ItemTable) -> None:
        thing, path = self._things[name], ("items", name)
        effect = Effect(verb=Verb.TAKE, subject=name, room=thing.room, when=thing.when & self._can_act(thing.room))
        effect = replace(effect, amounts=_amounts(item.adds), points=item.points, nudge=item.nudge)
        if item.fixed and (item.reveals or item.points or item.adds):
            mark = f"#examined {name}" if item.once else ""
            self._add(replace(effect, verb=Verb.EXAMINE, adds=each(item.reveals), text=item.text, mark=mark), path)
        if not item.fixed and thing.room is not None:
            self._add(replace(effect, adds=(name,), mark=taken(name) if item.once else ""), path)
        if item.heals or item.oil:
            spends = [] if item.fixed else [name]
            self._add_use(spec.Use(item=name, text="", spends=spends, heals=item.heals, oil=item.oil), path)

    def _add_use(self, use: spec.Use, path: KeyPath) -> None:
        things = [self._things[name] for name in (use.item, use.on) if name]
        rooms = {thing.room for thing in things if thing.kind is not Kind.ITEM}
        rooms |= {self._rooms[use.room]} if use.room else set()
        if len(rooms) > 1:
            self._source.error(path, _("The things in this use are never in the same room."), _("Check each “in”."))
        room, when = next(iter(rooms), None), ALWAYS
        for thing in things:
            when &= Condition((thing.id,)) if thing.kind is Kind.ITEM else thing.when
        effect = Effect(verb=Verb.USE, subject=use.item, target=use.on or "", room=room, text=use.text)
        effect = replace(effect, when=when & self._can_act(room, facing=use.on), otherwise=use.otherwise)
        effect = replace(effect, verbs=tuple(with_verb_joined(Action.parse(verb)).verb for verb in each(use.verbs)))
        self._add(self._with_keys(effect, use, use.once), path)

    def _add_topics(self, name: str, character: spec.Character) -> None:
        thing = self._things[name]
        for index, topic in enumerate(character.topics):
            effect = Effect(verb=Verb.SAY, subject=name, target=" ".join(topic.say.split()), room=thing.room)
            effect = replace(effect, text=topic.reply, when=thing.when & self._can_act(thing.room))
            self._add(self._with_keys(effect, topic, topic.once), ("characters", name, "topics", index))

    def _add_riddles(self) -> None:
        last_in: dict[str, str] = {}  # a room asks its riddles in order, so an answer is never in doubt
        for name, riddle in self._quest.riddles.items():
            room = self._rooms[riddle.room]
            when = Condition(each(last_in.get(riddle.room))) & self._can_act(room)
            mark = last_in[riddle.room] = _closed(name) if riddle.tries else name
            effect = Effect(verb=Verb.ANSWER, subject=name, room=room, when=when, mark=mark, text=riddle.right)
            effect = self._with_keys(effect, riddle)
            self._add(replace(effect, adds=(*effect.adds, name)) if riddle.tries else effect, ("riddles", name))
            answers = set(map(str if riddle.exact else str.casefold, written(riddle.answer)))
            if riddle.tries and len(answers) != len(riddle.choices):
                self._add_failure(self.effects[-1], riddle.failed or spec.FailedTable())

    def _add_failure(self, answer: Effect, failed: spec.FailedTable) -> None:
        effect = Effect(verb=Verb.FAIL, subject=answer.subject, room=answer.room, when=answer.when, mark=answer.mark)
        self._add_consequence(effect, failed, ("riddles", answer.subject, "tries"))

    def _add_clocks(self) -> None:
        counters = spec.counters(self._quest)
        if any(counter.per_turn for counter in counters.values()):
            self._add(Effect(verb=Verb.WAIT, subject=""), ("counters",))
        for key, counter in counters.items():
            if counter.runs_out:
                effect = Effect(verb=Verb.RUN_OUT, subject=key, when=~at_least(key, 1), mark=f"#ran out {key}")
                self._add_consequence(effect, counter.runs_out, ("counters", key, "runs_out"))

    def _add_consequence(self, effect: Effect, table: spec.FailedTable, path: KeyPath) -> None:
        keys = spec.EffectKeys(adds=table.adds, sets=table.sets, goes=table.goes, ends=table.ends)
        self._add(self._with_keys(replace(effect, text=table.text), keys), path)

    def _add_shots(self, name: str, hazard: spec.HazardTable, shot: spec.ShotTable) -> None:
        when = all_true(shot.needs, self._quest.counters) & none_true(hazard.unless, self._quest.counters)
        lairs = set(each(hazard.room))
        for index, room in enumerate(self._quest.rooms.values()):
            for direction, _word, way in exits(room):
                if way.to in lairs:
                    clear = Condition((_opened(index, direction),)) if way.spends else self._when(way)
                    effect = Effect(verb=Verb.SHOOT, subject=name, target=direction.value, room=index, text=shot.hit)
                    effect = replace(effect, when=when & clear & self._can_act(index), mark=name)
                    self._add(self._rewarded(effect, shot), ("hazards", name, "shot"))

    def _when(self, table: spec.Conditional) -> Condition:
        return condition(table, self._quest.counters)

    def _can_act(self, room: int | None, facing: str | None = None) -> Condition:
        """Return the condition for doing anything in a room: light, and no monster left but the one being faced."""
        if room is None:
            return ALWAYS
        foes = self._foes[room]
        light = (self._quest.lamp.item, FUELLED) if self._quest.lamp and room in self._dark else ()
        return Condition((*(foes[: foes.index(facing)] if facing in foes else foes), *light))

    def _rewarded(self, effect: Effect, table: spec.EffectKeys | spec.Monster | spec.ShotTable) -> Effect:
        """Add a table's rewards to an effect. An item that is given brings what taking it would, but costs nothing."""
        gifts, amounts = [self._quest.items[name] for name in each(table.gives)], Counter(table.adds)
        for gift in gifts:
            amounts.update(+Counter(gift.adds))
        riddles = self._quest.riddles
        closed = tuple(_closed(name) for name in each(table.sets) if name in riddles and riddles[name].tries)
        effect = replace(effect, adds=each(table.gives) + each(table.sets) + closed, amounts=_amounts(amounts))
        return replace(effect, points=table.points + sum(gift.points for gift in gifts), nudge=table.nudge)

    def _with_keys(self, effect: Effect, table: spec.EffectKeys, once: bool | None = None) -> Effect:
        effect = self._rewarded(effect, table)
        when = effect.when & self._when(table) & Condition(each(table.spends))
        if table.oil and self._quest.lamp:
            when &= Condition((self._quest.lamp.item,))
            effect = replace(effect, adds=(*effect.adds, FUELLED), oil=table.oil)
        refills = effect.verb is Verb.USE and not effect.text  # a potion that is found twice can be drunk twice
        if once is None:
            once = bool(effect.points or table.gives or table.adds or (table.spends and not refills))
        if once and not effect.mark:
            effect = replace(effect, mark=f"#done {len(self.effects)}")
        return replace(
            effect,
            when=when,
            removes=each(table.spends) + each(table.clears),
            heals=table.heals,
            goes=self._rooms[table.goes] if table.goes else None,
            ends=self._endings.index(table.ends) if table.ends else None,
        )

    def _add(self, effect: Effect, path: KeyPath) -> None:
        if effect.mark:
            effect = replace(
                effect, when=effect.when & Condition(unless=(effect.mark,)), adds=(*effect.adds, effect.mark)
            )
        time = tuple(it for it in effect.amounts if it[0] in self._clocks)
        effect = replace(effect, time=time, amounts=tuple(it for it in effect.amounts if it not in time))
        price = all_of(at_least(counter, -amount) for counter, amount in effect.amounts)
        effect = replace(effect, when=effect.when & price, line=self._source.line(path))
        if len(self.effects) == MAX_EFFECTS:
            self._source.error(path, _("A quest can have at most {most} things to do.", most=number(MAX_EFFECTS)))
        if effect.verb in (Verb.USE, Verb.SAY):
            alike = self._alike[effect.verb, effect.subject, effect.target.casefold()]
            if rival := next((other for other in alike if not _exclusive(effect, other)), None):
                fix = _("Give one “needs” and the other “unless”, with the same flag.")
                self._source.error(
                    path, _("The same command could do this or what is on line {line}.", line=rival.line), fix
                )
            alike.append(effect)
        self.effects.append(effect)


def _amounts(adds: Mapping[str, int]) -> tuple[tuple[str, int], ...]:
    return tuple((counter, amount) for counter, amount in adds.items() if amount)


def _exclusive(one: Effect, other: Effect) -> bool:
    apart = None not in (one.room, other.room) and one.room != other.room
    return apart or (one.when & other.when).is_impossible()
