"""Defines the base class of every game, and the values that its methods take and return."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from bot.engine.action import Action, Refused
from bot.engine.badge import Badge
from bot.engine.chart import Chart, Grade, Sight
from bot.engine.content import BinaryFormat, BundledMap, Content, TextFormat
from bot.engine.dice import Dice
from bot.engine.i18n import N_, _, ngettext
from bot.engine.problem import Findings
from bot.engine.screen import Button, Field, Menu, Picture, Prompt, Row, Tone, buttons_in
from bot.engine.vocabulary import read_command
from bot.engine.world import World

S = TypeVar("S")
E = TypeVar("E")

CLASSIC = "classic"


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    """Records something that the player saw happen. Events are stored and exported, so they must hold no secret."""


class About(Struct, frozen=True, kw_only=True):
    """Describes a game, for menus, for help and for the host. Each mode of a game is a `Game` of its own."""

    name: str
    mode: str = CLASSIC
    title: str
    emoji: str
    pitch: str
    how_to_play: str
    commands: tuple[str, ...]  # examples of typed commands
    slash_verbs: tuple[str, ...] = ("move",)  # those of its verbs that have a slash command
    default_map: str = ""  # a game with none is played on no content
    roles: tuple[str, ...] = ()  # what `/play class` accepts
    role_aliases: dict[str, str] = {}
    reviewed: bool = False  # `chart` and `hint` need the history. A game that implements `review` gets it anyway
    low_score_leads: bool = False  # true where the score counts actions taken
    literal: bool = False  # it gets each line as `Action(TYPED, line)`; only one that starts with / is the host's
    featured: bool = False  # of a game's modes, the one that the menu offers
    has_secrets: bool = False  # its content has the same ones in every game, so no other game may show them
    races: bool = True  # whether its players can be ranked against each other


def _wins(count: int) -> str:
    return ngettext("{count} win", "{count} wins", count)


class Board(Struct, frozen=True, kw_only=True):
    """Describes a leaderboard of a game's ranked results."""

    key: str
    title: str
    figure: Callable[[int], str] = _wins  # a total as words
    sums_scores: bool = False  # otherwise it counts wins
    modes: tuple[str, ...] = ()  # all of the game's, if none is given


class Setup(Struct, frozen=True):
    """Holds what a new game is started with."""

    dice: Dice
    role: str = ""  # one of `About.roles`, or empty to have the game ask
    difficulty: int | None = None  # 0 to 6, where a feature asks for one
    twist: int | None = None  # any number, for a game that has variations on its rules


class Step(Struct, Generic[S, E], frozen=True):
    """Holds the result of a turn: the new state, and what the player saw happen."""

    state: S
    events: Sequence[E] = ()
    files: Mapping[str, bytes | None] = {}  # to write for the player, or with None to delete


class NeedsFiles(Exception):
    """Asks the host for the player's files. Raise it from `start` or `play`, which is then called with `files=`."""


class StoredFiles(dict[str, bytes]):
    """Holds the files that a game asked for with `NeedsFiles`, by name.

    `turn` is the number that the card will show for the turn being played, for a game that labels its files.
    """

    def __init__(self, files: Mapping[str, bytes], turn: int) -> None:
        super().__init__(files)
        self.turn = turn


class Aside(Struct, frozen=True):
    """Holds an answer that costs no turn, such as a look at an item. Its rows, if it has any, replace the scene's."""

    lines: tuple[str, ...]
    rows: tuple[Row, ...] = ()
    stops: bool = False  # what was tried did not work, so the commands after it in the line are not played


class Turn(Struct, Generic[E], frozen=True):
    """Holds one entry of a game's history. The first is the opening, whose verb is `start`."""

    action: Action
    events: Sequence[E]


class Scene(Struct, frozen=True, kw_only=True):
    """Describes what a game's card shows. It has at most four rows of controls, because the host adds one."""

    title: str
    text: str
    fields: tuple[Field, ...] = ()
    rows: tuple[Row, ...] = ()
    tone: Tone = Tone.PLAIN
    styled: bool = False  # `text` was made by `styled`
    pictures: tuple[Picture, ...] = ()


class Ending(Struct, frozen=True):
    """Says how a game has ended. `cause` is shown after "Won", "Lost", "Quit" or "Ended"."""

    won: bool
    cause: str
    quit: bool = False  # the player gave up, so it is neither won nor lost
    judged: bool = True  # False where the game does not say how it went, as most stories do not


class Answer(Struct, frozen=True):
    """Records the answer that a player gave to a question, for a report.

    In a `literal` game, one with no question and nothing given says that the typed line was not understood.
    """

    question: str
    given: str
    correct: bool
    question_id: str = ""  # it stays the same when the question is reworded


class Progress(Struct, frozen=True):
    """Says how far a game has come, for a report."""

    place: str
    ending: str = ""  # the name of the one that was reached


class Hint(Struct, frozen=True):
    """Holds the advice that `/hint` shows."""

    reason: str
    action: Action | None = None  # None for a nudge, or when nothing can help
    risk: float | None = None  # exactly 0 only when proven
    estimated: bool = False
    things: tuple[str, ...] = ()  # what is worth a try, when the player may still ask for more
    commands: tuple[Button, ...] = ()  # several that may help, where no one step is known to be best


