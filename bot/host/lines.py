"""Reads a line that was typed in a game as the action that it asks for."""

from collections import Counter
from collections.abc import Iterable

from bot.engine import MAX_LINE, TYPED, Action, Button, Refused, _, printable
from bot.engine.typed import folded, plain_letters
from bot.engine.vocabulary import read_command
from bot.host.request import Command, Request
from bot.host.screen import TurnRef
from bot.host.session import START, UNDO, GameSession

REMEMBERED = 4  # of a player's latest actions, which `again` and `it` refer to


def typed_command(line: str, turn_ref: TurnRef | None = None) -> Command:
    """Return the command for a typed line, with the reading that it has in the reader's language."""
    return Command(read_command(printable(line.removeprefix("/")[: MAX_LINE + 1])), line, turn_ref)


def require_short(command: Command) -> None:
    """Raise `Refused` if the command's line is over the limit."""
    if command.line and len(command.line.removeprefix("/")) > MAX_LINE:
        raise Refused(_("A command has at most {most} characters. Say it in fewer.", most=MAX_LINE))


async def read_line(request: Request, session: GameSession, line: str) -> tuple[Action, str]:
    """Return the first command of a typed line, and what is left of the line.

    A game that takes raw lines gets the whole line as it is, unless it starts with a slash.
    """
    line = line.strip()
    if session.takes_raw_lines and not line.startswith("/"):
        if folded(line) == UNDO.verb and not session.game.has_own_undo(session.content, session.state):
            return UNDO, ""
        return Action(TYPED, printable(plain_letters(line).replace("\n", " "))), ""
    line = printable(" ".join(line.removeprefix("/").split()))
    verb, _space, words = line.partition(" ")
    if verb.casefold() == "rename" and words:
        return Action("rename", words), ""  # a name keeps its punctuation
    if option := _option_labelled(session, line):
        return option.action, ""
    return session.game.read_line(session.content, session.state, line, await _recent_actions(request, session))


def remember_action(request: Request, session: GameSession, action: Action) -> None:
    """Note an action that the game has accepted, so that a later line can refer to it."""
    recent, key = request.services.recent_actions, (request.caller.id, session.save.id)
    recent[key] = (*recent.get(key, ()), action)[-REMEMBERED:]


def by_label(options: Iterable[Button]) -> dict[str, Button]:
    """Return the options by their labels. Labels that are the same get their action's words, to tell them apart."""
    options = list(options)
    uses = Counter(folded(option.label) for option in options)
    return {it.label if uses[folded(it.label)] == 1 else f"{it.label} ({it.action.words})": it for it in options}


async def _recent_actions(request: Request, session: GameSession) -> tuple[Action, ...]:
    """Return the player's latest actions in this game. After a restart, only those that cost a turn are known."""
    recent, key = request.services.recent_actions, (request.caller.id, session.save.id)
    if key not in recent:
        rows = await session.last_turns(request.db, REMEMBERED)
        recent[key] = tuple(Action.parse(row.action) for row in rows if row.action not in ("", START.verb))
    return recent[key]


def _option_labelled(session: GameSession, line: str) -> Button | None:
    """Return the option whose label the line is. Discord sometimes sends a suggestion's label in place of its value."""
    if not session.playing or (line.isascii() and line.islower() and line.count(" ") < 2):
        return None  # a short line in lower case is no label, and a game can have many options
    options = session.game.options(session.content, session.state)
    verb, _space, words = line.partition(" ")
    with_verb = [option for option in options if option.action.verb == verb]
    for label, candidates in ((words, with_verb), (line, options)):
        if option := {folded(text): it for text, it in by_label(candidates).items()}.get(folded(label)):
            return option
    return None
