"""Defines the quest as a `Game`."""

import re
from collections.abc import Sequence

from bot.engine import (
    MAX_LINE,
    N_,
    Action,
    BinaryFormat,
    BundledMap,
    Button,
    Chart,
    Dice,
    Field,
    Findings,
    Mark,
    Prompt,
    Refused,
    Sight,
    TextFormat,
    World,
    _,
    unstyled,
)
from bot.engine.game import About, Answer, Aside, Ending, Game, Hint, Scene, Setup, Step, Turn
from bot.games.mechanics.walking import discovered_field
from bot.games.quest.archive import ZIP_FORMAT, is_quest_zip, read_quest_zip
from bot.games.quest.badges import BADGES
from bot.games.quest.definition import SHEET, QuestWorld
from bot.games.quest.file.reader import read_quest
from bot.games.quest.marking import marked_anew
from bot.games.quest.play import commands, foreign
from bot.games.quest.play.controls import ANSWER, everything
from bot.games.quest.play.narration import cause, narrate
from bot.games.quest.play.rules import begin
from bot.games.quest.play.scene import figures, scene
from bot.games.quest.play.state import Adventure, Answered, AnsweredWrongly, QuestEvent
from bot.games.quest.play.view import View, is_hidden
from bot.games.quest.sheet.reader import is_sheet, read_sheet
from bot.games.quest.solver.hints import hint
from bot.games.quest.solver.proof import prove
from bot.games.quest.translation import translated_quest
from maps import FOLDER

MAX_ZIP = 10 << 20
_LINE = re.compile(
    r"""\[++\s*+["'“‘]?(?:rooms?|items?|goal)\b["'”’]?\s*+(?:\.|\]++\s*+(?:#|$)|$)"""
    r"""|\[++[a-z_]++\.[\w."'“”-]++\]++\s*+(?:#|$)"""
    r"""|[a-z_][\w.-]++\s*+=\s*+(?:["'“”‘’\[{]|true$|false$)"""
    r"""|(?:title|start|name|text|exits\.\w++)\s*+=""",
    re.I,
)


