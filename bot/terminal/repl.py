"""Reads lines from a person or from a pipe, and answers them."""

import sys
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import MAX_LINE, Action, Button, _, printable, shortened
from bot.engine.languages import current_language
from bot.engine.typed import folded
from bot.engine.vocabulary import read_command
from bot.features.play import start
from bot.features.play.start import PlayOptions
from bot.features.solo.tools import MAX_NAME
from bot.host.host import Host
from bot.host.request import Caller
from bot.host.screen import Screen, TurnRef
from bot.terminal.display import controls, show

# The terminal's database has one player in one server, who has a leaderboard to themselves.
PLAYER = Caller(id=1, name="Player", guild=1, in_terminal=True)


class Repl:
    def __init__(self, host: Host, *, interactive: bool, name: str | None) -> None:
        self._host, self._interactive = host, interactive
        locale = current_language.get().code
        self._caller = replace(PLAYER, name=name or _("Player"), locale=locale, guild_locale=locale)
        self._needs_name = interactive and not name
        self._screen = Screen(title="")
        self._ticket: TurnRef | None = None  # so that two terminals can play two games
        self._literal = False
        if interactive:
            with suppress(ImportError):
                import readline  # noqa: F401  (importing it gives `input` its line editing)

    async def start(self, options: PlayOptions) -> Screen:
        return await self._host.serve(self._caller, lambda request: start.play(request, options))

    async def run(self, screen: Screen) -> None:
        """Show a screen, and answer lines until the input ends. A person can also leave with `quit` or `exit`."""
        await self._present(screen)
        while (line := self._read("> ")) is not None:
            for_game = self._literal and not line.startswith("/")
            has_nothing_to_quit = self._ticket is None and read_command(line.removeprefix("/")).verb == "quit"
            if has_nothing_to_quit or (line.casefold().removeprefix("/") == "exit" and not for_game):
                break
            if line or for_game:
                await self._present(await self._answer(line, for_game))
            if self._interactive and read_command(line).verb == "quit" and not for_game:
                return
        if self._interactive and self._ticket:
            print("\n" + _("Your game is saved."))

    async def _answer(self, line: str, for_game: bool) -> Screen:
        if not self._interactive:
            print(f"\n> {printable(shortened(line, MAX_LINE))}")
        if for_game and (self._screen.turn_ref or not self._chosen(line)):
            screen = await self._host.type_line(self._caller, line, self._ticket)
            return replace(screen, happened=())  # which would only repeat the line
        action = read_command(line)
        if (button := self._chosen(line)) and button.action != action:  # a typed hint does not ask first
            return await self._host.press(self._caller, button.action, None if button.action.is_menu else self._ticket)
        game, _space, mode = action.words.casefold().partition(" ")
        if action.verb == "play" and game in self._host.services.catalog.names:
            return await self.start(PlayOptions(game=game, mode=mode or None))
        screen = await self._host.type_line(self._caller, action.words if action.verb == "do" else line, self._ticket)
        # Help in mid-game offers no numbered menu, or it would swallow the next numbered move.
        return replace(screen, rows=()) if action.verb in ("help", "?") and self._ticket else screen

    def _chosen(self, line: str) -> Button | None:
        for number, button in enumerate(controls(self._screen), 1):
            is_named = folded(button.label) in (folded(line), folded(_(line.capitalize())))  # English always works
            if is_named or (folded(line) == str(number) and self._screen.turn_ref is None):
                return button
        return None

    async def _present(self, screen: Screen) -> None:
        if screen.prompt and (words := self._read(f"{screen.prompt.label} ")):
            screen = await self._host.press(self._caller, Action(screen.prompt.verb, words), screen.turn_ref)
        if self._needs_name and screen.turn_ref and not screen.turn_ref.turn and not screen.literal:
            self._needs_name = False
            if name := self._read(_("What is your name? [{name}] ", name=self._caller.name)):
                self._caller = replace(self._caller, name=shortened(name, MAX_NAME))
                screen = await self._host.press(self._caller, Action("rename", self._caller.name), screen.turn_ref)
        self._screen, self._ticket = screen, screen.turn_ref or self._ticket
        self._literal = self._literal if screen.literal is None else screen.literal
        show(screen)

    def _read(self, prompt: str) -> str | None:
        """Return the next line, or None at the end. This blocks the event loop, which has nothing else to do."""
        if self._interactive:
            try:
                return input(prompt).strip()
            except (EOFError, KeyboardInterrupt):
                return None
        line = rest = sys.stdin.readline(MAX_LINE * 2)
        while rest and not rest.endswith("\n"):  # an overlong line is refused once, not played in pieces
            rest = sys.stdin.readline(1 << 16)
        return line.strip() if line else None
