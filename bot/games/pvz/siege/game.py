"""Defines the siege as a `Game`.

It joins the rules of rooms and fights to the card, and offers a perk at each level.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import N_, Action, Chart, Direction, Mark, Refused, RoomSet, Sight, World, _, listed, sentences
from bot.engine.game import Board, Ending, Scene, Setup, Step, Turn
from bot.engine.i18n import labelled, with_commas
from bot.engine.screen import Button, Field, Tone
from bot.games.pvz.base import ATTACK, REST, SPECIAL, Battle
from bot.games.pvz.choosing import read_choice
from bot.games.pvz.classic import Pvz
from bot.games.pvz.siege import fight
from bot.games.pvz.siege.badges import BADGES
from bot.games.pvz.siege.balance import PERKS, SIEGE_PLANTS, Boon
from bot.games.pvz.siege.narration import tell, tell_choices, tell_how_near, tell_next_move, tell_tracks
from bot.games.pvz.siege.rooms import enter, set_out
from bot.games.pvz.siege.state import Chose, Gained, Run, RunEvent, grant
from bot.games.pvz.siege.trail import lay_trail
from bot.games.pvz.state import FULL_SPECIALS, REST_HP, Moved, Rested

GUARD = Button(N_("Guard"), Action("guard"), tone=Tone.LEAD, emoji="🛡️")


class Siege(Battle[Run, RunEvent]):
    about = replace(
        Pvz.about,
        mode="siege",
        featured=True,
        title=N_("The Siege of Neighborville"),
        emoji="🧟",
        pitch=N_("Five minutes, a handful of perks, and a boss at the end of the trail."),
        how_to_play=N_(
            "Follow the footprints and defeat the Mayor. Each zombie shows its next move: fell it first and the move "
            "never comes, or guard a heavy blow and it reels. Every second zombie earns a perk, but each is tougher "
            "than the last. Rooms off the trail hold supplies. A rest gives 10 HP and refills your specials."
        ),
        commands=(N_("n"), N_("attack"), N_("attack special"), N_("guard"), N_("rest"), N_("perk thorns")),
    )
    state_type = Run
    event_type = RunEvent
    boards = (Board(key="sieges", title=N_("Sieges won"), modes=("siege",)),)
    badges = BADGES
    plants = SIEGE_PLANTS
    commands = (ATTACK, SPECIAL, GUARD, REST)

    def initial_state(self, world: World, setup: Setup) -> Run:
        visited, trail = RoomSet().plus(world.start), lay_trail(world)
        return Run(dice=setup.dice, room=world.start, visited=visited, trail=trail, twist=setup.twist)

    def begin(self, world: World, state: Run) -> Step[Run, RunEvent]:
        return set_out(world, state)

    def interpret(self, world: World, state: Run, action: Action) -> Action:
        if state.offer:
            return Action("perk", _read_perk(state, action).casefold())
        return super().interpret(world, state, action)

    def play(self, world: World, state: Run, action: Action) -> Step[Run, RunEvent]:
        return _choose_perk(state, _read_perk(state, action)) if state.offer else super().play(world, state, action)

    def walk(self, world: World, state: Run, direction: Direction) -> Step[Run, RunEvent]:
        room = world.rooms[state.room].exits[direction]
        entered = enter(state, room)
        return Step(entered.state, (Moved(direction, room), *entered.events))

    def perform(self, state: Run, command: Button) -> Step[Run, RunEvent]:
        if state.zombie is None:
            return _rest(state)
        return (
            fight.guard(state, state.zombie)
            if command is GUARD
            else fight.attack(state, state.zombie, command is SPECIAL)
        )

    def level(self, state: Run) -> int:
        return state.level

    def forbids(self, state: Run, command: Button | None) -> str | None:
        return _ask_for_perk(state) if state.offer else super().forbids(state, command)

    def options(self, world: World, state: Run) -> Sequence[Button]:
        return _perk_buttons(state) or super().options(world, state)

    def scene(self, world: World, state: Run, name: str) -> Scene:
        scene = super().scene(world, state, name)
        return replace(scene, text="", tone=Tone.LEAD) if state.offer else scene

    def buttons(self, state: Run) -> tuple[Button, ...]:
        """Return the perks on offer in place of the commands. A map with all twelve directions leaves no other row."""
        return _perk_buttons(state) or super().buttons(state)

    def notes(self, world: World, state: Run) -> Sequence[Field]:
        perks = [Field(_("Perks"), with_commas(map(_, state.perks)), wide=True)] if state.perks else []
        if state.over:
            return perks
        if state.offer:
            return [Field(_("Choose a perk"), _describe_perks(state.offer), wide=True), *perks]
        if state.zombie:
            return [
                Field(_("Next move"), tell_next_move(state, state.zombie), wide=True),
                Field(_("Your move"), tell_choices(state, state.zombie), wide=True),
                *perks,
            ]
        return [Field(_("Tracks"), tell_tracks(world, state), wide=True), *perks]

    def narrate(self, world: World, events: Sequence[RunEvent], name: str) -> Sequence[str]:
        return [tell(world, event, name) for event in events]

    def stats(self, world: World, state: Run) -> Sequence[Field]:
        return *super().stats(world, state), Field(_("Perks"), _describe_perks(state.perks) or _("None yet"), wide=True)

    def chart(self, world: World, state: Run, history: Sequence[Turn[RunEvent]], sight: Sight) -> Chart:
        chart = super().chart(world, state, history, sight)
        known = chart.whole or any(state.lair in world.neighbours[room] for room in chart.visited)
        return replace(chart, marks={state.lair: (Mark.BOSS,)}) if known and not state.won else chart

    def secrets(self, world: World, state: Run) -> Sequence[Field]:
        return (Field(_("Boss"), world.rooms[state.lair].name),)

    def unsuited(self, world: World) -> str | None:
        if reason := super().unsuited(world):
            return reason
        try:
            lay_trail(world)
        except Refused as refusal:
            return str(refusal)
        return None

    def ending(self, world: World, state: Run) -> Ending | None:
        if state.won:
            return Ending(won=True, cause=_("The Mayor has fallen, and the siege is lifted."))
        loss = super().ending(world, state)
        return loss and replace(loss, cause=sentences(loss.cause, tell_how_near(world, state)))


def _rest(run: Run) -> Step[Run, RunEvent]:
    refill = max(0, FULL_SPECIALS - run.plant.specials) if SIEGE_PLANTS[run.plant.kind].special else 0
    run = grant(run, Boon(hp=REST_HP, specials=refill, rests=-1))
    return Step(run, (Rested(REST_HP, run.plant.specials),))


def _perk_buttons(run: Run) -> tuple[Button, ...]:
    return tuple(
        Button(
            name, Action("perk", name.casefold()), tone=Tone.GOOD, emoji=PERKS[name].emoji, detail=PERKS[name].text
        ).translated()
        for name in run.offer
    )


def _ask_for_perk(run: Run) -> str:
    return _("Choose a perk first: {perks}.", perks=listed(map(_, run.offer), "or"))


def _describe_perks(names: Sequence[str]) -> str:
    return "\n".join(labelled(_(name), _(PERKS[name].text)) for name in names)


def _read_perk(run: Run, action: Action) -> str:
    name = read_choice(action, run.offer)
    if name is None:
        raise Refused(_ask_for_perk(run))
    return name


def _choose_perk(run: Run, name: str) -> Step[Run, RunEvent]:
    boon = PERKS[name].boon
    run = grant(replace(run, perks=(*run.perks, name), offer=()), boon)
    return Step(run, (Chose(name),) if boon == Boon() else (Chose(name), Gained(name, boon)))
