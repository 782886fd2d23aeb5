"""Gives a nudge, and then the answer, from wherever the player is. Hints never look at the dice to come."""

from bot.engine import N_, Action, Direction, Hint, _, sentences
from bot.engine.i18n import with_commas
from bot.games.quest.definition import QuestWorld, Verb
from bot.games.quest.play.controls import ATTACK, as_typed, opening
from bot.games.quest.play.intents import command_for
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View
from bot.games.quest.solver.model import hardest_blow
from bot.games.quest.solver.resources import Shortfall, on_the_best_dice
from bot.games.quest.solver.routes import Route, route_to_win
from bot.games.quest.solver.search import Budget, BudgetExceeded, Transition

_HINT_WORK = 2_000_000
_LUCK_WORK = 200_000
_MAX_STEPS_TOLD = 12
_AGAIN = N_("Ask again to be told.")
# Each is for the room that the player is in, and then for another.
_NUDGES = {
    Verb.TAKE: (N_("There is something worth taking here."), N_("There is something worth taking at “{room}”.")),
    Verb.EXAMINE: (N_("Something here deserves a closer look."), N_("Something at “{room}” deserves a closer look.")),
    Verb.USE: (
        N_("There is a use for something here. Think about what you carry."),
        N_("There is a use for something at “{room}”. Think about what you carry."),
    ),
    Verb.UNLOCK: (N_("You carry what opens a way here."), N_("You carry what opens a way at “{room}”.")),
    Verb.SAY: (N_("Someone here is worth talking to."), N_("Someone at “{room}” is worth talking to.")),
    Verb.ANSWER: (
        N_("A question is waiting for its answer here."),
        N_("A question is waiting for its answer at “{room}”."),
    ),
    Verb.FAIL: (N_("Only a wrong answer leads on from here."), N_("Only a wrong answer leads on from “{room}”.")),
    Verb.WAIT: (N_("It is too early. Wait."), N_("It is too early. Wait.")),
    Verb.FIGHT: (N_("Something here has to be fought."), N_("Something at “{room}” has to be fought.")),
    Verb.SHOOT: (
        N_("Your quarry is within shot here. Where have you had warning of it, and where not?"),
        N_("Your quarry is within shot at “{room}”. Where have you had warning of it, and where not?"),
    ),
}
_EXPLORE = (
    N_("There is somewhere that you have not been. Try another exit here."),
    N_("There is somewhere that you have not been. Try another exit at “{room}”."),
)
_GO_ON = (
    N_("You have what you need for now. The way on is here."),
    N_("You have what you need for now. The way on is at “{room}”."),
)
_REFILL = (
    N_("You will need more oil for what lies ahead, and can get it here."),
    N_("You will need more oil for what lies ahead, and can get it at “{room}”."),
)
_HEAL = (
    N_("You will need more health for what lies ahead, and can get it here."),
    N_("You will need more health for what lies ahead, and can get it at “{room}”."),
)
_LOOK = ("", N_("Look at “{room}”."))


def hint(world: QuestWorld, state: Adventure, again: bool) -> Hint:
    view = View(world, state)
    undo = _("Start again to try another way.")
    if view.quest.undo:
        undo = _("Undo until a hint finds a way, or start again.")
    if state.ending:
        return Hint(
            _("This quest is over.") if state.ending.won else sentences(_("This quest can no longer be won."), undo)
        )
    if view.quest.only_nudges and (asked := view.open_effect(Verb.ANSWER)) is not None:
        return Hint(view.told(view.quest.effects[asked].nudge) or _("There is no nudge for this question."))
    try:
        route = route_to_win(world, state, Budget(_HINT_WORK))
    except BudgetExceeded:
        return Hint(_("There are too many possibilities from here to work through. Try somewhere you have not been."))
    if route is None or (not (route.sure or view.quest.clocks) and _is_doomed(world, state)):
        return Hint(sentences(_("This quest can no longer be won from here."), undo))
    if view.foe and state.wounds:
        return _in_a_fight(view, view.foe.id, again)
    if not route.commands or route.first_stop is None:
        return Hint(_("No sure way on was found from here. Try somewhere you have not been."))
    if view.quest.only_nudges:
        return Hint(_nudge(view, route, route.first_stop))
    if not again:
        return Hint(sentences(_nudge(view, route, route.first_stop), _(_AGAIN)))
    return Hint(_told(view, route), route.commands[0])


def _is_doomed(world: QuestWorld, state: Adventure) -> bool:
    """Return whether health or oil is shown to run out on any dice."""
    try:
        return isinstance(on_the_best_dice(world, state, Budget(_LUCK_WORK)), Shortfall)
    except BudgetExceeded:
        return False


def _in_a_fight(view: View, foe: str, again: bool) -> Hint:
    cures = [index for index, effect in view.open_effects(Verb.USE).items() if effect.heals]
    if cures and view.state.hp <= hardest_blow(view.quest.things[foe]) and view.state.hp < view.quest.hp:
        reason = _("The next blow could be your last, and you have something for that.")
        action = command_for(view, cures[0])
    else:
        reason, action = _("You have started this fight, so you must finish it."), ATTACK.action
    return Hint(reason, action) if again else Hint(sentences(reason, _(_AGAIN)))


def _at(view: View, room: int | None, messages: tuple[str, str]) -> str:
    here, elsewhere = messages
    return _(here) if room is None or room == view.state.room else _(elsewhere, room=view.world.rooms[room].name)


def _nudge(view: View, route: Route, stop: Transition) -> str:
    if stop.room is not None and stop.room not in view.state.visited:
        return _at(view, _last_familiar_room(view, route), _EXPLORE)
    if stop.effect is None:
        return _at(view, stop.room, _GO_ON)
    effect = view.quest.effects[stop.effect]
    if effect.nudge:
        return sentences(view.told(effect.nudge), _at(view, stop.room, _LOOK))
    return _at(view, stop.room, _REFILL if effect.oil else _HEAL if effect.heals else _NUDGES[effect.verb])


def _last_familiar_room(view: View, route: Route) -> int:
    """Return the last visited room that a route passes before it enters a new one."""
    room = view.state.room
    for command in route.commands:
        onward = view.world.rooms[room].exits.get(Direction(command.words)) if command.verb == "move" else room
        if onward is None or onward not in view.state.visited:
            break
        room = onward
    return room


def _told(view: View, route: Route) -> str:
    walk: list[str] = []
    then: Action | None = None
    for command in route.commands[:_MAX_STEPS_TOLD]:
        if command.verb != "move":
            then = command
            break
        walk.append(Direction(command.words).adverb)
    if then is None and len(walk) == 1:
        return _("Go {direction}.", direction=walk[0])
    if then is None:
        return _("Go {directions} and then {last}.", directions=with_commas(walk[:-1]), last=walk[-1])
    if walk:
        return _("Go {directions}, and then: {command}", directions=with_commas(walk), command=_in_words(view, then))
    return _("Do this: {command}", command=_in_words(view, then))


def _in_words(view: View, command: Action) -> str:
    """Return a command with the names that the player reads, in place of numbers or of untranslated words."""
    names = {opening(effect.original): effect.target for effect in view.quest.effects if effect.original}
    if command.verb in ("take", "examine", "use"):
        names = {thing.handle: thing.name for thing in view.quest.things.values()}
    return as_typed(command, lambda words: names.get(words, words))
