"""What the bot may do in a channel, in the words of Discord's own settings."""

import discord

_TO_POST = {"view_channel": "View Channel", "send_messages": "Send Messages", "embed_links": "Embed Links"}


def lacks_to_post(guild: discord.Guild | None, channel_id: int) -> list[str]:
    """The permissions that are known to be missing. Of a channel that is not in the cache, nothing is known."""
    channel = guild and guild.get_channel(channel_id)
    if not (guild and guild.me and channel):
        return []
    granted = channel.permissions_for(guild.me)
    return [name for flag, name in _TO_POST.items() if not getattr(granted, flag)]
