"""Says why a quest cannot be won, by following what is missing back to its cause."""

from collections import defaultdict

from bot.engine import N_, Problem, _, listed, ngettext, number, sentences
from bot.games.quest.conditions import Condition, bound_in
from bot.games.quest.definition import FUELLED, Effect, Kind, Quest, QuestWorld, Verb
from bot.games.quest.solver.model import ARMED, Model
from bot.games.quest.solver.resources import Shortfall
from bot.games.quest.solver.search import Search
from bot.games.quest.solver.upper_bound import Goal, UpperBound, lacking, passages, upper_bound
from bot.games.quest.texts import capitalized

_MAX_CHAIN = 12
_MANY_BRANCHES = 4
_BRANCHES = {  # what a search branches on, and how to have less of it
    N_("questions with a limit on tries"): N_("Ask more of them in one room, or open their rooms one by one."),
    N_("ways to spend something"): N_("Offer fewer of them at a time."),
    N_("changes to counters"): N_("Let fewer of them be repeated, and compare the counters only with >=."),
    N_("exits with no way back"): N_("Give some of them a way back."),
    N_("things to do that move the player or shut something off"): N_("Use less of “unless”, “clears” and “goes”."),
}


def room_name(world: QuestWorld, room: int) -> str:
    return f"“{world.rooms[room].name}”"


def fact_name(quest: Quest, fact: str) -> str:
    if fact in quest.things:
        thing = quest.things[fact]
        return _("{thing} to be beaten", thing=thing.the) if thing.kind is Kind.MONSTER else thing.the
    if fact in quest.riddles:
        return _("the answer to “{fact}”", fact=fact)
    if fact in quest.hazards:
        return _("the {name} to be gone", name=quest.hazards[fact].name)
    if bound := bound_in(fact):
        return _("“{counter}” to be at least {least}", counter=bound[0], least=number(bound[1]))
    if fact.startswith(ARMED):
        return _(
            "a weapon that could beat {thing}, even with the best dice",
            thing=quest.things[fact.removeprefix(ARMED)].the,
        )
    return _("oil in the lamp") if fact == FUELLED else _("the flag “{fact}”", fact=fact)


def spent_names(quest: Quest, effect: Effect) -> list[str]:
    prices = [
        _("{amount} of “{counter}”", amount=number(-amount), counter=key)
        for key, amount in effect.amounts
        if amount < 0
    ]
    return [*(fact_name(quest, fact) for fact in effect.removes), *prices]


def why_it_ran_out(search: Search) -> tuple[int, str, str]:
    """Return a line, a cause and a fix for a search that ran out of work.

    It blames a counter or the moves, whichever makes more positions. Ten moves in any order make about as many as a
    thousand values do.
    """
    quest, counters = search.model.quest, search.model.counters
    lines = defaultdict(list)
    for move in search.widest:
        effect = None if move.effect is None else quest.effects[move.effect]
        if effect is None or effect.verb is not Verb.FAIL:
            lines[_branch_kind(quest, effect)].append(effect.line if effect else quest.places[move.room or 0].line)
    kind = max(lines, key=lambda kind: len(lines[kind]), default="")
    values = {key: counters.values_seen(key) for key in counters.ceilings}
    combined = sum(count.bit_length() - 1 for count in values.values() if count > 1)
    if combined > max(_MANY_BRANCHES, len(search.widest)):
        key = max(values, key=values.__getitem__)
        changes = [effect for effect in quest.effects if key in dict(effect.amounts)]
        cause = _(
            "The search ran out after trying {values} of the counter “{key}”",
            values=ngettext("{count} value", "{count} values", values[key]),
            key=key,
        )
        if all(effect.mark for effect in changes):
            return (
                quest.counters[key].line,
                _("{cause}, which {count} moves change.", cause=cause, count=number(len(changes))),
                _("Have fewer of them."),
            )
        return (
            quest.counters[key].line,
            _("{sentence}.", sentence=cause),
            _("Give it a lower “most”, or let fewer of its changes be repeated."),
        )
    if len(search.widest) >= _MANY_BRANCHES and len(lines[kind]) > 1:
        cause = _(
            "The search ran out among {count} {kind}, which can come in any order.",
            count=len(lines[kind]),
            kind=_(kind),
        )
        return min(lines[kind]), cause, _(_BRANCHES[kind])
    size = _(
        "{rooms} and {things} to do",
        rooms=ngettext("{count} room", "{count} rooms", len(quest.places)),
        things=ngettext("{count} thing", "{count} things", len(quest.effects)),
    )
    return 0, _("The search ran out, since the quest is long: {size}.", size=size), _("Split it in two.")


