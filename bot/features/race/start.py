"""Opens a race, its next round, or a rematch. Each round is a party of its own."""

import re
from datetime import time
from functools import partial

from msgspec.structs import replace

from bot.engine import N_, Refused, _
from bot.engine.typed import folded
from bot.features.party.commands import require_public
from bot.features.party.start import PartyOptions, new_party, open_party
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Party, Presence
from bot.features.party.updates import Parties
from bot.features.party.voting import deadline_after
from bot.features.race import cards, rules, standings
from bot.host.request import Request
from bot.host.screen import Delivery, Screen
from bot.timing.zones import next_occurrence

MAX_ROUNDS, MAX_WAIT = 10, 24 * 3600
NEXT_ROUND_DELAY = 30  # seconds
_WAIT = r"(?:in )?(\d{1,5}) ?(?:(s(?!t)|[mh])[a-z]*)?"  # `2 Stunden` is not two seconds


async def start_race(request: Request, options: PartyOptions) -> Screen:
    """Open a race, at once or with a lobby, and return its card."""
    party = new_party(request, options)
    game = request.catalog.find(options.game, options.variant)
    if not game.about.races:
        raise Refused(_("This game does not say who did best, so it cannot be raced. Choose anyone, turns or vote."))
    if options.rounds is not None and not 1 <= options.rounds <= MAX_ROUNDS:
        raise Refused(_("A race has 1 to {most} rounds. Choose a number between those.", most=MAX_ROUNDS))
    if options.has_lobby:
        deadline = deadline_after(request.services, _seconds_until(request, options.start)) if options.start else None
        party = replace(party, lobby=1, started=0, rounds=options.rounds or 1, deadline=deadline)
    else:
        party = replace(party, deadline=deadline_after(request.services, party.seconds))
    return await open_party(request, game, options.map, party, rules.RULES)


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
    return await open_party(request, session.game, session.save.map_name, party, rules.RULES, members, follows=last)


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


def _seconds_until(request: Request, typed: str) -> int:
    """Return the wait until a time of day in the server's zone, or a wait that was typed, by default in minutes."""
    text, zone = folded(typed), request.services.zone_called(request.zone_name)
    if wait := re.fullmatch(_WAIT, text):
        seconds = int(wait[1]) * {"s": 1, "m": 60, "h": 3600}[wait[2] or "m"]
        if 0 < seconds <= MAX_WAIT:
            return seconds
    elif clock := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", text):
        return next_occurrence(time(int(clock[1]), int(clock[2])), zone, request.now) - request.now
    advice = N_("Give the start as a time, such as 20:30 in {zone} time, or as a wait of up to a day, such as 10m.")
    raise Refused(_(advice, zone=zone))
