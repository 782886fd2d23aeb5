"""Works out a game's opening, its turns, and quitting it. Nothing here writes: the caller commits the result."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.content.catalog import why_unsuited
from bot.content.maps import MapChoice
from bot.engine import Action, AnyGame, Aside, Dice, NeedsFiles, Refused, Setup, Step, StoredFiles, Turn, _, sentences
from bot.host import undo
from bot.host.request import Request
from bot.host.session import START, UNDO, GameSession, PendingTurn, encode
from bot.storage.tables import saves, turns
from bot.storage.tables.files import Folder
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.turns import TurnRow
from bot.workers.jobs import USUAL_LIMITS, Limits

T = TypeVar("T")


async def play_turn(
    request: Request, before: GameSession, action: Action, player_ids: Sequence[int] = ()
) -> PendingTurn | Aside:
    """Play one action in a game, and return the turn that results. Every turn of every game goes through here.

    An action that costs no turn returns the game's `Aside`, and one that cannot be taken raises `Refused`.
    `player_ids` are those who share the game, if the caller is not its only player. For example:

        turn = await play_turn(request, session, Action("move", "north"))
        if isinstance(turn, PendingTurn):
            await request.services.commit(*turn.writes)
    """
    caller, game, content = request.caller, before.game, before.content
    number = before.save.turn + 1
    folder = Folder(before.save.player_id, before.save.id, before.save.world_hash)

    # The new state comes from the game's rules, or for an undo from its history.
    if action.verb == UNDO.verb:
        undone = await undo.go_back(request.db, before, action)
        action, step, other_writes = undone.action, Step[Any, Any](undone.state), undone.writes
    else:
        require_playing(before)
        rules = partial(game.play, content, before.state, action)
        result = await _run_rules(request, rules, _limits_of(game), folder, number)
        if isinstance(result, Aside):
            return result
        step, other_writes = result, folder.writes(result.files)

    # The save moves on by one turn. If that ends the game, the game may add a verdict.
    after = replace(before, state=step.state).revised(
        turn=number,
        state=encode(step.state),
        state_format=game.state_version,
        status=_status(game, content, step.state),
        played_at=request.now,
    )
    if not after.playing and game.implements("debrief"):
        history = [*await before.history(request.db), Turn(action, step.events)]
        debrief = await request.run(game.debrief, content, step.state, history)
        after = replace(after, save=replace(after.save, debrief=encode(debrief)))

    # A turn that cannot be shown must not be played, so its scene and its words are made before any commit.
    row = TurnRow(after.save.id, number, caller.id, caller.request, str(action), encode(step.events))
    scene = after.scene()
    happened = (*after.echo(row), *game.narrate(content, step.events, after.name))

    # Features add their own rows, such as a result or a badge, to the same commit.
    writes = (saves.put(after.save), *undo.history_writes(before, action, row), *other_writes)
    turn = PendingTurn(
        session=after,
        scene=scene,
        writes=writes,
        player_ids=player_ids or [caller.id],
        happened=happened,
        action=action,
        events=step.events,
    )
    return await _run_hooks(request, turn)


async def start_game(
    request: Request, game: AnyGame, where: MapChoice, setup: Setup, alias: str = "", **columns: Any
) -> PendingTurn:
    """Return the opening of a new game, which is its turn 0. `columns` are further fields of its save."""
    caller, content = request.caller, await where.content(request.services.contents)
    columns = {"id": saves.new_id(request.services.clock()), "player_id": caller.id} | columns
    folder = Folder(columns["player_id"], columns["id"], where.world_hash)
    rules = partial(_opening, game, content, where.name, setup)
    limits = _limits_of(game) or (None if game.starts_quickly else USUAL_LIMITS)
    step = await _run_rules(request, rules, limits, folder, 0)
    save = Save(
        **columns,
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
    session = GameSession(save, game, content, step.state, alias)
    session.scene()  # a game that cannot be shown must not be saved
    row = TurnRow(save.id, 0, caller.id, caller.request, str(START), encode(step.events))
    writes = (saves.put(save), turns.add(row), *folder.writes(step.files))
    happened = game.narrate(content, step.events, session.name)
    turn = PendingTurn(session=session, writes=writes, player_ids=[caller.id], happened=happened, events=step.events)
    return await _run_hooks(request, turn)


async def quit_game(request: Request, session: GameSession) -> PendingTurn:
    """Return the change that stops a game. It can be resumed later."""
    require_playing(session)
    after = session.revised(status=Status.QUIT, played_at=request.now)
    # One turn stays for Undo. The states of the others would stay for ever if the game were never resumed.
    writes = (saves.put(after.save), turns.forget_undo(after.save.id, kept=1))
    return await _run_hooks(request, PendingTurn(session=after, writes=writes, player_ids=[request.caller.id]))


def require_playing(session: GameSession) -> None:
    """Raise `Refused`, saying what the player can do instead, if the game has ended or was quit."""
    if session.playing:
        return
    if session.save.player_id is None:
        raise Refused(_("This game is over."))
    if session.save.status is Status.QUIT:
        raise Refused(_("You quit this game. Resume it, or start another with /play."))
    if session.allows_undo:
        raise Refused(_("This game is over. Take back the last turn with Undo, or start another with /play."))
    raise Refused(_("This game is over. Start another with /play."))


def secret_dice() -> Dice:
    """Return dice that nobody can predict. `/play seed` cannot reach them, since a chosen seed is a plain number."""
    return Dice(f"secret-{secrets.token_hex(16)}")


def _opening(game: AnyGame, content: Any, map_name: str, setup: Setup, **files: Any) -> Step[Any, Any]:
    """Start a game, or raise `Refused` if it cannot be played on this content."""
    if reason := why_unsuited(game, content):
        problem = _("{game} cannot be played on {map}.", game=_(game.about.title), map=map_name)
        raise Refused(sentences(problem, reason))
    return game.start(content, setup, **files)


def _limits_of(game: AnyGame) -> Limits | None:
    """Return the limits under which a game's turns run in a worker, or None if they are quick enough to run here."""
    return Limits(seconds=game.turn_seconds, caches=True) if game.turn_seconds else None


async def _run_rules(request: Request, rules: Callable[..., T], limits: Limits | None, folder: Folder, turn: int) -> T:
    """Call a game's rules. Few turns need the player's files, so those are read only when the rules ask for them."""
    try:
        return await request.run(rules, limits=limits) if limits else rules()
    except NeedsFiles:
        rules = partial(rules, files=StoredFiles(await folder.read(request.db.long_reads), turn))
    return await request.run(rules, limits=limits) if limits else rules()


async def _run_hooks(request: Request, turn: PendingTurn) -> PendingTurn:
    for hook in request.services.turn_hooks:
        turn = await hook(request, turn)
    return turn


def _status(game: AnyGame, content: Any, state: Any) -> Status:
    ending = game.ending(content, state)
    if ending is None:
        return Status.PLAYING
    if not ending.judged:
        return Status.ENDED
    if ending.won:
        return Status.WON
    return Status.CLOSED if ending.quit else Status.LOST
