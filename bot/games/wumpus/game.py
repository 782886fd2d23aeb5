"""Defines the hunt as a `Game`, in each of its modes."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import N_, Action, Aside, BundledMap, Button, Chart, Field, Menu, Refused, Sight, World, _
from bot.engine.game import About, Board, Debrief, Ending, Game, Hint, Review, Scene, Setup, Step
from bot.engine.i18n import with_commas
from bot.games.wumpus import arrows, controls, narration, rules, suspects
from bot.games.wumpus.badges import BADGES
from bot.games.wumpus.cavern import cavern_of
from bot.games.wumpus.coach import charts, fair, hints, reviews
from bot.games.wumpus.events import History, HuntEvent
from bot.games.wumpus.rules import Fate, Hunt, HuntStep
from maps import FOLDER


class Wumpus(Game[Hunt, HuntEvent]):
    about = About(
        name=N_("wumpus"),
        title=N_("Hunt the Wumpus"),
        emoji="🏹",
        pitch=N_("Track a monster through the dark by its smell, with five arrows and a little luck."),
        how_to_play=N_(
            "Find the Wumpus and shoot it from the cave next door. A stench, a draft or a racket means that the "
            "Wumpus, a pit or bats are one tunnel away. Pits kill, bats carry you off, and a miss wakes the Wumpus. "
            "You have 5 arrows, and each move or shot burns 2 to 4 of your 100 oil. Tunnels bend, so steer by cave "
            "numbers."
        ),
        commands=(N_("s"), N_("move 8"), N_("shoot 7"), N_("shoot east")),
        slash_verbs=("move", "shoot"),
        default_map="cavern",
        low_score_leads=True,
    )
    state_type = Hunt
    event_type = HuntEvent
    bundled_maps = (
        BundledMap(
            "cavern", FOLDER / "cavern.txt", N_("The standard twenty caves"), order=3, translated=World.translated
        ),
        BundledMap(
            "ribbon", FOLDER / "ribbon.txt", N_("A mine on a Möbius strip"), order=8, translated=World.translated
        ),
        BundledMap(
            "beads", FOLDER / "beads.txt", N_("Five hollow gems on a string"), order=9, translated=World.translated
        ),
        BundledMap(
            "net", FOLDER / "net.txt", N_("A honeycomb that wraps around"), order=10, translated=World.translated
        ),
    )
    boards = (Board(key="wumpus", title=N_("Wumpus wins")),)
    badges = BADGES

    def unsuited(self, world: World) -> str | None:
        if world.format == "quest":
            return _("This map is a quest, and a quest is not a cavern.")
        return cavern_of(world).problem

    def start(self, world: World, setup: Setup) -> HuntStep:
        if problem := self.unsuited(world):
            raise Refused(problem)
        return Step(self._deal(world, setup))

    def _deal(self, world: World, setup: Setup) -> Hunt:
        cavern = cavern_of(world)
        return rules.deal(cavern, cavern.lairs, setup.dice)

    def interpret(self, world: World, state: Hunt, action: Action) -> Action | Aside:
        direction = controls.choose_tunnel(world, state, action)
        cave = cavern_of(world).numbers[world.rooms[state.cave].exits[direction]]
        return Action("shoot", cave) if action.verb == "shoot" else Action("move", direction.value)

    def play(self, world: World, state: Hunt, action: Action) -> HuntStep | Aside:
        if state.fate:
            raise Refused(_("This hunt is over."))
        direction = controls.choose_tunnel(world, state, action)
        cave = world.rooms[state.cave].exits[direction]
        if action.verb == "shoot":
            return rules.shoot(cavern_of(world), state, cave)
        return rules.walk(cavern_of(world), state, direction, cave)

    def options(self, world: World, state: Hunt) -> Sequence[Button]:
        return controls.options(world, state)

    def scene(self, world: World, state: Hunt, name: str) -> Scene:
        return narration.scene(world, state)

    def narrate(self, world: World, events: Sequence[HuntEvent], name: str) -> Sequence[str]:
        return [line for event in events if (line := narration.tell(cavern_of(world), event, name))]

    def ending(self, world: World, state: Hunt) -> Ending | None:
        return Ending(state.fate is Fate.WON, _(narration.CAUSES[state.fate])) if state.fate else None

    def stats(self, world: World, state: Hunt) -> Sequence[Field]:
        return (
            *narration.supplies(state),
            Field(_("Actions"), str(state.actions)),
            Field(
                _("Caves visited"), _("{count} of {total}", count=len(state.visited), total=len(cavern_of(world).caves))
            ),
        )

    def score(self, world: World, state: Hunt) -> int:
        """Return the number of actions taken, so fewer is better."""
        return state.actions

    def secrets(self, world: World, state: Hunt) -> Sequence[Field]:
        numbers = cavern_of(world).numbers
        return [
            Field(name, with_commas(sorted((numbers[cave] for cave in caves), key=int)))
            for name, caves in zip((_("Wumpus"), _("Pits"), _("Bats")), state.lairs.values(), strict=True)
        ]

    def chart(self, world: World, state: Hunt, history: History, sight: Sight) -> Chart:
        return charts.chart(world, state, history, sight)

    def mark_menu(self, world: World, state: Hunt) -> Menu:
        return suspects.menu(world, state)

    def marked(self, world: World, state: Hunt, words: str) -> Hunt:
        return suspects.toggled(world, state, words)

    def hint(self, world: World, state: Hunt, history: History, again: bool) -> Hint:
        if state.fate:
            return Hint(_("This hunt is over."))
        return hints.hint(world, history)

    def review(self, world: World, state: Hunt, history: History) -> Review:
        return reviews.review(world, state, history)

    def debrief(self, world: World, state: Hunt, history: History) -> Debrief:
        return reviews.debrief(world, state, history)

    def remark(self, debrief: Debrief) -> str:
        return reviews.remark(debrief.remark, debrief.grades, offers_fair=bool(debrief.better_mode))


class FairWumpus(Wumpus):
    about = replace(
        Wumpus.about,
        mode=rules.FAIR,
        featured=True,
        title=N_("Hunt the Wumpus: fair caves"),
        pitch=N_("Track a monster through the dark by reasoning alone. No guessing is ever needed."),
        how_to_play=N_(
            "Find the Wumpus and shoot it from the cave next door. A stench, a draft or a racket means that the "
            "Wumpus, a pit or bats are one tunnel away. Pits kill, bats carry you off, and a miss wakes the Wumpus. "
            "You have 5 arrows, and each move or shot burns 2 to 4 of your 100 oil. Tunnels bend, so steer by cave "
            "numbers. These caves are fair: they can be won without a single guess."
        ),
    )

    def unsuited(self, world: World) -> str | None:
        return super().unsuited(world) or fair.unsuited(cavern_of(world))

    def _deal(self, world: World, setup: Setup) -> Hunt:
        return fair.deal(world, setup.dice, setup.difficulty)


class OriginalWumpus(Wumpus):
    about = replace(
        Wumpus.about,
        mode=N_("original"),
        reviewed=True,
        title=N_("Hunt the Wumpus: 1973"),
        pitch=N_("The first rules of all, with crooked arrows that fly through five caves and may come back."),
        how_to_play=N_(
            "Shoot the Wumpus with one of 5 crooked arrows. An arrow flies through up to five caves that you name. "
            "Where no tunnel leads to the next, it takes one at random, and it can come back and hit you. A stench, a "
            "draft or a racket means that the Wumpus, a pit or bats are one tunnel away. A miss wakes the Wumpus. "
            "There is no oil to run out, and no coach."
        ),
        commands=(N_("s"), N_("move 8"), N_("shoot 7")),
    )
    # The coach reasons about straight arrows and a safe start, so this mode goes without it.
    hint, review, debrief = Game.hint, Game.review, Game.debrief  # type: ignore[assignment]

    def start(self, world: World, setup: Setup) -> HuntStep:
        if problem := self.unsuited(world):
            raise Refused(problem)
        return rules.deal_original(cavern_of(world), setup.dice)

    def interpret(self, world: World, state: Hunt, action: Action) -> Action | Aside:
        if action.verb not in ("aim", "shoot"):
            return super().interpret(world, state, action)
        path = arrows.read_path(world, state, action.words)
        return arrows.aiming(world, state, path) if action.verb == "aim" else arrows.shot(world, path)

    def play(self, world: World, state: Hunt, action: Action) -> HuntStep | Aside:
        if state.fate or action.verb not in ("aim", "shoot"):
            return super().play(world, state, action)
        path = arrows.read_path(world, state, action.words)
        if action.verb == "aim":
            return arrows.aiming(world, state, path)
        return rules.shoot_crooked(cavern_of(world), state, path)
