"""Loads a save for play: its game, its content, its state and its history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.content.cache import ContentCache
from bot.content.maps import MapChoice
from bot.engine import N_, TYPED, Action, AnyGame, Badge, Debrief, Grade, Refused, Scene, Turn, _, isolated, shortened
from bot.engine.i18n import ngettext
from bot.host.screen import TurnRef
from bot.storage.database import Connection, Write
from bot.storage.tables import turns
from bot.storage.tables.saves import DamagedSave, Save, Status
from bot.storage.tables.turns import TurnRow

START, UNDO = Action("start"), Action("undo")


class GameUnavailable(Refused):
    """Signals that a save is sound, but that its game, or the version that wrote it, is not installed."""


class GameSession(Struct, frozen=True):
    """Holds one save with everything decoded that its game's methods need. It never changes: a turn makes a new one."""

    save: Save
    game: AnyGame
    content: Any
    state: Any
    alias: str = ""  # a name to show in place of the save's

    @property
    def turn_ref(self) -> TurnRef:
        return TurnRef(self.save.id, self.save.turn)

    @property
    def playing(self) -> bool:
        return self.save.status is Status.PLAYING

    @property
    def name(self) -> str:
        """Return the name that cards call the player."""
        return isolated(self.alias or self.save.display_name)

    @property
    def takes_raw_lines(self) -> bool:
        """Return whether typed lines now go to the game exactly as they were typed."""
        return self.game.about.literal and self.playing

    @property
    def debrief(self) -> Debrief:
        return msgspec.json.decode(self.save.debrief, type=Debrief) if self.save.debrief else Debrief()

    @property
    def is_lucky(self) -> bool:
        """Return whether the game was won with a step that was not proven safe."""
        return self.save.status is Status.WON and any(grade is not Grade.SAFE for grade in self.debrief.grades)

    @property
    def allows_undo(self) -> bool:
        return self.game.allows_undo(self.content)

    def revised(self, **columns: object) -> "GameSession":
        """Return the session with the save's next revision, in which these columns have changed."""
        return replace(self, save=replace(self.save, revision=self.save.revision + 1, **columns))

    def scene(self) -> Scene:
        return self.game.scene(self.content, self.state, self.name)

    def retell(self, row: TurnRow) -> Sequence[str]:
        """Return a stored turn in words, as its card told it."""
        return (*self.echo(row), *self.game.narrate(self.content, events_of(self.game, row), self.name))

    def transcribe(self, row: TurnRow) -> Sequence[str]:
        """Return a stored turn in words, for the log."""
        return (*self.echo(row), *self.game.transcribe(self.content, events_of(self.game, row), self.name))

    def echo(self, row: TurnRow) -> Sequence[str]:
        """Return words for an action that the game's events do not tell: an undo, or a line as it was typed."""
        match row.action.split():
            case [UNDO.verb]:
                return (_("{name} takes back a turn.", name=self.name),)
            case [UNDO.verb, count]:
                told = ngettext(
                    "{name} takes back {count} turn.", "{name} takes back {count} turns.", int(count), name=self.name
                )
                return (told,)
            case [UNDO.verb, _to, turn]:
                return (_("{name} goes back to turn {turn}.", name=self.name, turn=turn),)
        return (row.action,) if self.game.about.literal and row.action.startswith(TYPED) else ()

    async def last_turns(self, db: Connection, count: int) -> Sequence[TurnRow]:
        """Return the rows of the last `count` turns, the earliest first."""
        return await turns.between(db, self.save.id, self.save.turn - count + 1, self.save.turn)

    async def recent(self, db: Connection, count: int = 1) -> list[str]:
        """Return what happened in the last `count` turns, in words."""
        return [line for row in await self.last_turns(db, count) for line in self.retell(row)]

    async def history(self, db: Connection) -> list[Turn[Any]]:
        """Return every turn of a game that needs its history, and no turn of any other."""
        if not self.game.needs_history:
            return []
        rows = await self.last_turns(db, self.save.turn + 1)
        if len(rows) <= self.save.turn:
            raise Refused(_("This game ended so long ago that its turns are no longer kept."))
        return [Turn(Action.parse(row.action), events_of(self.game, row)) for row in rows]


class PendingTurn(Struct, frozen=True, kw_only=True):
    """Holds a turn that has been worked out. It becomes real when its `writes` are committed."""

    session: GameSession  # after the turn
    writes: tuple[Write, ...]
    player_ids: Sequence[int]  # who earns what the turn earns
    scene: Scene | None = None  # if it has been made already
    happened: Sequence[str] = ()
    action: Action | None = None  # None for an opening, or for quitting
    events: Sequence[Any] = ()
    badges: tuple[Badge, ...] = ()  # newly earned

    def with_writes(self, *writes: Write) -> "PendingTurn":
        return replace(self, writes=(*self.writes, *writes))


async def load_session(contents: ContentCache, save: Save, alias: str = "") -> GameSession:
    """Decode a save for play, in the reader's language. Raise `DamagedSave` or `GameUnavailable` if that fails."""
    if save.status is Status.DAMAGED:
        raise DamagedSave(save.id)
    game = contents.catalog.by_key.get((save.game, save.mode))
    if game is None:
        missing = N_("The game “{game}” is not installed here now. Your save is kept, and will open when it is back.")
        raise GameUnavailable(_(missing, game=shortened(save.game)))
    try:
        content = await MapChoice.of(save).content(contents)
    except ValueError as error:
        raise DamagedSave(save.id) from error
    return GameSession(save, game, content, decode_state(save.id, game, save.state, save.state_format), alias)


@contextmanager
def detecting_damage(session: GameSession) -> Iterator[None]:
    """Turn an error in the block into `DamagedSave`, if the session's own state cannot be shown.

    A state can be well formed and still name a room that its map lacks.
    """
    try:
        yield
    except (LookupError, ValueError):
        try:
            session.scene()
        except (LookupError, ValueError) as error:
            raise DamagedSave(session.save.id) from error
        raise


def decode_state(save_id: int, game: AnyGame, stored: str, version: int) -> Any:
    """Return a stored state of any version, upgraded to the version that the game has now."""
    if version > game.state_version:
        newer = N_("This game was saved by a newer version of “{game}”. It is kept, and will open when that is back.")
        raise GameUnavailable(_(newer, game=_(game.about.name)))
    for old in range(version, game.state_version):
        stored = encode(game.upgrade_state(_decode(save_id, stored, dict), old))
    return _decode(save_id, stored, game.state_type)


def events_of(game: AnyGame, row: TurnRow) -> Sequence[Any]:
    """Return the decoded events of a stored turn."""
    events: list[Any] = _decode(row.save_id, row.events, list[game.event_type])  # type: ignore[name-defined]
    return events


def encode(value: object) -> str:
    """Return a state, or a list of events, as the JSON that is stored."""
    return msgspec.json.encode(value).decode()


def _decode(save_id: int, stored: str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(stored, type=kind)
    except msgspec.DecodeError as error:
        raise DamagedSave(save_id) from error
