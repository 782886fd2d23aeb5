"""The one protocol behind every game. Implementations are pure: no Discord, no SQL, no clock."""

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from bot.engine.action import Action, Refused
from bot.engine.chart import Chart, Grade, Sight
from bot.engine.dice import Dice
from bot.engine.problem import Findings
from bot.engine.screen import Button, Field, Row, Tone
from bot.engine.world import World

S = TypeVar("S")
E = TypeVar("E")

CLASSIC = "classic"


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    """Something that the player saw happen. Events are stored and exported, so they hold no secret."""


class About(Struct, frozen=True, kw_only=True):
    """What menus and help say of a game. Each mode of a game is a `Game` of its own."""

    name: str
    mode: str = CLASSIC
    title: str
    emoji: str
    pitch: str
    how_to_play: str
    commands: tuple[str, ...]  # examples of typed commands
    default_map: str
    roles: tuple[str, ...] = ()  # what `/play class` accepts
    reviewed: bool = False  # whether `review` and `debrief` have anything to say
    low_score_leads: bool = False  # true where the score counts actions taken


class Setup(Struct, frozen=True):
    dice: Dice
    role: str = ""  # one of `About.roles`, or empty to have the game ask
    difficulty: int | None = None  # 0 to 6, for the daily hunt


class Step(Struct, Generic[S, E], frozen=True):
    """The result of a turn."""

    state: S
    events: Sequence[E]


class Aside(Struct, frozen=True):
    """An answer that costs no turn, such as a look at an item. Its rows, if any, replace the scene's."""

    lines: tuple[str, ...]
    rows: tuple[Row, ...] = ()


class Turn(Struct, Generic[E], frozen=True):
    """One entry of a game's history. The first is the opening, whose verb is `start`."""

    action: Action
    events: Sequence[E]


class Scene(Struct, frozen=True, kw_only=True):
    """The room as a game sees it. The host adds one row of its own tools, so at most four rows."""

    title: str
    text: str
    fields: tuple[Field, ...]
    rows: tuple[Row, ...]
    tone: Tone = Tone.PLAIN


class Ending(Struct, frozen=True):
    won: bool
    cause: str


class Hint(Struct, frozen=True):
    reason: str
    action: Action | None = None  # None for a nudge, or when nothing can help
    risk: float | None = None  # exactly 0 only when proven
    estimated: bool = False


class Review(Struct, frozen=True):
    summary: str
    steps: tuple[str, ...]
    chart: Chart


class Debrief(Struct, frozen=True, omit_defaults=True):
    """What the coach adds to an ending."""

    remark: str = ""
    better_mode: str = ""  # a mode to offer next
    par: int | None = None
    grades: tuple[Grade, ...] = ()  # of every action, where the game has a par


class Game(Protocol[S, E]):
    """State `S` and events `E` are frozen msgspec structs. The methods with a body are optional.

    `start`, `prove`, `chart`, `hint`, `review` and `debrief` run off the event loop and may take a moment.
    The rest run on every turn, and their cost must not grow with the map or the length of the game.
    """

    about: About
    state_type: type[S]
    event_type: Any  # the union that `E` stands for

    def start(self, world: World, setup: Setup) -> Step[S, E]:
        """Deal a game, or raise `Refused` with the reason."""

    def play(self, world: World, state: S, action: Action) -> Step[S, E] | Aside:
        """Play one turn of an unfinished game, or raise `Refused` saying what is possible."""

    def options(self, world: World, state: S) -> Sequence[Button]:
        """Every action that `play` would accept now."""

    def scene(self, world: World, state: S, name: str) -> Scene:
        """Where the player stands, in an ended game too."""

    def narrate(self, world: World, events: Sequence[E], name: str) -> Sequence[str]:
        """One turn's events as sentences about the player called `name`."""

    def stats(self, world: World, state: S) -> Sequence[Field]:
        """The figures for `/stats` and for an ending."""

    def score(self, world: World, state: S) -> int:
        """The one number that a player's record keeps."""

    def chart(self, world: World, state: S, history: Sequence[Turn[E]], sight: Sight) -> Chart:
        """The map. `history` is whole only for a `reviewed` game, and empty for the others."""

    def unsuited(self, world: World) -> str | None:
        """Why this world cannot host the game, if it cannot. Quick even on the largest map."""
        return None

    def prove(self, world: World) -> Findings:
        """Search a suited world, within a bound, for faults that only play would show."""
        return Findings()

    def ending(self, world: World, state: S) -> Ending | None:
        return None

    def secrets(self, world: World, state: S) -> Sequence[Field]:
        """What cheating tells besides the map."""
        return ()

    def gives_hints(self, world: World) -> bool:
        return False

    def allows_undo(self, world: World) -> bool:
        """If so, the host answers `undo` by bringing back the state before the last turn."""
        return False

    def hint(self, world: World, state: S, history: Sequence[Turn[E]], again: bool) -> Hint:
        """The best next step. `again` says that a hint was already given on this turn."""
        raise Refused("This game has no hints.")

    def review(self, world: World, state: S, history: Sequence[Turn[E]]) -> Review:
        raise Refused("This game has no review.")

    def debrief(self, world: World, state: S, history: Sequence[Turn[E]]) -> Debrief:
        return Debrief()
