"""Answers commands in a race: on its public card, or in a racer's own private game."""

from functools import partial

from bot.engine import Action, Aside, Field, Refused, _
from bot.features.party import card_parts as parts
from bot.features.party import commands, membership
from bot.features.party.state import PartyState
from bot.features.party.updates import Parties
from bot.features.race import cards, rules
from bot.features.solo.card import rules_for_newcomer
from bot.features.tools.call import ToolCall, Variant
from bot.features.tools.charts import is_map_open, open_map
from bot.features.tools.coaching import ask_to_give_up_rank
from bot.host import errors, lines
from bot.host.card import Outcome, look
from bot.host.request import Command, Request
from bot.host.screen import CONFIRMED, Screen
from bot.host.session import GameSession
from bot.host.turn import play_turn


async def answer(parties: Parties, request: Request, state: PartyState, command: Command) -> Screen:
    """Answer a command. A tool works on the caller's own game, whichever card it was pressed on."""
    session = await commands.own_game(request, state)
    if session is None and command.line is not None and command.turn_ref is None:
        state.require_started()
        state.require_member(request.caller)
        state, session = await _enter(parties, request, state)
    shown = session or state.session
    action = await commands.read_action(request, shown, command)
    result = await commands.answer_without_turn(request, state, shown, action, _variant(parties, state, shown))
    if result is not None:
        return result if isinstance(result, Screen) else await _racer_card(parties, request, state, result)
    if command.turn_ref and command.turn_ref.save == state.party.id:
        return await _press_public_card(parties, request, state, action)
    if session is None or (command.turn_ref and command.turn_ref.save != session.save.id):
        return errors.not_yours()
    is_late = command.turn_ref not in (None, session.turn_ref)
    state, outcome = await _play(parties, request, state, session, action, is_late=is_late)
    return await _racer_card(parties, request, state, outcome)


async def _press_public_card(parties: Parties, request: Request, state: PartyState, action: Action) -> Screen:
    """Answer Join, Leave or Start. Once the race has started, Join also opens the caller's own game."""
    updates = {parts.JOIN.action: rules.join, parts.LEAVE.action: membership.leave, parts.START.action: rules.start}

    async def update_if_open(state: PartyState) -> PartyState:
        return state if state.party.ended else await updates[action](request, state)

    if action in updates:
        state = await parties.apply(state.party.id, update_if_open)
    elif action != Action("look") and not state.party.ended:
        state.require_member(request.caller)
    if action != parts.JOIN.action or not state.party.started:
        return cards.public_card(state)
    state, session = await _enter(parties, request, state)
    return await _racer_card(parties, request, state, await look(request, session))


async def _enter(parties: Parties, request: Request, state: PartyState) -> tuple[PartyState, GameSession]:
    """Return the race and a member's own game, which is made when they first ask for it."""
    member = state.member(request.caller.id)
    if member and not member.save_id and not state.party.ended:
        state = await parties.apply_if_open(state.party.id, partial(rules.give_game, request))
    session = await commands.own_game(request, state)
    if session is None:
        raise Refused(_("This race is over. Start another with /party start."))
    return state, session


async def _play(
    parties: Parties, request: Request, state: PartyState, session: GameSession, action: Action, *, is_late: bool
) -> tuple[PartyState, Outcome]:
    """Play a racer's turn. It is worked out before it joins the race's commit, so that no other racer waits."""
    if action == Action("look") or state.has_handled(request.caller):
        return state, await look(request, session)
    if state.party.ended:
        return state, await look(request, session, _("The race is over, so no turn was played."))
    state.require_member(request.caller)
    if not session.playing:
        return state, await look(request, session, _("This game is over."))
    if is_late:
        return state, await look(request, session, _("That card was out of date, so no turn was played."))
    turn = await play_turn(request, session, action)
    lines.remember_action(request, session, action)
    if isinstance(turn, Aside):
        return state, Outcome.of_aside(session, turn)
    return await parties.apply_if_open(state.party.id, partial(rules.record_turn, request, turn)), Outcome.of(turn)


async def _racer_card(parties: Parties, request: Request, state: PartyState, outcome: Outcome) -> Screen:
    variant = _variant(parties, state, outcome.session)
    chart = await open_map(request, outcome, variant) if variant.keeps_map else None
    rules_fields: list[Field] = []
    async with request.best_effort():
        rules_fields = await rules_for_newcomer(request, outcome.session) if variant.keeps_map else []
    map_open = variant.keeps_map and is_map_open(request, outcome)
    return cards.racer_card(state, outcome, chart, rules_fields, map_open=map_open)


def _variant(parties: Parties, state: PartyState, session: GameSession) -> Variant:
    async def before_hint_or_cheat(call: ToolCall, verb: str) -> Screen | None:
        if verb == "hint":
            raise Refused(_("There are no hints in a race."))
        commands.require_may_cheat(call.request, state)
        if state.party.ended:
            return None
        if call.words != CONFIRMED:
            text = _("Cheating takes you out of the ranking, and the race’s card will say that you looked.")
            return ask_to_give_up_rank(call, verb, text, cancel=parts.OPTIONS.action)
        await parties.apply_if_open(state.party.id, partial(rules.give_up_rank, call.request))
        return None

    return Variant(
        footer=partial(parts.footer, state),
        before_hint_or_cheat=before_hint_or_cheat,
        keeps_map=session.save.id != state.party.id,  # only a racer's own game has a card that could keep it
        coaches_map=False,
        command_prefix=commands.COMMAND_PREFIX,
    )
