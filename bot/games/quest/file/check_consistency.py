"""Checks that keys which are each right also make sense together."""

import re

from bot.engine import _, number
from bot.engine.spelling import probably_meant
from bot.games.quest.file import spec
from bot.games.quest.file.spec import QuestFile, each, written
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.file.walk import strings_in, tables_in
from bot.games.quest.play.answers import numbers_in
from bot.games.quest.texts import PLACEHOLDER

# These are told outside any turn, where a game is not given the player's name.
_UNADDRESSED_KEYS = ("locked", "otherwise", "wrong", "warning", "nudge")
_UNADDRESSED_TEXTS = ("items", "characters", "monsters")
_TIME = re.compile(r"(?:\b|_)(?:time|clock|hours?|minutes?)(?:\b|_)")
_UNFILLED_KEYS = ("title", "name", "aliases", "say", "answer", "choices", "alt")


def check_consistency(source: TomlSource, quest: QuestFile) -> None:
    for name, item in quest.items.items():
        _check_item(source, item, ("items", name))
    for name, room in quest.rooms.items():
        for word, way in room.exits.items():
            if isinstance(way, spec.ExitTable):
                _check_exit(source, way, ("rooms", name, "exits", word))
    for name, riddle in quest.riddles.items():
        _check_choices(source, riddle, ("riddles", name))
        _check_marking(source, riddle, ("riddles", name))
    for index, use in enumerate(quest.uses):
        if use.item and use.item == use.on:
            source.error(("uses", index, "on"), _("An item cannot be used on itself."), _("Leave “on” out."))
    _check_lamp(source, quest)
    _check_hazards(source, quest)
    _check_counters(source, quest)
    _check_amounts(source, quest)
    for path, key, text in strings_in(quest, ()):
        if "{" in text:
            _check_placeholders(source, quest, path, key, text)


def _check_item(source: TomlSource, item: spec.ItemTable, path: KeyPath) -> None:
    if item.fixed and item.room is None:
        source.error(path, _("A fixed item must stand somewhere."), _("Add “in”, with its room."))
    if item.fixed and item.damage:
        source.error((*path, "damage"), _("A weapon must be carried."), _("Take out “fixed”."))
    if item.reveals and not item.fixed:
        source.error(
            (*path, "reveals"), _("Only a fixed item reveals."), _("Add fixed = true, or write a [[uses]] for it.")
        )


def _check_exit(source: TomlSource, way: spec.ExitTable, path: KeyPath) -> None:
    if way.spends and not way.needs:
        source.error(path, _("This exit spends an item, but needs none."), _("Add “needs”, with the item."))
    if way.hidden and not (way.needs or way.unless or way.any):
        source.error(path, _("Nothing says when this hidden exit appears."), _("Add “needs”, with an item or a flag."))


def _check_choices(source: TomlSource, riddle: spec.RiddleTable, path: KeyPath) -> None:
    fold = str if riddle.exact else str.casefold
    choices = set(map(fold, written(riddle.choices)))
    if len(choices) < len(riddle.choices):
        fix = _("Keep one of the two. If their case matters, add exact = true.")
        source.error((*path, "choices"), _("Two of these choices are the same."), fix)
    for answer in written(riddle.answer):
        if choices and answer and fold(answer) not in choices:
            fix = _("Write the right choice out in full.")
            source.unknown((*path, "answer"), _("choice"), answer, written(riddle.choices), fix)
    if riddle.shuffle and not choices:
        source.error(
            (*path, "shuffle"), _("There are no choices to shuffle."), _("Add “choices”, or take out “shuffle”.")
        )


def _check_marking(source: TomlSource, riddle: spec.RiddleTable, path: KeyPath) -> None:
    if riddle.within is not None and riddle.choices:
        source.error(
            (*path, "within"), _("A choice is right or wrong, with no margin."), _("Take out one of the two keys.")
        )
    elif riddle.within is not None and not any(map(numbers_in, written(riddle.answer))):
        source.error((*path, "within"), _("A margin needs a number for an answer."), _("Put its unit in the question."))
    if riddle.failed and not riddle.tries:
        source.error((*path, "failed"), _("This riddle cannot be failed: its tries have no limit."), _("Add “tries”."))


