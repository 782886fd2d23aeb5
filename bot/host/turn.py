"""Working out a turn, for one player or for a party. Nothing here writes: the caller commits the result."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import (
    Action,
    AnyGame,
    Aside,
    Badge,
    Dice,
    NeedsFiles,
    Refused,
    Setup,
    Step,
    StoredFiles,
    Turn,
    _,
    ngettext,
)
from bot.host.catalog import start_game
from bot.host.maps import MapChoice, content_of
from bot.host.request import Request
from bot.host.session import REWIND, START, UNDO, GameSession, decode_state, encode, undo_count, with_allowed_name
from bot.host.spoilers import require_fair_play
from bot.storage.database import Write
from bot.storage.tables import saves, turns
from bot.storage.tables.changes import Change
from bot.storage.tables.files import Folder
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.turns import TurnRow
from bot.workers.jobs import USUAL_LIMITS, Limits

T = TypeVar("T")

UNDO_SLACK = 8  # turns between one clearing of old undo states and the next


class PendingTurn(Struct, frozen=True):
    """A turn that is worked out, and real once its change is committed."""

    session: GameSession
    happened: Sequence[str]
    change: Change
    events: Sequence[Any] = ()
    badges: tuple[Badge, ...] = ()  # those that it earns

    def with_writes(self, *writes: Write) -> "PendingTurn":
        return replace(self, change=replace(self.change, writes=(*self.change.writes, *writes)))


# How a feature hears of every turn, opening and quitting, and adds rows to its commit.
TurnHook = Callable[[Request, PendingTurn], Awaitable[PendingTurn]]


def secret_dice() -> Dice:
    """Dice that `/play seed` cannot reach, since a chosen seed is a plain number."""
    return Dice(f"secret-{secrets.token_hex(16)}")


async def new_session(request: Request, game: AnyGame, where: MapChoice, setup: Setup, **columns: Any) -> PendingTurn:
    """Open a new game. `columns` are further fields of its save, such as `name`."""
    caller, content = request.caller, await content_of(request.services, where)
    await require_fair_play(request, game, content, where)
    folder = Folder(
        columns.setdefault("player_id", caller.id), saves.new_id(request.services.clock()), where.world_hash
    )
    opening_turn = partial(start_game, game, content, where.name, setup)
    step = await _call(request, folder, 0, opening_turn, _turn_limits(game) or USUAL_LIMITS)
    save = Save(
        **columns,
        id=folder.save_id,
        game=game.about.name,
        mode=game.about.mode,
        map_name=where.name,
        map_guild_id=where.guild_id,
        world_hash=where.world_hash,
        started_at=request.now,
        played_at=request.now,
        state=encode(step.state),
        state_format=game.state_version,
        status=_status(game, content, step.state),
    )
    opening = TurnRow(save.id, 0, caller.id, caller.request, str(START), encode(step.events))
    session = with_allowed_name(request, GameSession(save, game, content, step.state))
    change = Change(save, opening, folder.writes(step.files))
    return await _with_hooks(request, PendingTurn(session, session.narrate(step.events), change, step.events))


async def play_turn(request: Request, session: GameSession, action: Action) -> PendingTurn | Aside:
    if action.verb == UNDO.verb:
        return await _undo(request, session, undo_count(action))
    require_playing(session)
    game, content = session.game, session.content
    folder = Folder(session.save.player_id, session.save.id, session.save.world_hash)
    rules = partial(game.play, content, session.state, action)
    step = await _call(request, folder, session.save.turn + 1, rules, _turn_limits(game))
    if isinstance(step, Aside):
        return step
    after, row = _next_turn(request, session, action, step)
    writes = folder.writes(step.files) if step.files else ()
    if session.allows_undo:
        row = replace(row, state_before=session.save.state, state_format=session.save.state_format)
        if game.undo_depth and row.number % UNDO_SLACK == 0 and not session.is_shared:
            writes += (turns.forget_undo(row.save_id, game.undo_depth),)
    if not after.playing and game.about.reviewed:
        history = [*await session.history(request.db), Turn(action, step.events)]
        debrief = await request.run(game.debrief, content, step.state, history)
        after = replace(after, save=replace(after.save, debrief=encode(debrief)))
    happened = (*after.echo(row), *after.narrate(step.events))
    return await _with_hooks(request, PendingTurn(after, happened, Change(after.save, row, writes), step.events))


async def quit_game(request: Request, session: GameSession) -> PendingTurn:
    require_playing(session)
    after = session.revised(status=Status.QUIT, played_at=request.now)
    # One turn stays for Undo, in case the game is resumed. The states of the others would stay for ever.
    change = Change(after.save, writes=(turns.forget_undo(after.save.id, kept=1),))
    return await _with_hooks(request, PendingTurn(after, (), change))


async def turn_to_undo(request: Request, session: GameSession, count: int = 1) -> int:
    """Return the number of the earliest of the last `count` turns that are not yet taken back."""
    _require_undo(session)
    numbers = await turns.undoable(request.db, session.save.id, min(count, session.save.turn))
    if not numbers:
        raise Refused(_("There is no turn to take back."))
    if len(numbers) < count:
        raise Refused(
            ngettext("Only {count} turn can be taken back.", "Only {count} turns can be taken back.", len(numbers))
        )
    return numbers[-1]


async def rewind(request: Request, session: GameSession, number: int) -> PendingTurn:
    """Return to the state that the card showed on an earlier turn. This is a turn too, which Undo can take back."""
    _require_undo(session)
    save = session.save
    if not 0 <= number < save.turn:
        raise Refused(_("Give an earlier turn. The card is on turn {turn}, and the first is 0.", turn=save.turn))
    state = await _state_before(request, session, number + 1)
    after, row = _next_turn(request, session, Action(UNDO.verb, f"{REWIND} {number}"), Step(state))
    row = replace(row, state_before=save.state, state_format=save.state_format)
    return await _with_hooks(request, PendingTurn(after, after.retell(row), Change(after.save, row)))


def _require_undo(session: GameSession) -> None:
    if not session.allows_undo:
        raise Refused(_("There is no undo in this game."))


def require_playing(session: GameSession) -> None:
    if session.playing:
        return
    if session.save.player_id is None:
        raise Refused(_("This game is over."))
    if session.save.status is Status.QUIT:
        raise Refused(_("You quit this game. Resume it, or start another with /play."))
    if session.allows_undo:
        raise Refused(_("This game is over. Take back the last turn with Undo, or start another with /play."))
    raise Refused(_("This game is over. Start another with /play."))


def _turn_limits(game: AnyGame) -> Limits | None:
    return Limits(seconds=game.turn_seconds, caches=True) if game.turn_seconds else None


async def _call(request: Request, folder: Folder, turn: int, rules: Callable[..., T], limits: Limits | None) -> T:
    """In a worker, if there are limits. Few turns need the player's files, so they are read only on request."""
    try:
        return await request.run(rules, limits=limits) if limits else rules()
    except NeedsFiles:
        rules = partial(rules, files=StoredFiles(await folder.read(request.db.long_reads), turn))
    return await request.run(rules, limits=limits) if limits else rules()


