"""Checking that keys which are each right also make sense together."""

from msgspec import to_builtins

from bot.games.quest.file import spec
from bot.games.quest.file.spec import QuestFile, each
from bot.games.quest.file.toml_source import KeyPath, TomlSource

# These are told outside any turn, where a game is not given the player's name.
_UNADDRESSED_KEYS = ("locked", "otherwise", "wrong", "warning", "nudge")
_UNADDRESSED_TEXTS = ("items", "characters", "monsters")


def check_consistency(source: TomlSource, quest: QuestFile) -> None:
    for name, item in quest.items.items():
        _check_item(source, item, ("items", name))
    for name, room in quest.rooms.items():
        for word, way in room.exits.items():
            if isinstance(way, spec.ExitTable):
                _check_exit(source, quest, way, ("rooms", name, "exits", word))
    for name, riddle in quest.riddles.items():
        _check_choices(source, riddle, ("riddles", name))
    for index, use in enumerate(quest.uses):
        if use.item and use.item == use.on:
            source.error(("uses", index, "on"), "An item cannot be used on itself.", "Leave “on” out.")
    _check_lamp(source, quest)
    _check_hazards(source, quest)
    _check_addressing(source, to_builtins(quest), ())


def _check_item(source: TomlSource, item: spec.ItemTable, path: KeyPath) -> None:
    if item.fixed and item.room is None:
        source.error(path, "A fixed item must stand somewhere.", "Add “in”, with its room.")
    if item.fixed and item.damage:
        source.error((*path, "damage"), "A weapon must be carried.", "Take out “fixed”.")
    if item.reveals and not item.fixed:
        source.error((*path, "reveals"), "Only a fixed item reveals.", "Add fixed = true, or write a [[uses]] for it.")


def _check_exit(source: TomlSource, quest: QuestFile, way: spec.ExitTable, path: KeyPath) -> None:
    if way.spends and not way.needs:
        source.error(path, "This exit spends an item, but needs none.", "Add “needs”, with the item.")
    if way.hidden and not (way.needs or way.unless):
        source.error(path, "Nothing says when this hidden exit appears.", "Add “needs”, with an item or a flag.")


def _check_choices(source: TomlSource, riddle: spec.RiddleTable, path: KeyPath) -> None:
    choices = {choice.casefold() for choice in riddle.choices}
    if len(choices) < len(riddle.choices):
        source.error((*path, "choices"), "Two of these choices are the same.", "Keep one of the two.")
    for answer in each(riddle.answer):
        if choices and answer and answer.casefold() not in choices:
            source.unknown((*path, "answer"), "choice", answer, riddle.choices, "Write the right choice out in full.")


def _check_lamp(source: TomlSource, quest: QuestFile) -> None:
    if quest.lamp is None:
        fix = "Add [lamp], with the item that gives light."
        for name in [name for name, room in quest.rooms.items() if room.dark][:1]:
            source.error(("rooms", name, "dark"), "This room is dark, but the quest has no lamp.", fix)
        for name in [name for name, item in quest.items.items() if item.oil][:1]:
            source.error(("items", name, "oil"), "This item holds oil, but the quest has no lamp.", fix)
    elif quest.lamp.item in quest.items and quest.items[quest.lamp.item].fixed:
        source.error(("lamp", "item"), "The lamp must be carried.", "Take “fixed” off the item.")


def _check_hazards(source: TomlSource, quest: QuestFile) -> None:
    carrying_rooms = {room for hazard in quest.hazards.values() if hazard.to for room in each(hazard.room)}
    for name, hazard in quest.hazards.items():
        if hazard.to in carrying_rooms:
            cause = "This drops the player where they would be carried off again."
            source.error(("hazards", name, "to"), cause, "Choose another room.")
        if quest.start and quest.start in each(hazard.room):
            source.error(("hazards", name, "in"), "The player starts in this hazard.", "Move one of the two.")


def _check_addressing(source: TomlSource, value: object, path: KeyPath) -> None:
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_addressing(source, inner, (*path, key))
    elif isinstance(value, str) and "{name}" in value:
        described = path[0] in _UNADDRESSED_TEXTS and path[2:] == ("text",)
        if described or path[-1] in _UNADDRESSED_KEYS:
            source.error(path, f"The player's name cannot be put in this “{path[-1]}”.", "Write “you” for {name}.")
