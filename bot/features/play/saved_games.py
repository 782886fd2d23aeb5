"""Answers `/saves`, which lists a player's games to resume or delete."""

from bot.engine import N_, Action, Button, Menu, Refused, World, _, sentences, shortened
from bot.engine.i18n import labelled
from bot.features.daily.days import DAILIES
from bot.features.daily.variant import variant_of
from bot.features.report.recording import require_deletable
from bot.features.solo.commands import resume_game
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen, menu_button, question
from bot.storage.tables import deletions, saves
from bot.storage.tables.saves import Listing

SAVES_PER_PAGE = 10
_STATUSES = {
    "playing": N_("under way"),
    "quit": N_("quit"),
    "closed": N_("quit for good"),
    "won": N_("won"),
    "lost": N_("lost"),
    "ended": N_("ended"),
    "damaged": N_("damaged"),
}


async def list_saves(request: Request, words: str = "", notice: str = "") -> Screen:
    total = await saves.count(request.db.long_reads, request.caller.id)
    page = Page.of(total, SAVES_PER_PAGE, number_in(words, 1))
    found = await saves.listings(request.db.long_reads, request.caller.id, page.offset, page.size)
    if not found:
        return Screen(
            title=_("Your games"),
            notice=notice,
            text=_("You have none yet. Start one with /play."),
            rows=((menu_button(),),),
        )
    numbered = [(f"#{page.offset + at} {title_of_save(request, each)}", each) for at, each in enumerate(found, 1)]

    def menu(placeholder: str, verb: str) -> Menu:
        options = (Button(label, Action(verb, str(each.id)), detail=_detail(each)) for label, each in numbered)
        return Menu(placeholder, tuple(options))

    menus = menu(_("Resume a game"), "saves.resume"), menu(_("Delete a game"), "saves.ask")
    return Screen(
        title=_("Your games"),
        notice=notice,
        text="\n".join(labelled(label, _detail(each)) for label, each in numbered),
        footer=str(page),
        rows=(*menus, *page.rows("saves.page"), (menu_button(),)),
    )


async def resume(request: Request, words: str) -> Screen:
    request.require_play_channel()
    save = await saves.find(request.db, int(words))
    if save is None or save.player_id != request.caller.id:
        raise Refused(_("That game has been deleted. /saves lists the ones that you have."))
    return await resume_game(request, save, variant_of(save))


async def ask_to_delete(request: Request, words: str) -> Screen:
    found = await saves.listing(request.db, request.caller.id, int(words))
    if found is None:
        return await list_saves(request, notice=_("That game was already deleted."))
    await require_deletable(request, found.id)
    text = sentences(
        _("{game}: {details}. This cannot be undone.", game=title_of_save(request, found), details=_detail(found)),
        _("It does not give you a second attempt at that daily game.") if found.daily else "",
    )
    return question(_("Delete this game?"), text, Action("saves.delete", words), Action("saves.page", "1"))


async def delete(request: Request, words: str) -> Screen:
    await require_deletable(request, int(words))
    async with request.db.transaction() as tx:
        deleted = await saves.delete(tx, int(words), request.caller.id)
        if deleted:
            await deletions.record_save(tx, int(words), request.services.clock())
    return await list_saves(request, notice=_("Deleted.") if deleted else _("That game was already deleted."))


def title_of_save(request: Request, listing: Listing) -> str:
    if listing.daily:
        return _(DAILIES[listing.game].dated, date=listing.daily)
    game = request.catalog.by_key.get((listing.game, listing.mode))
    title = _(game.about.title) if game else _("{game} (not installed)", game=listing.game)
    if game and game.content_type is not World and listing.map_name:
        return labelled(title, listing.map_name)  # nobody plays "on" a story or a quest
    return _("{game} on {map}", game=title, map=listing.map_name) if listing.map_name else title


def _detail(listing: Listing) -> str:
    status, name = _(_STATUSES.get(listing.status, listing.status)), shortened(str(listing.name))
    return _("{status}, turn {turn}, as {name}", status=status, turn=listing.turn, name=name)
