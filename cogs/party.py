"""Declares `/party`, and listens for moves in chat and for the writes to a party's card."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Bot, Cog
from bot.discord_ui import chat
from bot.discord_ui.choices import Choices, offer
from bot.engine import Action
from bot.features.party import card_parts as parts
from bot.features.party import evening, manage, shared
from bot.features.party.start import MODES, PartyOptions
from bot.features.play import suggestions
from bot.features.routing import start_party
from bot.host.lines import typed_command
from bot.host.request import Command
from bot.host.screen import Delivery, Screen
from bot.timing.limits import KeyedLock, Rate

CHAT_ANSWERS = Rate("chat answer", burst=8, seconds_each=4)  # for each member, so that refusals cannot bury the turns


class PartyCog(Cog):
    party = app_commands.Group(
        name="party",
        description="Play one game together.",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    async def cog_load(self) -> None:
        self._chat_order = KeyedLock()  # by channel, so that a move cannot overtake an earlier one
        offer(self.start, game=self.app.catalog.names, mode=MODES, variant=self.app.catalog.modes)
        offer(self.mode, mode=[mode for mode in MODES if mode != "race"])

    @party.command()
    @app_commands.rename(map_name="map")
    async def start(
        self,
        interaction: discord.Interaction,
        game: str,
        map_name: str | None = None,
        mode: str | None = None,
        seconds: int | None = None,
        minutes: int | None = None,
        variant: str | None = None,
        lobby: bool = False,
        start: str | None = None,
        rounds: int | None = None,
        thread: bool = False,
    ) -> None:
        """Open a game on one public card, for others to join.

        Args:
            game: What to play.
            map_name: Where to play. Each game has a default.
            mode: Anyone presses (the default), you take turns, you vote, one drives, or you race in private.
            seconds: How long a vote lasts, or an idle player is waited for. The default is 60.
            minutes: The same in minutes. A race lasts 15 unless you say otherwise.
            variant: Wumpus can be fair, which needs no luck, or original, as in 1973. pvz can be a siege.
            lobby: Gather first, and start together at a press.
            start: When it starts by itself: a time such as 20:30, or a wait such as 10m or 3d.
            rounds: How many rounds a race has, with a running score.
            thread: Play in a thread, with a message for each turn, and type your moves there.
        """
        options = PartyOptions(
            game=game, map=map_name, mode=mode, seconds=seconds, minutes=minutes, variant=variant,
            lobby=lobby, start=start, rounds=rounds, thread=thread,
        )  # fmt: skip
        await self.dispatcher.serve(interaction, lambda request: start_party(self.app.parties, request, options))

    @start.autocomplete("map_name")
    async def suggest_map(self, interaction: discord.Interaction, typed: str) -> Choices:
        game = interaction.namespace.game
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.maps(request, game, typed))

    @party.command()
    async def do(self, interaction: discord.Interaction, text: str) -> None:
        """Type a command into the party's game. In a vote, it is your ballot.

        Args:
            text: Such as n, shoot 7 or take lamp.
        """
        await self._send(interaction, typed_command(text))

    @do.autocomplete("text")
    async def suggest_command(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, partial(manage.suggest_line, self.app.parties, typed))

    @party.command()
    async def card(self, interaction: discord.Interaction) -> None:
        """Post your party's card here, from further up or from another channel."""
        await self.dispatcher.serve(interaction, partial(manage.bring_card, self.app.parties))

    @party.command()
    async def rewind(self, interaction: discord.Interaction, turn: int) -> None:
        """Take the party's game back to an earlier turn. For its starter or an admin.

        Args:
            turn: The number at the foot of that turn's card, or in the log.
        """
        await self._manage(interaction, shared.rewind, str(turn))

    @party.command()
    async def mode(self, interaction: discord.Interaction, mode: str) -> None:
        """Change how the party chooses its moves. For its starter or an admin.

        Args:
            mode: Anyone presses, you take turns, you vote, or one drives.
        """
        await self._manage(interaction, evening.change_mode, mode)

    @party.command()
    async def driver(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Hand the driving to another member.

        Args:
            member: Who drives next.
        """
        await self._manage(interaction, evening.hand_over, str(member.id))

    @party.command()
    async def note(self, interaction: discord.Interaction, text: str = "") -> None:
        """Keep a remark that all can read again, such as a clue.

        Args:
            text: Leave it out to read the notes.
        """
        await self._manage(interaction, evening.add_note, text)

    @party.command()
    async def transcript(self, interaction: discord.Interaction) -> None:
        """Get the whole game as a file, with names and notes."""
        await self._manage(interaction, evening.send_transcript)

    @party.command()
    async def options(self, interaction: discord.Interaction) -> None:
        """See the party's map, log, hints and members."""
        await self._send(interaction, Command(parts.OPTIONS.action))

    @party.command()
    async def cheat(self, interaction: discord.Interaction) -> None:
        """See all that the party's game hides, in private. For its starter or an admin."""
        await self._send(interaction, Command(Action("cheat")))

    @party.command()
    async def remove(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Take someone out of the party for good. For its starter or an admin.

        Args:
            member: Who must go.
        """
        await self._manage(interaction, manage.remove, str(member.id))

    @party.command()
    async def end(self, interaction: discord.Interaction) -> None:
        """End the party for everyone. For its starter or an admin."""
        await self._manage(interaction, manage.end)

    @commands.Cog.listener()
    async def on_shared_card(self, screen: Screen, message_id: int, began: float, succeeded: bool) -> None:
        assert screen.shared
        self.bot.scheduler.card_written(screen.shared, message_id, began, succeeded=succeeded)
        if screen.delivery is Delivery.PUBLIC and succeeded:
            await self.bot.scheduler.posted(screen.shared.id, message_id)

    @commands.Cog.listener()
    async def on_chat_move(self, message: discord.Message, move: chat.Move) -> None:
        caller = chat.caller_of(message)
        async with self._chat_order[caller.channel]:
            party_id = await manage.party_for_chat(self.app.parties, caller, is_mention=move.is_mention)
        if party_id is None:
            return
        answer = partial(self.app.router.answer_in_chat, party_id, move.line)

        async def send(screen: Screen) -> None:
            if self.app.services.allows(CHAT_ANSWERS, caller.id):
                await self.bot.outbox.post(caller.owner, caller.channel, screen, f"{message.id:x}")

        await self.dispatcher.answer_message(caller, partial(self.app.host.serve, caller, answer), send)

    async def _send(self, interaction: discord.Interaction, command: Command) -> None:
        await self.dispatcher.serve(
            interaction, lambda request: self.app.router.answer_in_channel_party(request, command)
        )

    async def _manage(self, interaction: discord.Interaction, operation: manage.Operation, words: str = "") -> None:
        await self.dispatcher.serve(
            interaction, lambda request: manage.in_channel(self.app.parties, operation, request, words)
        )


async def setup(bot: Bot) -> None:
    await bot.add_cog(PartyCog(bot))
