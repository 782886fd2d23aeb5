"""Running a party: its members, its end, and its card. These work by command, and from the Options panel."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, Action, Button, Menu, Refused, _
from bot.features.party import card_parts as parts
from bot.features.party import cards, membership, race, race_cards, rounds
from bot.features.party.controller import PartyController
from bot.features.party.start import require_public
from bot.features.party.state import LastEvent, PartyState
from bot.features.party.updates import Parties
from bot.host import turn
from bot.host.maps import MapChoice
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.router import Feature, Router
from bot.host.screen import CONFIRMED, Delivery, Screen, question
from bot.host.spoilers import require_not_racing
from bot.host.suggestions import Suggestion, lines_for
from bot.host.tools import TOOLS
from bot.storage.tables.parties import commanded_save, listings, nearest
from bot.storage.tables.saves import Save, Status

Operation = Callable[[PartyController, str], Awaitable[Screen]]

_ONLY_SOLO = ("quit", "review", "share", "resume", "rename", "stats")  # which are wanted after a solo game's end too


def feature(parties: Parties) -> Feature:
    operations = {"party.members": show_members, "party.remove": remove, "party.end": end, "party.next": rounds.play_on}
    routes = {verb: partial(_by_id, parties, operation) for verb, operation in operations.items()}
    return Feature(
        routes={**routes, "party.bring": partial(_by_id, parties, _move_here), "party.list": _offer_parties},
        controller=lambda request, session: (
            PartyController(parties, request, session) if session.save.party_id else None
        ),
        save_finder=_commanded_party,
    )


async def _commanded_party(request: Request, verb: str) -> Save | None:
    """A command goes to a party if its member has chosen that, or has no game of their own under way."""
    caller, chosen = request.caller, request.player.party_id
    own = request.context.save()
    is_busy = own is not None and own.status is Status.PLAYING
    if caller.guild is None or verb in _ONLY_SOLO or (is_busy and not chosen):
        return None
    save = await commanded_save(request.db, caller.guild, caller.channel, caller.id, chosen, request.now)
    return save if save and (save.party_id == chosen or not is_busy) else None


async def in_channel(parties: Parties, operation: Operation, request: Request, words: str = "") -> Screen:
    """For a command, which names no party."""
    party_id = await _party_here(request)
    if not party_id:
        raise Refused(
            _("There is no party in this channel. Start one with /party start, or bring yours with /party card.")
        )
    return await _by_id(parties, operation, request, f"{party_id} {words}")


async def _party_here(request: Request) -> int | None:
    caller = request.caller
    return await nearest(request.db, caller.guild, caller.channel, caller.id) if caller.guild else None


async def bring_card(parties: Parties, request: Request) -> Screen:
    """Post a party's card at the end of this channel. A party from another channel moves here."""
    caller = request.caller
    every = await listings(request.db.long_reads, require_public(request), caller.id)
    theirs = [party for party in every if party.is_theirs]
    movable = every if caller.is_admin else theirs
    is_here = any(party.channel_id == caller.channel for party in theirs or every)
    if is_here or not movable:
        return await in_channel(parties, press, request, parts.REPOST.action.verb)
    if len(theirs) == 1 and not await _party_here(request):
        return await _by_id(parties, _move_here, request, str(theirs[0].id))
    return await _offer_parties(request)


async def _offer_parties(request: Request, words: str = "") -> Screen:
    """Ask which of the caller's parties should move to this channel."""
    every = await listings(request.db.long_reads, require_public(request), request.caller.id)
    movable = [party for party in every if party.is_theirs or request.caller.is_admin]
    page = Page.of(len(movable), MAX_OPTIONS, number_in(words, 1))
    options = tuple(
        Button(
            _("{game} on {map}", game=_(party.game), map=party.map_name) if party.map_name else _(party.game),
            Action("party.bring", str(party.id)),
            detail=f"{_('turn {turn}', turn=party.turn)} · {datetime.fromtimestamp(party.played_at, UTC).date()}",
        )
        for party in page.cut(movable)
    )
    return Screen(
        title=_("Which party?"),
        text=_("It moves to this channel, with its game and its members."),
        rows=(Menu(_("Which party?"), options), *page.rows("party.list")),
    )


