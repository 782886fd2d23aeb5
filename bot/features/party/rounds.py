"""What follows a race: its next round, or a rematch. Either is a new party, which opens as a lobby."""

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.features.party import start, voting
from bot.features.party.controller import PartyController
from bot.features.party.state import PartyState
from bot.host.screen import Screen
from bot.storage.tables.parties import Member, Presence

NEXT_ROUND_DELAY = 30  # seconds


async def play_on(controller: PartyController, words: str = "") -> Screen:
    request, state, party = controller.request, controller.state, controller.state.party
    start.require_public(request)
    if not (state.racing and party.ended):
        raise Refused(_("This race is not over yet."))
    if party.next_id:
        return await controller.join_other(party.next_id)
    caller, is_rematch = request.caller, party.round >= party.rounds
    if not (is_rematch or state.led_by(caller) or state.has_member(caller)):
        raise Refused(_("One of the racers must open the next round. Then you can join it."))
    new = replace(
        party,
        lobby=1,
        started=0,
        player_id=caller.id if is_rematch else party.player_id,
        round=1 if is_rematch else party.round + 1,
        deadline=None if is_rematch else voting.deadline_after(request.services, NEXT_ROUND_DELAY),
    )
    game, map_name = state.session.game, state.session.save.map_name
    return await start.open_party(
        request, game, map_name, new, [] if is_rematch else _carried_over(state), follows=party
    )


def _carried_over(state: PartyState) -> list[Member]:
    """Whoever sat this round out must join again, or the next would wait for them."""
    points = {member.player_id: total for member, total in state.running_score}
    return [
        Member(
            party_id=0,
            player_id=it.player_id,
            name=it.name,
            place=it.place,
            presence=Presence.OUT if it.presence is Presence.IN and not it.turns else it.presence,
            points=points.get(it.player_id, 0),
        )
        for it in state.members
    ]
