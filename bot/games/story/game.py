"""Defines the game that plays a story."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.engine import (
    N_,
    TYPED,
    Action,
    Aside,
    BundledMap,
    Button,
    Chart,
    Dice,
    Direction,
    Field,
    Findings,
    Prompt,
    Refused,
    Row,
    Sight,
    StoredFiles,
    _,
    number,
)
from bot.engine.badge import Badge
from bot.engine.game import About, Answer, Ending, Game, Hint, Progress, Scene, Setup, Step, Turn
from bot.engine.vocabulary import in_english
from bot.games.story import actions, controls, nudges, places, prompts, running, saves, survey, things
from bot.games.story.content import FORMAT, Story
from bot.games.story.layout import score_in
from bot.games.story.places import Atlas
from bot.games.story.state import (
    Chose,
    NotUnderstood,
    Position,
    Pressed,
    Printed,
    ReachedEnding,
    Saved,
    SaveDeleted,
    SaveRefused,
    StoryEvent,
    WalkStopped,
)
from maps import FOLDER

Files = StoredFiles | None

_PASSED_VERBS = ("take", "use", "inventory", "attack", "shoot", "rest")  # slash commands that go to the story as a line
# The verbs of the controls that are not worth suggesting.
_NOT_MOVES = ("type", things.VERB, saves.NAME_SAVE, saves.RESTORE)


class StoryGame(Game[Position, StoryEvent]):
    about = About(
        name=N_("story"),
        title=N_("Story"),
        emoji="📖",
        pitch=N_("Interactive fiction: a short tale of ours, in English, or any of thousands that /stories finds."),
        how_to_play=N_(
            "Press a choice. Where a story takes commands, press Things to play by tapping, or type them with /do or "
            "in a direct message to me. Hint searches for something to try."
        ),
        commands=("1", N_("take lamp (in the story’s language)"), N_("/undo, /map and /transcript, with the slash")),
        default_map="story",
        literal=True,
        races=False,
    )
    state_type = Position
    event_type = StoryEvent
    content_type = Story
    wrong_content = N_("That file is not a story.")
    binary_formats = (FORMAT,)
    bundled_maps = (BundledMap("story", FOLDER / "story.json", N_("A short story with choices, in English")),)
    badges = (
        Badge(
            key="story.ending",
            title=N_("The End"),
            description=N_("Reach an ending of a story."),
            event=lambda event: isinstance(event, ReachedEnding),
        ),
    )
    turn_seconds = 5
    undo_depth = 25

    def start(self, story: Story, setup: Setup, files: Files = None) -> Step[Position, StoryEvent]:
        return running.start(story, setup.dice, files)

    def play(
        self, story: Story, state: Position, action: Action, files: Files = None
    ) -> Step[Position, StoryEvent] | Aside:
        return running.play(story, state, action, files)

    def prove(self, story: Story) -> Findings:
        return running.prove(story)

    def read_line(self, story: Story, state: Position, line: str, earlier: Sequence[Action]) -> tuple[Action, str]:
        action = Action.parse(in_english(line) if line.startswith("move ") else line)
        return Action(TYPED, str(action)) if action.verb in _PASSED_VERBS else action, ""

    def interpret(self, story: Story, state: Position, action: Action) -> Action | Aside:
        meant = actions.checked(state, action)
        if isinstance(meant, Aside) or meant.verb != TYPED or state.asks != "command":
            return meant
        if meant.words.casefold() in tuple(Direction):  # the button sends the same, so their ballots count as one
            return Action("move", meant.words.casefold())
        return Action(TYPED, " ".join(meant.words.split()))

    def means_same(self, story: Story, state: Position, one: Action, other: Action) -> bool:
        if state.takes_command and {one.verb, other.verb} <= {TYPED, "move"}:
            return actions.are_same_command(one.words, other.words)
        return super().means_same(story, state, one, other)

    def is_drastic(self, story: Story, state: Position, action: Action) -> bool:
        return actions.is_drastic(state, action)

    def scene(self, story: Story, state: Position, name: str) -> Scene:
        text = state.text
        if not controls.labels_fit(state.choices):
            text += "\n" + "".join(f"\n{index}. {choice}" for index, choice in enumerate(state.choices, 1))
        return Scene(
            title=state.place or story.file.title or _("Story"),
            text=text or _("The story says nothing."),
            fields=_status(state),
            rows=controls.rows_for(state),
            styled=True,
            pictures=tuple(filter(None, map(story.picture, state.pictures))),
        )

    def options(self, story: Story, state: Position) -> Sequence[Button]:
        return [option for option in super().options(story, state) if option.action.verb not in _NOT_MOVES]

    def suggest(self, story: Story, state: Position, typed: str) -> Sequence[str]:
        if state.asks == "choice":
            return [button.label for button in controls.choice_buttons(state.choices)]
        return things.completions(state.survey, typed) if state.survey else ()

    def prompts(self) -> Mapping[str, Prompt]:
        return {saves.NAME_SAVE: Prompt(saves.SAVE, _("Save as…"), _("A name for this save:"), saves.MAX_NAME)}

    def has_things(self, story: Story) -> bool:
        return story.has_parser

    def survey(self, story: Story, state: Position) -> Position:
        return replace(state, survey=survey.survey(story.file, state))

    def gives_hints(self, story: Story) -> bool:
        return story.has_parser

    def hint(self, story: Story, state: Position, history: Sequence[Turn[StoryEvent]], again: bool) -> Hint:
        return nudges.nudge(story.file, state, tell=again)

    def has_own_undo(self, story: Story, state: Position) -> bool:
        is_choice = "undo" in map(str.casefold, state.choices)
        return is_choice or (story.has_parser and (state.spelled("undo") == "undo" or not state.takes_line))

    def ending(self, story: Story, state: Position) -> Ending | None:
        """Return an ending once the story asks for nothing more. Only an Ink tag can say whether the player won."""
        if state.asks != "nothing":
            return None
        cause = _("The story is over") if story.has_parser else state.ending_name or _("The story is over")
        if state.ran_out:
            cause = _("The story ran out of content here, which is its author’s bug. Undo goes back a turn")
        return Ending(won=state.outcome == "won", cause=cause, judged=state.outcome in ("won", "lost"))

    def progress(self, story: Story, state: Position) -> Progress:
        if story.has_parser:
            return Progress(state.place or story.file.title, state.ending_name)
        passage = prompts.last_passage(state.text) or "?"
        return Progress(passage, state.ending_name or passage if state.asks == "nothing" or state.outcome else "")

    def answers(self, story: Story, events: Sequence[StoryEvent]) -> Sequence[Answer]:
        chosen = [Answer(it.passage or "?", it.choice, True) for it in events if isinstance(it, Chose)]
        return [Answer("", "", False)] if NotUnderstood() in events else chosen

    def setup_of(self, state: Position) -> Setup | None:
        return Setup(Dice(state.seed)) if state.asks == "choice" else None

    def repeated(self, story: Story, state: Position, action: Action, events: Sequence[StoryEvent]) -> Action:
        pressed = [it.text for it in events if isinstance(it, Pressed) and it.text != saves.RESTORE]
        chosen = [it.choice for it in events if isinstance(it, Chose)] or pressed
        return actions.same_choice(state, action, chosen[0]) if chosen else action

    def narrate(self, story: Story, events: Sequence[StoryEvent], name: str) -> Sequence[str]:
        """Tell what was pressed, and what became of a save. The story's own reply is shown by `scene`."""
        pressed = ", ".join(event.text for event in events if isinstance(event, Pressed))
        others = (_told(event) for event in events if not isinstance(event, Printed | Pressed))
        return list(filter(None, [pressed and f"{TYPED} {pressed}", *others]))

    def transcribe(self, story: Story, events: Sequence[StoryEvent], name: str) -> Sequence[str]:
        return list(filter(None, map(_told, events)))

    def stats(self, story: Story, state: Position) -> Sequence[Field]:
        walked = (Field(_("Places"), number(len(Atlas.unpacked(state.atlas).places))),) if state.atlas else ()
        return *_status(state), *walked, Field(_("Turns"), number(state.turns))

    def score(self, story: Story, state: Position) -> int:
        return max(0, score_in(state.status))

    def has_map(self, story: Story) -> bool:
        return story.has_parser

    def chart(self, story: Story, state: Position, history: Sequence[Turn[StoryEvent]], sight: Sight) -> Chart:
        if not self.has_map(story):
            raise Refused(_("This game has no map."))
        if sight is Sight.REVEALED:
            raise Refused(_("This game has nothing to show a cheat."))
        return places.chart(Atlas.unpacked(state.atlas))

    def map_rows(self, story: Story, state: Position) -> tuple[Row, ...]:
        return controls.rows_with_map(state)

    def allows_undo(self, story: Story) -> bool:
        return True


def _told(event: StoryEvent) -> str:
    match event:
        case Pressed():
            return f"{TYPED} {event.text}"
        case Printed():
            return event.text
        case Chose() | NotUnderstood() | ReachedEnding():
            return ""
        case SaveRefused():
            return _("Not saved: there is no room for more saves of this story. Delete one below, and save again.")
        case Saved():
            return _("Saved.")
        case WalkStopped():
            return _("The walk stops here, since something unexpected happened.")
        case SaveDeleted():
            return _("Save {number} is deleted.", number=event.number)


def _status(state: Position) -> tuple[Field, ...]:
    return (Field(_("Status"), state.status, wide=True),) if state.status else ()
