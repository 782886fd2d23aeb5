"""`/saves`: a player's games, to resume or delete."""

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.screen import Button, Menu, Row, Screen
from bot.engine.text import shortened
from bot.host import solo
from bot.host.catalog import title_of
from bot.host.notices import TO_MENU, question
from bot.host.paging import Page, number_in
from bot.host.sitting import sit
from bot.host.visit import Route, Visit
from bot.storage.tables import saves
from bot.storage.tables.saves import Listing, Save

SAVES_A_PAGE = 10
_STANDING = {"playing": "under way", "closed": "quit for good"}


async def list_saves(visit: Visit, words: str = "") -> Screen:
    total, _ = await saves.count(visit.db, visit.visitor.id)
    page = Page.of(total, SAVES_A_PAGE, number_in(words, 1))
    found = await saves.listings(visit.db, visit.visitor.id, page.offset, page.size)
    if not found:
        return Screen(title="Your games", text="You have none yet. Start one with /play.", rows=((TO_MENU,),))
    numbered = [(f"#{page.offset + at} {_title(each)}", each) for at, each in enumerate(found, 1)]

    def menu(placeholder: str, verb: str) -> Menu:
        options = (Button(label, Action(verb, str(each.id)), detail=_detail(each)) for label, each in numbered)
        return Menu(placeholder, tuple(options))

    paging: tuple[Row, ...] = (page.buttons("saves.page"),) if page.count > 1 else ()
    return Screen(
        title="Your games",
        text="\n".join(f"{label}: {_detail(each)}" for label, each in numbered),
        footer=str(page).capitalize(),
        rows=(menu("Resume a game", "saves.resume"), menu("Delete a game", "saves.ask"), *paging, (TO_MENU,)),
    )


async def resume(visit: Visit, words: str) -> Screen:
    visit.require_play_channel()
    return await solo.resume(visit, await sit(visit.services, await _own(visit, int(words))))


async def ask_to_delete(visit: Visit, words: str) -> Screen:
    found = await saves.listing(visit.db, visit.visitor.id, int(words))
    if found is None:
        return replace(await list_saves(visit), notice="That game was already deleted.")
    text = f"{_title(found)}: {_detail(found)}. This cannot be undone."
    if found.daily:
        text += " It does not give you a second attempt at that daily hunt."
    return question("Delete this game?", text, Action("saves.delete", words), Action("saves.page", "1"))


async def delete(visit: Visit, words: str) -> Screen:
    async with visit.db.transaction() as tx:
        deleted = await saves.delete(tx, int(words), visit.visitor.id)
    return replace(await list_saves(visit), notice="Deleted." if deleted else "That game was already deleted.")


async def _own(visit: Visit, save_id: int) -> Save:
    save = await saves.find(visit.db, save_id)
    if save is None or save.player_id != visit.visitor.id or save.party_id:
        raise Refused("That game has been deleted. /saves lists the ones that you have.")
    return save


def _title(listing: Listing) -> str:
    title = title_of(listing.game, listing.mode)
    return f"Daily hunt of {listing.daily}" if listing.daily else f"{title} on {listing.map_name}"


def _detail(listing: Listing) -> str:
    return f"{_STANDING.get(listing.status, listing.status)}, turn {listing.turn}, as {shortened(str(listing.name))}"


ROUTES: dict[str, Route] = {
    "saves.page": list_saves,
    "saves.resume": resume,
    "saves.ask": ask_to_delete,
    "saves.delete": delete,
}
