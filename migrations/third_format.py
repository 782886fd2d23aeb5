"""Rewrites the rows that SQL alone cannot bring to the third format. It runs once, after `0003_third_format.sql`.

The first format stored English words where later ones store keys, and the second stored a story's saves uncompressed.
Like a released SQL file, this is never edited. So it spells out all that it needs, and imports no game.
"""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from bot.storage.database import Columns, Transaction, placeholders

Json = Any

_PAGE_SIZE = 200  # rows
_SAVE_KEY: Columns = (("id", int),)
_TURN_KEY: Columns = (("save_id", int), ("number", int))
_FILE_KEY: Columns = (("owner_id", int), ("world_hash", str), ("name", str))

_BATTLE_KEYS = {
    "a gatling burst": "gatling",
    "a sneak attack": "sneak",
    "a sunbeam": "sunbeam",
    "a clanging headbutt": "headbutt",
    "a steam blaster": "steam",
    "a lit firecracker": "firecracker",
    "the great gavel": "gavel",
    "a full watering can": "water",
    "a bag of bone meal": "bone_meal",
    "a jar of sunshine": "sunshine",
    "a packet of plant food": "food",
    "a hamper left by the neighbours": "hamper",
}
_GRADES = {"a forced gamble": "gamble", "a needless risk": "needless"}
_REMARKS = {"That was bad luck": "unlucky", "There was a better": "mistake", "Luck had": "won", "Every step": "won"}
_PARTY_EVENTS = {"passed": "passed", "skipped": "skipped", "ended": "ended", "looked": "cheated"}
_PERMISSIONS = {"View Channel": "view_channel", "Send Messages": "send_messages", "Embed Links": "embed_links"}


async def rewrite_rows(tx: Transaction) -> None:
    # Only the old words have a space in them, but for the names of a few perks and of one class.
    battles = "save_id IN (SELECT id FROM saves WHERE game = 'pvz') AND events LIKE '% %'"
    await _rewrite(tx, "turns", _TURN_KEY, "events", battles, _battle_events)
    await _rewrite(tx, "saves", _SAVE_KEY, "debrief", "debrief LIKE '% %'", _grades)
    await _rewrite(tx, "saves", _SAVE_KEY, "debrief", "debrief LIKE '% %' AND game = 'wumpus'", _remark)
    await _rewrite(tx, "parties", _SAVE_KEY, "deed", "deed <> '' AND deed NOT LIKE '{%'", _party_event)
    await _rewrite(tx, "daily_posts", (("guild_id", int),), "fault", "fault LIKE '%.'", _post_fault)
    await _rewrite_quests(tx)
    await _add_question_ids(tx)
    await _compress_story_saves(tx)


async def _rewrite(
    tx: Transaction, table: str, key: Columns, column: str, where: str, change: Callable[[str], str], *values: str
) -> None:
    """Apply `change` to one column of the rows that `where` picks, a page at a time. A damaged row stays as it is."""
    names = ", ".join(name for name, _type in key)
    same_row = " AND ".join(f"{table}.{name} = batch.new_{name}" for name, _type in key)
    batch = (*((f"new_{name}", kind) for name, kind in key), ("new_value", str))
    select = f"SELECT {names}, {column} FROM {table} WHERE ({where}) AND ({names}) > ({placeholders(key)})"
    last: list[object] = [-1 if kind is int else "" for _name, kind in key]
    while rows := await tx.query(f"{select} ORDER BY {names} LIMIT {_PAGE_SIZE}", *values, *last):
        changed = []
        for *last, stored in rows:
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                changed.append((*last, change(stored)))
        await tx.query_batch(f"UPDATE {table} SET {column} = new_value FROM batch WHERE {same_row}", batch, changed)


def _battle_events(stored: str) -> str:
    for words, key in _BATTLE_KEYS.items():
        stored = stored.replace(f'"{words}"', f'"{key}"')
    return stored


def _grades(stored: str) -> str:
    debrief = json.loads(stored)
    return _encode(debrief | {"grades": [_GRADES.get(grade, grade) for grade in debrief.get("grades", ())]})


def _remark(stored: str) -> str:
    debrief = json.loads(stored)
    [key] = (key for start, key in _REMARKS.items() if debrief["remark"].startswith(start))
    return _encode(debrief | {"remark": key})


