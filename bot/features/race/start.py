"""Opens a race, its next round, or a rematch. Each round is a party of its own."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.features.party.commands import require_public
from bot.features.party.start import PartyOptions, new_party, open_party
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Party, Presence
from bot.features.party.updates import Parties
from bot.features.party.voting import deadline_after
from bot.features.race import cards, rules, standings
from bot.host.request import Request
from bot.host.screen import Delivery, Screen

MAX_ROUNDS = 10
NEXT_ROUND_DELAY = 30  # seconds


async def start_race(parties: Parties, request: Request, options: PartyOptions) -> Screen:
    """Open a race, at once or with a lobby, and return its card."""
    party = new_party(request, options)
    game = request.catalog.find(options.game, options.variant)
    if not game.about.races:
        raise Refused(_("This game does not say who did best, so it cannot be raced. Choose anyone, turns or vote."))
    if options.rounds is not None and not 1 <= options.rounds <= MAX_ROUNDS:
        raise Refused(_("A race has 1 to {most} rounds. Choose a number between those.", most=MAX_ROUNDS))
    if options.has_lobby:
        party = replace(party, rounds=options.rounds or 1)
    else:
        party = replace(party, deadline=deadline_after(request.services, party.seconds))
    return await open_party(parties, request, game, options, party, rules.RULES)


async def play_on(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Open the lobby of the next round, or after the last round of a rematch. If it is open already, join it."""
    caller, last = request.caller, state.party
    require_public(request)
    if not (state.is_race and last.ended):
        raise Refused(_("This race is not over yet."))
    if last.next_id:
        return await _join_next(parties, request, last.next_id)
    is_rematch = last.round >= last.rounds
    if not (is_rematch or state.led_by(caller) or state.has_member(caller)):
        raise Refused(_("One of the racers must open the next round. Then you can join it."))
    party = Party(
        id=0,
        guild_id=last.guild_id,
        channel_id=last.channel_id,
        mode=last.mode,
        seconds=last.seconds,
        player_id=caller.id if is_rematch else last.player_id,
        deadline=None if is_rematch else deadline_after(request.services, NEXT_ROUND_DELAY),
        waiting_since=0,
        played_at=0,
        lobby=1,
        started=0,
        round=1 if is_rematch else last.round + 1,
        rounds=last.rounds,
    )
    members = [] if is_rematch else _carried_over(state)
    session = state.session
    options = PartyOptions(game=session.save.game, map=session.save.map_name)
    return await open_party(parties, request, session.game, options, party, rules.RULES, members, follows=last)


async def _join_next(parties: Parties, request: Request, party_id: int) -> Screen:
    """Join the race that someone else has just opened, and return a private copy of its card."""
    state = await parties.current(party_id)
    if not state.party.ended:
        state = await parties.apply_if_open(party_id, partial(rules.join, request))
    notice = "" if state.party.ended else _("It was already open, and you are in it.")
    return replace(cards.public_card(state), notice=notice, delivery=Delivery.PRIVATE)


def _carried_over(state: PartyState) -> list[Member]:
    """Return the members of the next round. Whoever sat this one out must join again, or it would wait for them."""
    points = {member.player_id: total for member, total in standings.running_score(state)}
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
