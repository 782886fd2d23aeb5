"""Removes a player's own words from the text of the stories that they played in parties.

A story repeats what is typed: a word that it does not know, a remark, or a name on every later turn. The rest of its
text is the party's transcript, and stays.
"""

import re
from collections.abc import Sequence

import msgspec

from bot.storage.database import Connection, Row

REMOVED = "…"
_WORD = re.compile(r"\w{2,}")
_SENTENCE_WORDS = 3  # a typed line of this many words is removed wherever it is repeated whole


async def forget(tx: Connection, player_id: int) -> None:
    """Remove the echoes of what a player typed. Call it while their turns still say whose they are."""
    stories = await tx.query(
        "SELECT saves.id, state FROM party_members JOIN saves ON saves.id = party_members.party_id"
        " WHERE party_members.player_id = ? AND game = 'story'",
        player_id,
    )
    for save_id, state in stories:
        sql = "SELECT number, actor_id, action, events FROM turns WHERE save_id = ? ORDER BY number"
        turns = await tx.query(sql, save_id)
        if echo := _own_words(turns, player_id, state):
            await _remove(tx, save_id, state, turns, echo)


def _own_words(turns: Sequence[Row], player_id: int, state: str) -> re.Pattern[str] | None:
    """Return a pattern for the player's sentences, and for the words that came into the game only by their typing."""
    seen, own = set(_decoded(state).get("words", "").split()), set()
    for _number, actor_id, action, events in turns:
        line = action.removeprefix("> ").casefold() if action.startswith(("> ", "save ")) else ""
        typed = _WORD.findall(line)
        if actor_id == player_id:
            own.update(set(typed) - seen)
            if len(typed) >= _SENTENCE_WORDS:
                own.update((line, line.partition(" ")[2]))  # with and without its verb, as in "say …"
        printed = " ".join(event.get("text", "") for event in msgspec.json.decode(events))
        seen.update(typed, _WORD.findall(printed.casefold()))
    longest_first = sorted(own, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE) if own else None


async def _remove(tx: Connection, save_id: int, state: str, turns: Sequence[Row], echo: re.Pattern[str]) -> None:
    for number, _actor_id, action, stored in turns:
        events = msgspec.json.decode(stored)
        cleaned = [_without_echoes(event, echo) for event in events]
        if cleaned != events:
            sql = "UPDATE turns SET events = ? WHERE save_id = ? AND number = ?"
            await tx.query(sql, msgspec.json.encode(cleaned).decode(), save_id, number)
        # States are large, so only those that can hold an echo are read. A turn with no text shows an earlier turn's.
        if (
            cleaned != events
            or action.startswith(("> save ", "save "))
            or not any(event["type"] == "Printed" for event in events)
        ):
            await _clean_state_before(tx, save_id, number + 1, echo)
    for (name,) in await tx.query("SELECT name FROM files WHERE save_id = ?", save_id):
        label, tab, given = name.partition("\t")  # what follows is a name that a player gave to a save
        sql = "UPDATE files SET name = ? WHERE save_id = ? AND name = ?"
        await tx.query(sql, label + tab + echo.sub(REMOVED, given), save_id, name)
    await tx.query("UPDATE saves SET state = ?, revision = revision + 1 WHERE id = ?", _cleaned(state, echo), save_id)
    await tx.query("UPDATE parties SET previous_state = NULL WHERE id = ?", save_id)


async def _clean_state_before(tx: Connection, save_id: int, number: int, echo: re.Pattern[str]) -> None:
    where = "WHERE save_id = ? AND number = ? AND state_before IS NOT NULL"
    for (state,) in await tx.query(f"SELECT state_before FROM turns {where}", save_id, number):
        await tx.query(f"UPDATE turns SET state_before = ? {where}", _cleaned(state, echo), save_id, number)


def _cleaned(state: str, echo: re.Pattern[str]) -> str:
    fields = _decoded(state)
    return msgspec.json.encode(_without_echoes(fields, echo)).decode() if fields else state


def _without_echoes(fields: dict[str, str], echo: re.Pattern[str]) -> dict[str, str]:
    """Return a story's state or event without the echoes in the parts that players see."""
    cleaned = {name: echo.sub(REMOVED, fields[name]) for name in ("text", "status", "last_line") if name in fields}
    return {name: value for name, value in fields.items() if name != "saves"} | cleaned  # `save` lists them again


def _decoded(state: str) -> dict[str, str]:
    try:
        return msgspec.json.decode(state, type=dict)
    except msgspec.DecodeError:  # a damaged save must not keep anyone from deleting their data
        return {}
