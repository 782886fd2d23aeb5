"""Answers what a shared game and a race have in common: Options, reposting the card, and the tools."""

from msgspec.structs import replace

from bot.content.maps import MapChoice
from bot.engine import Action, Refused, _
from bot.features.party import card_parts as parts
from bot.features.party.options import options_panel
from bot.features.party.state import PartyState
from bot.features.solo.visibility import BARRED
from bot.features.spoilers.checks import require_not_racing
from bot.features.tools.call import ToolCall, Variant
from bot.features.tools.table import TOOLS, find_tool
from bot.host import lines
from bot.host.card import Outcome
from bot.host.request import Command, Request
from bot.host.screen import Delivery, Screen
from bot.host.session import GameSession, load_session
from bot.storage.tables import players, saves
from bot.storage.tables.guilds import PublicCards
from bot.timing.limits import Rate

COMMAND_PREFIX = "/party do"
REPOSTS = Rate("repost", burst=10, seconds_each=10)  # each repost costs an edit, of which a channel has few


def require_public(request: Request) -> int:
    """Return the server's id, or raise `Refused` if the caller cannot play in a party here."""
    if request.caller.guild is None:
        raise Refused(_("A party needs a server that has added the bot. Here you can play alone, with /play."))
    request.require_play_channel()
    if request.is_barred:
        raise Refused(_(BARRED))
    if request.settings.public_cards is PublicCards.NEVER:
        raise Refused(_("This server keeps games private, and a party’s card is public. Use /play, or ask an admin."))
    return request.caller.guild


async def require_allowed(request: Request, state: PartyState, action: Action | None = None) -> None:
    """Raise `Refused` if the caller may not use this party here and now. They may always leave it to go on racing."""
    require_public(request)
    if action != parts.LEAVE.action:
        await require_not_racing(request, state.session.content, MapChoice.of(state.session.save), state.party.id)


def require_may_cheat(request: Request, state: PartyState) -> None:
    if request.caller.from_chat:
        raise Refused(_("Everyone would see the answer here. Use /party cheat."))
    if not state.led_by(request.caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can cheat in it."))


async def own_game(request: Request, state: PartyState) -> GameSession | None:
    """Return the caller's own game in this party, which only a racer who has begun has."""
    member = state.member(request.caller.id)
    save = await saves.find(request.db, member.save_id) if member and member.save_id else None
    return await load_session(request.services.contents, save) if save else None


async def read_action(request: Request, session: GameSession, command: Command) -> Action:
    """Return the one action that a command asks for."""
    if command.line is None:
        return command.action
    action, rest = await lines.read_line(request, session, command.line)
    if rest:
        raise Refused(_("In a party, type one command at a time."))
    return action


async def answer_without_turn(
    request: Request, state: PartyState, session: GameSession, action: Action, variant: Variant
) -> Outcome | Screen | None:
    """Answer an action that is no turn and changes no member, or return None if the action is not of that kind."""
    if action.verb == "quit":
        raise Refused(_("To go, press Leave on the party’s card. Its starter can end it for everyone with /party end."))
    if action.verb in ("stats", parts.OPTIONS.action.verb):
        return options_panel(request, state, session, is_chosen=request.player.party_id == state.party.id)
    if action.verb == parts.COMMANDS.verb:
        is_chosen = action.words == "on"
        await request.services.commit(players.put(request.caller.id, "party_id", state.party.id if is_chosen else None))
        return options_panel(request, state, session, is_chosen=is_chosen)
    if action == parts.REPOST.action:
        return repost(request, state)
    tool = find_tool(TOOLS, session.game, action)
    if tool is None:
        return None
    if action.verb not in ("cheat", "rules"):
        state.require_started()
    if action.verb == "review" and not state.party.ended:
        raise Refused(_("A review shows where everything is, so it comes when the party is over."))
    result = await tool(ToolCall(request, session, variant, action.words))
    if isinstance(result, Outcome):
        return result
    if result.prompt:  # checked now, so that nobody types in vain
        state.require_open()
        state.require_member(request.caller)
    # A tool's screen may replace a private message, but must leave the public card as it is.
    return replace(result, delivery=Delivery.REPLACE_PRIVATE) if result.delivery is Delivery.REPLACE else result


def repost(request: Request, state: PartyState) -> Screen:
    """Return the party's card as a new public message, or for someone who is not in the party as a private one."""
    card = state.rules.public_card(state)
    if not (state.led_by(request.caller) or state.has_member(request.caller)):
        # They get a copy because the card may have been deleted, and with it the only Join button.
        return replace(card, notice=_("Only members can repost the card."), delivery=Delivery.PRIVATE)
    if not request.services.allows(REPOSTS, state.party.id):
        raise Refused(_("The card has just been reposted several times. Try again in ten seconds."))
    return replace(card, delivery=Delivery.PUBLIC)
