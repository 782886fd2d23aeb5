"""Answers commands in a party that shares one game, whether anyone presses, members take turns, or they vote."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Action, Aside, Refused, _
from bot.features.party import card_parts as parts
from bot.features.party import cards, commands, history, membership, voting
from bot.features.party.state import LastEvent, PartyRules, PartyState
from bot.features.party.tables import party_cards
from bot.features.party.tables.parties import Mode
from bot.features.party.updates import Parties
from bot.features.tools import things
from bot.features.tools.call import ToolCall, Variant
from bot.host import lines, undo
from bot.host.card import Outcome
from bot.host.paging import number_in
from bot.host.request import Command, Request, Services
from bot.host.screen import Delivery, Screen
from bot.host.session import UNDO, GameSession, load_session
from bot.host.turn import play_turn
from bot.storage.database import Write
from bot.storage.tables import totals
from bot.storage.tables.saves import Status


async def answer(parties: Parties, request: Request, state: PartyState, command: Command) -> Screen:
    """Answer a command. A turn or a ballot returns the public card, and anything else is answered in private."""
    session = await _in_callers_language(request, state)
    action = await commands.read_action(request, session, command)
    if action in (things.ON, things.OFF) and session.game.has_things(session.content):
        switch = partial(_switch_things, request, is_on=action == things.ON)
        return cards.public_card(await parties.apply_if_open(state.party.id, switch))
    if action.verb == "transcript":
        state.require_started()
        return await history.transcript(request.services, state)
    if action == parts.RECAP.action:
        state.require_started()
        return cards.private_card(state, await history.recap(request, state, Outcome(session=session)))
    result = await commands.answer_without_turn(request, state, session, action, _variant(state))
    if result is not None:
        return result if isinstance(result, Screen) else cards.private_card(state, result)
    if action == Action("look"):
        return replace(cards.public_card(state), shared=None) if request.caller.from_chat else cards.public_card(state)
    is_latecomer = action == parts.JOIN.action and session.save.turn and state.member(request.caller.id) is None
    try:
        state = await parties.apply(state.party.id, partial(_update, request, replace(command, action=action)))
    except voting.NoTurn as no_turn:
        lines.remember_action(request, session, action)
        return cards.private_card(state, Outcome.of_aside(session, no_turn.aside))
    except voting.NotYourTurn:
        if not state.has_member(request.caller):  # their move has joined them, though it is not played
            await parties.apply_if_open(state.party.id, partial(membership.join, request))
        raise
    if is_latecomer and not state.party.ended:
        return cards.private_card(state, await history.recap(request, state, Outcome(session=state.session)))
    return cards.public_card(state)


async def rewind(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Take a shared game back to the card that showed an earlier turn, and open the party again if it had ended."""
    caller = request.caller
    await commands.require_allowed(request, state)
    if not state.led_by(caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can rewind it."))
    if state.is_race:
        raise Refused(_("A race cannot be rewound."))

    async def rewound(state: PartyState) -> PartyState:
        if any(row.request == caller.request != 0 for row in await state.session.last_turns(request.db, 1)):
            return state  # Discord has delivered this command twice
        player_ids = [member.player_id for member in state.present]
        turn = await play_turn(request, state.session, undo.rewind_to(number_in(words, -1)), player_ids)
        assert not isinstance(turn, Aside)
        if state.party.ended:  # it will be counted again when it next ends
            state = state.with_writes(*_records(state, sign=-1), party_cards.reopen(state.party.id)).with_party(ended=0)
        state = replace(state, session=turn.session).with_writes(*turn.writes).without_ballots()
        return state.waiting_on(state.party.next_place, request.now).with_event(caller.id, LastEvent("rewound"))

    card = cards.public_card(await parties.apply(state.party.id, rewound))
    return replace(card, public=False, shared=None) if state.in_thread else replace(card, delivery=Delivery.PUBLIC)


async def _update(request: Request, command: Command, state: PartyState) -> PartyState:
    """Return the party after a member's action. A button that comes too late changes nothing."""
    caller, action = request.caller, command.action
    # What someone took the trouble to type is played, however many turns have passed meanwhile.
    is_typed = command.line is not None or caller.from_modal
    is_late = not is_typed and command.turn_ref != state.session.turn_ref
    if is_typed:
        state.require_open()
    if state.party.ended:
        return state
    if action == parts.JOIN.action:
        return await membership.join(request, state)
    if action == parts.LEAVE.action:
        return await membership.leave(request, state)
    if action.verb == parts.SKIP.action.verb:
        return state if is_late else voting.skip(request, state, number_in(action.words, -1))
    if action == parts.START.action:
        if not state.led_by(caller):
            raise Refused(_("Only the party’s starter, or someone with Manage Server, can start it."))
        return state if state.party.started else voting.started(state, request.now)
    return await _move(request, state, action, is_late=is_late)


async def _move(request: Request, state: PartyState, action: Action, *, is_late: bool) -> PartyState:
    """Return the party after a move or a ballot. In a thread, making one joins the party."""
    caller, session = request.caller, state.session
    is_leading = state.led_by(caller) and session.game.is_drastic(session.content, session.state, action)
    if (state.in_thread or caller.from_chat) and not (state.has_member(caller) or is_leading):
        state = await membership.join(request, state)
    if is_late or state.has_handled(caller):
        state.require_leader_or_member(caller)
        return state
    if action.verb == parts.SECOND.verb:
        meant = next((it.action for it in state.tally if parts.ballot_key(it.action) == action.words), None)
    else:  # membership is checked after this, so that an onlooker can do what costs no turn
        meant = await _interpret(request, await _in_callers_language(request, state), action)
        lines.remember_action(request, state.session, action)
    return await voting.choose(request, state.with_request(caller), meant) if meant else state


async def _switch_things(request: Request, state: PartyState, *, is_on: bool) -> PartyState:
    state.require_leader_or_member(request.caller)
    return state.with_party(things_on=int(is_on))


async def _in_callers_language(request: Request, state: PartyState) -> GameSession:
    """Return the shared game as the caller reads it. The party's own copy is in the language of its card."""
    return await load_session(request.services.contents, state.session.save)


async def _interpret(request: Request, session: GameSession, action: Action) -> Action:
    """Return the action in its one spelling. Raise `Refused` or `NoTurn` now, so that it never becomes a ballot."""
    if action.verb == UNDO.verb:
        if undo.count_of(action) > 1:
            raise Refused(_("A party takes back one turn at a time. Its starter can go further with /party rewind."))
        return (await undo.go_back(request.db, session, UNDO)).action
    meant = session.game.interpret(session.content, session.state, action) if session.playing else action
    if isinstance(meant, Aside):
        raise voting.NoTurn(meant)
    return meant


def _variant(state: PartyState) -> Variant:
    async def check_caller(call: ToolCall, verb: str) -> None:
        if verb == "cheat":
            commands.require_may_cheat(call.request, state)
        else:
            state.require_open()
            state.require_member(call.request.caller)

    return Variant(
        footer=partial(parts.footer, state),
        before_hint_or_cheat=check_caller,
        keeps_map=False,  # the card is everyone's, so it follows no one member's choice
        coaches_map=False,
        command_prefix=commands.COMMAND_PREFIX,
    )


async def _recount(services: Services, state: PartyState) -> PartyState:
    """Count the ballots again, since those who stay may now be a majority."""
    return await voting.count(services, state) if state.tally or state.party.mode is Mode.VOTE else state


async def _add_to_records(services: Services, state: PartyState) -> PartyState:
    return state.with_writes(*_records(state))


def _records(state: PartyState, sign: int = 1) -> list[Write]:
    """Return the rows that add an ended game to its members' records, or with a `sign` of -1 take it out again."""
    save = state.session.save
    won, members = save.status is Status.WON, state.present if save.turn else []
    return [totals.party_game(member.player_id, save.game, save.mode, won=won, sign=sign) for member in members]


RULES = PartyRules(
    public_card=cards.public_card,
    member_lines=lambda state: [(member, member.name) for member in state.present],
    expire=voting.expire,
    after_join_or_leave=_recount,
    after_ending=_add_to_records,
    announcement=history.announcement,
)