class QuestGame(Game[Adventure, QuestEvent]):
    about = About(
        name=N_("quest"),
        title=N_("Quest"),
        emoji="🏮",
        pitch=N_("A story with puzzles, people and monsters. Anyone can write one."),
        how_to_play=N_(
            "Walk about, take what you find, examine what looks odd and talk to whoever you meet. "
            "Pick what to do from the menu, or type it: part of a name is enough."
        ),
        commands=(
            N_("n"), N_("go to kitchen"), N_("back"), N_("take lamp"), N_("examine door"), N_("use key on box"),
            N_("say 1"), N_("answer echo"), N_("attack"), N_("fight (to the finish)"), N_("shoot east"),
            N_("inventory"),
        ),
        slash_verbs=("move", "shoot", "attack", "take"),
        default_map="campaign",
        has_secrets=True,
    )  # fmt: skip
    state_type = Adventure
    event_type = QuestEvent
    content_type = QuestWorld
    wrong_content = N_("This map has no quest.")
    formats = (
        TextFormat(name="quest", content_type=QuestWorld, read=read_quest, matches_line=_LINE.match, extension="toml"),
    )
    binary_formats = (
        BinaryFormat(
            names=(ZIP_FORMAT,),
            content_type=QuestWorld,
            recognises=is_quest_zip,
            read=read_quest_zip,
            max_bytes=MAX_ZIP,
        ),
        BinaryFormat(names=(SHEET,), content_type=QuestWorld, recognises=is_sheet, read=read_sheet, max_bytes=MAX_ZIP),
    )
    bundled_maps = (
        BundledMap(
            "tutorial",
            FOLDER / "tutorial.toml",
            N_("A first quest, in five minutes"),
            order=6,
            translated=translated_quest,
        ),
        BundledMap("campaign", FOLDER / "campaign.toml", N_("The long quest, in about an hour, in English"), order=7),
    )
    badges = BADGES
    starts_quickly = True

    def start(self, world: QuestWorld, setup: Setup) -> Step[Adventure, QuestEvent]:
        return begin(world, setup.dice)

    def read_line(
        self, world: QuestWorld, state: Adventure, line: str, earlier: Sequence[Action]
    ) -> tuple[Action, str]:
        line = foreign.english_line(view := View(world, state), line)
        with world.quest.in_its_language():
            return commands.read_line(view, line, earlier) or super().read_line(world, state, line, earlier)

    def interpret(self, world: QuestWorld, state: Adventure, action: Action) -> Action | Aside:
        with world.quest.in_its_language():
            return commands.interpret(View(world, state), action)

    def play(self, world: QuestWorld, state: Adventure, action: Action) -> Step[Adventure, QuestEvent] | Aside:
        with world.quest.in_its_language():
            return commands.play(View(world, state), action)

    def options(self, world: QuestWorld, state: Adventure) -> Sequence[Button]:
        with world.quest.in_its_language():
            return () if state.ending else everything(View(world, state))

    def prompts(self) -> dict[str, Prompt]:
        """Return the modal for an answer. What is typed there is an answer even if it is `map` or `north`."""
        return {
            ANSWER.action.verb: Prompt("answer", _("Your answer"), _("What do you say?"), MAX_LINE - len("answer "))
        }

    def scene(self, world: QuestWorld, state: Adventure, name: str) -> Scene:
        return scene(View(world, state), name)

    def narrate(self, world: QuestWorld, events: Sequence[QuestEvent], name: str) -> Sequence[str]:
        with world.quest.in_its_language():
            return narrate(world, events, name)

    def transcribe(self, world: QuestWorld, events: Sequence[QuestEvent], name: str) -> Sequence[str]:
        return [unstyled(str(line)) for line in self.narrate(world, events, name)]

    def stats(self, world: QuestWorld, state: Adventure) -> Sequence[Field]:
        view = View(world, state)
        return (
            *figures(view),
            discovered_field(world, state.visited),
            Field(_("Items"), str(len(view.carried))),
            Field(_("Turns"), str(state.turns)),
        )

    def score(self, world: QuestWorld, state: Adventure) -> int:
        return state.score

    def ending(self, world: QuestWorld, state: Adventure) -> Ending | None:
        with world.quest.in_its_language():
            return Ending(state.ending.won, cause(world.quest, state.ending)) if state.ending else None

    def has_map(self, world: QuestWorld) -> bool:
        return not world.toml  # a sheet's rooms have no exits

    def chart(self, world: QuestWorld, state: Adventure, history: Sequence[Turn[QuestEvent]], sight: Sight) -> Chart:
        quest, whole = world.quest, sight is Sight.REVEALED
        hidden = frozenset(
            (room, way)
            for room, place in enumerate(quest.places)
            for way in place.locks
            if not whole and is_hidden(quest, room, way, state.facts)
        )
        lairs = [room for name, hazard in quest.hazards.items() if name not in state.facts for room in hazard.rooms]
        lairs += [it.room for it in quest.things.values() if it.hp and it.room is not None and it.id not in state.facts]
        marks: dict[int, tuple[Mark, ...]] = {room: (Mark.DANGER,) for room in lairs if whole or room in state.visited}
        visited = frozenset(state.visited)
        plain = World(world.format, world.rooms, world.start, world.title)  # the quest itself is slow to pickle
        return Chart(world=plain, here=state.room, visited=visited, whole=whole, hidden_exits=hidden, marks=marks)

    def allows_undo(self, world: QuestWorld) -> bool:
        return world.quest.undo

    def answers(self, world: QuestWorld, events: Sequence[QuestEvent]) -> Sequence[Answer]:
        return [
            Answer(
                unstyled(world.quest.riddles[event.riddle].question),
                event.given,
                isinstance(event, Answered),
                event.riddle,
            )
            for event in events
            if isinstance(event, Answered | AnsweredWrongly) and event.given
        ]

    def marked_anew(self, old: QuestWorld, new: QuestWorld, answers: Sequence[Answer]) -> tuple[Sequence[Answer], int]:
        return marked_anew(old, new, answers)

    def has_one_attempt(self, world: QuestWorld) -> bool:
        return world.quest.one_attempt

    def setup_of(self, state: Adventure) -> Setup:
        return Setup(Dice(state.dice.seed))

    def races_by_score(self, world: QuestWorld) -> bool:
        return world.quest.race == "score"

    def gives_hints(self, world: QuestWorld) -> bool:
        return world.quest.hints

    def hint(self, world: QuestWorld, state: Adventure, history: Sequence[Turn[QuestEvent]], again: bool) -> Hint:
        if not self.gives_hints(world):
            raise Refused(_("This quest's author has turned hints off."))
        with world.quest.in_its_language():
            return hint(world, state, again)

    def prove(self, world: QuestWorld) -> Findings:
        return prove(world)
