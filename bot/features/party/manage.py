"""Runs a party: lists and removes its members, moves its card, and ends it."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, Action, Button, Menu, Refused, _
from bot.features.party import card_parts as parts
from bot.features.party import commands, membership
from bot.features.party.state import LastEvent, PartyState
from bot.features.party.tables.parties import Listing, listings, nearest, taking_chat
from bot.features.party.updates import Parties
from bot.features.tools.things import suggest_lines
from bot.host.paging import Page, number_in
from bot.host.request import Caller, Request, Route
from bot.host.screen import CONFIRMED, Screen, question
from bot.host.suggestions import Suggestion

# It answers a command or a button about one party, given the words that follow the party's id.
Operation = Callable[[Parties, Request, PartyState, str], Awaitable[Screen]]


def routes(parties: Parties) -> dict[str, Route]:
    operations: dict[str, Operation] = {
        "party.members": show_members,
        "party.remove": remove,
        "party.end": end,
        "party.bring": _move_here,
    }
    by_verb: dict[str, Route] = {verb: partial(by_id, parties, operation) for verb, operation in operations.items()}
    return by_verb | {"party.list": _offer_parties}


async def party_here(request: Request) -> int:
    """Return the id of the party in this channel that the caller most likely means, or raise `Refused`."""
    if party_id := await _nearest(request):
        return party_id
    raise Refused(_("There is no party in this channel. Start one with /party start, or bring yours with /party card."))


async def party_for_chat(parties: Parties, caller: Caller, *, is_mention: bool) -> int | None:
    """Return the id of the party that takes a move which was written in a server, if any does.

    Outside a party's own thread only a mention is a move, since a reply or a quotation there is likely to be chat.
    """
    return await taking_chat(parties.services.db, caller.owner, caller.channel, only_threads=not is_mention)


async def in_channel(parties: Parties, operation: Operation, request: Request, words: str = "") -> Screen:
    """Run an operation for a slash command, which names no party."""
    return await operation(parties, request, await parties.current(await party_here(request)), words)


async def by_id(parties: Parties, operation: Operation, request: Request, words: str) -> Screen:
    """Run an operation for a button, whose words start with the party's id."""
    party_id, _space, rest = words.partition(" ")
    state = await parties.current(number_in(party_id, 0))
    if state.party.guild_id != request.caller.guild:
        raise Refused(_("That party is in another server."))
    return await operation(parties, request, state, rest)


async def suggest_line(parties: Parties, typed: str, request: Request) -> list[Suggestion]:
    """Return whole commands for `/party do`."""
    party_id = await _nearest(request)
    if not party_id:
        return []
    state = await parties.current(party_id)
    session = await commands.own_game(request, state) if state.is_race else state.session
    return await suggest_lines(request, session, typed)


async def bring_card(parties: Parties, request: Request) -> Screen:
    """Post a party's card at the end of this channel. A party from another channel moves here."""
    caller = request.caller
    every = await listings(request.db.long_reads, commands.require_public(request), caller.id)
    theirs = [party for party in every if party.is_theirs]
    movable = every if caller.is_admin else theirs
    is_here = any(party.channel_id == caller.channel for party in theirs or every)
    if is_here or not movable:
        state = await parties.current(await party_here(request))
        await commands.require_allowed(request, state)
        return commands.repost(request, state)
    if len(theirs) == 1 and not await _nearest(request):
        return await by_id(parties, _move_here, request, str(theirs[0].id))
    return await _offer_parties(request)


async def show_members(parties: Parties, request: Request, state: PartyState, words: str, notice: str = "") -> Screen:
    """List a party's members. Its starter and admins also get a menu to remove one."""
    party_id, members = state.party.id, state.rules.member_lines(state)
    page = Page.of(len(members), MAX_OPTIONS, number_in(words, 1))
    rows = page.rows("party.members", str(party_id))
    if state.led_by(request.caller) and not state.party.ended:
        others = [member for member, _line in page.cut(members) if member.player_id != request.caller.id]
        options = (Button(member.name, Action("party.remove", f"{party_id} {member.player_id}")) for member in others)
        rows += (Menu(_("Remove a member"), tuple(options)),)
    return Screen(
        title=_("Members, page {page} of {pages}", page=page.number, pages=page.count),
        notice=notice,
        text="\n".join(line for _member, line in page.cut(members)) or _("Nobody is in this party."),
        footer=parts.footer(state),
        rows=rows,
    )


async def remove(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Remove for good the member whose id is given."""
    state = await parties.apply_if_open(state.party.id, partial(membership.remove, request, number_in(words, 0)))
    return await show_members(parties, request, state, "", _("They are removed, and cannot join this party again."))


async def end(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """End a party for everyone, after asking."""
    party_id = state.party.id
    if not state.led_by(request.caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can end it."))
    state.require_open()
    if words != CONFIRMED:
        text = _("It ends for everyone, and is deleted after 30 days.")
        confirm, cancel = Action("party.end", f"{party_id} {CONFIRMED}"), Action("party.members", str(party_id))
        return replace(question(_("End this party?"), text, confirm, cancel), footer=parts.footer(state))

    async def ended(state: PartyState) -> PartyState:
        return state.finished().with_event(request.caller.id, LastEvent("ended"))

    await parties.apply_if_open(party_id, ended)
    return Screen(title=_("The party is over"), text=_("Its card will say so in a moment."), footer=parts.footer(state))


async def _nearest(request: Request) -> int | None:
    caller = request.caller
    return await nearest(request.db, caller.guild, caller.channel, caller.id) if caller.guild else None


async def _offer_parties(request: Request, words: str = "") -> Screen:
    """Ask which of the caller's parties should move to this channel."""
    every = await listings(request.db.long_reads, commands.require_public(request), request.caller.id)
    movable = [party for party in every if party.is_theirs or request.caller.is_admin]
    page = Page.of(len(movable), MAX_OPTIONS, number_in(words, 1))
    return Screen(
        title=_("Which party?"),
        text=_("It moves to this channel, with its game and its members."),
        rows=(Menu(_("Which party?"), tuple(map(_option, page.cut(movable)))), *page.rows("party.list")),
    )


def _option(party: Listing) -> Button:
    label = _("{game} on {map}", game=_(party.game), map=party.map_name) if party.map_name else _(party.game)
    turn, day = _("turn {turn}", turn=party.turn), datetime.fromtimestamp(party.played_at, UTC).date()
    return Button(label, Action("party.bring", str(party.id)), detail=f"{turn} · {day}")


async def _move_here(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    await commands.require_allowed(request, state)

    async def moved(state: PartyState) -> PartyState:
        state.require_leader_or_member(request.caller)
        caller = request.caller
        return state.with_party(channel_id=caller.channel, parent_id=caller.parent_channel if state.in_thread else 0)

    return commands.repost(request, await parties.apply_if_open(state.party.id, moved))
