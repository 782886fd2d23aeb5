"""`/settings`: what each control of the panel does. Every one checks for Manage Server anew."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.engine.action import Refused
from bot.engine.screen import MAX_OPTIONS, Screen
from bot.engine.text import shortened
from bot.host import catalog, daily_post
from bot.host.paging import number_in
from bot.host.settings_panel import main_page, maps_page, stamp, suited_maps
from bot.host.streaks import DAY
from bot.host.visit import Route, Visit
from bot.storage.tables import daily_posts, guilds, maps
from bot.storage.tables.guilds import GuildSettings, PublicCards

SAVED = "Saved."
_NOT_A_CHOICE = "That is not one of the choices. Use /settings again."


async def show(visit: Visit, words: str = "") -> Screen:
    return await main_page(visit, _managed_guild(visit), visit.settings)


async def set_channels(visit: Visit, words: str) -> Screen:
    """`words` are the stamp of the list that the admin saw, and then the channels that they picked."""
    guild = _managed_guild(visit)
    seen, _, rest = words.partition(" ")
    picked = _ids(rest, MAX_OPTIONS)

    def change(settings: GuildSettings) -> GuildSettings:
        # From an old panel, a channel left out may be one that another admin has just added.
        channels = picked if seen == stamp(settings.channels) else tuple(sorted({*picked, *settings.channels}))
        if len(channels) > MAX_OPTIONS:
            raise Refused(f"With those chosen meanwhile, that is over {MAX_OPTIONS} channels. Use /settings again.")
        return replace(settings, channels=channels)

    settings = await _change(visit, guild, change)
    merged = "The play channels had changed since that panel was drawn, so none was taken off. Check the list."
    return await main_page(visit, guild, settings, SAVED if settings.channels == picked else merged)


async def set_map_role(visit: Visit, words: str) -> Screen:
    return await _set(visit, map_role=_one_id(words))


async def set_public_cards(visit: Visit, words: str) -> Screen:
    if words not in tuple(PublicCards):
        raise Refused(_NOT_A_CHOICE)
    return await _set(visit, public_cards=PublicCards(words))


async def set_cheating(visit: Visit, words: str) -> Screen:
    return await _set(visit, cheating=words == "on")


async def set_daily_channel(visit: Visit, words: str) -> Screen:
    return await _start_posting(visit, _managed_guild(visit), _one_id(words))


async def retry_daily_post(visit: Visit, words: str) -> Screen:
    guild = _managed_guild(visit)
    return await _start_posting(visit, guild, (await daily_posts.find(visit.db, guild)).channel_id)


async def show_maps(visit: Visit, words: str) -> Screen:
    """`words` are a game and a page."""
    guild = _managed_guild(visit)
    game, _, page = words.partition(" ")
    return await maps_page(visit, guild, visit.settings, catalog.find_game(game).about, number_in(page, 1))


async def set_default_map(visit: Visit, words: str) -> Screen:
    """`words` are a game and a map."""
    guild = _managed_guild(visit)
    game, _, name = words.partition(" ")
    about = catalog.find_game(game).about
    suited = list(suited_maps(about, await maps.playable(visit.db, guild, drafts=False)))
    if name not in suited:
        notice = f"{shortened(name)} is no longer here, or no longer suits {about.name}. Choose another."
        return await maps_page(visit, guild, visit.settings, about, 1, notice)
    settings = await _change(visit, guild, lambda old: replace(old, default_maps=old.default_maps | {about.name: name}))
    return await maps_page(visit, guild, settings, about, suited.index(name) // MAX_OPTIONS + 1, SAVED)


async def _start_posting(visit: Visit, guild: int, channel: int | None) -> Screen:
    fault = daily_post.lacking(visit.visitor.bot_lacks(channel)) if channel else None
    async with visit.db.transaction() as tx:
        await daily_posts.choose(tx, guild, channel, fault, (visit.today + DAY).isoformat())
    return await main_page(visit, guild, visit.settings, f"The daily post cannot go out. {fault}" if fault else SAVED)


async def _set(visit: Visit, **values: object) -> Screen:
    guild = _managed_guild(visit)
    return await main_page(visit, guild, await _change(visit, guild, lambda old: replace(old, **values)), SAVED)


async def _change(visit: Visit, guild: int, change: Callable[[GuildSettings], GuildSettings]) -> GuildSettings:
    async with visit.db.transaction() as tx:
        return await guilds.change_settings(tx, guild, change)


def _managed_guild(visit: Visit) -> int:
    if visit.visitor.guild is None:
        raise Refused("Settings belong to a server that has added the bot. For your own cards, there is /plain.")
    if not visit.visitor.manages:
        raise Refused("Settings need the Manage Server permission. Ask an admin of this server.")
    return visit.visitor.guild


def _ids(words: str, most: int) -> tuple[int, ...]:
    ids = {number_in(word, 0) for word in words.split()}
    if len(ids) > most or not all(0 < each < 1 << 63 for each in ids):
        raise Refused(_NOT_A_CHOICE)
    return tuple(sorted(ids))


def _one_id(words: str) -> int | None:
    return next(iter(_ids(words, 1)), None)


ROUTES: dict[str, Route] = {
    "settings.show": show,
    "settings.channels": set_channels,
    "settings.daily": set_daily_channel,
    "settings.retry": retry_daily_post,
    "settings.role": set_map_role,
    "settings.public": set_public_cards,
    "settings.cheating": set_cheating,
    "settings.maps": show_maps,
    "settings.map": set_default_map,
}
