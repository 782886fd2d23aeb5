"""Shows the stories that a server has, with a page for each."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.content.maps import STORY, credited, title_of
from bot.engine import N_, Action, Button, Field, Menu, Refused, Row, Tone, _, listed, ngettext, shortened
from bot.engine.i18n import labelled
from bot.engine.languages import using
from bot.features.library.browse import cover_of, story_buttons
from bot.features.library.manage import managed_guild
from bot.features.party.commands import require_public
from bot.features.party.start import PartyOptions, start_shared_game
from bot.features.party.updates import Parties
from bot.features.stories.addresses import Source
from bot.features.stories.tables import readers
from bot.features.stories.tables.readers import Progress
from bot.host.card import start_action
from bot.host.request import Request
from bot.host.screen import Delivery, Link, Screen
from bot.storage.tables.maps import Version
from bot.storage.tables.saves import Status

MAX_NAMED = 8  # of those who have played
CREDIT = N_("Listings: IFDB, ifdb.org, CC BY 3.0 US")


async def stories_here(request: Request) -> list[Version]:
    """Return the stories that have been added where the caller is, in the order of their titles."""
    found = [version for version in (await request.maps.uploaded()).values() if version.suits_game(STORY)]
    return sorted(found, key=lambda version: title_of(version).casefold())


async def listing_of(request: Request, stories: Sequence[Version]) -> tuple[str, Row]:
    """Return a line for each story, with how far the caller is in it, and a menu that opens its page."""
    progress = await readers.progress(request.db.long_reads, request.caller.id)
    how_far = {it.name: _how_far(progress.get((it.guild_id, it.name))) for it in stories}
    options = (Button(title_of(it), Action("stories.show", it.name), detail=it.author) for it in stories)
    return "\n".join(labelled(credited(it), how_far[it.name]) for it in stories), Menu(_("Open a story"), (*options,))


async def show_story(request: Request, name: str, notice: str = "") -> Screen:
    """Show a story's page: what it is, how far the caller is, and who else has played it."""
    version = await _find(request, name)
    progress = (await readers.progress(request.db.long_reads, request.caller.id)).get((version.guild_id, name))
    page = await _page(request, version)
    fields = [*page.fields, Field(_("You"), _how_far(progress))]
    if others := await _other_readers(request, name):
        fields.append(Field(_("Also played by"), others, wide=True))
    tools = [Button(_("All stories"), Action("stories.page", "1"))]
    if request.caller.is_admin and request.caller.guild and not version.draft:
        tools.append(Button(_("Feature it"), Action("featured.ask", name)))
    play, *sharing = story_buttons(request, version)
    if progress and progress.status in (Status.PLAYING, Status.QUIT):
        play = replace(play, action=Action("saves.resume", str(progress.save_id)))
        tools.insert(0, Button(_("Start again"), start_action(request.catalog.find(STORY).about, name)))
    return replace(page, notice=notice, fields=tuple(fields), rows=((play, *sharing), tuple(tools)))


async def announce(request: Request, name: str) -> Screen:
    """Post a story's page in the channel, for every member to play from."""
    managed_guild(request)
    require_public(request)
    as_member = request.as_plain_member()
    version = await _find(as_member, name)
    with using(request.shared_language):
        page = await _page(request, version)
        return replace(
            page,
            notice=_("A new story to play:"),
            rows=(story_buttons(as_member, version),),
            delivery=Delivery.PUBLIC,
            language=request.shared_language,
        )


async def play_together(parties: Parties, request: Request, name: str) -> Screen:
    return await start_shared_game(parties, request, PartyOptions(game=STORY, map=name, thread=True))


def credit_links(source: Source | None) -> tuple[Link, ...]:
    """Return the link to where a story came from. IFDB's licence asks for one wherever its text is shown."""
    if source is None:
        return ()
    return (Link(_("The file in the IF Archive") if source.kind == "path" else _("Details from IFDB"), source.url),)


def credit_footer(source: Source | None) -> str:
    return _(CREDIT) if source and source.kind != "path" else ""


async def _find(request: Request, name: str) -> Version:
    request.require_on(STORY)
    version = next((version for version in await stories_here(request) if version.name == name), None)
    if version is None:
        raise Refused(_("That story is no longer here. /stories lists those that are."))
    return version


async def _page(request: Request, version: Version) -> Screen:
    source = Source.parse(version.source)
    return Screen(
        title=title_of(version),
        text=version.blurb,
        links=credit_links(source),
        fields=(Field(_("Author"), version.author),) if version.author else (),
        footer=credit_footer(source),
        pictures=cover_of(await request.services.contents.get(version.world_hash)),
        tone=Tone.LEAD,
    )


def _how_far(progress: Progress | None) -> str:
    if progress is None:
        return _("not begun")
    if progress.status in (Status.PLAYING, Status.QUIT):
        return _("at turn {turn}", turn=progress.turn)
    return ngettext("finished in {count} turn", "finished in {count} turns", progress.turn)


async def _other_readers(request: Request, name: str) -> str:
    guild = request.caller.guild
    found = await readers.names(request.db.long_reads, guild, name) if guild else {}
    others = [it for id, it in found.items() if id != request.caller.id and not request.settings.bars(guild, id)]
    named = [shortened(it) for it in others if it][:MAX_NAMED]
    if more := sum(map(bool, others)) - len(named):
        named.append(ngettext("{count} other", "{count} others", more))
    if parties := others.count(""):
        named.append(ngettext("{count} party", "{count} parties", parties))
    return listed(named)
