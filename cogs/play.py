"""Declares the commands that every game shares, such as `/play`, `/move` and `/do`."""

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices, offer
from bot.features.play import start, suggestions
from bot.features.play.start import PlayOptions


class PlayCog(Cog):
    async def cog_load(self) -> None:
        offer(self.play, game=self.app.catalog.names, mode=self.app.catalog.modes)

    @app_commands.command()
    @app_commands.rename(map_name="map", role="class")
    async def play(
        self,
        interaction: discord.Interaction,
        game: str | None = None,
        map_name: str | None = None,
        name: str | None = None,
        role: str | None = None,
        seed: int | None = None,
        new: bool = False,
        public: bool | None = None,
        mode: str | None = None,
    ) -> None:
        """Start a game, or go back to one.

        Args:
            game: Leave it out for a menu.
            map_name: A story, a quest or a map, by its title or a part of it.
            name: What the game calls you.
            role: Your plant, in pvz.
            seed: The same seed gives the same game. It will not be ranked.
            new: Start another game, and keep the one that you have.
            public: Let the channel watch.
            mode: Wumpus can be fair, which needs no luck, or original, as in 1973. pvz can be a siege.
        """
        options = PlayOptions(
            game=game, map=map_name, name=name, role=role, seed=seed, new=new, public=public, mode=mode
        )
        await self.dispatcher.serve(interaction, lambda request: start.play(request, options))

    @play.autocomplete("map_name")
    async def suggest_map(self, interaction: discord.Interaction, typed: str) -> Choices:
        game = interaction.namespace.game
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.maps(request, game, typed))

    @play.autocomplete("role")
    async def suggest_role(self, interaction: discord.Interaction, typed: str) -> Choices:
        game = interaction.namespace.game
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.roles(request, game, typed))

    @app_commands.command()
    async def move(self, interaction: discord.Interaction, direction: str) -> None:
        """Go through an exit.

        Args:
            direction: Such as n or north. In wumpus, a cave's number will do.
        """
        await self.dispatcher.run_command(interaction, "move", direction)

    @move.autocomplete("direction")
    async def suggest_direction(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.words_for(request, "move", typed))

    @app_commands.command()
    async def do(self, interaction: discord.Interaction, text: str) -> None:
        """Type any command.

        Args:
            text: Such as n, shoot 7, attack special or take brass key.
        """
        await self.dispatcher.type_line(interaction, text)

    @do.autocomplete("text")
    async def suggest_command(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.commands(request, typed))

    @app_commands.command()
    async def look(self, interaction: discord.Interaction) -> None:
        """Bring back your card."""
        await self.dispatcher.run_command(interaction, "look")

    @app_commands.command()
    async def map(self, interaction: discord.Interaction) -> None:
        """See what you know of the map."""
        await self.dispatcher.run_command(interaction, "map")

    @app_commands.command()
    async def stats(self, interaction: discord.Interaction) -> None:
        """See this game's figures, and your record over all games."""
        await self.dispatcher.run_command(interaction, "stats")

    @app_commands.command()
    async def hint(self, interaction: discord.Interaction) -> None:
        """Ask the coach what to do next. The game will not be ranked."""
        await self.dispatcher.run_command(interaction, "hint")

    @app_commands.command()
    async def cheat(self, interaction: discord.Interaction) -> None:
        """See the whole map and all that it hides. The game will not be ranked."""
        await self.dispatcher.run_command(interaction, "cheat")

    @app_commands.command()
    async def quit(self, interaction: discord.Interaction) -> None:
        """Stop this game. You can resume it from /saves."""
        await self.dispatcher.run_command(interaction, "quit")

    @app_commands.command()
    async def saves(self, interaction: discord.Interaction) -> None:
        """List your games, to resume or delete one."""
        await self.dispatcher.run_command(interaction, "saves")

    @app_commands.command()
    async def help(self, interaction: discord.Interaction) -> None:
        """Learn how to play, and start a game."""
        await self.dispatcher.run_command(interaction, "help")


async def setup(bot: Bot) -> None:
    await bot.add_cog(PlayCog(bot))
