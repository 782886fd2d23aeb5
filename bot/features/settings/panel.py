"""Builds the pages of `/settings`. Each control carries the value that it sets, so a double press does no harm."""

from collections.abc import Sequence
from zlib import crc32

from bot.engine import MAX_OPTIONS, N_, About, Action, Button, Field, Menu, Refused, Tone, _, ngettext, sentences
from bot.engine.i18n import labelled
from bot.engine.languages import find_language
from bot.features.daily.post import explain_fault, is_off
from bot.features.daily.tables import daily_posts
from bot.features.daily.tables.daily_posts import DailyPost
from bot.features.library.browse import version_in_words
from bot.host.paging import Page
from bot.host.request import Request
from bot.host.screen import Picker, Screen, invite_links, tabs
from bot.storage.tables import maps
from bot.storage.tables.guilds import GuildSettings, PublicCards

_PUBLIC_CARDS = {
    PublicCards.ALLOWED: (N_("Public if asked"), N_("Allowed: a card is private unless its player asks.")),
    PublicCards.DEFAULT: (N_("Public by default"), N_("The default: a card is public unless its player asks.")),
    PublicCards.NEVER: (N_("Never public"), N_("Never: solo games stay private, and results are not shared.")),
}


def checksum(channels: Sequence[int]) -> str:
    """Return a checksum of the play channels, which tells whether an admin saw the list as it is now."""
    return f"v{crc32(repr(sorted(channels)).encode()):x}"


async def main_page(request: Request, guild: int, settings: GuildSettings, notice: str = "") -> Screen:
    post, own = await daily_posts.find(request.db, guild), await maps.playable(request.db, guild, drafts=False)
    channels, role = settings.channels, settings.map_role
    defaults = [
        labelled(_(about.name), _default_map(about, settings, await suited_maps(request, about, own)))
        for about in _games_with_maps(request)
    ]
    where = ngettext("{count} channel, threads included", "{count} channels, threads included", len(channels))
    managers = _("Anyone with Manage Server, or the role chosen") if role else _("Anyone with Manage Server")
    fields = {
        _("Play channels"): where if channels else _("Every channel"),
        _("Daily post"): _daily_post(request, post, settings),
        _("Map managers"): managers,
        _("Public cards"): _(_PUBLIC_CARDS[settings.public_cards][1]),
        _("Cheating"): _("Allowed") if settings.cheating else _("Forbidden"),
        _("Custom names"): _("Shown on public cards")
        if settings.custom_names
        else _("Kept off public cards and shares"),
        _("Time zone"): str(request.services.zone_called(settings.time_zone)),
        _("Language"): find_language(settings.language or request.caller.guild_locale).name,
        _("Default maps"): "\n".join(defaults),
    }
    absent = _("This server has my commands but not me, so I cannot post here. The link below adds me.")
    return Screen(
        title=_("Server settings"),
        notice=sentences(notice, absent if request.caller.invite else ""),
        links=invite_links(request.caller.invite),
        text=_("A change takes effect at once. The three lists below are for the first three settings, in order."),
        fields=tuple(Field(name, value, wide=True) for name, value in fields.items()),
        tone=Tone.WARY if post.fault else Tone.PLAIN,
        rows=(
            Picker(
                "channels", _("Play channels: all"), f"settings.channels {checksum(channels)}", channels, MAX_OPTIONS
            ),
            Picker("channels", _("Daily post: off"), "settings.daily", (post.channel_id,) if post.channel_id else ()),
            Picker("roles", _("Map managers: no role"), "settings.role", (role,) if role else ()),
            _switches(settings),
            _other_buttons(request, settings, post),
        ),
    )


