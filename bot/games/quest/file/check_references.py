"""Checks that every name in a quest stands for something of the right kind."""

from collections.abc import Collection

from bot.engine import N_, Direction, _, listed
from bot.engine.direction import FOREIGN_DIRECTIONS
from bot.games.quest.file.compile_conditions import COMPARISON
from bot.games.quest.file.spec import QuestFile, each
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.file.walk import strings_in, tables_in

_SECTIONS = ("items", "characters", "riddles", "monsters", "hazards", "counters")
_TESTS = ("needs", "unless", "any")
_NEW_COUNTER = N_("Add it under [counters].")


def check_references(source: TomlSource, quest: QuestFile) -> None:
    _check_ids_differ(source, quest)
    mentions = list(strings_in(quest, ()))
    portable = {name for name, item in quest.items.items() if not item.fixed}
    things = {*quest.items, *quest.characters, *quest.monsters}
    flags = {name for _path, key, name in mentions if key in ("sets", "reveals")} - things
    facts = {*portable, *flags, *quest.riddles, *quest.monsters, *quest.hazards}
    rooms = (_("room"), quest.rooms, _("Add it under [rooms], or name one that is there."))
    carried = (_("item to carry"), portable, _("Add it under [items], and do not make it fixed."))
    tested = (_("item or flag"), facts, _("Add it under [items], or have something set it."))
    wanted: dict[str, tuple[str, Collection[str], str]] = {
        **dict.fromkeys(("start", "in", "to", "goes", "reach", "exits"), rooms),
        **dict.fromkeys(("spends", "gives", "holding", "carrying"), carried),
        **dict.fromkeys(_TESTS, tested),
        "item": (_("item"), quest.items, _("Add it under [items].")),
        "on": (_("item, character or monster"), things, _("Add it, or leave “on” out.")),
        "clears": (_("flag"), flags, _("Only a flag that something sets can be cleared.")),
        "ends": (_("ending"), [*quest.endings, *(["goal"] if quest.goal else [])], _("Add it under [endings].")),
    }
    for path, key, name in mentions:
        if key in _TESTS and _is_about_a_counter(name, facts, quest):
            _check_comparison(source, quest, name, path)
        elif key in ("sets", "reveals", "clears", "gives", "spends") and name in quest.counters:
            source.error(
                path,
                _("“{name}” is a counter.", name=name),
                _("Change it with adds = {{ {name} = 1 }}, or with -1.", name=name),
            )
        elif key in wanted and name not in wanted[key][1]:
            noun, known, fix = wanted[key]
            source.unknown(path, noun, name, known, fix)
        elif key in ("sets", "reveals") and (name in quest.items or name in quest.characters or name.startswith("#")):
            source.error(
                path,
                _("“{name}” cannot be a flag.", name=name),
                _("Give the flag a name of its own. To hand over an item, use “gives”."),
            )
    _check_directions(source, quest)
    for path, table in tables_in(quest, ()):
        for name in getattr(table, "adds", {}).keys() - quest.counters.keys():
            source.unknown((*path, "adds", name), _("counter"), name, quest.counters, _(_NEW_COUNTER))


def _is_about_a_counter(test: str, facts: Collection[str], quest: QuestFile) -> bool:
    """Return whether a test compares a counter. A quest with no counters may have a flag that looks so."""
    found = COMPARISON.fullmatch(test)
    if found and found[1] in quest.counters:
        return True
    return test not in facts and (test in quest.counters or any(sign in test for sign in "<>=≤≥≠"))


def _check_comparison(source: TomlSource, quest: QuestFile, test: str, path: KeyPath) -> None:
    if not (found := COMPARISON.fullmatch(test)):
        name = next((name for name in quest.counters if test.startswith(name)), "coins")
        fix = _('Write a counter, one of < <= == != >= >, and a whole number, as in "{name} >= 3".', name=name)
        source.error(path, _("“{test}” is no comparison.", test=test), fix)
    elif found[1] not in quest.counters:
        source.unknown(path, _("counter"), found[1], quest.counters, _(_NEW_COUNTER))


def _check_ids_differ(source: TomlSource, quest: QuestFile) -> None:
    first: dict[str, str] = {}
    for section in _SECTIONS:
        for name in getattr(quest, section):
            if first.setdefault(name, section) != section:
                source.error(
                    (section, name),
                    _("“{name}” is already an id under [{first}].", name=name, first=first[name]),
                    _("Choose another."),
                )
    if quest.goal and "goal" in quest.endings:
        source.error(("endings", "goal"), _("“goal” is already the id of [goal]."), _("Choose another."))


def _check_directions(source: TomlSource, quest: QuestFile) -> None:
    for name, room in quest.rooms.items():
        seen = set()
        for word in room.exits:
            path, direction = ("rooms", name, "exits", word), Direction.parse(word)
            if english := FOREIGN_DIRECTIONS.get(word.casefold()):
                source.error(
                    path,
                    _("There is no direction “{word}”.", word=word),
                    _("Keys are in English: write “{english}”.", english=english),
                )
            elif direction is None:
                source.unknown(
                    path, _("direction"), word, list(Direction), _("Use {items}.", items=listed(Direction, "or"))
                )
            elif direction in seen:
                source.error(
                    path,
                    _("This room already has an exit {direction}.", direction=direction),
                    _("Keep one of the two."),
                )
            seen.add(direction)
    for name, monster in quest.monsters.items():
        if monster.room in quest.rooms:
            exits = [way for word in quest.rooms[monster.room].exits if (way := Direction.parse(word))]
            for word in each(monster.guards):
                if Direction.parse(word) not in exits:
                    fix = _("Name the direction of an exit from its room.")
                    source.unknown(("monsters", name, "guards"), _("exit"), word, exits, fix)
