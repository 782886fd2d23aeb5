"""How `/settings` looks. Each control carries the value that it sets, so a doubled press does no harm."""

from collections.abc import Sequence
from zlib import crc32

from bot.engine.action import Action
from bot.engine.game import About
from bot.engine.screen import MAX_OPTIONS, Button, Field, Menu, Picker, Row, Screen, Tone
from bot.engine.text import counted
from bot.host import catalog
from bot.host.bundled import BUNDLED
from bot.host.paging import Page
from bot.host.visit import Visit
from bot.storage.tables import daily_posts, maps
from bot.storage.tables.daily_posts import DailyPost
from bot.storage.tables.guilds import GuildSettings, PublicCards

_PUBLIC_CARDS = {
    PublicCards.ALLOWED: ("Public if asked", "Allowed: a card is private unless its player asks."),
    PublicCards.DEFAULT: ("Public by default", "The default: a card is public unless its player asks."),
    PublicCards.NEVER: ("Never public", "Never: solo games stay private, and results are not shared."),
}


def stamp(channels: Sequence[int]) -> str:
    """Travels with the list of channels, and tells whether the admin saw it as it stands now."""
    return f"v{crc32(repr(sorted(channels)).encode()):x}"


async def main_page(visit: Visit, guild: int, settings: GuildSettings, notice: str = "") -> Screen:
    post, own = await daily_posts.find(visit.db, guild), await maps.playable(visit.db, guild, drafts=False)
    channels, role = settings.channels, settings.map_role
    defaults = [f"{name}: {_default_map(catalog.about(name), settings, own)}" for name in catalog.NAMES]
    where = f"{counted(len(channels), 'channel')}, threads included" if channels else "Every channel"
    return Screen(
        title="Server settings",
        notice=notice,
        text="A change takes effect at once. The three lists below are for the first three settings, in order.",
        fields=(
            Field("Play channels", where, wide=True),
            Field("Daily post", _daily_post(visit, post, channels), wide=True),
            Field("Map managers", "Anyone with Manage Server" + (", or the role chosen" if role else ""), wide=True),
            Field("Public cards", _PUBLIC_CARDS[settings.public_cards][1], wide=True),
            Field("Cheating", "Allowed" if settings.cheating else "Forbidden", wide=True),
            Field("Default maps", "\n".join(defaults), wide=True),
        ),
        tone=Tone.WARY if post.fault else Tone.PLAIN,
        rows=(
            Picker("channels", "Play channels: all", f"settings.channels {stamp(channels)}", channels, MAX_OPTIONS),
            Picker("channels", "Daily post: off", "settings.daily", (post.channel_id,) if post.channel_id else ()),
            Picker("roles", "Map managers: no role", "settings.role", (role,) if role else ()),
            tuple(
                Button(label, Action("settings.public", policy.value), tone=_lit(policy is settings.public_cards))
                for policy, (label, _) in _PUBLIC_CARDS.items()
            ),
            _other_buttons(settings, post),
        ),
    )


async def maps_page(
    visit: Visit, guild: int, settings: GuildSettings, about: About, wanted: int, notice: str = ""
) -> Screen:
    own = await maps.playable(visit.db, guild, drafts=False)
    current, offered = _default_map(about, settings, own), suited_maps(about, own)
    page = Page.of(len(offered), MAX_OPTIONS, wanted)
    options = tuple(
        Button(name, Action("settings.map", f"{about.name} {name}"), detail=detail)
        for name, detail in list(offered.items())[page.offset : page.offset + page.size]
    )
    games = tuple(
        Button(name, Action("settings.maps", f"{name} 1"), tone=_lit(name == about.name)) for name in catalog.NAMES
    )
    paging: tuple[Row, ...] = (page.buttons("settings.maps", about.name),) if page.count > 1 else ()
    return Screen(
        title=f"Default map for {about.name}",
        notice=notice,
        text=f"This is the map that /play uses when none is named. Only games on {about.default_map} are ranked.",
        fields=(Field("Default map", current),),
        footer=str(page).capitalize(),
        rows=(games, Menu("Choose a map", options), *paging, (Button("Back to settings", Action("settings.show")),)),
    )


def suited_maps(about: About, own: Sequence[maps.Version]) -> dict[str, str]:
    """A line on each map that every member could play this game on, by name. The game's own comes first."""
    found = {about.default_map: "The standard map"}
    found |= {each.name: f"This server’s, {counted(each.rooms, 'room')}" for each in own if each.suits_game(about.name)}
    return found | {
        name: each.blurb for name, each in BUNDLED.items() if about.name in each.suits and name not in found
    }


def _default_map(about: About, settings: GuildSettings, own: Sequence[maps.Version]) -> str:
    chosen = settings.default_maps.get(about.name, about.default_map)
    return chosen if chosen in suited_maps(about, own) else f"{about.default_map}, since {chosen} cannot be played now"


def _daily_post(visit: Visit, post: DailyPost, play_channels: Sequence[int]) -> str:
    if post.channel_id is None:
        return "Off. Choose a channel to get yesterday’s results and a Play button there each day."
    if post.fault:
        return f"Paused. {post.fault} Put that right and press Retry daily post, or choose another channel."
    words = f"On, each day just after midnight, {visit.services.zone} time."
    if post.posted_on < visit.today.isoformat() or post.retry_at is not None:
        words += " Today’s is on its way."
    if play_channels and post.channel_id not in play_channels:
        words += " Its channel is not a play channel, so its Play button will send people elsewhere."
    return words


def _other_buttons(settings: GuildSettings, post: DailyPost) -> tuple[Button, ...]:
    label, value = ("Forbid cheating", "off") if settings.cheating else ("Allow cheating", "on")
    return (
        Button(label, Action("settings.cheating", value)),
        Button("Default maps", Action("settings.maps", f"{catalog.NAMES[0]} 1")),
        # A list cannot show a channel that was deleted, so there would be no way to take it off.
        Button("Play anywhere", Action("settings.channels", stamp(settings.channels)), bool(settings.channels)),
        Button("Retry daily post", Action("settings.retry"), post.fault is not None),
    )


def _lit(chosen: bool) -> Tone:
    return Tone.LEAD if chosen else Tone.PLAIN
