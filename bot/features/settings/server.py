"""Answers the controls of `/settings`. Each one checks again for Manage Server."""

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, N_, Action, Button, Prompt, Refused, _, sentences, shortened
from bot.engine.typed import tidy
from bot.features.daily import post
from bot.features.daily.tables import daily_posts
from bot.features.preferences import language
from bot.features.settings import switches
from bot.features.settings.panel import checksum, main_page, maps_page, suited_maps
from bot.host.outbox import lacking
from bot.host.paging import number_in
from bot.host.request import Request
from bot.host.screen import Screen, prompt_screen
from bot.storage.tables import maps
from bot.storage.tables.guilds import GuildSettings, PublicCards
from bot.storage.tables.streaks import DAY
from bot.timing.zones import zone_name

MAX_ZONE = 60
_NOT_A_CHOICE = N_("That is not one of the choices. Use /settings again.")


async def show(request: Request, words: str = "") -> Screen:
    return await main_page(request, request.require_admin(), request.settings)


async def set_channels(request: Request, words: str) -> Screen:
    """Store the play channels. The words are the checksum of the list that the admin saw, and then their picks."""
    guild = request.require_admin()
    seen, _space, rest = words.partition(" ")
    picked = _ids(rest, MAX_OPTIONS)

    def change(settings: GuildSettings) -> GuildSettings:
        # From an old panel, a channel left out may be one that another admin has just added.
        channels = picked if seen == checksum(settings.channels) else tuple(sorted({*picked, *settings.channels}))
        if len(channels) > MAX_OPTIONS:
            raise Refused(_("With those chosen meanwhile, that is over 25 channels. Use /settings again."))
        return replace(settings, channels=channels)

    settings = await request.change_settings(change)
    merged = _("The play channels had changed since that panel was drawn, so none was taken off. Check the list.")
    return await main_page(request, guild, settings, _("Saved.") if settings.channels == picked else merged)


async def set_map_role(request: Request, words: str) -> Screen:
    return await _set(request, map_role=_one_id(words))


async def set_public_cards(request: Request, words: str) -> Screen:
    if words not in tuple(PublicCards):
        raise Refused(_(_NOT_A_CHOICE))
    return await _set(request, public_cards=PublicCards(words))


async def set_cheating(request: Request, words: str) -> Screen:
    return await _set(request, cheating=words == "on")


async def set_custom_names(request: Request, words: str) -> Screen:
    return await _set(request, custom_names=words == "on")


async def ask_for_zone(request: Request, words: str) -> Screen:
    request.require_admin()
    prompt = Prompt("settings.zone", _("Time zone"), _("A zone or its city, as in Europe/Paris"), MAX_ZONE)
    return prompt_screen(prompt, Action("settings.ask-zone"))


async def set_zone(request: Request, words: str) -> Screen:
    request.require_admin()
    name = await request.run(zone_name, tidy(words[:MAX_ZONE]))
    if name is None:
        unknown = N_(
            "There is no time zone called “{name}”. Give a large city near you, as in Tokyo or America/Chicago."
        )
        raise Refused(_(unknown, name=shortened(words)))
    return await _set(request, time_zone=name)


async def show_languages(request: Request, words: str) -> Screen:
    request.require_admin()
    return Screen(
        title=_("Language"),
        text=_(
            "This is for what everyone reads: posts, shares and new parties. Each player has their own, in /language."
        ),
        rows=(language.choices("settings.language"), (Button(_("Back to settings"), Action("settings.show")),)),
    )


async def set_language(request: Request, words: str) -> Screen:
    request.require_admin()
    chosen = language.read_choice(words)
    return await _set(request, language=chosen.code if chosen else "")


async def set_daily_channel(request: Request, words: str) -> Screen:
    return await _start_posting(request, request.require_admin(), _one_id(words))


async def retry_daily_post(request: Request, words: str) -> Screen:
    guild = request.require_admin()
    return await _start_posting(request, guild, (await daily_posts.find(request.db, guild)).channel_id)


async def show_maps(request: Request, words: str) -> Screen:
    """Show the maps that could be a game's default. The words are the game and a page."""
    guild = request.require_admin()
    game, _space, page = words.partition(" ")
    return await maps_page(request, guild, request.settings, request.catalog.find(game).about, number_in(page, 1))


async def set_default_map(request: Request, words: str) -> Screen:
    """Store a game's default map. The words are the game and the map."""
    guild = request.require_admin()
    game, _space, name = words.partition(" ")
    about = request.catalog.find(game).about
    suited = list(await suited_maps(request, about, await maps.playable(request.db, guild, drafts=False)))
    if name not in suited:
        gone = _(
            "{map} is no longer here, or no longer suits {game}. Choose another.",
            map=shortened(name),
            game=_(about.name),
        )
        return await maps_page(request, guild, request.settings, about, 1, gone)
    settings = await request.change_settings(
        lambda old: replace(old, default_maps=old.default_maps | {about.name: name})
    )
    return await maps_page(request, guild, settings, about, suited.index(name) // MAX_OPTIONS + 1, _("Saved."))


async def _start_posting(request: Request, guild: int, channel: int | None) -> Screen:
    fault = lacking(request.caller.bot_lacks(channel)) if channel else None
    async with request.db.transaction() as tx:
        await daily_posts.choose(tx, guild, channel, fault, (request.today + DAY).isoformat())
    return await main_page(
        request,
        guild,
        request.settings,
        sentences(_("The daily post cannot go out."), post.explain_fault(fault)) if fault else _("Saved."),
    )


async def _set(request: Request, **values: object) -> Screen:
    guild = request.require_admin()
    return await main_page(
        request, guild, await request.change_settings(lambda old: replace(old, **values)), _("Saved.")
    )


def _ids(words: str, most: int) -> tuple[int, ...]:
    ids = {number_in(word, 0) for word in words.split()}
    if len(ids) > most or not all(0 < each < 1 << 63 for each in ids):
        raise Refused(_(_NOT_A_CHOICE))
    return tuple(sorted(ids))


def _one_id(words: str) -> int | None:
    return next(iter(_ids(words, 1)), None)


ROUTES = {
    "settings.show": show,
    "settings.channels": set_channels,
    "settings.daily": set_daily_channel,
    "settings.retry": retry_daily_post,
    "settings.role": set_map_role,
    "settings.public": set_public_cards,
    "settings.cheating": set_cheating,
    "settings.names": set_custom_names,
    "settings.ask-zone": ask_for_zone,
    "settings.zone": set_zone,
    "settings.languages": show_languages,
    "settings.language": set_language,
    "settings.maps": show_maps,
    "settings.switches": switches.show,
    "settings.switch": switches.switch,
    "settings.map": set_default_map,
}