async def _move_here(controller: PartyController, words: str = "") -> Screen:
    caller = controller.request.caller
    require_public(controller.request)

    async def moved(state: PartyState) -> PartyState:
        if not state.led_by(caller):
            state.require_member(caller)
        return state.with_party(channel_id=caller.channel)

    await controller.parties.apply_if_open(controller.party_id, moved)
    return await press(controller, parts.REPOST.action.verb)


async def rewind(controller: PartyController, words: str) -> Screen:
    """Take a shared game back to the card that showed an earlier turn, and open the party again if it had ended."""
    request, caller = controller.request, controller.request.caller
    require_public(request)
    if not controller.state.led_by(caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can rewind it."))
    if controller.state.racing:
        raise Refused(_("A race cannot be rewound."))
    await require_not_racing(request, controller.session.content, MapChoice.of(controller.session.save))

    async def rewound(state: PartyState) -> PartyState:
        if any(row.request == caller.request != 0 for row in await state.session.rows(request.db, 1)):
            return state  # Discord has delivered this command twice
        pending = await turn.rewind(request, state.session, number_in(words, -1))
        after = replace(state, session=pending.session).with_change(pending.change).without_ballots()
        after = after.with_party(ended=0).waiting_on(state.party.next_place, request.now)
        return after.with_event(caller.id, LastEvent("rewound"))

    state = await controller.parties.apply(controller.party_id, rewound)
    return replace(cards.public_card(state), delivery=Delivery.PUBLIC)


async def press(controller: PartyController, words: str) -> Screen:
    """For a command that stands for one of the party's buttons."""
    action = Action.parse(words)
    return await controller.handle(action, controller.session.ticket, TOOLS.get(action.verb))


async def type_line(router: Router, controller: PartyController, line: str) -> Screen:
    await controller.open_own_game()
    return await router.typed_in(controller, line, None)


async def suggest_line(parties: Parties, typed: str, request: Request) -> list[Suggestion]:
    party_id = await _party_here(request)
    if not party_id:
        return []
    state = await parties.current(party_id)
    session = await race.own_game(request, state) if state.racing else state.session
    return lines_for(session if session and session.playing else None, typed)


async def show_members(controller: PartyController, words: str = "") -> Screen:
    state, caller = controller.state, controller.request.caller
    members = state.standings if state.racing else state.present
    lines = race_cards.standing_lines(state) if state.racing else [member.name for member in members]
    page = Page.of(len(members), MAX_OPTIONS, number_in(words, 1))
    rows = page.rows("party.members", str(state.party.id))
    if state.led_by(caller) and not state.party.ended:
        others = [each for each in page.cut(members) if each.player_id != caller.id]
        options = (Button(each.name, Action("party.remove", f"{state.party.id} {each.player_id}")) for each in others)
        rows += (Menu(_("Remove a member"), tuple(options)),)
    return Screen(
        title=_("Members, page {page} of {pages}", page=page.number, pages=page.count),
        text="\n".join(page.cut(lines)) or _("Nobody is in this party."),
        footer=parts.footer(state),
        rows=rows,
    )


async def remove(controller: PartyController, words: str) -> Screen:
    update = partial(membership.remove, controller.request, number_in(words, 0))
    controller.state = await controller.parties.apply_if_open(controller.party_id, update)
    return replace(await show_members(controller), notice=_("They are removed, and cannot join this party again."))


async def end(controller: PartyController, words: str = "") -> Screen:
    state, caller, party_id = controller.state, controller.request.caller, controller.party_id
    if not state.led_by(caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can end it."))
    state.require_open()
    if words != CONFIRMED:
        text = _("It ends for everyone, and is deleted after 30 days.")
        confirm, cancel = Action("party.end", f"{party_id} {CONFIRMED}"), Action("party.members", str(party_id))
        return replace(question(_("End this party?"), text, confirm, cancel), footer=parts.footer(state))

    async def ended(now: PartyState) -> PartyState:
        return now.finished().with_event(caller.id, LastEvent("ended"))

    await controller.parties.apply_if_open(party_id, ended)
    return Screen(title=_("The party is over"), text=_("Its card will say so in a moment."), footer=parts.footer(state))


async def _by_id(parties: Parties, operation: Operation, request: Request, words: str) -> Screen:
    """`words` start with the party's id."""
    party_id, _space, rest = words.partition(" ")
    state = await parties.current(number_in(party_id, 0))
    if state.party.guild_id != request.caller.guild:
        raise Refused(_("That party is in another server."))
    controller = PartyController(parties, request, state.session)
    controller.state = state
    return await operation(controller, rest)
