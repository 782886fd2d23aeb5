"""A save opened for play: its game, its world and its state, and the turns that lead on from it."""

import asyncio
import secrets
from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.dice import Dice
from bot.engine.game import Debrief, Setup, Step, Turn
from bot.engine.screen import Ticket
from bot.engine.world import World
from bot.games import REGISTRY, AnyGame, load_game
from bot.host.catalog import MapChoice
from bot.host.visit import Services, Visit
from bot.storage.database import Connection
from bot.storage.tables import saves, turns
from bot.storage.tables.changes import Change
from bot.storage.tables.saves import DamagedSave, Save, Status
from bot.storage.tables.turns import TurnRow

START, UNDO = Action("start"), Action("undo")


class Sitting(Struct, frozen=True):
    save: Save
    game: AnyGame
    world: World
    state: Any

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.save.id, self.save.turn)

    @property
    def playing(self) -> bool:
        return self.save.status is Status.PLAYING

    @property
    def debrief(self) -> Debrief:
        return msgspec.json.decode(self.save.debrief, type=Debrief) if self.save.debrief else Debrief()

    def revised(self, **columns: object) -> "Sitting":
        """The next revision of the save, with the same state."""
        return replace(self, save=replace(self.save, revision=self.save.revision + 1, **columns))

    def narrate(self, events: Sequence[Any]) -> Sequence[str]:
        return self.game.narrate(self.world, events, self.save.name)

    def retell(self, row: TurnRow) -> Sequence[str]:
        if row.action == UNDO.verb:
            return (f"{self.save.name} takes back a turn.",)
        return self.narrate(self._decode(row.events, list[self.game.event_type]))  # type: ignore[name-defined]

    async def recall(self, db: Connection, count: int) -> list[str]:
        """What happened in the last few turns."""
        rows = await turns.between(db, self.save.id, self.save.turn - count + 1, self.save.turn)
        return [line for row in rows for line in self.retell(row)]

    async def history(self, db: Connection) -> list[Turn[Any]]:
        """Every turn, for a game whose coach works from them; none for the others."""
        if not self.game.about.reviewed:
            return []
        rows = await turns.between(db, self.save.id, 0, self.save.turn)
        if len(rows) <= self.save.turn:
            raise Refused("This game ended so long ago that its turns are no longer kept.")
        events = list[self.game.event_type]  # type: ignore[name-defined]
        return [Turn(Action.parse(row.action), self._decode(row.events, events)) for row in rows]

    def _decode(self, stored: str, kind: Any) -> Any:
        return _decode(self.save.id, stored, kind)


class Played(Struct, frozen=True):
    """A turn that is worked out, and real once its change is committed."""

    sitting: Sitting
    happened: Sequence[str]
    change: Change


async def sit(services: Services, save: Save) -> Sitting:
    known = (save.game, save.mode) in REGISTRY and save.state_format == saves.STATE_FORMAT
    if not known or save.status is Status.DAMAGED:
        raise DamagedSave(save.id)
    game = load_game(save.game, save.mode)
    try:
        world = await services.shelf.world(save.world_hash)
    except ValueError as error:  # its world is missing, or cannot be read
        raise DamagedSave(save.id) from error
    return Sitting(save, game, world, _decode(save.id, save.state, game.state_type))


def secret_dice() -> Dice:
    """Dice that `/play seed` cannot reach, since a chosen seed is a plain number."""
    return Dice(f"secret-{secrets.token_hex(16)}")


async def deal(visit: Visit, game: AnyGame, where: MapChoice, setup: Setup, name: str, **columns: Any) -> Played:
    """Open a new game for the visitor. `columns` are further fields of its save."""
    world = await visit.services.shelf.world(where.world_hash)
    step = await asyncio.to_thread(_start, game, world, where.name, setup)
    columns.setdefault("player_id", visit.visitor.id)
    save = Save(
        **columns,
        id=saves.new_id(visit.services.clock()),
        game=game.about.name,
        mode=game.about.mode,
        map_name=where.name,
        map_guild_id=where.guild_id,
        world_hash=where.world_hash,
        started_at=visit.now,
        played_at=visit.now,
        name=name,
        state=_encode(step.state),
        status=_status(game, world, step.state),
    )
    opening = TurnRow(save.id, 0, visit.visitor.id, visit.visitor.request, str(START), _encode(step.events))
    sitting = Sitting(save, game, world, step.state)
    return Played(sitting, sitting.narrate(step.events), Change(save, opening))


async def advance(visit: Visit, sitting: Sitting, action: Action, step: Step[Any, Any]) -> Played:
    """The turn in which `action` led to `step`."""
    game, world = sitting.game, sitting.world
    before = sitting.save.state if game.allows_undo(world) else None
    after, row = _next_turn(visit, sitting, action, step, before)
    if not after.playing and game.about.reviewed:
        history = [*await sitting.history(visit.db), Turn(action, step.events)]
        debrief = await asyncio.to_thread(game.debrief, world, step.state, history)
        after = replace(after, save=replace(after.save, debrief=_encode(debrief)))
    return Played(after, after.narrate(step.events), Change(after.save, row))


async def take_back(visit: Visit, sitting: Sitting) -> Played:
    """A turn that restores the state before the last one not yet taken back."""
    if not sitting.game.allows_undo(sitting.world):
        raise Refused("There is no undo in this game.")
    last = await turns.last_undoable(visit.db, sitting.save.id)
    if last is None or last.state_before is None:
        raise Refused("There is no turn to take back.")
    state = _decode(sitting.save.id, last.state_before, sitting.game.state_type)
    after, row = _next_turn(visit, sitting, UNDO, Step(state, ()), None)
    return Played(after, after.retell(row), Change(after.save, row, undone=last.number))


def _next_turn(
    visit: Visit, sitting: Sitting, action: Action, step: Step[Any, Any], before: str | None
) -> tuple[Sitting, TurnRow]:
    old, visitor = sitting.save, visit.visitor
    save = replace(
        old,
        revision=old.revision + 1,
        turn=old.turn + 1,
        state=_encode(step.state),
        status=_status(sitting.game, sitting.world, step.state),
        played_at=visit.now,
    )
    row = TurnRow(save.id, save.turn, visitor.id, visitor.request, str(action), _encode(step.events), before)
    return Sitting(save, sitting.game, sitting.world, step.state), row


def _start(game: AnyGame, world: World, map_name: str, setup: Setup) -> Step[Any, Any]:
    if reason := game.unsuited(world):
        raise Refused(f"{game.about.title} cannot be played on {map_name}. {reason}")
    return game.start(world, setup)


def _status(game: AnyGame, world: World, state: Any) -> Status:
    ending = game.ending(world, state)
    return Status.PLAYING if ending is None else Status.WON if ending.won else Status.LOST


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode(save_id: int, stored: str, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(stored)
    except msgspec.DecodeError as error:
        raise DamagedSave(save_id) from error


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)
