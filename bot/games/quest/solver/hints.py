"""A nudge, and then the answer, from wherever the player is. Hints never look at the dice to come."""

from bot.engine.action import Action
from bot.engine.direction import Direction
from bot.engine.game import Hint
from bot.engine.quest import Deed, Verb
from bot.engine.text import listed
from bot.engine.world import World
from bot.games.quest.play.controls import ATTACK, command_for
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View
from bot.games.quest.solver.resources import Shortfall, on_the_best_dice
from bot.games.quest.solver.script import Script, hardest_blow
from bot.games.quest.solver.search import Budget, BudgetExceeded, Transition
from bot.games.quest.solver.solve import way_to_win

_HINT_WORK = 2_000_000
_LUCK_WORK = 200_000
_MAX_STEPS_TOLD = 12
_AGAIN = "Ask again to be told."


def hint(world: World, state: Adventure, again: bool) -> Hint:
    view = View(world, state)
    undo = "Undo until a hint finds a way, or start again." if view.quest.undo else "Start again to try another way."
    if state.ending:
        return Hint("This quest is over." if state.ending.won else f"This quest can no longer be won. {undo}")
    try:
        script = way_to_win(world, state, Budget(_HINT_WORK))
    except BudgetExceeded:
        return Hint("There are too many possibilities from here to work through. Try somewhere you have not been.")
    if script is None or (not script.sure and _is_doomed(world, state)):
        return Hint(f"This quest can no longer be won from here. {undo}")
    if view.foe and state.wounds:
        return _in_a_fight(view, view.foe.id, again)
    if not script.commands or script.first_stop is None:
        return Hint("No sure way on was found from here. Try somewhere you have not been.")
    if not again:
        return Hint(f"{_nudge(view, script, script.first_stop)} {_AGAIN}")
    return Hint(_told(view, script), script.commands[0])


def _is_doomed(world: World, state: Adventure) -> bool:
    """Whether health or oil is shown to give out on any dice."""
    try:
        return isinstance(on_the_best_dice(world, state, Budget(_LUCK_WORK)), Shortfall)
    except BudgetExceeded:
        return False


def _in_a_fight(view: View, foe: str, again: bool) -> Hint:
    cures = [index for index, deed in view.open_deeds(Verb.USE).items() if deed.heals]
    if cures and view.state.hp <= hardest_blow(view.quest, foe) and view.state.hp < view.quest.hp:
        reason, action = (
            "The next blow could be your last, and you have something for that.",
            command_for(view, cures[0]),
        )
    else:
        reason, action = "You have started this fight, so you must finish it.", ATTACK.action
    return Hint(reason, action) if again else Hint(f"{reason} {_AGAIN}")


def _place(view: View, room: int | None) -> str:
    if room is None or room == view.state.room:
        return "here"
    return f"at “{view.world.rooms[room].name}”"


def _nudge(view: View, script: Script, aim: Transition) -> str:
    if aim.room is not None and aim.room not in view.state.visited:
        edge = _place(view, _last_familiar_room(view, script))
        return f"There is somewhere that you have not been. Try another exit {edge}."
    where = _place(view, aim.room)
    if aim.deed is None:
        return f"You have what you need for now. The way on is {where}."
    deed = view.quest.deeds[aim.deed]
    if deed.nudge:
        return deed.nudge if where == "here" else f"{deed.nudge} Look {where}."
    return _general_nudge(deed).format(where)


def _last_familiar_room(view: View, script: Script) -> int:
    """Where the script first leaves what the player knows."""
    room = view.state.room
    for command in script.commands:
        onward = view.world.rooms[room].exits.get(Direction(command.words)) if command.verb == "move" else room
        if onward is None or onward not in view.state.visited:
            break
        room = onward
    return room


def _general_nudge(deed: Deed) -> str:
    if deed.oil or deed.heals:
        return f"You will need more {'oil' if deed.oil else 'health'} for what lies ahead, and can get it {{}}."
    return {
        Verb.TAKE: "There is something worth taking {}.",
        Verb.EXAMINE: "Something {} deserves a closer look.",
        Verb.USE: "There is a use for something {}. Think about what you carry.",
        Verb.UNLOCK: "You carry what opens a way {}.",
        Verb.SAY: "Someone {} is worth talking to.",
        Verb.ANSWER: "A question is waiting for its answer {}.",
        Verb.FIGHT: "Something {} has to be fought.",
        Verb.SHOOT: "Your quarry is within shot {}. Where have you had warning of it, and where not?",
    }[deed.verb]


def _told(view: View, script: Script) -> str:
    walk: list[str] = []
    then: Action | None = None
    for command in script.commands[:_MAX_STEPS_TOLD]:
        if command.verb != "move":
            then = command
            break
        walk.append(command.words)
    if then is None:
        return f"Go {listed(walk, 'and then')}."
    deed = _in_words(view, then)
    return f"Go {', '.join(walk)}, and then: {deed}" if walk else f"Do this: {deed}"


def _in_words(view: View, command: Action) -> str:
    """A command with names in place of the numbers that stand for long ones."""
    names = {thing.handle: thing.name for thing in view.quest.things.values() if thing.handle != thing.name}
    named = command.verb in ("take", "examine", "use")
    return " ".join(names.get(word, word) if named else word for word in str(command).split())
