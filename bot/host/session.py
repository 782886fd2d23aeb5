"""A save opened for play: its game, its content and its state."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.engine import (
    N_,
    TYPED,
    Action,
    AnyGame,
    Chart,
    Debrief,
    Grade,
    Refused,
    Sight,
    Turn,
    _,
    isolated,
    ngettext,
    shortened,
)
from bot.host.maps import MapChoice, content_of
from bot.host.request import Request, Services
from bot.host.screen import Ticket
from bot.storage.database import Connection
from bot.storage.tables import turns
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import DamagedSave, Save, Status
from bot.storage.tables.turns import TurnRow

START, UNDO = Action("start"), Action("undo")
REWIND = "to"  # a rewind is stored as the action `undo to 12`


class GameUnavailable(Refused):
    """The save is sound, and will open once its game, or a newer version of it, is installed."""


class GameSession(Struct, frozen=True):
    save: Save
    game: AnyGame
    content: Any
    state: Any
    alias: str = ""  # shown in place of the save's name

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.save.id, self.save.turn)

    @property
    def playing(self) -> bool:
        return self.save.status is Status.PLAYING

    @property
    def is_shared(self) -> bool:
        """Whether a group plays this one game together. Such a game keeps the state of every turn."""
        return self.save.party_id == self.save.id

    @property
    def name(self) -> str:
        """A game that a group shares has no player's name."""
        return isolated(self.alias or self.save.name) or _("The Party")

    @property
    def debrief(self) -> Debrief:
        return msgspec.json.decode(self.save.debrief, type=Debrief) if self.save.debrief else Debrief()

    @property
    def is_lucky(self) -> bool:
        """Won with a step that was not proven safe."""
        return self.save.status is Status.WON and any(grade is not Grade.SAFE for grade in self.debrief.grades)

    @property
    def allows_undo(self) -> bool:
        return self.game.allows_undo(self.content)

    def revised(self, **columns: object) -> "GameSession":
        """The next revision of the save, with the same state."""
        return replace(self, save=replace(self.save, revision=self.save.revision + 1, **columns))

    def narrate(self, events: Sequence[Any]) -> Sequence[str]:
        return self.game.narrate(self.content, events, self.name)

    def retell(self, row: TurnRow) -> Sequence[str]:
        return (*self.echo(row), *self.narrate(events_of(self.game, row)))

    def transcribe(self, row: TurnRow) -> Sequence[str]:
        return (*self.echo(row), *self.game.transcribe(self.content, events_of(self.game, row), self.name))

    def echo(self, row: TurnRow) -> Sequence[str]:
        """What the host says of a turn's action, where the game's events do not."""
        match row.action.split():
            case [UNDO.verb]:
                return (_("{name} takes back a turn.", name=self.name),)
            case [UNDO.verb, count]:
                return (
                    ngettext(
                        "{name} takes back {count} turn.",
                        "{name} takes back {count} turns.",
                        int(count),
                        name=self.name,
                    ),
                )
            case [UNDO.verb, _to, turn]:
                return (_("{name} goes back to turn {turn}.", name=self.name, turn=turn),)
        return (row.action,) if self.game.about.literal and row.action.startswith(TYPED) else ()

    async def recent(self, db: Connection, count: int = 1) -> list[str]:
        """What happened in the last few turns."""
        return [line for row in await self.rows(db, count) for line in self.retell(row)]

    async def rows(self, db: Connection, count: int) -> Sequence[TurnRow]:
        return await turns.between(db, self.save.id, self.save.turn - count + 1, self.save.turn)

    async def history(self, db: Connection) -> list[Turn[Any]]:
        """Every turn of a reviewed game, and none of the others."""
        return _history(self.game, await self._history_rows(db))

    async def chart_maker(self, db: Connection, sight: Sight) -> Callable[[], Chart]:
        """A call for a worker."""
        return partial(_chart, self.game, self.content, self.state, await self._history_rows(db), sight)

    async def _history_rows(self, db: Connection) -> Sequence[TurnRow]:
        if not self.game.about.reviewed:
            return []
        rows = await self.rows(db, self.save.turn + 1)
        if len(rows) <= self.save.turn:
            raise Refused(_("This game ended so long ago that its turns are no longer kept."))
        return rows


def undo_count(undo: Action) -> int:
    """Return how many turns an undo action takes back: 5 for `undo 5`, and otherwise 1."""
    first_word = undo.words.partition(" ")[0]
    return max(1, int(first_word)) if first_word.isdecimal() else 1


def events_of(game: AnyGame, row: TurnRow) -> Sequence[Any]:
    events: list[Any] = _decode(row.save_id, row.events, list[game.event_type])  # type: ignore[name-defined]
    return events


def _history(game: AnyGame, rows: Sequence[TurnRow]) -> list[Turn[Any]]:
    return [Turn(Action.parse(row.action), events_of(game, row)) for row in rows]


def _chart(game: AnyGame, content: Any, state: Any, rows: Sequence[TurnRow], sight: Sight) -> Chart:
    return game.chart(content, state, _history(game, rows), sight)


async def load_session(services: Services, save: Save) -> GameSession:
    if save.status is Status.DAMAGED:
        raise DamagedSave(save.id)
    game = services.catalog.by_key.get((save.game, save.mode))
    if game is None:
        missing = N_("The game “{game}” is not installed here now. Your save is kept, and will open when it is back.")
        raise GameUnavailable(_(missing, game=shortened(save.game)))
    try:
        content = await content_of(services, MapChoice.of(save))
    except ValueError as error:
        raise DamagedSave(save.id) from error
    return GameSession(save, game, content, decode_state(save.id, game, save.state, save.state_format))


def is_public(request: Request, save: Save) -> bool:
    """A card is for the player alone, unless they or their server chose otherwise."""
    policy, asked_in = request.settings.public_cards, save.public_in
    wanted = policy is PublicCards.DEFAULT if asked_in is None else asked_in == request.caller.channel != 0
    return wanted and policy is not PublicCards.NEVER and not request.is_barred


def with_allowed_name(request: Request, session: GameSession, *, public: bool = False) -> GameSession:
    """Where a server keeps custom names off what others see, a solo game shows the player's name on Discord."""
    if request.settings.custom_names or session.save.player_id is None:
        return session
    seen = public or request.caller.in_public or is_public(request, session.save)
    return replace(session, alias=request.caller.name if seen else "")


def decode_state(save_id: int, game: AnyGame, stored: str, version: int) -> Any:
    """A stored state of any version, as the game has it now."""
    if version > game.state_version:
        newer = N_("This game was saved by a newer version of “{game}”. It is kept, and will open when that is back.")
        raise GameUnavailable(_(newer, game=_(game.about.name)))
    for old in range(version, game.state_version):
        stored = encode(game.upgrade_state(_decode(save_id, stored, dict), old))
    return _decode(save_id, stored, game.state_type)


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode(save_id: int, stored: str, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(stored)
    except msgspec.DecodeError as error:
        raise DamagedSave(save_id) from error


_decoder = cache(msgspec.json.Decoder)
