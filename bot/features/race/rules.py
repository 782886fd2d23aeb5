"""Says how a race changes as members join, play and finish. Each function returns the race as it would then be."""

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.features.party import membership
from bot.features.party.state import LastEvent, PartyRules, PartyState
from bot.features.party.voting import deadline_after
from bot.features.profile.general import RACE
from bot.features.profile.tables import badges
from bot.features.race import cards, standings
from bot.features.report import recording
from bot.features.spoilers.tables import race_marks
from bot.host.request import Request, Services
from bot.host.screen import Screen
from bot.host.session import PendingTurn
from bot.storage.tables import saves, totals, turns
from bot.storage.tables.saves import Status


async def join(request: Request, state: PartyState) -> PartyState:
    """Add the caller to the race. They are unranked if they have seen its map since it opened, outside the race."""
    caller, after = request.caller, await membership.join(request, state)
    member = after.require_member(caller)
    is_at_stake = after is not state and member.outcome is Status.PLAYING
    if is_at_stake and await race_marks.is_marked(request.db, state.party.id, caller.id):
        return after.with_member(replace(member, unranked=1)).with_event(caller.id, LastEvent("scouted"))
    return after


async def start(request: Request, state: PartyState) -> PartyState:
    """Start the race from its lobby. If its starter is not in it, any member may."""
    if state.party.started:
        return state
    if not state.led_by(request.caller):
        state.require_member(request.caller)
        if any(member.player_id == state.party.player_id for member in state.present):
            raise Refused(_("Only the party’s starter, or someone with Manage Server, can start the race."))
    return _started(request.services, state)


async def give_game(request: Request, state: PartyState) -> PartyState:
    """Give the caller their own copy of the race's opening, unless they have one."""
    caller, member = request.caller, state.require_member(request.caller)
    if member.save_id:
        return state
    save_id = saves.new_id(request.services.clock())
    save = replace(state.session.save, id=save_id, revision=0, name=member.name, cheated=member.unranked)
    [opening] = await turns.between(request.db, state.party.id, 0, 0)
    opening = replace(opening, save_id=save_id, actor_id=caller.id, request=caller.request)
    writes = saves.put(save), turns.add(opening), *recording.enrolment(caller, state.session.game, save)
    return state.with_member(replace(member, save_id=save_id)).with_writes(*writes)


async def record_turn(request: Request, turn: PendingTurn, state: PartyState) -> PartyState:
    """Add a racer's turn to the race's commit, and bring their standing up to date."""
    session = turn.session
    racer = replace(
        state.require_member(request.caller),
        acted=state.party.revision,
        outcome=session.save.status,
        turns=session.save.turn,
        score=0 if session.game.about.low_score_leads else session.game.score(session.content, session.state),
    )
    after = state.with_member(racer).with_request(request.caller).with_writes(*turn.writes)
    return await _end_if_all_are_done(request.services, after)


async def give_up_rank(request: Request, state: PartyState) -> PartyState:
    """Unrank the caller, for cheating. An admin who is no member is unranked too, in case they join later."""
    member = state.member(request.caller.id) or state.newcomer(request.caller)
    return state.with_member(replace(member, unranked=1)).with_event(member.player_id, LastEvent("cheated"))


def _started(services: Services, state: PartyState) -> PartyState:
    return state.with_party(started=1, deadline=deadline_after(services, state.party.seconds))


async def _expire(services: Services, state: PartyState) -> PartyState:
    return state.finished() if state.party.started else _started(services, state)


async def _end_if_all_are_done(services: Services, state: PartyState) -> PartyState:
    """End a race from a lobby once every racer has finished. Any other stays open for those who have yet to join."""
    racers = state.present
    is_done = state.party.lobby and racers and all(racer.outcome is not Status.PLAYING for racer in racers)
    return state.finished() if is_done else state


async def _add_to_records(services: Services, state: PartyState) -> PartyState:
    """Count the race on each racer's profile, and give its winner the badge for a first win."""
    save, winner = state.session.save, standings.winner(state)
    racers = [member for member in state.members if member.turns]
    for racer in racers:
        state = state.with_writes(
            totals.party_game(racer.player_id, save.game, save.mode, won=racer.outcome is Status.WON)
        )
    if winner is None or len(racers) < 2:
        return state
    if RACE.key in (await badges.owned(services.db, [winner.player_id]))[winner.player_id]:
        return state
    state = state.with_writes(badges.add(winner.player_id, RACE.key, state.party.played_at))
    return state.with_event(winner.player_id, LastEvent("won", badges=(RACE.key,)))


async def _announcement(services: Services, state: PartyState) -> Screen:
    return cards.announcement(state)


RULES = PartyRules(
    public_card=cards.public_card,
    member_lines=cards.standing_lines,
    expire=_expire,
    after_join_or_leave=_end_if_all_are_done,
    after_ending=_add_to_records,
    announcement=_announcement,
)
