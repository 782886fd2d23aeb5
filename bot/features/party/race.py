"""A race: each member plays a private copy of one deal, once."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.features.party import voting
from bot.features.party.state import LastEvent, PartyState
from bot.features.party.updates import Parties
from bot.features.report import recording
from bot.host.request import Request
from bot.host.session import GameSession, load_session
from bot.host.turn import PendingTurn
from bot.storage.tables import saves, turns
from bot.storage.tables.changes import Change
from bot.storage.tables.turns import TurnRow


async def enter(request: Request, parties: Parties, state: PartyState) -> tuple[PartyState, GameSession]:
    """A member's own game. Whoever comes back finds it as they left it."""
    party, member = state.party, state.member(request.caller.id)
    if member and not member.save_id and party.started and not party.ended:
        [opening] = await turns.between(request.db, party.id, 0, 0)
        state = await parties.apply_if_open(party.id, partial(_copy_deal, request, opening))
    session = await own_game(request, state)
    if session is None:
        raise Refused(_("This race is over. Start another with /party start."))
    return state, session


async def own_game(request: Request, state: PartyState) -> GameSession | None:
    member = state.member(request.caller.id)
    save = await saves.find(request.db, member.save_id) if member and member.save_id else None
    return await load_session(request.services, save) if save else None


async def start(request: Request, state: PartyState) -> PartyState:
    """From its lobby. If its starter is not in it, any member may."""
    caller = request.caller
    if state.party.started:
        return state
    if not state.led_by(caller):
        state.require_member(caller)
        if any(member.player_id == state.party.player_id for member in state.present):
            raise Refused(_("Only the party’s starter, or someone with Manage Server, can start the race."))
    return voting.start_race(request.services, state)


async def give_up_rank(request: Request, state: PartyState) -> PartyState:
    """For seeing the deal. An admin who is no member is marked too, in case they join later."""
    member = state.member(request.caller.id) or state.newcomer(request.caller)
    return state.with_member(replace(member, unranked=1)).with_event(member.player_id, LastEvent("cheated"))


async def record(request: Request, turn: PendingTurn, state: PartyState) -> PartyState:
    session = turn.session
    racer = replace(
        state.require_member(request.caller),
        acted=state.party.revision,
        outcome=session.save.status,
        turns=session.save.turn,
        score=0 if session.game.about.low_score_leads else session.game.score(session.content, session.state),
    )
    return state.with_member(racer).with_request(request.caller).with_change(turn.change).ended_if_all_are_done()


async def _copy_deal(request: Request, opening: TurnRow, state: PartyState) -> PartyState:
    member, deal = state.require_member(request.caller), state.session.save
    if member.save_id:
        return state
    save = replace(
        deal, id=saves.new_id(request.services.clock()), revision=0, name=member.name, cheated=member.unranked
    )
    opening = replace(opening, save_id=save.id, actor_id=member.player_id, request=request.caller.request)
    change = Change(save, opening, recording.enrolment(request.caller, state.session.game, save))
    return state.with_member(replace(member, save_id=save.id)).with_change(change)
