"""Answers a command in a solo game. `/move n` goes through `answer` and `_act`, from top to bottom."""

from msgspec.structs import replace

from bot.content.maps import MapChoice
from bot.engine import Action, Aside, Button, Refused, Tone, _, buttons_in, sentences
from bot.features.solo.card import solo_card
from bot.features.solo.tools import SOLO_TOOLS, resume
from bot.features.solo.variant import SoloVariant
from bot.features.solo.visibility import alias_for
from bot.features.spoilers.checks import require_fair_play
from bot.features.tools.call import ToolCall
from bot.features.tools.table import find_tool
from bot.host import lines
from bot.host.card import Outcome, look
from bot.host.request import Command, Conflict, Request
from bot.host.screen import CONFIRMED, Screen
from bot.host.session import GameSession, detecting_damage, load_session
from bot.host.turn import play_turn, require_playing
from bot.storage.database import Unavailable
from bot.storage.tables import players
from bot.storage.tables.saves import Save
from bot.workers.jobs import Busy, JobFailed

MAX_COMMANDS = 10  # in one line


async def answer(request: Request, save: Save, command: Command, variant: SoloVariant) -> Screen:
    """Load a solo game, carry out a command in it, and return the card or the screen that results."""
    session = await _open_game(request, save)
    with detecting_damage(session):
        if command.line is None:
            result = await _act(request, session, command, variant)
        else:
            result = await _act_on_line(request, session, command, variant)
        return await solo_card(request, result, variant) if isinstance(result, Outcome) else result


async def resume_game(request: Request, save: Save, variant: SoloVariant, **columns: object) -> Screen:
    """Make a saved game the player's current one, and return its card. `columns` are fields of the save to change."""
    session = await _open_game(request, save)
    return await solo_card(request, await resume(request, session, variant, **columns), variant)


async def _open_game(request: Request, save: Save) -> GameSession:
    """Load a solo game for its player, or raise `Refused` if it would show them secrets that they may not see."""
    session = await load_session(request.services.contents, save, alias_for(request, save.public_in))
    await require_fair_play(request, session.game, MapChoice.of(save))
    return session


async def _act(request: Request, session: GameSession, command: Command, variant: SoloVariant) -> Outcome | Screen:
    """Carry out the command's one action: use a tool, or else play a turn and commit it."""
    action, player, save = command.action, request.player, session.save
    # Whichever game the player uses becomes their current one, so that the command a hint suggests goes to it.
    make_current = players.make_current(request.caller.id, save.id)
    try:
        if tool := find_tool(SOLO_TOOLS, session.game, action):
            if session.playing and (player.current_save != save.id or player.party_id):
                await request.services.commit(make_current)
            return await tool(ToolCall(request, session, variant, action.words, by_button=command.line is None))
        if request.context.repeated:
            return await look(request, session)
        if command.turn_ref not in (None, session.turn_ref):
            return await look(request, session, _("That button was out of date: its turn had already been played."))
        if command.line is None and action.verb in variant.confirms and not request.caller.in_terminal:
            return _ask_first(session, action)
        action = Action.parse(action.words) if command.line is None and action.verb == CONFIRMED else action
        turn = await play_turn(request, session, action)
    except Refused as refusal:
        return Outcome(session=session, notice=str(refusal), refused=True)
    if not isinstance(turn, Aside):
        await request.services.commit(*turn.writes, *([] if player.current_save == save.id else [make_current]))
    lines.remember_action(request, session, action)
    return Outcome.of_aside(session, turn) if isinstance(turn, Aside) else Outcome.of(turn)


def _ask_first(session: GameSession, action: Action) -> Outcome:
    """Return the card with Confirm and Cancel in place of its controls, for a button that is easy to hit by mistake."""
    require_playing(session)
    label = next((it.label for it in buttons_in(session.scene().rows) if it.action == action), str(action))
    buttons = Button(_("Cancel"), Action("look")), Button(_("Confirm"), Action(CONFIRMED, str(action)), tone=Tone.BAD)
    notice = _("{action}? You have one attempt today, so make sure.", action=label)
    return Outcome(session=session, notice=notice, rows=(buttons,))


async def _act_on_line(
    request: Request, session: GameSession, command: Command, variant: SoloVariant
) -> Outcome | Screen:
    """Carry out the commands of a typed line one after another, until one has an answer that must be read."""
    line = command.line or ""
    done: Outcome | None = None
    for _count in range(MAX_COMMANDS):
        try:
            action, rest = await lines.read_line(request, session, f"/{line}" if done else line)
        except Refused as refusal:
            return replace(done or await look(request, session), notice=str(refusal), refused=True)
        try:
            result = await _act(request, session, Command(action, line, None if done else command.turn_ref), variant)
        except (Conflict, Unavailable, Busy, JobFailed):
            if done is None:
                raise
            break  # the host must not run again what was played, nor say that nothing was
        if isinstance(result, Screen):
            happened = tuple(done.happened) if done else result.happened
            return replace(result, happened=happened, notice=sentences(result.notice, _not_done(rest)))
        is_tool = find_tool(SOLO_TOOLS, session.game, action) is not None
        done, session, line = _joined(done, result, is_tool), result.session, rest
        if not line or not session.playing or done.notice or done.stops:
            break
    assert done
    return replace(done, notice=sentences(done.notice, _not_done(line)))


def _joined(earlier: Outcome | None, latest: Outcome, is_tool: bool) -> Outcome:
    """Return the outcome of a line's latest command, with all that its earlier commands did."""
    if earlier is None:
        return latest
    return replace(
        latest,
        happened=(*earlier.happened, *(() if is_tool else latest.happened)),  # `look` would only repeat the last turn
        badges=(*earlier.badges, *latest.badges),
        map_open=earlier.map_open if latest.map_open is None else latest.map_open,
        things_on=earlier.things_on if latest.things_on is None else latest.things_on,
    )


def _not_done(rest: str) -> str:
    return _("Not done: {line}", line=rest) if rest else ""
