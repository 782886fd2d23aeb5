"""What a server has chosen."""

from enum import StrEnum

import msgspec
from msgspec import Struct


class PublicCards(StrEnum):
    ALLOWED = "allowed"
    DEFAULT = "default"
    NEVER = "never"


class GuildSettings(Struct, frozen=True, omit_defaults=True):
    channels: tuple[int, ...] = ()  # where play is allowed; none means everywhere
    public_cards: PublicCards = PublicCards.ALLOWED
    cheating: bool = True
    map_role: int | None = None
    default_maps: dict[str, str] = {}  # by game
    daily_channel: int | None = None


_DEFAULTS = GuildSettings()


def decode_settings(stored: str | None) -> GuildSettings:
    return msgspec.json.decode(stored, type=GuildSettings) if stored else _DEFAULTS