def _check_counters(source: TomlSource, quest: QuestFile) -> None:
    counters = spec.counters(quest)
    spending = [table for _path, table in tables_in(quest, ()) if isinstance(table, spec.EffectKeys)]
    for key, counter in counters.items():
        if key == "name" or not re.fullmatch(r"\w+", key):
            fix = _("Use only letters, digits and _, and not “name”, which is the player's.")
            source.error(("counters", key), _("“{key}” cannot be a counter's id.", key=key), fix)
        if counter.start > counter.most:
            source.error(
                ("counters", key),
                _("This counter starts above its most, {most}.", most=number(counter.most)),
                _("Raise “most”."),
            )
        if not counter.is_clock and _TIME.search(key) and any(it.adds.get(key, 0) < 0 for it in spending):
            cause = _("“{key}” is a price: what costs more than is left cannot be done.", key=key)
            source.warn(("counters", key), cause, _("If it is time, which can run out, add clock = true."))
        if counter.runs_out and not counter.start:
            source.error(
                ("counters", key), _("This clock has run out before the quest begins."), _("Give it a “start”.")
            )
    for key in [key for key, counter in counters.items() if counter.name][spec.MAX_NAMED_COUNTERS :][:1]:
        cause = _("A card has room for {most} counters.", most=spec.MAX_NAMED_COUNTERS)
        source.error(("counters", key), cause, _("Take out its name, and put {{{key}}} in a text.", key=key))


def _check_amounts(source: TomlSource, quest: QuestFile) -> None:
    money = quest.counters.keys() - spec.clocks(quest)
    for path, table in tables_in(quest, ()):
        amounts = [amount for key, amount in getattr(table, "adds", {}).items() if key in money]
        if isinstance(table, spec.Monster | spec.ShotTable | spec.FailedTable) and min(amounts, default=0) < 0:
            fix = _("Count upward or, if the counter is time, give it clock = true.")
            source.error((*path, "adds"), _("Nothing can be spent here, since the player may not have it."), fix)
        if isinstance(table, spec.ExitTable) and amounts:
            source.error((*path, "adds"), _("An exit can change only a clock."), _("Give the counter clock = true."))
        repeats = isinstance(table, spec.Use | spec.Topic | spec.ItemTable) and table.once is False and table.points
        if repeats and quest.race == "score":
            source.warn(
                (*path, "once"), _("These points can be scored again, in a race by score."), _("Take out “points”.")
            )


def _check_lamp(source: TomlSource, quest: QuestFile) -> None:
    if quest.lamp is None:
        fix = _("Add [lamp], with the item that gives light.")
        for name in [name for name, room in quest.rooms.items() if room.dark][:1]:
            source.error(("rooms", name, "dark"), _("This room is dark, but the quest has no lamp."), fix)
        for name in [name for name, item in quest.items.items() if item.oil][:1]:
            source.error(("items", name, "oil"), _("This item holds oil, but the quest has no lamp."), fix)
    elif quest.lamp.item in quest.items and quest.items[quest.lamp.item].fixed:
        source.error(("lamp", "item"), _("The lamp must be carried."), _("Take “fixed” off the item."))


def _check_hazards(source: TomlSource, quest: QuestFile) -> None:
    carrying_rooms = {room for hazard in quest.hazards.values() if hazard.to for room in each(hazard.room)}
    for name, hazard in quest.hazards.items():
        if hazard.to in carrying_rooms:
            cause = _("This drops the player where they would be carried off again.")
            source.error(("hazards", name, "to"), cause, _("Choose another room."))
        if quest.start and quest.start in each(hazard.room):
            source.error(("hazards", name, "in"), _("The player starts in this hazard."), _("Move one of the two."))


def _check_placeholders(source: TomlSource, quest: QuestFile, path: KeyPath, key: str, text: str) -> None:
    known = ("name", "score", *quest.counters)
    described = key == "scenery" or "scenery" in path[2:3] or (path[0] in _UNADDRESSED_TEXTS and path[2:] == ("text",))
    for word in dict.fromkeys(PLACEHOLDER.findall(text)):
        if word == "name" and (described or key in _UNADDRESSED_KEYS):
            source.error(
                path,
                _("The player's name cannot be put in this “{key}”.", key=key),
                _("Write “you” for {name}.", name="{name}"),
            )
        elif word == "name" and key in _UNFILLED_KEYS:
            source.warn(
                path, _("Cards will show {{name}} as it is in “{key}”.", key=key), _("Move it to a text or a reply.")
            )
        elif word in quest.counters and key in _UNFILLED_KEYS:
            source.error(
                path, _("A counter's value cannot be put in “{key}”.", key=key), _("Move it to a text or a reply.")
            )
        elif word not in known and (near := probably_meant(word, known)):
            source.warn(
                path,
                _("{{{word}}} is no counter, and will be shown as it is.", word=word),
                _("Did you mean {{{near}}}?", near=near),
            )