def _party_event(words: str) -> str:
    if vote := re.fullmatch(r"proposed (.*), which won with ([\d,]+) votes?", words, re.DOTALL):
        return _encode({"kind": "chose", "action": vote[1], "votes": int(vote[2].replace(",", ""))})
    verb, _space, label = words.partition(" ")
    return _encode({"kind": "chose", "action": label} if verb == "chose" else {"kind": _PARTY_EVENTS[verb]})


def _post_fault(sentence: str) -> str:
    if refused := re.match(r"Discord refused it, with error (\d+)", sentence):
        return f"refused {refused[1]}"
    lacking = [flag for name, flag in _PERMISSIONS.items() if name in sentence]
    return f"lacks {','.join(lacking)}" if lacking else "gone"


async def _rewrite_quests(tx: Transaction) -> None:
    for (world_hash,) in await tx.query("SELECT DISTINCT world_hash FROM saves WHERE game = 'quest'"):
        [(parsed,)] = await tx.query("SELECT parsed FROM worlds WHERE hash = ?", world_hash)
        with suppress(ValueError, LookupError, TypeError):  # a damaged quest, whose games cannot open anyway
            quest = json.loads(bytes(parsed))["quest"]
            on_quest = "game = 'quest' AND world_hash = ?"
            ended = f"{on_quest} AND state LIKE '%\"cause\"%'"
            fights = f"save_id IN (SELECT id FROM saves WHERE {on_quest}) AND events LIKE '%\"Fought\"%'"
            await _rewrite(tx, "saves", _SAVE_KEY, "state", ended, partial(_quest_ending, quest), world_hash)
            await _rewrite(tx, "turns", _TURN_KEY, "events", fights, partial(_quest_fights, quest), world_hash)


def _quest_ending(quest: Json, stored: str) -> str:
    state = json.loads(stored)
    won, cause = state["ending"]["won"], state["ending"]["cause"]
    endings: dict[str, Json] = {}
    for key, thing in quest.get("things", {}).items():
        if thing.get("hp"):
            endings[f"felled by the {thing['name']}"] = {"defeat": "felled", "by": key}
    for key, hazard in quest.get("hazards", {}).items():
        endings |= {f"{defeat} the {hazard['name']}": {"defeat": defeat, "by": key} for defeat in ("missed", "met")}
    endings |= {outcome["name"]: {"outcome": index} for index, outcome in enumerate(quest.get("outcomes", ()))}
    return _encode(state | {"ending": {"won": won, **endings[cause]}})


def _quest_fights(quest: Json, stored: str) -> str:
    things, events = quest["things"], json.loads(stored)
    monsters = {thing["name"]: key for key, thing in things.items() if thing.get("hp")}
    weapons = {f"the {thing['name']}": key for key, thing in things.items() if thing["kind"] == "item"}
    for fight in (event for event in events if event["type"] == "Fought"):
        if not things.get(fight["foe"], {}).get("hp"):
            fight["foe"] = monsters[fight["foe"]]
        fight["dealt"]["attack"] = weapons.get(fight["dealt"]["attack"], fight["dealt"]["attack"])
        if fight["taken"]["attack"]:
            fight["taken"]["attack"] = "#special"
    return _encode(events)


async def _add_question_ids(tx: Transaction) -> None:
    """Give each reported answer its question's id, by copying its turn's events and then cutting them down to that."""
    await tx.query(
        "UPDATE reported_answers SET question_id = turns.events FROM turns, saves WHERE saves.game = 'quest'"
        " AND saves.id = turns.save_id AND turns.save_id = reported_answers.save_id AND turns.number ="
        " reported_answers.turn AND turns.events LIKE '%\"riddle\"%'"
    )
    key = (("save_id", int), ("turn", int))
    await _rewrite(tx, "reported_answers", key, "question_id", "question_id <> ''", _riddle_in)


def _riddle_in(events: str) -> str:
    return "".join(event.get("riddle", "") for event in json.loads(events))


async def _compress_story_saves(tx: Transaction) -> None:
    with_files = "SELECT hash, substr(parsed, 1, 17) FROM worlds WHERE hash IN (SELECT world_hash FROM files)"
    for world_hash, start in await tx.query(with_files):
        if bytes(start) in (b'{"format":"zcode"', b'{"format":"glulx"'):
            await _rewrite(tx, "files", _FILE_KEY, "data", "world_hash = ? AND name LIKE 'save %'", _gzip, world_hash)


def _gzip(stored: str) -> str:
    return b64encode(zlib.compress(b64decode(stored), wbits=31)).decode()


def _encode(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
