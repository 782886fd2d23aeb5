"""Reading a command: what the player meant, whether they may, and what to tell them if not."""

from collections.abc import Callable

from bot.engine.action import Action, Refused
from bot.engine.direction import Direction
from bot.engine.game import Aside
from bot.engine.quest import Kind, Riddle, Verb
from bot.engine.text import counted, shortened
from bot.games.mechanics.walking import ways_out
from bot.games.quest.play import controls, things, travel
from bot.games.quest.play.controls import Response
from bot.games.quest.play.matching import VERBS, best_matches, normalize, numbered, splits, things_called
from bot.games.quest.play.rules import QuestStep, TurnBuilder
from bot.games.quest.play.things import Reply, do
from bot.games.quest.play.view import View

MORE = Action("more")
# No control sends these, so a riddle has first claim on them.
_LOOSE_VERBS = frozenset({"climb", "apply", "buy", "back", "score"})


def play(view: View, action: Action) -> QuestStep | Aside:
    page = 0
    if action.verb == "page":
        number, _, asked = action.words.partition(" ")
        if number.isdecimal() and len(number) < 5 and asked:
            page, action = int(number), Action.parse(asked)
    reply = _interpret(view, action)
    return reply.aside(action, page) if isinstance(reply, Response) else reply


def _interpret(view: View, action: Action) -> Reply:
    """A line that fails as a command may still be the answer to a riddle, such as `fire` or `42`."""
    line = action.words if action.verb == "move" else str(action)
    handler = _HANDLERS.get(VERBS.get(action.verb, action.verb))
    if handler is None or (action.verb == "move" and line.isdecimal()):
        return _bare(view, line)
    if (action.verb not in _HANDLERS or action.verb in _LOOSE_VERBS) and (solved := _solved_by(view, line)):
        return solved
    try:
        return handler(view, action.words)
    except Refused:
        if solved := _solved_by(view, line):
            return solved
        raise


def _solved_by(view: View, line: str) -> QuestStep | None:
    riddle = _open_riddle(view)
    return do(view, riddle[0]) if riddle and _is_right(riddle[1], line) else None


def _plainly_answers(riddle: Riddle, line: str) -> bool:
    """Without the word `answer`, a line may be a slip. It counts only if it is right, or is exactly a choice."""
    exact = line.casefold() in map(str.casefold, riddle.choices) or line.removeprefix("#").isdecimal()
    return _is_right(riddle, line) or (bool(_chosen(riddle, line)) and (exact or not riddle.penalty))


def _no_answer(riddle: Riddle, line: str) -> Refused:
    advice = riddle.wrong if riddle.wrong and not riddle.penalty else "To answer, type: answer WORDS"
    what = "one of the choices" if riddle.choices else "the answer"
    return Refused(f"“{shortened(line)}” is neither a command nor {what}. {advice}")


def _bare(view: View, line: str) -> Reply:
    riddle = _open_riddle(view)
    if riddle and _plainly_answers(riddle[1], line):
        return _answer(view, line)
    if _topics_meant(view, line):
        return _say(view, line)
    if things_called(line, view.within_reach):
        return things.examine(view, line)
    if riddle and line:
        raise _no_answer(riddle[1], line)
    verb, _, rest = line.partition(" ")
    if len(found := things_called(rest, view.within_reach)) == 1:
        advice = "attack" if found[0].kind is Kind.MONSTER else "talk to" if found[0].kind is Kind.CHARACTER else "use"
        raise Refused(f"A quest does not know “{shortened(verb)}”. You can examine or {advice} {found[0].the}.")
    verbs = "go to, take, examine, use, talk, say, answer, attack and inventory"
    raise Refused(f"“{shortened(line)}” is not a command here. A quest knows {verbs}. {ways_out(view.exits)}")


def _attack(view: View, words: str, to_the_end: bool = False) -> Reply:
    deed = view.open_deed(Verb.FIGHT)
    if deed is None:
        raise Refused(f"There is nothing here to fight. {ways_out(view.exits)}")
    if words.casefold() == "special":
        raise Refused("A quest has no special attacks. Attack, and you will strike with your best weapon.")
    return TurnBuilder(view.world, view.state).fight(deed, to_the_end)


def _shoot(view: View, words: str) -> Reply:
    deeds = view.open_deeds(Verb.SHOOT)
    if not deeds:
        raise Refused(f"You need something to shoot with, and a quarry next door. {ways_out(view.exits)}")
    direction = Direction.parse(words.rpartition(" ")[2])
    if direction not in view.exits or direction is None or view.barrier(direction):
        return Response((things.AIM,), controls.shots(view))
    hit = view.open_deed(Verb.SHOOT, target=direction.value)
    quarry = next(iter(deeds.values())).subject
    return TurnBuilder(view.world, view.state).shoot_wide(quarry) if hit is None else do(view, hit)