def _branch_kind(quest: Quest, effect: Effect | None) -> str:
    questions, spending, counting, exits, other = _BRANCHES
    if effect is None:
        return exits
    if effect.verb is Verb.ANSWER and quest.riddles[effect.subject].tries:
        return questions
    return spending if effect.has_price else counting if effect.amounts else other


def why_unwinnable(world: QuestWorld) -> Problem:
    quest = world.quest
    model = Model(world, quest.first_facts)
    goal = next((outcome for outcome in reversed(quest.outcomes) if outcome.won), None)
    if goal is None:
        return Problem(0, _("The quest cannot be won: it has no goal."), _("Add [goal], with a room to “reach”."))
    bound = upper_bound(model, world.start, model.all_facts, model.effects)
    if bound.wins:
        return _conflict(model, goal.line)
    explanation = _Explanation(model, bound, goal.line)
    finisher = next((effect for effect in quest.effects if effect.ends == quest.outcomes.index(goal)), None)
    if goal.when is not None:
        explanation.follow(_("The goal"), goal.room, goal.when)
    elif finisher is not None:
        explanation.follow(_("The goal"), finisher.room, finisher.when)
    else:
        explanation.said.append(_("The goal asks for nothing, and nothing “ends” the quest with it."))
    return Problem(explanation.line, sentences(_("The quest cannot be won."), *explanation.said), explanation.fix)


def why_supplies_fail(world: QuestWorld, shortfall: Shortfall) -> Problem:
    quest, line = world.quest, 0
    causes, fixes = [], []
    if shortfall.monster is not None:
        monster = quest.things[shortfall.monster]
        causes.append(_("the player's health runs out (as it does against {thing})", thing=monster.the))
        fixes += [_("more health"), _("some healing"), _("a better weapon")]
        line = monster.line
    if shortfall.dark_room is not None:
        causes.append(_("the lamp's oil runs out (as it does in {room})", room=room_name(world, shortfall.dark_room)))
        fixes.append(_("more oil"))
        line = line or quest.places[shortfall.dark_room].line
    if not causes:
        return _conflict(Model(world, quest.first_facts), 0)
    cause = _(
        "The quest cannot be won: even on the best dice, {items} in every order of play.", items=listed(causes, "or")
    )
    return Problem(line, cause, _("Give the player {items}.", items=listed(fixes, "or")))


def _conflict(model: Model, line: int) -> Problem:
    """Explain a quest in which everything can be reached, but not all in one game."""
    quest, effects = model.quest, [model.quest.effects[index] for index in model.choices]
    spent = list(dict.fromkeys(fact_name(quest, fact) for effect in effects for fact in effect.removes))
    spent += dict.fromkeys(f"“{key}”" for effect in effects for key, amount in effect.amounts if amount < 0)
    if spent:
        cause = _(
            "every order of play uses up something that is needed later: {items}",
            items=listed(spent[:_MAX_CHAIN], "or"),
        )
        line = next(effect.line for effect in effects if effect.has_price)
        return Problem(
            line, _("The quest cannot be won: {cause}.", cause=cause), _("Add more of it, or have less of it spent.")
        )
    cause = _("every order of play shuts off something that is needed later, or ends in defeat")
    return Problem(
        line,
        _("The quest cannot be won: {cause}.", cause=cause),
        _("Look for an exit with no way back, or an “unless”."),
    )


