"""Decides who sees a solo game's card, and under which name."""

from bot.engine import N_
from bot.host.request import Request
from bot.storage.tables.guilds import PublicCards

BARRED = N_("An admin has barred you from this server’s boards, parties and public cards.")


def is_public(request: Request, public_in: int | None) -> bool:
    """Return whether the channel sees a card. `public_in` is the player's own choice, as their save has it."""
    policy = request.settings.public_cards
    if policy is PublicCards.NEVER or request.is_barred:
        return False
    return policy is PublicCards.DEFAULT if public_in is None else public_in == request.caller.channel != 0


def alias_for(request: Request, public_in: int | None) -> str:
    """Return the player's name on Discord if others will see the card and the server hides custom names, or else ""."""
    is_seen = request.caller.in_public or is_public(request, public_in)
    return request.caller.name if is_seen and not request.settings.custom_names else ""