def _talk(view: View, words: str) -> Reply:
    people = [thing for thing in view.present if thing.kind is Kind.CHARACTER]
    found = things_called(words, people) if words else people
    if not found and _topics_meant(view, words):
        return _say(view, words)
    mute = things_called(words, view.within_reach) if words else [view.foe] if view.foe else []
    if not found and mute:
        advice = " Attack, or use something on it." if mute[0] is view.foe else ""
        raise Refused(f"You get no conversation out of {mute[0].the}.{advice}")
    if not found:
        others = f"You can talk to: {things.names(people, 'or')}." if people else ways_out(view.exits)
        raise Refused(f"There is nobody {'of that name ' if people else ''}here to talk to. {others}")
    if len(found) > 1:
        return controls.which([controls.talk(person) for person in found])
    things.require_no_foe(view)
    buttons = [it for index, it in controls.topics(view).items() if view.quest.deeds[index].subject == found[0].id]
    lines = (found[0].text, "What do you say?" if buttons else "There is nothing more to say just now.")
    return Response(tuple(line for line in lines if line), buttons)


def _topics_meant(view: View, words: str) -> list[int]:
    deeds = view.open_deeds(Verb.SAY)
    if words.startswith("#") or (words.isdecimal() and all(deed.target != words for deed in deeds.values())):
        return numbered(words, list(deeds))
    for attempt in (words, *(second for _, second in splits(words))):  # `ask miller about flour`
        if found := best_matches(attempt, list(deeds), lambda index: (deeds[index].target,)):
            return found
    return []


def _say(view: View, words: str) -> Reply:
    found, buttons = _topics_meant(view, words), controls.topics(view)
    if len(found) == 1:
        return do(view, found[0])
    if found:
        return controls.which([buttons[index] for index in found])
    if words and (riddle := _open_riddle(view)) and not things_called(words, view.present):
        if not _plainly_answers(riddle[1], words):
            raise _no_answer(riddle[1], words)
        return _answer(view, words)
    if buttons:
        return Response(("Choose one of the things that you can say.",), list(buttons.values()))
    return _talk(view, "")


def _buy(view: View, words: str) -> Reply:
    """Of the topics that the words fit, the one that costs something."""
    trades = [index for index in _topics_meant(view, words) if view.quest.deeds[index].removes]
    return do(view, trades[0]) if len(trades) == 1 else _say(view, words)


def _open_riddle(view: View) -> tuple[int, Riddle] | None:
    index = view.open_deed(Verb.ANSWER)
    return None if index is None else (index, view.quest.riddles[view.quest.deeds[index].subject])


def _chosen(riddle: Riddle, words: str) -> list[str]:
    """A choice by its text before its number, since the choices may be numbers themselves."""
    if words.startswith("#"):
        return numbered(words, riddle.choices)
    exact = [choice for choice in riddle.choices if choice.casefold() == words.casefold()]
    by_number = [] if any(choice[0].isdecimal() for choice in riddle.choices) else numbered(words, riddle.choices)
    return exact or by_number or best_matches(words, riddle.choices, lambda choice: (choice,))


def _is_right(riddle: Riddle, words: str) -> bool:
    if riddle.choices:
        return words.casefold() in (answer.casefold() for answer in riddle.answers)
    typed = normalize(words)
    bare = normalize(" ".join(typed).removeprefix("its ").removeprefix("it is "))
    return any(normalize(answer) in (typed, bare) for answer in riddle.answers)


def _answer(view: View, words: str) -> Reply:
    found = _open_riddle(view)
    if found is None:
        raise Refused(f"Nothing here is waiting for an answer. {ways_out(view.exits)}")
    index, riddle = found
    if riddle.choices:
        chosen = _chosen(riddle, words)
        if len(chosen) != 1:
            return controls.which(controls.answers(view), "Choose one.")
        words = chosen[0]
    elif not words:
        raise Refused("Type your answer after the word answer.")
    if _is_right(riddle, words):
        return do(view, index)
    return TurnBuilder(view.world, view.state).answer_wrongly(view.quest.deeds[index].subject)


def _score(view: View, words: str) -> Reply:
    if not view.quest.has_score:
        return Response(("This quest keeps no score.",))
    return Response((f"You have {counted(view.state.score, 'point')}, after {counted(view.state.turns, 'turn')}.",))


def _drop(view: View, words: str) -> Reply:
    raise Refused("There is no need to drop anything: you can carry it all.")


_HANDLERS: dict[str, Callable[[View, str], Reply]] = {
    "move": travel.move,
    "climb": travel.climb,
    "travel": travel.travel,
    "back": travel.back,
    "score": _score,
    "take": things.take,
    "examine": things.examine,
    "use": things.use,
    "apply": things.apply,
    "inventory": things.inventory,
    "drop": _drop,
    "talk": _talk,
    "say": _say,
    "buy": _buy,
    "answer": _answer,
    "attack": _attack,
    "fight": lambda view, words: _attack(view, words, to_the_end=True),
    "shoot": _shoot,
    "type": lambda view, words: Response(("Type any command, or the answer to a question.",)),
    controls.ANSWER.action.verb: lambda view, words: Response(("To answer, type: answer WORDS",)),
    MORE.verb: lambda view, words: Response(("What will you do?",), [*controls.menu_actions(view), controls.INVENTORY]),
}
