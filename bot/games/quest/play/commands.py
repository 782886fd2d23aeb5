"""Reading a command: what the player meant, whether they may, and what to tell them if not."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.engine import N_, Action, Aside, Direction, Refused, _, ngettext, sentences, shortened
from bot.engine.typed import tidy, unpunctuated
from bot.games.mechanics.walking import ways_out
from bot.games.quest.definition import Kind, Riddle, Verb
from bot.games.quest.play import controls, phrasing, senses, things, travel
from bot.games.quest.play.answers import has_signs, is_same_answer
from bot.games.quest.play.controls import Response
from bot.games.quest.play.intents import Answer, Do, Fight, Intent, Meaning, Miss, action_for, perform
from bot.games.quest.play.matching import best_matches, numbered, splits, things_called
from bot.games.quest.play.rules import QuestStep
from bot.games.quest.play.verbs import VERBS, suits
from bot.games.quest.play.view import View

MORE = Action("more")
# On any other verb, a riddle has first claim.
_SENT_BY_CONTROLS = frozenset(
    {
        "move",
        "travel",
        "take",
        "examine",
        "use",
        "inventory",
        "talk",
        "say",
        "answer",
        "attack",
        "fight",
        "shoot",
        "more",
    }
)
_KEYPAD_VERBS = frozenset({"enter", "type", "input", "dial", "try"})
_BOARDING_VERBS = frozenset({"board", "ride", "use", "take", "get"})
_HOW_TO_ANSWER = N_("To answer, type: answer WORDS")
_ADVICE = {
    Kind.MONSTER: N_("You can examine or attack {thing}."),
    Kind.CHARACTER: N_("You can examine or talk to {thing}."),
}


def play(view: View, action: Action) -> QuestStep | Aside:
    meant = _read(view, action)
    return meant if isinstance(meant, Aside) else perform(view, meant)


def interpret(view: View, action: Action) -> Action | Aside:
    meant = _read(view, action)
    return meant if isinstance(meant, Aside) else action_for(view, meant)


def _read(view: View, action: Action) -> Intent | Aside:
    page = 0
    if action.verb == "page":
        wanted, _space, asked = action.words.partition(" ")
        if wanted.isdecimal() and len(wanted) < 5 and asked:
            page, action = int(wanted), Action.parse(asked)
    meant = _meaning(view, action)
    return meant.aside(action, page) if isinstance(meant, Response) else meant


def read_line(view: View, line: str, earlier: Sequence[Action]) -> tuple[Action, str] | None:
    """The first command and the rest, or None where the line needs only the usual reading."""
    line = tidy(line)
    if _solved_by(view, line):
        return Action("answer", line), ""
    first, rest = phrasing.split_chain(view, line)
    action = Action.parse(first)
    if VERBS.get(action.verb) != "answer":  # whose marks may count
        action = Action.parse(unpunctuated(first))
    if action in (Action("again"), Action("g")):
        return (earlier[-1], rest) if earlier and not view.state.ending else None
    return phrasing.without_pronouns(view, action, earlier), rest


def _meaning(view: View, action: Action) -> Meaning:
    """A line that fails as a command may still be the answer to a riddle, such as `fire` or `42`."""
    line = action.words if action.verb == "move" else str(action)
    action = phrasing.with_verb_joined(action)
    handler = _HANDLERS.get(VERBS.get(action.verb, action.verb))
    if action.verb in view.own_verbs and (handler is None or things.ids_named(view, action.words)):
        handler = partial(things.by_own_verb, action.verb)
    if handler is None or (action.verb == "move" and line.isdecimal()):
        return _bare(view, line)
    if (action.verb not in _SENT_BY_CONTROLS) and (solved := _solved_by(view, line)):
        return solved
    if action.verb in _KEYPAD_VERBS and _is_keyed_in(view, action):
        return _answer(view, action.words)
    try:
        return _if_verb_suits(view, action.verb, handler(view, action.words))
    except Refused:
        if solved := _solved_by(view, line):
            return solved
        if action.verb in _BOARDING_VERBS and travel.way_by(view, action.words):
            return travel.move(view, action.words)
        raise


def _is_keyed_in(view: View, action: Action) -> bool:
    """`enter 0451` is an answer, and `enter shed` is not."""
    riddle = _open_riddle(view)
    if not (riddle and action.words):
        return False
    return action.verb != "enter" or any(map(str.isdecimal, action.words)) or _is_right(riddle[1], action.words)


def _if_verb_suits(view: View, verb: str, meant: Meaning) -> Meaning:
    """A verb never does its opposite."""
    if isinstance(meant, Do) and (deed := view.quest.deeds[meant.deed]).verb in (Verb.USE, Verb.UNLOCK):
        if not suits(verb, deed):
            said = _("You cannot “{verb}” {thing} just now.", verb=verb, thing=view.quest.things[deed.subject].the)
            return Response((said,), stops=True)
    elif verb in ("stop", "extinguish") and isinstance(meant, Response) and meant.choices:
        return Response((_("There is no need to turn that off."),))
    return meant


def _solved_by(view: View, line: str) -> Answer | None:
    riddle = _open_riddle(view)
    return Answer(riddle[0], line, right=True) if riddle and _is_right(riddle[1], line) else None


def _plainly_answers(riddle: Riddle, line: str) -> bool:
    """Without the word `answer`, a line may be a typo. It counts only if it is right, or is exactly a choice."""
    exact = line.casefold() in map(str.casefold, riddle.choices) or line.removeprefix("#").isdecimal()
    return _is_right(riddle, line) or (bool(_chosen(riddle, line)) and (exact or not riddle.penalty))


def _no_answer(riddle: Riddle, line: str) -> Refused:
    advice = riddle.wrong if riddle.wrong and not riddle.penalty else _(_HOW_TO_ANSWER)
    if riddle.choices:
        return Refused(
            sentences(_("“{words}” is neither a command nor one of the choices.", words=shortened(line)), advice)
        )
    return Refused(sentences(_("“{words}” is neither a command nor the answer.", words=shortened(line)), advice))


def _bare(view: View, line: str) -> Meaning:
    riddle = _open_riddle(view)
    if riddle and _plainly_answers(riddle[1], line):
        return _answer(view, line)
    if _topics_meant(view, line):
        return _say(view, line)
    if things_called(line, view.within_reach):
        return things.examine(view, line)
    verb, _space, rest = line.partition(" ")
    if meant := phrasing.slipped_verb(verb):
        return _meaning(view, Action.parse(f"{meant} {rest}"))
    if riddle and line:
        raise _no_answer(riddle[1], line)
    if len(found := things_called(rest, view.within_reach)) == 1:
        advice = _ADVICE.get(found[0].kind, N_("You can examine or use {thing}."))
        unknown = _("A quest does not know “{verb}”.", verb=shortened(verb))
        raise Refused(sentences(unknown, _(advice, thing=found[0].the)))
    verbs = _("A quest knows go to, take, examine, use, talk, say, answer, attack and inventory.")
    raise _refusal(view, _("“{words}” is not a command here.", words=shortened(line)), verbs)


def _refusal(view: View, *reasons: str) -> Refused:
    return Refused(sentences(*reasons, ways_out(view.exits)))


def _attack(view: View, words: str, to_the_end: bool = False) -> Meaning:
    deed = view.open_deed(Verb.FIGHT)
    if deed is None:
        raise _refusal(view, _("There is nothing here to fight."))
    if words.casefold() == "special":
        raise Refused(_("A quest has no special attacks. Attack, and you will strike with your best weapon."))
    return Fight(deed, to_the_end)


def _shoot(view: View, words: str) -> Meaning:
    deeds = view.open_deeds(Verb.SHOOT)
    if not deeds:
        raise _refusal(view, _("You need something to shoot with, and a quarry next door."))
    direction = Direction.parse(words.rpartition(" ")[2])
    if direction not in view.exits or direction is None or view.barrier(direction):
        return things.ask_where_to_shoot(view)
    hit = view.open_deed(Verb.SHOOT, target=direction.value)
    return Miss(next(iter(deeds.values())).subject, direction) if hit is None else Do(hit)


def _talk(view: View, words: str) -> Meaning:
    people = [thing for thing in view.present if thing.kind is Kind.CHARACTER]
    found = things_called(words, people) if words else people
    if not found and _topics_meant(view, words):
        return _say(view, words)
    mute = things_called(words, view.within_reach) if words else [view.foe] if view.foe else []
    if not found and mute:
        advice = _("Attack, or use something on it.") if mute[0] is view.foe else ""
        raise Refused(sentences(_("You get no conversation out of {thing}.", thing=mute[0].the), advice))
    if not found and people:
        others = things.names(people, "or")
        raise Refused(_("There is nobody of that name here to talk to. You can talk to: {names}.", names=others))
    if not found:
        raise _refusal(view, _("There is nobody here to talk to."))
    if len(found) > 1:
        return controls.which([controls.talk(person) for person in found])
    things.require_no_foe(view)
    buttons = [it for index, it in controls.topics(view).items() if view.quest.deeds[index].subject == found[0].id]
    lines = (found[0].text, _("What do you say?") if buttons else _("There is nothing more to say just now."))
    return Response(tuple(line for line in lines if line), buttons)


def _topics_meant(view: View, words: str) -> list[int]:
    deeds = view.open_deeds(Verb.SAY)
    if words.startswith("#") or (words.isdecimal() and all(deed.target != words for deed in deeds.values())):
        return numbered(words, list(deeds))
    for attempt in (words, *(second for _first, second in splits(words))):  # `ask miller about flour`
        if found := best_matches(attempt, list(deeds), lambda index: (deeds[index].target,)):
            return found
    return []


def _say(view: View, words: str) -> Meaning:
    found, buttons = _topics_meant(view, words), controls.topics(view)
    if len(found) == 1:
        return Do(found[0])
    if found:
        return controls.which([buttons[index] for index in found])
    if words and (riddle := _open_riddle(view)) and not things_called(words, view.present):
        if not _plainly_answers(riddle[1], words):
            raise _no_answer(riddle[1], words)
        return _answer(view, words)
    if buttons:
        return Response((_("Choose one of the things that you can say."),), list(buttons.values()))
    return _talk(view, "")


def _buy(view: View, words: str) -> Meaning:
    """Of the topics that the words fit, the one that costs something."""
    trades = [index for index in _topics_meant(view, words) if view.quest.deeds[index].removes]
    return Do(trades[0]) if len(trades) == 1 else _say(view, words)


def _open_riddle(view: View) -> tuple[int, Riddle] | None:
    index = view.open_deed(Verb.ANSWER)
    return None if index is None else (index, view.quest.riddles[view.quest.deeds[index].subject])


def _chosen(riddle: Riddle, words: str) -> list[str]:
    """A choice by its text before its number, since the choices may be numbers themselves."""
    if words.startswith("#"):
        return numbered(words, riddle.choices)
    exact = [choice for choice in riddle.choices if choice.casefold() == words.casefold()]
    by_number = [] if any(choice[0].isdecimal() for choice in riddle.choices) else numbered(words, riddle.choices)
    if found := exact or by_number or [choice for choice in riddle.choices if is_same_answer(words, choice)]:
        return found
    return (
        [] if any(map(has_signs, (words, *riddle.choices))) else best_matches(words, riddle.choices, lambda it: (it,))
    )


def _is_right(riddle: Riddle, words: str) -> bool:
    if riddle.choices:
        return words.casefold() in (answer.casefold() for answer in riddle.answers)
    return any(is_same_answer(words, answer) for answer in riddle.answers)


def _answer(view: View, words: str) -> Meaning:
    found = _open_riddle(view)
    if found is None:
        raise _refusal(view, _("Nothing here is waiting for an answer."))
    index, riddle = found
    if riddle.choices:
        chosen = _chosen(riddle, words)
        if len(chosen) != 1:
            return controls.which(controls.answers(view), _("Choose one."))
        words = chosen[0]
    elif not words:
        raise Refused(_("Type your answer after the word answer."))
    return Answer(index, words, _is_right(riddle, words))


def _score(view: View, words: str) -> Meaning:
    if not view.quest.has_score:
        return Response((_("This quest keeps no score."),))
    turns = ngettext("{count} turn", "{count} turns", view.state.turns)
    score = ngettext(
        "You have {count} point, after {turns}.",
        "You have {count} points, after {turns}.",
        view.state.score,
        turns=turns,
    )
    return Response((score,))


def _drop(view: View, words: str) -> Meaning:
    raise Refused(_("There is no need to drop anything: you can carry it all."))


_HANDLERS: dict[str, Callable[[View, str], Meaning]] = {
    "move": travel.move,
    "climb": travel.climb,
    "travel": travel.travel,
    "back": travel.back,
    "score": _score,
    "take": things.take,
    "examine": senses.examine,
    "wait": senses.wait,
    **{verb: partial(senses.sense, nothing) for verb, nothing in senses.NOTHING_SENSED.items()},
    "input": _answer,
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
    "type": lambda view, words: Response((_("Type any command, or the answer to a question."),)),
    controls.ANSWER.action.verb: lambda view, words: Response((_(_HOW_TO_ANSWER),)),
    MORE.verb: lambda view, words: Response(
        (_("What will you do?"),), [*controls.menu_actions(view), controls.INVENTORY.translated()]
    ),
}