class _Explanation:
    def __init__(self, model: Model, bound: UpperBound, line: int) -> None:
        self.said: list[str] = []
        self.line, self.fix = line, _("Put what is needed where the player can get it.")
        self._model, self._reached, self._highest = model, bound.reached, bound.highest
        self._followed: set[Goal] = set()

    def follow(self, subject: str, room: int | None, when: Condition) -> None:
        missing = lacking(when, self._reached)
        if len(self.said) >= _MAX_CHAIN:
            self.said.append(_("And so on."))
        elif room is not None and room not in self._reached:
            self.said.append(_("{subject} is in {room}.", subject=subject, room=room_name(self._model.world, room)))
            self._room(room)
        elif len(missing) > 1:
            names = listed((fact_name(self._model.quest, fact) for fact in missing[:_MAX_CHAIN]), "or")
            self.said.append(_("{subject} needs {names}, and none of those can be had.", subject=subject, names=names))
            self._fact(_("For one, it"), missing[0])
        elif missing:
            self._fact(subject, missing[0])
        else:
            self.said.append(_("{subject} is ruled out from the start by its “unless”.", subject=subject))

    def _fact(self, subject: str, fact: str) -> None:
        quest = self._model.quest
        source = next((effect for effect in self._model.effects.values() if fact in effect.adds), None)
        if bound := bound_in(fact):
            self._counter(_("{subject} needs {thing}", subject=subject, thing=fact_name(quest, fact)), *bound)
            return
        if source is not None and source.mark == fact and source.verb in (Verb.UNLOCK, Verb.FIGHT):
            self.follow(subject if source.verb is Verb.UNLOCK else _doer(quest, source), source.room, source.when)
            return
        name = fact_name(quest, fact)
        self.said.append(_("{subject} needs {name}.", subject=subject, name=name))
        if source is None:
            self.said.append(_("Nothing gives that."))
            self.line = quest.things[fact].line if fact in quest.things else self.line
        elif self._first_time(fact):
            self.line = source.line
            self.follow(_doer(quest, source), source.room, source.when)

    def _counter(self, need: str, key: str, bound: int) -> None:
        counter = self._model.quest.counters[key]
        self.said.append(
            _("{need}, but that can get no higher than {highest}.", need=need, highest=number(self._highest[key]))
        )
        self.line, self.fix = (
            counter.line,
            _("Raise its “most”.") if bound > counter.most else _("Add more, or ask for less."),
        )
        for effect in self._model.effects.values() if bound <= counter.most else ():
            is_out_of_reach = lacking(effect.when, self._reached) or effect.room not in (None, *self._reached)
            if dict(effect.amounts).get(key, 0) > 0 and is_out_of_reach:
                if self._first_time(key):
                    self.follow(_("What adds more (line {line})", line=effect.line), effect.room, effect.when)
                return

    def _hazard(self, room: int) -> bool:
        """Blame a hazard in the room that nothing can make harmless, and return whether there is one."""
        quest = self._model.quest
        for name in quest.hazards_in.get(room, ()):
            hazard = quest.hazards[name]
            if (~hazard.when).helped_by == (name,) and not any(name in effect.adds for effect in quest.effects):
                fate = _("kills") if hazard.to is None else _("carries off")
                where = room_name(self._model.world, room)
                self.said.append(
                    _("The hazard “{name}” {fate} whoever enters {where}.", name=hazard.name, fate=fate, where=where)
                )
                self.line, self.fix = hazard.line, _("Move it, or give it an “unless” or a “shot”.")
                return True
        return False

    def _room(self, room: int) -> None:
        if not self._first_time(room):
            return
        model, world = self._model, self._model.world
        ways = [(origin, *way) for origin in range(len(world.rooms)) for way in passages(model, origin)]
        entrances: dict[int, list[int]] = {}
        for index, way in enumerate(ways):
            entrances.setdefault(way[2], []).append(index)
        behind, known = [room], {room}
        for later in behind:
            for origin, direction, target, when in (ways[index] for index in entrances.get(later, ())):
                if origin in self._reached:
                    if not self._hazard(target):
                        place = room_name(world, origin)
                        subject = _("The way there, {direction} from {room},", direction=direction, room=place)
                        self.follow(subject, None, when)
                    return
                if origin not in known:
                    known.add(origin)
                    behind.append(origin)
        self.said.append(_("No way leads there from the start."))
        self.line, self.fix = model.quest.places[room].line, _("Add an exit that leads to it: each exit runs one way.")

    def _first_time(self, goal: Goal) -> bool:
        if goal in self._followed:
            self.said.append(_("So it is locked behind itself."))
        first = goal not in self._followed
        self._followed.add(goal)
        return first


def _doer(quest: Quest, effect: Effect) -> str:
    if effect.verb is Verb.TAKE:
        return capitalized(quest.things[effect.subject].the)
    if effect.verb is Verb.FIGHT:
        return _("The fight with {thing}", thing=quest.things[effect.subject].the)
    return _("What gives that (line {line})", line=effect.line)
