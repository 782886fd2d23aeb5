"""Provides the tools that only a solo game has, such as Quit, Rename and Share."""

from msgspec.structs import replace

from bot.engine import Prompt, Refused, _, printable
from bot.engine.action import Action
from bot.engine.languages import using
from bot.features.profile.record import show_stats
from bot.features.solo import versions
from bot.features.solo.variant import SoloVariant
from bot.features.solo.visibility import BARRED, alias_for
from bot.features.tools.call import Tool, ToolCall
from bot.features.tools.charts import show_map
from bot.features.tools.table import TOOLS
from bot.host.card import Outcome, look
from bot.host.request import Request
from bot.host.screen import Screen, notice, prompt_screen
from bot.host.session import GameSession, encode, load_session
from bot.host.turn import quit_game, require_playing
from bot.storage.tables import players, saves
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import Status
from bot.timing.limits import Rate

MAX_NAME = 80
RECALLED_TURNS = 3
SHARES = Rate("share", burst=1, seconds_each=60)  # so that a double press posts a result once


async def resume(request: Request, session: GameSession, variant: SoloVariant, **columns: object) -> Outcome:
    """Make this the game that the player's commands go to, and recall its last few turns."""
    status = Status.PLAYING if session.save.status is Status.QUIT else session.save.status
    session = session.revised(status=status, played_at=request.now, **columns)
    session = replace(session, alias=alias_for(request, session.save.public_in))
    # The scene of a game that takes raw lines is its answer to the last line, so earlier lines would mislead.
    happened = await session.recent(request.db, 1 if session.game.about.literal else RECALLED_TURNS)
    await request.services.commit(saves.put(session.save), players.make_current(request.caller.id, session.save.id))
    welcome = variant.resume_notice(request, session) or _("Welcome back. Here is where you were.")
    return Outcome(session=session, happened=happened, notice=welcome if session.playing else "")


def checked_name(words: str) -> str:
    """Return a name for a game to call its player, or raise `Refused` if it is too long or invisible."""
    name = " ".join(words.split())
    if len(name) > MAX_NAME or not any(character.isprintable() for character in name.replace(" ", "")):
        raise Refused(_("A name has 1 to {most} characters, and some must be visible. Choose another.", most=MAX_NAME))
    return printable(name)


async def _look(call: ToolCall) -> Outcome:
    return await look(call.request, call.session)


async def _resume(call: ToolCall) -> Outcome:
    assert isinstance(call.variant, SoloVariant)
    return await resume(call.request, call.session, call.variant)


async def _quit(call: ToolCall) -> Outcome:
    turn = await quit_game(call.request, call.session)
    await call.request.services.commit(*turn.writes)
    return Outcome.of(turn)


async def _refuse_again(call: ToolCall) -> Screen:
    """Refuse Play again from an old card of a game that is under way once more, as after an undo."""
    raise Refused(_("This game is still under way. For another beside it, use /play with the game and new:True."))


async def _rename(call: ToolCall) -> Outcome | Screen:
    if not call.words:
        prompt = Prompt("rename", _("Rename"), _("What should the game call you?"), MAX_NAME)
        return prompt_screen(prompt, Action("rename"), call.session.turn_ref)
    session = call.session.revised(name=checked_name(call.words))
    hidden = _("Renamed. This server keeps custom names off public cards, so it does not show here.")
    outcome = await look(
        call.request, session, hidden if session.alias else _("You are now {name}.", name=session.name)
    )
    await call.request.services.commit(saves.put(session.save))
    return outcome


async def _mark(call: ToolCall) -> Outcome:
    """Mark the player's map, and show it."""
    session, game = call.session, call.session.game
    if not call.words:  # the map has a menu for it
        return await show_map(call)
    require_playing(session)
    state = game.marked(session.content, session.state, call.words)
    session = replace(session, state=state).revised(state=encode(state), state_format=game.state_version)
    await call.request.services.commit(saves.put(session.save))
    return await show_map(replace(call, session=session, words=""))


async def _share(call: ToolCall) -> Screen:
    """Post an ended game's result in the channel, in the server's language."""
    request, session = call.request, call.session
    assert isinstance(call.variant, SoloVariant)
    if session.playing:
        raise Refused(_("There is something to share once the game has ended."))
    if request.settings.public_cards is PublicCards.NEVER:
        raise Refused(_("This server keeps games private, so results cannot be shared here."))
    if request.is_barred:
        raise Refused(_(BARRED))
    if not request.services.allows(SHARES, (session.turn_ref, request.caller.channel)):
        return notice(_("Already shared"), _("This result was posted here a moment ago."))
    alias = "" if request.settings.custom_names else request.caller.name
    with using(request.shared_language):
        return await call.variant.share_screen(
            request, await load_session(request.services.contents, session.save, alias)
        )


SOLO_TOOLS: dict[str, Tool] = TOOLS | {
    "look": _look,
    "resume": _resume,
    "quit": _quit,
    "rename": _rename,
    "mark": _mark,
    "share": _share,
    "stats": show_stats,
    "again": _refuse_again,
    versions.MOVE.verb: versions.move,
}
