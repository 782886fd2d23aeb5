"""The quest as a `Game`. The search is imported only for a hint or a proof."""

from collections.abc import Sequence

from bot.engine.action import Action, Refused
from bot.engine.chart import Chart, Mark, Sight
from bot.engine.game import About, Aside, Ending, Game, Hint, Scene, Setup, Step, Turn
from bot.engine.problem import Findings
from bot.engine.screen import Button, Field
from bot.engine.world import World
from bot.games.quest.play.commands import play
from bot.games.quest.play.controls import everything
from bot.games.quest.play.narration import tell
from bot.games.quest.play.rules import begin
from bot.games.quest.play.scene import figures, scene
from bot.games.quest.play.state import Adventure, QuestEvent
from bot.games.quest.play.view import View, is_hidden, quest_of


class QuestGame(Game[Adventure, QuestEvent]):
    about = About(
        name="quest",
        title="Quest",
        emoji="🏮",
        pitch="A story with puzzles, people and monsters. Anyone can write one.",
        how_to_play=(
            "Walk about, take what you find, examine what looks odd and talk to whoever you meet. "
            "Pick what to do from the menu, or type it: part of a name is enough."
        ),
        commands=(
            "n",
            "go to kitchen",
            "back",
            "take lamp",
            "examine door",
            "use key on box",
            "say 1",
            "answer echo",
            "attack",
            "fight (to the finish)",
            "shoot east",
            "inventory",
        ),
        default_map="campaign",
    )
    state_type = Adventure
    event_type = QuestEvent

    def unsuited(self, world: World) -> str | None:
        return None if world.quest else "This map has no quest."

    def start(self, world: World, setup: Setup) -> Step[Adventure, QuestEvent]:
        if reason := self.unsuited(world):
            raise Refused(reason)
        return begin(world, setup.dice)

    def play(self, world: World, state: Adventure, action: Action) -> Step[Adventure, QuestEvent] | Aside:
        return play(View(world, state), action)

    def options(self, world: World, state: Adventure) -> Sequence[Button]:
        return () if state.ending else everything(View(world, state))

    def scene(self, world: World, state: Adventure, name: str) -> Scene:
        return scene(View(world, state), name)

    def narrate(self, world: World, events: Sequence[QuestEvent], name: str) -> Sequence[str]:
        return [line for event in events for line in tell(world, event, name)]

    def stats(self, world: World, state: Adventure) -> Sequence[Field]:
        view = View(world, state)
        return (
            *figures(view),
            Field("Discovered", f"{len(state.visited)} of {len(world.rooms)}"),
            Field("Items", str(len(view.carried))),
            Field("Turns", str(state.turns)),
        )

    def score(self, world: World, state: Adventure) -> int:
        return state.score

    def ending(self, world: World, state: Adventure) -> Ending | None:
        return state.ending

    def chart(self, world: World, state: Adventure, history: Sequence[Turn[QuestEvent]], sight: Sight) -> Chart:
        quest, whole = quest_of(world), sight is Sight.REVEALED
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
        return Chart(world=world, here=state.room, visited=visited, whole=whole, hidden_exits=hidden, marks=marks)

    def allows_undo(self, world: World) -> bool:
        return world.quest is not None and world.quest.undo

    def gives_hints(self, world: World) -> bool:
        return world.quest is not None and world.quest.hints

    def hint(self, world: World, state: Adventure, history: Sequence[Turn[QuestEvent]], again: bool) -> Hint:
        from bot.games.quest.solver.hints import hint

        if not self.gives_hints(world):
            raise Refused("This quest's author has turned hints off.")
        return hint(world, state, again)

    def prove(self, world: World) -> Findings:
        from bot.games.quest.solver.proof import prove

        return prove(world)
