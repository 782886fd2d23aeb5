"""Moves a game under way to a later version of its map, by playing its actions again there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from bot.engine import (
    N_,
    Action,
    AnyGame,
    Button,
    Field,
    NeedsFiles,
    Refused,
    Step,
    StoredFiles,
    Tone,
    _,
    sentences,
    shortened,
)
from bot.features.report.tables import reports
from bot.features.tools.call import ToolCall
from bot.host import undo
from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.session import UNDO, GameSession, encode, events_of
from bot.storage.database import Write
from bot.storage.tables import maps, saves, turns
from bot.storage.tables.files import Folder
from bot.storage.tables.turns import TurnRow

MOVE = Action("new-version")
MAX_TURNS = 10_000
_STAY = N_("You can play on here.")


async def should_offer(request: Request, session: GameSession) -> bool:
    """Return whether the card should offer a later version. Of the cards that follow a turn, only the first does."""
    version = await _later_version(request, session)
    if version is None:
        return False
    before = request.context.save()
    has_just_played = before is not None and before.id == session.save.id and before.turn < session.save.turn
    return not (before and has_just_played and before.played_at > version.loaded_at)


def offer_field() -> Field:
    text = _(
        "There is a new version of this. You can move to it with your progress, now or from /look, or play on here."
    )
    return Field(_("New version"), text, wide=True)


def offer_button() -> Button:
    return Button(_("Move to the new version"), MOVE, tone=Tone.GOOD)


async def move(call: ToolCall) -> Outcome:
    """Move a game to the later version of its map. Its turns keep their numbers, so its old cards still work."""
    request, session = call.request, call.session
    game, save = session.game, session.save
    version = await _later_version(request, session)
    if version is None:
        raise Refused(_("There is no newer version for this game to move to."))
    if save.turn > MAX_TURNS:
        raise Refused(sentences(_("This game is too long to move."), _(_STAY)))
    rows = await turns.between(request.db.long_reads, save.id, 0, save.turn)
    content = await request.services.contents.get(version.world_hash)
    state, replayed, files = await request.run(_replay, game, session.content, content, session.state, rows)
    folder = Folder(save.player_id, save.id, version.world_hash)
    if files and await folder.read(request.db):
        raise Refused(sentences(_("This game’s saves would replace those that you have there."), _(_STAY)))
    after = replace(session, content=content, state=state).revised(
        state=encode(state), state_format=game.state_version, world_hash=version.world_hash
    )
    await request.services.commit(
        saves.put(after.save),
        saves.set_world(save.id, version.world_hash),
        *map(turns.rewrite, replayed),
        *folder.writes(files),
        *_answers_marked_anew(after, rows, replayed),
    )
    return Outcome(session=after, notice=_("You are on the new version, with all your turns."))


def _answers_marked_anew(after: GameSession, rows: Sequence[TurnRow], replayed: Sequence[TurnRow]) -> Iterator[Write]:
    """Yield the writes that make the report agree with the score, on a version that has corrected an answer."""
    standing = {row.number for row in _standing(rows)}
    for row in replayed:
        answers = after.game.answers(after.content, events_of(after.game, row))
        for answer in answers:
            yield reports.put_answer(row.save_id, row.number, row.actor_id or 0, answer)
        if row.number in standing and not answers:
            yield reports.delete_answer(row.save_id, row.number)


async def _later_version(request: Request, session: GameSession) -> maps.Version | None:
    """Return the version of its map that a game under way could move to, if there is one."""
    save, guild = session.save, session.save.map_guild_id
    if guild is None or not session.playing or session.game.setup_of(session.state) is None:
        return None
    drafts = request.manages_maps and request.caller.guild == guild
    version = await maps.successor(request.db, guild, save.map_name, save.world_hash, drafts=drafts)
    return version if version and version.suits_game(save.game) else None


def _standing(rows: Sequence[TurnRow]) -> list[TurnRow]:
    """Return the turns after the opening that were not taken back."""
    standing: list[TurnRow] = []
    for row in rows[1:]:
        action = Action.parse(row.action)
        if action.verb == UNDO.verb:
            del standing[-undo.count_of(action) :]
        else:
            standing.append(row)
    return standing


def _replay(
    game: AnyGame, old: Any, new: Any, state: Any, rows: Sequence[TurnRow]
) -> tuple[Any, list[TurnRow], dict[str, bytes]]:
    """Return the state, history and files that the turns give on the new content. Turns taken back are left empty."""
    setup, files, answered = game.setup_of(state), dict[str, bytes](), set[str]()
    assert setup
    step = game.start(new, setup)
    replayed = {row.number: replace(row, events="[]", state_before=None) for row in rows}
    replayed[0] = replace(rows[0], events=encode(step.events))
    first_undoable = rows[-1].number - (game.undo_depth or len(rows))
    for row in _standing(rows):
        events = events_of(game, row)
        action = game.repeated(new, step.state, Action.parse(row.action), events)
        after = _played(game, new, step.state, action, StoredFiles(files, row.number))
        meant = {it.question_id for it in game.marked_anew(old, new, game.answers(old, events))[0]} - {""}
        asked = {it.question_id for it in game.answers(new, after.events)} - {""} if after else set()
        if meant and meant != asked and meant <= answered:
            continue  # the corrected question took an earlier answer
        if after is None or (meant and meant != asked) or game.ending(new, after.state):
            problem = N_("Your turn {turn}, “{action}”, does not play the same there.")
            raise Refused(sentences(_(problem, turn=row.number, action=shortened(row.action)), _(_STAY)))
        before = encode(step.state) if game.allows_undo(new) and row.number > first_undoable else None
        replayed[row.number] = replace(
            row, events=encode(after.events), state_before=before, state_format=game.state_version
        )
        files = {name: data for name, data in {**files, **after.files}.items() if data is not None}
        step, answered = after, answered | asked
    return step.state, list(replayed.values()), files


def _played(game: AnyGame, content: Any, state: Any, action: Action, files: StoredFiles) -> Step[Any, Any] | None:
    """Return the turn that an action gives, or None if it is refused or takes no turn."""
    play: Callable[..., object] = partial(game.play, content, state, action)
    with suppress(Refused):
        try:
            step = play()
        except NeedsFiles:
            step = play(files=files)
        return step if isinstance(step, Step) else None
    return None
