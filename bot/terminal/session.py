"""Reading lines and answering them, from a person or from a pipe."""

import sys
from contextlib import suppress

from msgspec.structs import replace
from rich.console import Console

from bot.engine.action import MAX_LINE, Action
from bot.engine.screen import Button, Screen, Ticket
from bot.engine.text import printable, shortened
from bot.host import catalog, starting
from bot.host.host import Host
from bot.host.starting import Wish
from bot.host.tools import MAX_NAME
from bot.host.visit import Visitor
from bot.terminal.display import controls, show

# The terminal's database has one player in one server, who has a leaderboard to themselves.
PLAYER = Visitor(id=1, name="Player", guild=1)


class Session:
    def __init__(self, host: Host, console: Console, *, interactive: bool, name: str | None) -> None:
        self._host, self._console, self._interactive = host, console, interactive
        self._visitor = replace(PLAYER, name=name) if name else PLAYER
        self._needs_name = interactive and not name
        self._screen = Screen(title="")
        self._ticket: Ticket | None = None  # so that two terminals can play two games
        if interactive:
            with suppress(ImportError):
                import readline  # noqa: F401  (importing it gives `input` its line editing)

    async def start(self, wish: Wish) -> Screen:
        return await self._host.serve(self._visitor, lambda visit: starting.play(visit, wish))

    async def run(self, screen: Screen) -> None:
        """From this screen until the input ends. A person can also leave with `quit` or `exit`."""
        await self._present(screen)
        while (line := self._read("> ")) is not None and line.casefold() != "exit":
            if line:
                await self._present(await self._answer(line))
            if self._interactive and Action.parse(line).verb == "quit":
                return
        if self._interactive and self._ticket:
            self._console.print("\nYour game is saved.")

    async def _answer(self, line: str) -> Screen:
        if not self._interactive:
            self._console.print(f"\n> {printable(shortened(line, MAX_LINE))}", soft_wrap=True)
        action = Action.parse(line)
        if button := self._chosen(line):
            return await self._host.press(self._visitor, button.action, None if button.action.is_menu else self._ticket)
        if action.verb == "play" and action.words.partition(" ")[0] in catalog.NAMES:
            game, _, mode = action.words.partition(" ")
            return await self.start(Wish(game=game, mode=mode or None))
        screen = await self._host.type_line(self._visitor, action.words if action.verb == "do" else line, self._ticket)
        # Help in mid-game offers no numbered menu, or it would swallow the next numbered move.
        return replace(screen, rows=()) if action.verb in ("help", "?") and self._ticket else screen

    def _chosen(self, line: str) -> Button | None:
        for number, button in enumerate(controls(self._screen), 1):
            if line.casefold() == button.label.casefold() or (line == str(number) and self._screen.ticket is None):
                return button
        return None

    async def _present(self, screen: Screen) -> None:
        if screen.prompt and (words := self._read(f"{screen.prompt.label} ")):
            screen = await self._host.press(self._visitor, Action(screen.prompt.verb, words), screen.ticket)
        if self._needs_name and screen.ticket and not screen.ticket.turn:
            self._needs_name = False
            if name := self._read(f"What is your name? [{self._visitor.name}] "):
                self._visitor = replace(self._visitor, name=shortened(name, MAX_NAME))
                screen = await self._host.press(self._visitor, Action("rename", self._visitor.name), screen.ticket)
        self._screen, self._ticket = screen, screen.ticket or self._ticket
        show(self._console, screen)

    def _read(self, prompt: str) -> str | None:
        """It blocks the event loop, which has nothing else to do."""
        if self._interactive:
            try:
                return input(prompt).strip()
            except (EOFError, KeyboardInterrupt):
                return None
        line = rest = sys.stdin.readline(MAX_LINE * 2)
        while rest and not rest.endswith("\n"):  # an overlong line is refused once, not played in pieces
            rest = sys.stdin.readline(1 << 16)
        return line.lstrip("\ufeff").strip() if line else None
