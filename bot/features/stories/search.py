"""Answers `/stories`, with the server's own stories and with those that IFDB finds."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.content.maps import STORY, matches
from bot.engine import MAX_ACTION, N_, Action, Button, Field, Menu, Prompt, Refused, Row, Tone, _, length
from bot.engine.i18n import labelled, with_commas
from bot.engine.typed import tidy
from bot.features.stories import shelf
from bot.features.stories.adding import StoryAdder, figures
from bot.features.stories.addresses import IFDB, is_address
from bot.features.stories.listings import Listing
from bot.features.stories.sites import Sites
from bot.host.card import start_action
from bot.host.paging import Page, number_in
from bot.host.request import Request, Route
from bot.host.screen import Link, Screen, prompt_screen

MAX_WORDS = 100  # characters
PER_PAGE = 10

# A label, and IFDB's operators for it. Most stories made with Inform can be played here.
_WAYS_TO_BROWSE = {
    "best": (N_("Best rated"), "system:inform rating:4- #ratings:10-"),
    "short": (N_("Short"), "system:inform playtime:-30m rating:3- #ratings:5-"),
    "easy": (N_("Good for beginners"), "system:inform forgiveness:merciful playtime:-1h rating:3- #ratings:5-"),
    "language": (N_("In my language"), "system:inform language:{language}"),
}


class StorySearch:
    """Lists the server's stories, and searches and browses IFDB."""

    def __init__(self, sites: Sites, adder: StoryAdder) -> None:
        self._sites, self._adder = sites, adder
        self.routes: dict[str, Route] = {
            "stories.typed": self.answer,
            "stories.page": self.show_shelf,
            "stories.search": self.search,
            "stories.found": self._turn_page,
            "stories.browse": self._browse,
            "stories.show": shelf.show_story,
            "stories.announce": shelf.announce,
            **adder.routes,
        }

    async def answer(self, request: Request, words: str) -> Screen:
        """Answer `/stories`, with or without words to search for."""
        request.require_on("stories")
        request.require_on(STORY)
        return await (self.search(request, words) if words.strip() else self.show_shelf(request))

    async def show_shelf(self, request: Request, words: str = "") -> Screen:
        """List the server's stories, with ways to find more."""
        stories = await shelf.stories_here(request)
        page = Page.of(len(stories), PER_PAGE, number_in(words, 1))
        text, menu = await shelf.listing_of(request, page.cut(stories))
        if not stories and self._sites.ifdb_url:
            text = _("No story has been added here yet. IFDB lists thousands: search it, or browse below.")
        elif not stories:
            text = _("No story has been added here yet. An admin can attach one to /loadmap.")
        ours = Button(_("Our short tale"), start_action(request.catalog.find(STORY).about, STORY))
        return Screen(
            title=_("Stories"),
            text=text,
            footer=str(page) if page.count > 1 else "",
            tone=Tone.LEAD,
            rows=(menu, *page.rows("stories.page"), *self._browse_rows(), (_search_button(), ours)),
        )

    async def search(self, request: Request, words: str, page: int = 1) -> Screen:
        """Show the stories here and on IFDB that match some words, or the one at a pasted address."""
        if not words.strip():
            prompt = Prompt("stories.search", _("Search"), _("A title, an author or an IFDB address:"), 400)
            return prompt_screen(prompt, Action("stories.search"))
        if is_address(words):
            return await self._adder.show_address(request, words)
        terms = plain_terms(words)
        here = [it for it in await shelf.stories_here(request) if matches(it, words, by_author=True)][:PER_PAGE]
        found, failure = [], ""
        try:
            if self._sites.ifdb_url:
                async with request.slow_work():
                    found = await self._sites.search(request.caller.id, terms)
        except Refused as refusal:
            failure = str(refusal)
        screen = _results(_("Stories: {words}", words=tidy(words)), found, page, Action("stories.found", terms))
        if not here:
            return replace(screen, notice=failure, text="" if failure else screen.text)
        lines, menu = await shelf.listing_of(request, here)
        return replace(
            screen,
            notice=failure,
            text=screen.text if found else "",
            fields=(Field(_("Here already"), lines, wide=True),),
            rows=(menu, *screen.rows),
        )

    async def _turn_page(self, request: Request, words: str) -> Screen:
        terms, _space, page = words.rpartition(" ")
        return await self.search(request, terms, number_in(page, 1))

    async def _browse(self, request: Request, words: str) -> Screen:
        key, _space, page = words.partition(" ")
        label, terms = _WAYS_TO_BROWSE[key]
        terms = terms.format(language=request.language.code[:2])
        async with request.slow_work():
            found = await self._sites.search(request.caller.id, terms, order="ratu")
        return _results(_(label), found, number_in(page, 1), Action("stories.browse", key))

    def _browse_rows(self) -> tuple[Row, ...]:
        buttons = (Button(_(label), Action("stories.browse", key)) for key, (label, _terms) in _WAYS_TO_BROWSE.items())
        return (tuple(buttons),) if self._sites.ifdb_url else ()


def plain_terms(words: str) -> str:
    """Return a person's words without the signs that IFDB reads as operators, or raise `Refused`."""
    if len(words) > MAX_WORDS:
        raise Refused(_("A search has at most {most} characters. Say it in fewer.", most=MAX_WORDS))
    terms = " ".join(re.sub(r'[:"+*#()<>~@-]', " ", tidy(words)).casefold().split())
    if not terms:
        raise Refused(_("Search with a word of the title, or of the author’s name."))
    return terms


def details(listing: Listing) -> str:
    """Return a story's rating and length, or why it cannot be played."""
    if listing.is_other_system:
        return _("cannot be played here: made with {system}", system=listing.system)
    return with_commas(field.value for field in figures(listing)) or _("not rated yet")


def _results(title: str, found: Sequence[Listing], wanted: int, more: Action) -> Screen:
    """Return one page of what IFDB found. `more`, with a page's number after it, turns the page."""
    found = sorted(found, key=lambda listing: listing.is_other_system)
    page = Page.of(len(found), PER_PAGE, wanted)
    lines, options = [], []
    for listing in page.cut(found):
        name = _("{title}, by {author}", title=listing.title, author=listing.author)
        lines.append(labelled(name if listing.author else listing.title, details(listing)))
        detail = " · ".join(filter(None, (listing.author, details(listing))))
        options.append(Button(listing.title, Action("stories.view", str(listing.source)), detail=detail))
    paging = page.rows(more.verb, more.words) if length(f"{more} 99") <= MAX_ACTION else ()
    return Screen(
        title=title,
        text="\n".join(lines) or _("Nothing was found. Try fewer words, or another spelling."),
        links=(Link(_("Details from IFDB"), IFDB),) if found else (),
        footer=f"{page} · {_(shelf.CREDIT)}" if found else "",
        tone=Tone.LEAD,
        rows=(
            Menu(_("Look at a story"), tuple(options)),
            *paging,
            (_search_button(), Button(_("All stories"), Action("stories.page", "1"))),
        ),
    )


def _search_button() -> Button:
    return Button(_("Search…"), Action("stories.search"), tone=Tone.LEAD)
