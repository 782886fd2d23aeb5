"""Checks that every name in a quest stands for something of the right kind."""

from collections.abc import Collection

from bot.engine import Direction, listed
from bot.engine.direction import FOREIGN_DIRECTIONS
from bot.games.quest.file.compile_conditions import COMPARISON
from bot.games.quest.file.spec import QuestFile, each
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.file.walk import strings_in, tables_in

_SECTIONS = ("items", "characters", "riddles", "monsters", "hazards", "counters")
_TESTS = ("needs", "unless", "any")
_NEW_COUNTER = "Add it under [counters]."


def check_references(source: TomlSource, quest: QuestFile) -> None:
    _check_ids_differ(source, quest)
    mentions = list(strings_in(quest, ()))
    portable = {name for name, item in quest.items.items() if not item.fixed}
    things = {*quest.items, *quest.characters, *quest.monsters}
    flags = {name for _, key, name in mentions if key in ("sets", "reveals")} - things
    facts = {*portable, *flags, *quest.riddles, *quest.monsters, *quest.hazards}
    rooms = ("room", quest.rooms, "Add it under [rooms], or name one that is there.")
    carried = ("item to carry", portable, "Add it under [items], and do not make it fixed.")
    tested = ("item or flag", facts, "Add it under [items], or have something set it.")
    wanted: dict[str, tuple[str, Collection[str], str]] = {
        **dict.fromkeys(("start", "in", "to", "goes", "reach", "exits"), rooms),
        **dict.fromkeys(("spends", "gives", "holding", "carrying"), carried),
        **dict.fromkeys(_TESTS, tested),
        "item": ("item", quest.items, "Add it under [items]."),
        "on": ("item, character or monster", things, "Add it, or leave “on” out."),
        "clears": ("flag", flags, "Only a flag that something sets can be cleared."),
        "ends": ("ending", [*quest.endings, *(["goal"] if quest.goal else [])], "Add it under [endings]."),
    }
    for path, key, name in mentions:
        if key in _TESTS and _is_about_a_counter(name, facts, quest):
            _check_comparison(source, quest, name, path)
        elif key in ("sets", "reveals", "clears", "gives", "spends") and name in quest.counters:
            source.error(path, f"“{name}” is a counter.", f"Change it with adds = {{ {name} = 1 }}, or with -1.")
        elif key in wanted and name not in wanted[key][1]:
            noun, known, fix = wanted[key]
            source.unknown(path, noun, name, known, fix)
        elif key in ("sets", "reveals") and (name in quest.items or name in quest.characters or name.startswith("#")):
            source.error(
                path,
                f"“{name}” cannot be a flag.",
                "Give the flag a name of its own. To hand over an item, use “gives”.",
            )
    _check_directions(source, quest)
    for path, table in tables_in(quest, ()):
        for name in getattr(table, "adds", {}).keys() - quest.counters.keys():
            source.unknown((*path, "adds", name), "counter", name, quest.counters, _NEW_COUNTER)


def _is_about_a_counter(test: str, facts: Collection[str], quest: QuestFile) -> bool:
    """Return whether a test compares a counter. A quest with no counters may have a flag that looks so."""
    found = COMPARISON.fullmatch(test)
    if found and found[1] in quest.counters:
        return True
    return test not in facts and (test in quest.counters or any(sign in test for sign in "<>=≤≥≠"))


def _check_comparison(source: TomlSource, quest: QuestFile, test: str, path: KeyPath) -> None:
    if not (found := COMPARISON.fullmatch(test)):
        name = next((name for name in quest.counters if test.startswith(name)), "coins")
        fix = f'Write a counter, one of < <= == != >= >, and a whole number, as in "{name} >= 3".'
        source.error(path, f"“{test}” is no comparison.", fix)
    elif found[1] not in quest.counters:
        source.unknown(path, "counter", found[1], quest.counters, _NEW_COUNTER)


def _check_ids_differ(source: TomlSource, quest: QuestFile) -> None:
    first: dict[str, str] = {}
    for section in _SECTIONS:
        for name in getattr(quest, section):
            if first.setdefault(name, section) != section:
                source.error((section, name), f"“{name}” is already an id under [{first[name]}].", "Choose another.")
    if quest.goal and "goal" in quest.endings:
        source.error(("endings", "goal"), "“goal” is already the id of [goal].", "Choose another.")


def _check_directions(source: TomlSource, quest: QuestFile) -> None:
    for name, room in quest.rooms.items():
        seen = set()
        for word in room.exits:
            path, direction = ("rooms", name, "exits", word), Direction.parse(word)
            if english := FOREIGN_DIRECTIONS.get(word.casefold()):
                source.error(path, f"There is no direction “{word}”.", f"Keys are in English: write “{english}”.")
            elif direction is None:
                source.unknown(path, "direction", word, list(Direction), f"Use {listed(Direction, 'or')}.")
            elif direction in seen:
                source.error(path, f"This room already has an exit {direction}.", "Keep one of the two.")
            seen.add(direction)
    for name, monster in quest.monsters.items():
        if monster.room in quest.rooms:
            exits = [way for word in quest.rooms[monster.room].exits if (way := Direction.parse(word))]
            for word in each(monster.guards):
                if Direction.parse(word) not in exits:
                    fix = "Name the direction of an exit from its room."
                    source.unknown(("monsters", name, "guards"), "exit", word, exits, fix)
