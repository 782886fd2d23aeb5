"""Lets members join, leave and be removed. Each function returns the party as it would then be."""

from msgspec.structs import replace

from bot.engine import N_, Refused, _
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Mode, Presence
from bot.host.request import Request

MAX_MEMBERS = 250  # counting those who have left, since their places are kept


async def join(request: Request, state: PartyState) -> PartyState:
    member = state.member(request.caller.id)
    if member is None and len(state.members) >= MAX_MEMBERS:
        full = N_("This party has had {most} members, which is the limit. Start another with /party start.")
        raise Refused(_(full, most=MAX_MEMBERS))
    member = member or state.newcomer(request.caller)
    if member.presence is Presence.REMOVED:
        raise Refused(_("You were removed from this party. You can start another with /party start."))
    if member.presence is Presence.IN and not member.missed:
        return state
    return await _with_presence(request, state, replace(member, name=request.caller.name), Presence.IN)


async def leave(request: Request, state: PartyState) -> PartyState:
    return await _with_presence(request, state, state.require_member(request.caller), Presence.OUT)


async def take_out(request: Request, player_id: int, state: PartyState) -> PartyState:
    """Take out someone who is barred from the server's parties. They may join again if the bar is lifted."""
    member = state.member(player_id)
    if member is None:
        return state
    return await _with_presence(
        request, state, replace(member, unranked=int(bool(member.turns or member.unranked))), Presence.OUT
    )


async def remove(request: Request, player_id: int, state: PartyState) -> PartyState:
    if not state.led_by(request.caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can remove a member."))
    member = state.member(player_id)
    if member is None or member.presence is Presence.REMOVED:
        raise Refused(_("That person is not in this party."))
    if player_id == request.caller.id:
        raise Refused(_("To go yourself, press Leave on the party’s card."))
    if player_id == state.party.player_id:
        state = state.with_party(player_id=None)
    return await _with_presence(request, state, member, Presence.REMOVED)


async def _with_presence(request: Request, state: PartyState, member: Member, presence: Presence) -> PartyState:
    """Bring a member in or take them out. Whoever goes loses their ballot, and their turn passes on."""
    after = state.with_member(replace(member, presence=presence, ballot=None, missed=0))
    if after.next_to_play is not state.next_to_play or (after.party.mode is Mode.TURNS and not state.party.deadline):
        after = after.waiting_on(after.party.next_place, request.now)
    return await after.rules.after_join_or_leave(request.services, after)