async def _undo(request: Request, session: GameSession, count: int) -> PendingTurn:
    save, first = session.save, await turn_to_undo(request, session, count)
    action = UNDO if count == 1 else Action(UNDO.verb, str(count))
    after, row = _next_turn(request, session, action, Step(await _state_before(request, session, first)))
    if session.is_shared:
        row = replace(row, state_before=save.state, state_format=save.state_format, undone=1)
    taken_back = turns.take_back(save.id, first, save.turn, keep_states=session.is_shared)
    return await _with_hooks(request, PendingTurn(after, after.retell(row), Change(after.save, row, (taken_back,))))


async def _state_before(request: Request, session: GameSession, number: int) -> Any:
    rows = await turns.between(request.db, session.save.id, number, number)
    if not rows or rows[0].state_before is None:
        raise Refused(_("That turn is no longer kept. Choose a later one."))
    return decode_state(session.save.id, session.game, rows[0].state_before, rows[0].state_format)


def _next_turn(
    request: Request, session: GameSession, action: Action, step: Step[Any, Any]
) -> tuple[GameSession, TurnRow]:
    caller, game, content = request.caller, session.game, session.content
    save = replace(
        session.save,
        revision=session.save.revision + 1,
        turn=session.save.turn + 1,
        state=encode(step.state),
        state_format=game.state_version,
        status=_status(game, content, step.state),
        played_at=request.now,
    )
    row = TurnRow(save.id, save.turn, caller.id, caller.request, str(action), encode(step.events))
    return replace(session, save=save, state=step.state), row


async def _with_hooks(request: Request, turn: PendingTurn) -> PendingTurn:
    for hook in request.services.turn_hooks:
        turn = await hook(request, turn)
    return turn


def _status(game: AnyGame, content: Any, state: Any) -> Status:
    ending = game.ending(content, state)
    if ending is None:
        return Status.PLAYING
    if not ending.judged:
        return Status.ENDED
    return Status.WON if ending.won else Status.CLOSED if ending.quit else Status.LOST