async def maps_page(
    request: Request, guild: int, settings: GuildSettings, about: About, wanted: int, notice: str = ""
) -> Screen:
    games = [each.name for each in _games_with_maps(request)]
    if about.name not in games:
        raise Refused(_("It is not played on a map."))
    offered = await suited_maps(request, about, await maps.playable(request.db, guild, drafts=False))
    page = Page.of(len(offered), MAX_OPTIONS, wanted)
    options = (
        Button(it, Action("settings.map", f"{about.name} {it}"), detail=offered[it]) for it in page.cut([*offered])
    )
    text = _(
        "This is the map that /play uses when none is named. Only games on {map} are ranked.", map=about.default_map
    )
    return Screen(
        title=_("Default map for {game}", game=_(about.name)),
        notice=notice,
        text=text,
        fields=(Field(_("Default map"), _default_map(about, settings, offered)),),
        footer=str(page),
        rows=(
            tabs([(_(name), Action("settings.maps", f"{name} 1")) for name in games], games.index(about.name)),
            Menu(_("Choose a map"), tuple(options)),
            *page.rows("settings.maps", about.name),
            (Button(_("Back to settings"), Action("settings.show")),),
        ),
    )


async def suited_maps(request: Request, about: About, own: Sequence[maps.Version]) -> dict[str, str]:
    """Return a description of each map that every member could play this game on, by name, the game's own first."""
    found = {about.default_map: _("The standard map")}
    for each in own:
        if each.suits_game(about.name):
            found[each.name] = version_in_words(each)
    for name, games in (await request.services.contents.bundled_suits()).items():
        if about.name in games:
            found.setdefault(name, _(request.catalog.bundled[name].blurb))
    return found


def _games_with_maps(request: Request) -> list[About]:
    return [about for name in request.catalog.names if (about := request.catalog.find(name).about).default_map]


def _default_map(about: About, settings: GuildSettings, offered: dict[str, str]) -> str:
    chosen = settings.default_maps.get(about.name, about.default_map)
    if chosen in offered:
        return chosen
    return _("{map}, since {chosen} cannot be played now", map=about.default_map, chosen=chosen)


def _daily_post(request: Request, post: DailyPost, settings: GuildSettings) -> str:
    if post.channel_id is None:
        return _("Off. Choose a channel to get a Play button and the day’s hunters there each day.")
    if is_off(settings):
        return sentences(_("Paused."), _("The daily games are turned off, under Games and features."))
    if post.fault:
        advice = _("Put that right and press Retry daily post, or choose another channel.")
        return sentences(_("Paused."), explain_fault(post.fault), advice)
    said = [_("On, each day just after midnight, {zone} time.", zone=request.services.zone_called(settings.time_zone))]
    if post.posted_on < request.services.today(settings.time_zone).isoformat() or post.retry_at is not None:
        said.append(_("Today’s is on its way."))
    if settings.channels and post.channel_id not in settings.channels:
        said.append(_("Its channel is not a play channel, so its Play button will send people elsewhere."))
    return sentences(*said)


def _switches(settings: GuildSettings) -> tuple[Button, ...]:
    policies = (
        Button(
            _(label), Action("settings.public", it.value), tone=Tone.LEAD if it is settings.public_cards else Tone.PLAIN
        )
        for it, (label, _meaning) in _PUBLIC_CARDS.items()
    )
    cheating = (_("Forbid cheating"), "off") if settings.cheating else (_("Allow cheating"), "on")
    names = (_("Hide custom names"), "off") if settings.custom_names else (_("Show custom names"), "on")
    return (
        *policies,
        Button(cheating[0], Action("settings.cheating", cheating[1])),
        Button(names[0], Action("settings.names", names[1])),
    )


def _other_buttons(request: Request, settings: GuildSettings, post: DailyPost) -> tuple[Button, ...]:
    # A list cannot show a channel that was deleted, so there would be no other way to take it off.
    anywhere = Button(
        _("Play anywhere"), Action("settings.channels", checksum(settings.channels)), bool(settings.channels)
    )
    return (
        Button(_("Time zone"), Action("settings.ask-zone")),
        Button(_("Language"), Action("settings.languages")),
        Button(_("Default maps"), Action("settings.maps", f"{request.catalog.names[0]} 1")),
        Button(_("Games and features"), Action("settings.switches")),
        Button(_("Retry daily post"), Action("settings.retry")) if post.fault else anywhere,
    )
