"""Picks the next action of a shared game. Each function returns the party as it would then be."""

from msgspec.structs import replace

from bot.engine import Action, Aside, Refused, _, ngettext
from bot.features.party.state import IDLE_AFTER, Choice, LastEvent, PartyState
from bot.features.party.tables.parties import Member, Mode
from bot.host.request import Caller, Request, Services
from bot.host.session import UNDO
from bot.host.turn import play_turn, require_playing
from bot.storage.tables.saves import Status
from bot.workers.jobs import Busy, JobFailed

LONE_VOTE_SECONDS = 10  # the longest vote when all the other members are idle: time enough for one to come back


class NoTurn(Exception):
    """Signals that the game answered with an aside, which is for the caller alone."""

    def __init__(self, aside: Aside) -> None:
        self.aside = aside


class NotYourTurn(Refused):
    """Signals that the action could be played, but that another member has the turn or is driving."""


def deadline_after(services: Services, seconds: int) -> int:
    return round(services.clock()) + seconds


async def choose(request: Request, state: PartyState, action: Action) -> PartyState:
    """Play the action that a member asks for, or count it as their ballot."""
    session = state.session
    state.require_started()
    if action != UNDO:
        require_playing(session)
    is_drastic = session.game.is_drastic(session.content, session.state, action)
    if is_drastic and state.led_by(request.caller):
        return await _play(request, state, action)
    member = state.require_member(request.caller)
    awaited, was_idle = state.next_to_play, member.missed >= IDLE_AFTER
    if member.missed:
        member = replace(member, missed=0)
        state = state.with_member(member)
    if state.party.mode is Mode.VOTE or is_drastic:
        return await count(request.services, _cast(request, state, member, action))
    if state.party.mode is Mode.DRIVER:
        if awaited and awaited.place != member.place:
            raise NotYourTurn(
                _("{name} is driving, and can hand over under Options. Tell them your idea.", name=awaited.name)
            )
        return await _play(request, state, action)
    if state.party.mode is Mode.TURNS and awaited and awaited.place != member.place:
        if was_idle:  # they are back, and have their turn when it comes
            return state.with_party(next_place=awaited.place)
        raise NotYourTurn(_("It is {name}’s turn. If they are away, press Skip.", name=awaited.name))
    return (await _play(request, state, action)).waiting_on(member.place + 1, request.now)


async def count(services: Services, state: PartyState) -> PartyState:
    """Play the leading choice if it has a majority, and call off a vote that has no ballots left."""
    tally = state.tally
    if not tally:
        return state.without_ballots() if state.party.started else state
    return await _play_winner(services, state, tally[0]) if len(tally[0].voters) >= state.majority else state


async def expire(services: Services, state: PartyState) -> PartyState:
    """Skip the absent player, or play the leading choice, now that the deadline has passed."""
    if not state.party.started:
        return started(state, int(services.clock()))
    if state.party.mode is Mode.TURNS:
        absent = state.next_to_play
        if absent is None:
            return state
        after = state.with_member(replace(absent, missed=absent.missed + 1))
        return after.with_event(absent.player_id, LastEvent("absent")).waiting_on(
            absent.place + 1, int(services.clock())
        )
    session = state.session
    tally = [it for it in state.tally if not session.game.is_drastic(session.content, session.state, it.action)]
    if not tally:  # what is drastic needs a majority, and never wins by default
        return state.without_ballots()
    idle = (replace(it, missed=IDLE_AFTER) if not (it.ballot or it.missed) else it for it in state.members)
    return await _play_winner(services, replace(state, members=tuple(idle)), tally[0])


def started(state: PartyState, now: int) -> PartyState:
    """Return a party that was waiting for its time, or for Start, as it is once it has begun."""
    return state.with_party(started=1, deadline=None).waiting_on(state.party.next_place, now)


def skip(request: Request, state: PartyState, place: int) -> PartyState:
    """Pass over the member in this place. Of several who ask at once, only the first finds them still there."""
    caller, party, awaited = request.caller, state.party, state.next_to_play
    state.require_leader_or_member(caller)
    if party.mode is not Mode.TURNS or awaited is None or awaited.place != place:
        return state
    left = party.waiting_since + party.seconds - request.now
    passing = awaited.player_id == caller.id
    if left > 0 and not (passing or state.led_by(caller)):
        early = ngettext(
            "{name} has {count} more second before they can be skipped.",
            "{name} has {count} more seconds before they can be skipped.",
            left, name=awaited.name,
        )  # fmt: skip
        raise Refused(early)
    return state.with_event(caller.id, LastEvent("passed" if passing else "skipped")).waiting_on(place + 1, request.now)


def _cast(request: Request, state: PartyState, member: Member, action: Action) -> PartyState:
    party, session = state.party, state.session
    rivals = (choice.action for choice in state.tally)
    action = next((it for it in rivals if session.game.means_same(session.content, session.state, it, action)), action)
    if member.ballot and Action.parse(member.ballot) == action:
        return state  # a second press keeps the first one's place in a tie
    ballot = replace(member, ballot=str(action), acted=party.revision)
    if party.mode is not Mode.VOTE:
        return state.with_member(ballot)  # it stands until the next turn
    is_alone = len(state.active) == 1
    deadline = party.deadline or deadline_after(
        request.services, min(party.seconds, LONE_VOTE_SECONDS) if is_alone else party.seconds
    )
    return state.with_member(ballot).with_party(deadline=deadline)


async def _play_winner(services: Services, state: PartyState, choice: Choice) -> PartyState:
    """Play the choice that won a vote, in the name of the member who proposed it."""
    first = choice.voters[0]
    request = await services.new_request(Caller(id=first.player_id, name=first.name, guild=state.party.guild_id))
    try:
        return await _play(request, state, choice.action, len(choice.voters))
    except (Refused, NoTurn, JobFailed, Busy):  # none of which could be told beforehand
        failed = state.without_ballots().with_event(first.player_id, LastEvent("failed", str(choice.action)))
        return failed.with_party(previous_state=state.session.save.state)


async def _play(request: Request, state: PartyState, action: Action, votes: int = 0) -> PartyState:
    turn = await play_turn(request, state.session, action, [member.player_id for member in state.present])
    if isinstance(turn, Aside):
        raise NoTurn(turn)
    session, event = turn.session, LastEvent("chose", str(action), votes, tuple(badge.key for badge in turn.badges))
    after = replace(state, session=session).with_writes(*turn.writes).without_ballots()
    after = after.with_event(request.caller.id, event).with_party(previous_state=state.session.save.state)
    can_go_on = session.playing or (session.save.status is not Status.WON and session.allows_undo)
    return after if can_go_on else after.finished()
