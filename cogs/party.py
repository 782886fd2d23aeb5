"""`/party`, and the edits that a party's card needs when nobody presses it."""

import logging
from http import HTTPStatus

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.engine.screen import Delivery, Screen
from bot.host import catalog, suggestions
from bot.host.party import managing, opening, presses
from bot.host.party.alarm import Alarm
from bot.host.party.cards import OPTIONS, PartyCard
from bot.host.party.opening import Plan
from bot.host.party.upkeep import Edit, Upkeep
from cogs.base import Cog, choices
from cogs.desk import Choices
from cogs.messages import message_of

log = logging.getLogger(__name__)

LOOK_GAP = 30.0  # for what no press here announces, such as a member forgotten through another process
CLEAR_EVERY = 3600.0
_FINAL = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


class Party(Cog):
    party = app_commands.Group(
        name="party",
        description="Play one game together.",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    async def cog_load(self) -> None:
        self._alarm: Alarm = Alarm(lambda: self.upkeep.look_round())
        self.upkeep = Upkeep(self.desk.host.services, self._edit, self._is_ours, self._alarm.ring_within)
        self.every(CLEAR_EVERY, self.upkeep.clear_away)
        self.every(LOOK_GAP, self.upkeep.look_round)

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self._alarm.cancel()
        await self.upkeep.aclose()

    @party.command()
    @app_commands.rename(map_name="map")
    @app_commands.choices(game=choices(catalog.NAMES), mode=choices(opening.MODES), variant=choices(catalog.MODES))
    async def start(
        self,
        interaction: discord.Interaction,
        game: str,
        map_name: str | None = None,
        mode: str | None = None,
        seconds: int | None = None,
        minutes: int | None = None,
        variant: str | None = None,
    ) -> None:
        """Open a game on one public card, for others to join.

        Args:
            game: What to play.
            map_name: Where to play. Each game has a default.
            mode: Anyone presses (the default), you take turns, you vote, or you race in private.
            seconds: How long a vote lasts, or an idle player is waited for. The default is 60.
            minutes: The same in minutes. A race lasts 15 unless you say otherwise.
            variant: Wumpus can be fair, which needs no luck. pvz can be a siege, which can be won.
        """
        plan = Plan(game=game, map=map_name, mode=mode, seconds=seconds, minutes=minutes, variant=variant)
        await self.desk.serve(interaction, lambda visit: opening.start(visit, plan))

    @start.autocomplete("map_name")
    async def suggest_map(self, interaction: discord.Interaction, typed: str) -> Choices:
        game = interaction.namespace.game
        return await self.desk.suggest(interaction, lambda visit: suggestions.maps(visit, game, typed))

    @party.command()
    async def card(self, interaction: discord.Interaction) -> None:
        """Bring the party's card down to the end of the channel."""
        await self._manage(interaction, managing.repost)

    @party.command()
    async def options(self, interaction: discord.Interaction) -> None:
        """See the party's map, log, hints and members."""
        await self._manage(interaction, presses.use_tool, OPTIONS.action.verb)

    @party.command()
    async def cheat(self, interaction: discord.Interaction) -> None:
        """See all that the party's game hides, in private. For its starter or an admin."""
        await self._manage(interaction, presses.use_tool, "cheat")

    @party.command()
    async def remove(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Take someone out of the party for good. For its starter or an admin.

        Args:
            member: Who must go.
        """
        await self._manage(interaction, managing.remove, str(member.id))

    @party.command()
    async def end(self, interaction: discord.Interaction) -> None:
        """End the party for everyone. For its starter or an admin."""
        await self._manage(interaction, managing.end)

    @commands.Cog.listener()
    async def on_party_card(self, card: PartyCard, message_id: int, began: float, surely: bool) -> None:
        self.upkeep.landed(card, message_id, began, surely=surely)
        if card.delivery is Delivery.PUBLIC and surely:
            await self.upkeep.posted(card.party_id, message_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.upkeep.channel_deleted(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.upkeep.channel_deleted(thread.guild_id, thread.thread_id)

    async def _manage(self, interaction: discord.Interaction, deed: managing.Deed, words: str = "") -> None:
        await self.desk.serve(interaction, lambda visit: managing.in_channel(visit, deed, words))

    def _is_ours(self, guild_id: int) -> bool:
        shards = self.bot.shard_ids
        return shards is None or self.shard_of(guild_id) in shards

    async def _edit(self, channel_id: int, message_id: int, screen: Screen) -> Edit:
        """By the message's id, which unlike an interaction's token never expires and is no secret."""
        message = self.bot.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await message.edit(**(await message_of(screen)).to_edit())
        except discord.HTTPException as error:
            log.warning("Discord did not take the edit of a party’s card: %s, code %s", error.status, error.code)
            if error.status in _FINAL:
                return Edit.REFUSED
            return Edit.DROPPED if error.status == HTTPStatus.BAD_REQUEST else Edit.FAILED
        except (aiohttp.ClientError, OSError) as error:
            log.warning("The edit of a party’s card did not reach Discord: %s", type(error).__name__)
            return Edit.FAILED
        return Edit.DONE