class Review(Struct, frozen=True):
    """Holds what `/review` shows of a game that has ended."""

    summary: str
    steps: tuple[str, ...]
    chart: Chart | None = None


class Debrief(Struct, frozen=True, omit_defaults=True):
    """Holds what a game adds to its ending. It is stored, and `Game.remark` puts it into words."""

    remark: str = ""
    better_mode: str = ""  # a mode to offer next
    par: int | None = None
    grades: tuple[Grade, ...] = ()  # of every action, where the game has a par


class Game(ABC, Generic[S, E]):
    """Defines a game's rules, as pure methods that know nothing of Discord, SQL or the clock.

    Only `start`, `play` and `scene` are required. A game gains each other ability by overriding its method: `hint`
    gives it a Hint button, and `chart` a map. docs/developers/plugins.md has a whole example.

    The state `S` and the events `E` are frozen msgspec structs. `content` is an instance of `content_type`, or None for
    a game with no `default_map`.

    `start`, `prove`, `chart`, `hint`, `review` and `debrief` run in a worker process, and may take a moment. The rest
    run on every turn, and their cost must not grow with the content or with the length of the game.
    """

    about: About
    state_type: type[S]
    state_version = 1  # raise it when old states no longer decode rightly, and implement `upgrade_state`
    event_type: Any = Event  # the union that `E` stands for
    content_type: type[Content] = World
    wrong_content = N_("That file is for another kind of game.")
    formats: Sequence[TextFormat] = ()
    binary_formats: Sequence[BinaryFormat] = ()
    bundled_maps: Sequence[BundledMap] = ()
    boards: Sequence[Board] = ()
    badges: Sequence[Badge] = ()
    starts_quickly = False  # if true, `start` needs no worker, so the first player does not wait for one to launch
    turn_seconds: float | None = None  # if set, `play` runs in a worker too, and it and `start` have this long
    undo_depth: int | None = None  # if set, no more than about so many turns are kept for undo

    @abstractmethod
    def start(self, content: Any, setup: Setup) -> Step[S, E]:
        """Return the state in which a new game begins, or raise `Refused` with the reason why it cannot."""

    @abstractmethod
    def play(self, content: Any, state: S, action: Action) -> Step[S, E] | Aside:
        """Play one turn of an unfinished game, and return the new state with the events that the player saw.

        Return an `Aside` for an action that costs no turn. For one that cannot be taken, raise `Refused` and say what
        is possible, as in `raise Refused("You can go north or east.")`.
        """

    @abstractmethod
    def scene(self, content: Any, state: S, name: str) -> Scene:
        """Return what the player, who is called `name`, sees now. It is also called for a game that has ended."""

    def ending(self, content: Any, state: S) -> Ending | None:
        """Return how the game has ended, or None while it goes on."""
        return None

    def narrate(self, content: Any, events: Sequence[E], name: str) -> Sequence[str]:
        """Return one turn's events as sentences, which the card shows above the scene."""
        return ()

    def transcribe(self, content: Any, events: Sequence[E], name: str) -> Sequence[str]:
        """Return one turn's events as sentences for the log, where there is no scene beside them."""
        return self.narrate(content, events, name)

    def options(self, content: Any, state: S) -> Sequence[Button]:
        """Return the actions to suggest. `play` must accept each of them now."""
        return [button for button in buttons_in(self.scene(content, state, "").rows) if button.enabled]

    def suggest(self, content: Any, state: S, typed: str) -> Sequence[str]:
        """Return whole lines for `/do` to suggest. The host keeps those that contain what is typed so far."""
        return [str(option.action) for option in self.options(content, state)]

    def read_line(self, content: Any, state: S, line: str, earlier: Sequence[Action]) -> tuple[Action, str]:
        """Return the first command of a typed line, and the rest of the line.

        `earlier` has the player's latest actions, the last one last, for a command such as `again`.
        """
        action = read_command(line)
        if action in (Action("again"), Action("g")) and self.ending(content, state) is None:
            if not earlier:
                raise Refused(_("There is no command to repeat yet."))
            return earlier[-1], ""
        return action, ""

    def interpret(self, content: Any, state: S, action: Action) -> Action | Aside:
        """Return what an action means without playing it, so that a party counts `n` and North as one choice.

        Return one spelling for all actions that mean the same. Return an `Aside`, or raise `Refused`, where `play`
        would.
        """
        typed = action.spelled_out()
        return next(
            (each.action for each in self.options(content, state) if each.action.spelled_out() == typed), action
        )

    def means_same(self, content: Any, state: S, one: Action, other: Action) -> bool:
        """Return whether two actions that `interpret` has returned are one choice in a vote."""
        return str(one).casefold() == str(other).casefold()

    def is_drastic(self, content: Any, state: S, action: Action) -> bool:
        """Return whether an action throws progress away, so that in a party it needs the starter or a majority."""
        return False

    def prompts(self) -> Mapping[str, Prompt]:
        """Return the game's modals for typing, by the verb of the button that opens each."""
        return {}

    def stats(self, content: Any, state: S) -> Sequence[Field]:
        """Return the figures that `/stats` and the last card show."""
        return ()

    def score(self, content: Any, state: S) -> int:
        """Return the one number that a player's record keeps of this game."""
        return 0

    def answers(self, content: Any, events: Sequence[E]) -> Sequence[Answer]:
        """Return the answers that were given in one turn's events. A game that overrides this has a `/report`."""
        return ()

    def marked_anew(self, old: Any, new: Any, answers: Sequence[Answer]) -> tuple[Sequence[Answer], int]:
        """Return one game's answers as a later version of its content marks them, and what that adds to its score."""
        return answers, 0

    def has_one_attempt(self, content: Any) -> bool:
        """Return whether each member of a server may begin a game on this content only once."""
        return False

    def progress(self, content: Any, state: S) -> Progress:
        """Return how far a game has come, for a report."""
        ending = self.ending(content, state)
        return Progress(self.scene(content, state, "").title, ending.cause if ending and not ending.quit else "")

    def setup_of(self, state: S) -> Setup | None:
        """Return the setup that a game began with, if it can move to a later version of its map by being replayed."""
        return None

    def repeated(self, content: Any, state: S, action: Action, events: Sequence[E]) -> Action:
        """Return the action that repeats a turn on a later version of its map, given the events that it had before."""
        return action

    def races_by_score(self, content: Any) -> bool:
        """Return whether a race goes to the highest score, and not to the win in the fewest turns."""
        return False

    def unsuited(self, content: Any) -> str | None:
        """Return why the game cannot be played on this content, or None if it can. It must be quick on any content."""
        return None

    def prove(self, content: Any) -> Findings:
        """Search suited content, within a bound, for faults that only play would show."""
        return Findings()

    def has_map(self, content: Any) -> bool:
        """Return whether the game has a map on this content. Override it only where some content has none."""
        return self.implements("chart")

    def chart(self, content: Any, state: S, history: Sequence[Turn[E]], sight: Sight) -> Chart:
        """Return as much of the map as `sight` allows. `history` is empty unless the game `needs_history`."""
        raise Refused(_("This game has no map."))

    def map_rows(self, content: Any, state: S) -> tuple[Row, ...]:
        """Return controls to show in place of the scene's when the player asks for the map, if it should have any."""
        return ()

    def mark_menu(self, content: Any, state: S) -> Menu:
        """Return the menu that a solo player sees with their map, to mark it. Its actions have the verb `mark`."""
        raise NotImplementedError

    def marked(self, content: Any, state: S, words: str) -> S:
        """Return the state after the player has marked their map, which costs no turn. `chart` shows the marks."""
        raise NotImplementedError

    def has_things(self, content: Any) -> bool:
        """Return whether `survey` has anything to find on this content."""
        return self.implements("survey")

    def survey(self, content: Any, state: S) -> S:
        """Return the state with the things in reach worked out, for a game in which that is too costly for every turn.

        It runs in a worker, and its result is never stored. `suggest` gets it, and so does `scene` while the player has
        Things on. `interpret` gets it with each action whose verb is `things`, and must answer with an `Aside`.
        """
        return state

    def has_own_undo(self, content: Any, state: S) -> bool:
        """Return whether a `literal` game answers a typed `undo` itself. Otherwise the host does."""
        return True

    def secrets(self, content: Any, state: S) -> Sequence[Field]:
        """Return what `/cheat` shows besides the map."""
        return ()

    def allows_undo(self, content: Any) -> bool:
        """Return whether the host answers `undo` on this content, by bringing back the state before the last turn."""
        return False

    def gives_hints(self, content: Any) -> bool:
        """Return whether the game gives hints on this content. Override it only where some content has none."""
        return self.implements("hint")

    def hint(self, content: Any, state: S, history: Sequence[Turn[E]], again: bool) -> Hint:
        """Return the best next step. `again` says that a hint was already given on this turn."""
        raise Refused(_("This game has no hints."))

    def review(self, content: Any, state: S, history: Sequence[Turn[E]]) -> Review:
        """Return a commentary on a game that has ended."""
        raise Refused(_("This game has no review."))

    def debrief(self, content: Any, state: S, history: Sequence[Turn[E]]) -> Debrief:
        """Return what the game adds to its ending, such as its par. It is called once, on the last turn."""
        return Debrief()

    def remark(self, debrief: Debrief) -> str:
        """Return a debrief's remark in the reader's language."""
        return _(debrief.remark)

    def upgrade_state(self, stored: dict[str, Any], version: int) -> dict[str, Any]:
        """Return a state that was stored in `version`, as JSON, as the next version would have stored it."""
        return stored

    @property
    def needs_history(self) -> bool:
        """Return whether `chart`, `hint`, `review` and `debrief` are given all the game's turns."""
        return self.about.reviewed or self.implements("review") or self.implements("debrief")

    def implements(self, method: str) -> bool:
        """Return whether the game overrides the method of this name, and so has that ability."""
        return getattr(type(self), method) is not getattr(Game, method)


AnyGame = Game[Any, Any]
