"""Moves a game under way to a later version of its map, by playing its actions again there."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from bot.engine import Action, AnyGame, Button, Field, Refused, Setup, Step, Tone, _, sentences, shortened
from bot.features.report.tables import reports
from bot.features.tools.call import ToolCall
from bot.host import undo
from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.session import UNDO, GameSession, encode, events_of
from bot.storage.database import Write
from bot.storage.tables import maps, saves, turns
from bot.storage.tables.turns import TurnRow

MOVE = Action("new-version")
MAX_TURNS = 10_000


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
        raise Refused(_("This game is too long to move. Play on here, or start again with /play."))
    rows = await turns.between(request.db.long_reads, save.id, 0, save.turn)
    content, setup = await request.services.contents.get(version.world_hash), game.setup_of(session.state)
    state, replayed = await request.run(_replay, game, session.content, content, setup, rows)
    after = replace(session, content=content, state=state).revised(
        state=encode(state), state_format=game.state_version, world_hash=version.world_hash
    )
    await request.services.commit(
        saves.put(after.save),
        saves.set_world(save.id, version.world_hash),
        *map(turns.rewrite, replayed),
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
    if guild is None or not session.playing or not session.game.implements("setup_of"):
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


def _replay(game: AnyGame, old: Any, new: Any, setup: Setup, rows: Sequence[TurnRow]) -> tuple[Any, list[TurnRow]]:
    """Return the state and the history that the turns give on the new content. Turns taken back are left empty."""
    step = game.start(new, setup)
    replayed = {row.number: replace(row, events="[]", state_before=None) for row in rows}
    replayed[0] = replace(rows[0], events=encode(step.events))
    for row in _standing(rows):
        after = _played(game, new, step.state, Action.parse(row.action))
        if after is None and game.answers(old, events_of(game, row)):
            continue  # the corrected question took an earlier answer
        if after is None or game.ending(new, after.state):
            problem = _(
                "Your turn {turn}, “{action}”, does not play the same there.",
                turn=row.number,
                action=shortened(row.action),
            )
            raise Refused(sentences(problem, _("Play on here, or start again with /play.")))
        before = encode(step.state) if game.allows_undo(new) else None
        replayed[row.number] = replace(
            row, events=encode(after.events), state_before=before, state_format=game.state_version
        )
        step = after
    return step.state, list(replayed.values())


def _played(game: AnyGame, content: Any, state: Any, action: Action) -> Step[Any, Any] | None:
    try:
        step = game.play(content, state, action)
    except Refused:
        return None
    return step if isinstance(step, Step) else None
