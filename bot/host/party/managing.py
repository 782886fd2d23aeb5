"""Running a party: its members, its end, and its card. These work by command, and from the Options panel."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.screen import MAX_OPTIONS, Button, Delivery, Menu, Row, Screen
from bot.host.notices import question
from bot.host.paging import Page, number_in
from bot.host.party import cards, ledger, membership
from bot.host.party.gathering import Gathering
from bot.host.party.opening import require_public
from bot.host.tools import CONFIRMED
from bot.host.visit import Route, Visit
from bot.storage.tables import parties
from bot.storage.tables.parties import Presence

Deed = Callable[[Visit, Gathering, str], Awaitable[Screen]]


async def in_channel(visit: Visit, deed: Deed, words: str = "") -> Screen:
    """For a command, which names no party."""
    visitor = visit.visitor
    party_id = visitor.guild and await parties.nearest(visit.db, visitor.guild, visitor.channel, visitor.id)
    if not party_id:
        raise Refused("There is no party in this channel. Start one with /party start.")
    return await deed(visit, await ledger.current(visit.services, party_id), words)


async def repost(visit: Visit, gathering: Gathering, words: str = "") -> Screen:
    require_public(visit)
    if not gathering.led_by(visit.visitor):
        member = gathering.member(visit.visitor.id)
        if member is None or member.presence is not Presence.IN:
            # Its card may have been deleted, and with it the only Join button.
            screen = cards.public_card(gathering)
            return replace(screen, notice="Only members can repost the card.", delivery=Delivery.PRIVATE)
    return replace(cards.public_card(gathering), delivery=Delivery.PUBLIC)


async def show_members(visit: Visit, gathering: Gathering, words: str = "") -> Screen:
    party = gathering.party
    members = gathering.standings if gathering.racing else gathering.present
    lines = cards.standing_lines(gathering) if gathering.racing else [member.name for member in members]
    page = Page.of(len(members), MAX_OPTIONS, number_in(words, 1))
    shown = slice(page.offset, page.offset + page.size)
    rows: list[Row] = [page.buttons("party.members", str(party.id))] if page.count > 1 else []
    if gathering.led_by(visit.visitor) and not party.ended:
        others = [each for each in members[shown] if each.player_id != visit.visitor.id]
        options = (Button(each.name, Action("party.remove", f"{party.id} {each.player_id}")) for each in others)
        rows.append(Menu("Remove a member", tuple(options)))
    text = "\n".join(lines[shown]) or "Nobody is in this party."
    return Screen(title=f"Members, {page}", text=text, footer=cards.footer(gathering), rows=tuple(rows))


async def remove(visit: Visit, gathering: Gathering, words: str) -> Screen:
    player_id = number_in(words, 0)
    after = await ledger.update(
        visit.services, gathering.party.id, lambda now: membership.remove(visit, now, player_id)
    )
    return replace(await show_members(visit, after), notice="They are removed, and cannot join this party again.")


async def end(visit: Visit, gathering: Gathering, words: str = "") -> Screen:
    party = gathering.party
    gathering.require_leader(visit.visitor, "end it")
    gathering.require_open()
    if words != CONFIRMED:
        text = "It ends for everyone, and cannot be resumed."
        confirm, cancel = Action("party.end", f"{party.id} {CONFIRMED}"), Action("party.members", str(party.id))
        return replace(question("End this party?", text, confirm, cancel), footer=cards.footer(gathering))

    async def ended(now: Gathering) -> Gathering:
        return now.finished().with_party(actor_id=visit.visitor.id, deed="ended the party")

    await ledger.update(visit.services, party.id, ended)
    return Screen(title="The party is over", text="Its card will say so in a moment.", footer=cards.footer(gathering))


def _by_id(deed: Deed) -> Route:
    """For a control whose words start with the party's id."""

    async def route(visit: Visit, words: str) -> Screen:
        party_id, _, rest = words.partition(" ")
        gathering = await ledger.current(visit.services, number_in(party_id, 0))
        if gathering.party.guild_id != visit.visitor.guild:
            raise Refused("That party is in another server.")
        return await deed(visit, gathering, rest)

    return route


ROUTES: dict[str, Route] = {
    "party.members": _by_id(show_members),
    "party.remove": _by_id(remove),
    "party.end": _by_id(end),
}
