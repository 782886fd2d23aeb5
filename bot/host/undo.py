"""Goes back to an earlier state of a game. The row of each turn keeps the state before it, for as long as needed."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Refused, _, ngettext
from bot.host.session import UNDO, GameSession, decode_state
from bot.storage.database import Connection, Write
from bot.storage.tables import turns
from bot.storage.tables.turns import TurnRow

TRIM_INTERVAL = 8  # turns between one deletion of old states and the next
_REWIND = "to "


class Undone(Struct, frozen=True):
    """Holds the result of an undo or a rewind."""

    action: Action  # as it is stored
    state: Any
    writes: tuple[Write, ...] = ()


def rewind_to(turn: int) -> Action:
    """Return the action that takes a shared game back to the card that showed this turn."""
    return Action(UNDO.verb, f"{_REWIND}{turn}")


def count_of(undo: Action) -> int:
    """Return how many turns an undo takes back: 5 for `undo 5`, and otherwise 1."""
    first_word = undo.words.partition(" ")[0]
    return max(1, int(first_word)) if first_word.isdecimal() else 1


async def go_back(db: Connection, session: GameSession, action: Action) -> Undone:
    """Return the state that an undo or a rewind leads to, or raise `Refused` if it cannot be reached."""
    save = session.save
    if not session.allows_undo:
        raise Refused(_("There is no undo in this game."))
    if save.is_shared and action.words.startswith(_REWIND):
        turn = int(action.words.removeprefix(_REWIND))
        if not 0 <= turn < save.turn:
            raise Refused(_("Give an earlier turn. The card is on turn {turn}, and the first is 0.", turn=save.turn))
        return Undone(action, await _state_before(db, session, turn + 1))
    count = count_of(action)
    numbers = await turns.undoable(db, save.id, min(count, save.turn))
    if not numbers:
        raise Refused(_("There is no turn to take back."))
    if len(numbers) < count:
        raise Refused(
            ngettext("Only {count} turn can be taken back.", "Only {count} turns can be taken back.", len(numbers))
        )
    taken_back = turns.take_back(save.id, numbers[-1], save.turn, keep_states=save.is_shared)
    stored_as = UNDO if count == 1 else Action(UNDO.verb, str(count))
    return Undone(stored_as, await _state_before(db, session, numbers[-1]), (taken_back,))


def history_writes(before: GameSession, action: Action, row: TurnRow) -> list[Write]:
    """Return the writes that add a turn to the history, with the state before it if the game can return there.

    A shared game keeps every state, for a rewind. Any other keeps only those that Undo can reach.
    """
    save, depth = before.save, before.game.undo_depth
    is_undo = action.verb == UNDO.verb and not action.words.startswith(_REWIND)
    if not before.allows_undo or (is_undo and not save.is_shared):
        return [turns.add(row)]
    writes = [turns.add(replace(row, state_before=save.state, state_format=save.state_format, undone=int(is_undo)))]
    if depth and not save.is_shared and row.number % TRIM_INTERVAL == 0:
        writes.append(turns.forget_undo(save.id, kept=depth))
    return writes


async def _state_before(db: Connection, session: GameSession, number: int) -> Any:
    rows = await turns.between(db, session.save.id, number, number)
    if not rows or rows[0].state_before is None:
        raise Refused(_("That turn is no longer kept. Choose a later one."))
    return decode_state(session.save.id, session.game, rows[0].state_before, rows[0].state_format)
