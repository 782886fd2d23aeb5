"""Joining a party, leaving it, and being removed. Each step returns the party as it would then be."""

from msgspec.structs import replace

from bot.engine.action import Refused
from bot.host.party import choosing
from bot.host.party.gathering import Gathering
from bot.host.visit import Visit
from bot.storage.tables.parties import Member, Mode, Presence

MAX_MEMBERS = 250  # counting those who have left, since their places are kept


async def join(visit: Visit, gathering: Gathering) -> Gathering:
    member = gathering.member(visit.visitor.id)
    if member is None and len(gathering.members) >= MAX_MEMBERS:
        raise Refused(f"This party has had {MAX_MEMBERS} members, which is the limit. Start another with /party start.")
    member = member or gathering.newcomer(visit.visitor)
    if member.presence is Presence.REMOVED:
        raise Refused("You were removed from this party. You can start another with /party start.")
    if member.presence is Presence.IN:
        return gathering
    return await _moved(visit, gathering, replace(member, name=visit.visitor.name), Presence.IN)


async def leave(visit: Visit, gathering: Gathering) -> Gathering:
    return await _moved(visit, gathering, gathering.require_member(visit.visitor), Presence.OUT)


async def remove(visit: Visit, gathering: Gathering, player_id: int) -> Gathering:
    gathering.require_leader(visit.visitor, "remove a member")
    member = gathering.member(player_id)
    if member is None or member.presence is Presence.REMOVED:
        raise Refused("That person is not in this party.")
    if player_id == visit.visitor.id:
        raise Refused("To go yourself, press Leave on the party’s card.")
    if player_id == gathering.party.player_id:
        gathering = gathering.with_party(player_id=None)
    return await _moved(visit, gathering, member, Presence.REMOVED)


async def _moved(visit: Visit, gathering: Gathering, member: Member, presence: Presence) -> Gathering:
    """Whoever goes takes their ballot along and hands on their turn. Those who stay may now be a majority."""
    after = gathering.with_member(replace(member, presence=presence, ballot=None, ballot_label=None))
    if after.next_to_play is not gathering.next_to_play:
        after = after.waiting_on(after.party.next_place, visit.now)
    return await choosing.count(visit.services, after) if after.party.mode is Mode.VOTE else after
