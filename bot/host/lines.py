"""A typed line in a game: from what was typed to the actions that it asks for, played one after another."""

from collections.abc import Callable, Sequence

from cachetools import LRUCache
from msgspec.structs import replace

from bot.engine import Action, Refused, _, sentences
from bot.engine.typed import folded
from bot.host.controller import Controller, Tool
from bot.host.request import Conflict
from bot.host.screen import Delivery, Screen, Ticket
from bot.host.session import START, GameSession
from bot.host.suggestions import by_label
from bot.storage.database import Unavailable
from bot.workers.jobs import Busy, JobFailed

MAX_COMMANDS = 10  # in one line
REMEMBERED = 4  # of a player's actions, for `again` and `it`
_AIDS = ("hint", "cheat")  # they unrank the game, so a later card must not take their place


class RecentActions:
    """Those that cost no turn are not stored, so after a restart only the turns are remembered."""

    def __init__(self) -> None:
        self._cache: LRUCache[tuple[int, int], tuple[Action, ...]] = LRUCache(2000)

    def add(self, controller: Controller, action: Action) -> None:
        key = controller.request.caller.id, controller.session.save.id
        self._cache[key] = (*self._cache.get(key, ()), action)[-REMEMBERED:]

    async def get(self, controller: Controller) -> Sequence[Action]:
        key = controller.request.caller.id, controller.session.save.id
        if key not in self._cache:
            rows = await controller.session.rows(controller.request.db, REMEMBERED)
            self._cache[key] = tuple(Action.parse(row.action) for row in rows if row.action not in ("", START.verb))
        return self._cache[key]


async def play_line(
    controller: Controller,
    line: str,
    ticket: Ticket | None,
    recent: RecentActions,
    tool_for: Callable[[Action], Tool | None],
) -> Screen:
    """A command that is refused, or answered with a question, stops the rest."""
    happened: list[str] = []
    screen = None
    for _command in range(MAX_COMMANDS):
        try:
            action, rest = _first_command(controller.session, line, await recent.get(controller))
        except Refused as refusal:
            return replace(screen or await controller.look(), notice=str(refusal), public=False)
        if rest and not controller.takes_chains:
            raise Refused(_("In a party, type one command at a time."))
        tool = tool_for(action)
        try:
            answer = await controller.handle(action, None if screen else ticket, tool)
        except (Conflict, Unavailable, Busy, JobFailed):
            if screen is None:
                raise
            break  # the host must not run again what was played, nor say that nothing was
        if tool is None and not answer.notice:
            recent.add(controller, action)
        happened += () if tool and screen else answer.happened
        screen, line = replace(answer, happened=tuple(happened)), rest
        over = not controller.session.playing or screen.delivery is not Delivery.REPLACE
        must_be_read = screen.notice or screen.is_question or (tool and action.verb in _AIDS)
        if not line or over or must_be_read or controller.was_stopped:
            break
    assert screen
    return replace(screen, notice=sentences(screen.notice, _("Not done: {line}", line=line))) if line else screen


def _first_command(session: GameSession, line: str, earlier: Sequence[Action]) -> tuple[Action, str]:
    verb, _space, words = line.partition(" ")
    if verb.casefold() == "rename" and words:
        return Action("rename", words), ""  # a name keeps its marks
    return _labelled(session, line) or session.game.read_line(session.content, session.state, line, earlier)


def _labelled(session: GameSession, line: str) -> tuple[Action, str] | None:
    """Discord sometimes sends a suggestion's label in place of its value."""
    if not session.playing or (line.isascii() and line.islower() and line.count(" ") < 2):
        return None  # it is no label, and options can be many
    options = session.game.options(session.content, session.state)
    verb, _space, words = line.partition(" ")
    of_verb = by_label(option for option in options if option.action.verb == verb)
    option = {folded(label): it for label, it in of_verb.items()}.get(folded(words))
    option = option or {folded(label): it for label, it in by_label(options).items()}.get(folded(line))
    return (option.action, "") if option else None
