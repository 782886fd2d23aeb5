"""Saying why a quest cannot be won, by following what is missing back to its cause."""

from bot.engine import Problem, listed
from bot.games.quest.definition import FUELLED, Deed, Kind, Quest, QuestWorld, Verb
from bot.games.quest.solver.model import ARMED, Model
from bot.games.quest.solver.resources import Shortfall
from bot.games.quest.solver.upper_bound import Goal, passages, upper_bound

_MAX_CHAIN = 12


def room_name(world: QuestWorld, room: int) -> str:
    return f"“{world.rooms[room].name}”"


def fact_name(quest: Quest, fact: str) -> str:
    if fact in quest.things:
        thing = quest.things[fact]
        return f"{thing.the} to be beaten" if thing.kind is Kind.MONSTER else thing.the
    if fact in quest.riddles:
        return f"the answer to “{fact}”"
    if fact in quest.hazards:
        return f"the {quest.hazards[fact].name} to be gone"
    if fact.startswith(ARMED):
        return f"a weapon that could beat {quest.things[fact.removeprefix(ARMED)].the}, even with the best dice"
    return "oil in the lamp" if fact == FUELLED else f"the flag “{fact}”"


def why_unwinnable(world: QuestWorld) -> Problem:
    quest = world.quest
    model = Model(world, quest.first_facts)
    goal = next((outcome for outcome in reversed(quest.outcomes) if outcome.won), None)
    if goal is None:
        return Problem(0, "The quest cannot be won: it has no goal.", "Add [goal], with a room to “reach”.")
    bound = upper_bound(model, world.start, model.all_facts, model.deeds)
    if bound.wins:
        return _conflict(model, goal.line)
    trail = _Explanation(model, bound.reached, goal.line)
    finisher = next((deed for deed in quest.deeds if deed.ends == quest.outcomes.index(goal)), None)
    if goal.when is not None:
        trail.follow("The goal", goal.room, goal.when.needs)
    elif finisher is not None:
        trail.follow("The goal", finisher.room, finisher.when.needs)
    else:
        trail.said.append("The goal asks for nothing, and nothing “ends” the quest with it.")
    return Problem(trail.line, " ".join(["The quest cannot be won.", *trail.said]), trail.fix)


def why_supplies_fail(world: QuestWorld, shortfall: Shortfall) -> Problem:
    quest, line = world.quest, 0
    causes, fixes = [], []
    if shortfall.monster is not None:
        monster = quest.things[shortfall.monster]
        causes.append(f"the player's health runs out (as it does against {monster.the})")
        fixes += ["more health", "some healing", "a better weapon"]
        line = monster.line
    if shortfall.dark_room is not None:
        causes.append(f"the lamp's oil runs out (as it does in {room_name(world, shortfall.dark_room)})")
        fixes.append("more oil")
        line = line or quest.places[shortfall.dark_room].line
    if not causes:
        return _conflict(Model(world, quest.first_facts), 0)
    cause = f"The quest cannot be won: even on the best dice, {listed(causes, 'or')} in every order of play."
    return Problem(line, cause, f"Give the player {listed(fixes, 'or')}.")


def _conflict(model: Model, line: int) -> Problem:
    """Everything can be reached, but not all in one game."""
    quest, deeds = model.quest, [model.quest.deeds[index] for index in model.choices]
    spent = list(dict.fromkeys(fact_name(quest, fact) for deed in deeds for fact in deed.removes))
    if spent:
        cause = f"every order of play uses up something that is needed later: {listed(spent[:_MAX_CHAIN], 'or')}"
        line = next(deed.line for deed in deeds if deed.removes)
        return Problem(line, f"The quest cannot be won: {cause}.", "Add another, or take out a “spends”.")
    cause = "every order of play shuts off something that is needed later, or ends in defeat"
    return Problem(line, f"The quest cannot be won: {cause}.", "Look for an exit with no way back, or an “unless”.")


class _Explanation:
    def __init__(self, model: Model, reached: set[Goal], line: int) -> None:
        self.said: list[str] = []
        self.line, self.fix = line, "Put what is needed where the player can get it."
        self._model, self._reached = model, reached
        self._followed: set[Goal] = set()

    def follow(self, subject: str, room: int | None, needs: tuple[str, ...]) -> None:
        missing = next((fact for fact in needs if fact not in self._reached), None)
        if len(self.said) >= _MAX_CHAIN:
            self.said.append("And so on.")
        elif room is not None and room not in self._reached:
            self.said.append(f"{subject} is in {room_name(self._model.world, room)}.")
            self._room(room)
        elif missing is not None:
            self._fact(subject, missing)
        else:
            self.said.append(f"{subject} is ruled out from the start by its “unless”.")

    def _fact(self, subject: str, fact: str) -> None:
        quest = self._model.quest
        source = next((deed for deed in self._model.deeds.values() if fact in deed.adds), None)
        if source is not None and source.mark == fact and source.verb in (Verb.UNLOCK, Verb.FIGHT):
            self.follow(subject if source.verb is Verb.UNLOCK else _doer(quest, source), source.room, source.when.needs)
            return
        name = fact_name(quest, fact)
        self.said.append(f"{subject} needs {name}.")
        if source is None:
            self.said.append("Nothing gives that.")
            self.line = quest.things[fact].line if fact in quest.things else self.line
        elif self._first_time(fact):
            self.line = source.line
            self.follow(_doer(quest, source), source.room, source.when.needs)

    def _room(self, room: int) -> None:
        if not self._first_time(room):
            return
        model, world = self._model, self._model.world
        ways = [(origin, *way) for origin in range(len(world.rooms)) for way in passages(model, origin)]
        entrances: dict[int, list[int]] = {}
        for number, (_, _, target, _) in enumerate(ways):
            entrances.setdefault(target, []).append(number)
        behind, known = [room], {room}
        for later in behind:
            for origin, direction, _, whens in (ways[number] for number in entrances.get(later, ())):
                if origin in self._reached:
                    needs = tuple(need for when in whens for need in when.needs)
                    self.follow(f"The way there, {direction} from {room_name(world, origin)},", None, needs)
                    return
                if origin not in known:
                    known.add(origin)
                    behind.append(origin)
        self.said.append("No way leads there from the start.")
        self.line, self.fix = model.quest.places[room].line, "Add an exit that leads to it: each exit runs one way."

    def _first_time(self, goal: Goal) -> bool:
        if goal in self._followed:
            self.said.append("So it is locked behind itself.")
        first = goal not in self._followed
        self._followed.add(goal)
        return first


def _doer(quest: Quest, deed: Deed) -> str:
    if deed.verb is Verb.TAKE:
        return f"The {quest.things[deed.subject].name}"
    if deed.verb is Verb.FIGHT:
        return f"The fight with {quest.things[deed.subject].the}"
    return f"What gives that (line {deed.line})"
