"""Declares `/loadmap`, `/maps`, `/stories` and `/report`."""

import aiohttp
import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices, offer
from bot.engine import Refused, _
from bot.features.library import browse
from bot.features.library.upload import Upload
from bot.features.report import command


class LibraryCog(Cog):
    async def cog_load(self) -> None:
        offer(self.loadmap, format=self.app.catalog.format_names)

    # It has no default permission, which would hide it from the role that /settings lets manage maps.
    @app_commands.command()
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    async def loadmap(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        name: str | None = None,
        wrap: bool = False,
        width: int | None = None,
        format: str | None = None,
        draft: bool = False,
    ) -> None:
        """Add a map, a quest or a story to this server. It takes Manage Server.

        Args:
            file: A map, a quest, a sheet of questions, or a story in Z-code, Glulx or Ink. It can be zipped.
            name: A story's title or the file's name, unless you give another. A used name gets a new version.
            wrap: For a grid: walking off one edge leads to the other.
            width: For a grid that is not square.
            format: Only needed where the file could be read in two ways.
            draft: Let only managers play it, finished or not.
        """

        async def fetch() -> bytes:
            try:
                return await file.read()
            except (discord.HTTPException, aiohttp.ClientError, OSError):
                raise Refused(_("Discord would not hand over the file. Upload it again.")) from None

        upload = Upload(
            filename=file.filename,
            size=file.size,
            fetch=fetch,
            name=name,
            wrap=wrap,
            width=width,
            format=format,
            draft=draft,
        )
        await self.dispatcher.serve(interaction, lambda request: self.app.uploader.load(request, upload))

    @app_commands.command()
    async def maps(self, interaction: discord.Interaction) -> None:
        """List the maps, quests and stories that can be played here."""
        await self.dispatcher.serve(interaction, browse.list_maps)

    @app_commands.command()
    async def stories(self, interaction: discord.Interaction, search: str | None = None) -> None:
        """Find a story to play, here or among the thousands on IFDB.

        Args:
            search: A title, an author, or an address at IFDB or the IF Archive. The words are sent to IFDB.
        """
        await self.dispatcher.serve(interaction, lambda request: self.app.stories.answer(request, search or ""))

    @app_commands.command()
    @app_commands.rename(map_name="map")
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    async def report(self, interaction: discord.Interaction, map_name: str) -> None:
        """See how this server's members fared in a quest or a story, with a spreadsheet. For map managers.

        Args:
            map_name: Which quest or story.
        """
        await self.dispatcher.serve(interaction, lambda request: command.report(request, map_name))

    @report.autocomplete("map_name")
    async def suggest_work(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: command.suggest(request, typed))


async def setup(bot: Bot) -> None:
    await bot.add_cog(LibraryCog(bot))
