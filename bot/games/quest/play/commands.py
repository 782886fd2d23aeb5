"""Reads a command: it works out what the player meant, whether they may do it, and what to tell them if not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.engine import N_, Action, Aside, Direction, Refused, _, ngettext, sentences, shortened
from bot.engine.typed import tidy, unpunctuated
from bot.engine.vocabulary import usual_spelling
from bot.games.mechanics.walking import ways_out
from bot.games.quest.definition import Effect, Kind, Verb
from bot.games.quest.play import controls, phrasing, riddles, senses, things, travel
from bot.games.quest.play.controls import Response
from bot.games.quest.play.intents import Answer, Do, Fight, Intent, Meaning, Miss, action_for, perform
from bot.games.quest.play.matching import best_matches, is_whole_name, mentions, numbered, splits, things_called
from bot.games.quest.play.rules import QuestStep
from bot.games.quest.play.verbs import HOST_WORDS, VERBS, suits
from bot.games.quest.play.view import View

# On any other verb, a riddle has first claim.
_SENT_BY_CONTROLS = frozenset({
    "move", "travel", "take", "examine", "use", "inventory", "talk", "say", "answer", "attack", "fight", "shoot",
    "more",
})  # fmt: skip
_KEYPAD_VERBS = frozenset({"enter", "type", "input", "dial", "try"})
_BOARDING_VERBS = frozenset({"board", "ride", "use", "take", "get"})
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
    """Return a line's first command and the rest, or None if the line needs only the usual reading."""
    line = tidy(line)
    if riddles.outranks_commands(view, line):
        return Action("answer", line), ""
    first, rest = phrasing.split_chain(view, line)
    action = Action.parse(first)
    if not _may_be_answer(view, action):  # whose marks may count
        action = Action.parse(unpunctuated(first))
    if action in (Action("again"), Action("g")):
        return (earlier[-1], rest) if earlier and not view.state.ending else None
    if action.words.removeprefix("#").isdecimal() and action.verb in ("move", "say", "answer"):
        return _in_words(view, action), rest
    if _is_changed_guess(view, first, action):
        return Action("answer", first), rest
    return phrasing.without_pronouns(view, action, earlier), rest


def _may_be_answer(view: View, action: Action) -> bool:
    exact = view.riddle is not None and view.riddle.exact
    return VERBS.get(action.verb) == "answer" or (exact and action.verb in ("say", *_KEYPAD_VERBS))


def _in_words(view: View, action: Action) -> Action:
    """Return a numbered topic or choice by its words, since the numbers may change in the quest's next version."""
    with suppress(Refused):
        if isinstance(meant := interpret(view, action), Action):
            return meant
    return action


def _is_changed_guess(view: View, line: str, action: Action) -> bool:
    """Return whether a line is a bare guess, whose capitals or marks would be lost if it were a command."""
    if view.riddle is None or line == str(action) or action.verb in (*HOST_WORDS, *VERBS, *view.own_verbs):
        return False
    with suppress(Refused):
        return isinstance(_meaning(view, action), Answer)
    return False


def _meaning(view: View, action: Action) -> Meaning:
    """Return what an action means. A line that fails as a command may still answer a riddle, as `fire` or `42` can."""
    line = action.words if action.verb == "move" else str(action)
    action = phrasing.with_verb_joined(action)
    handler = _HANDLERS.get(VERBS.get(action.verb, action.verb))
    if action.verb in view.own_verbs and (handler is None or things.ids_named(view, action.words)):
        handler = partial(things.by_own_verb, action.verb)
    if handler is None or (action.verb == "move" and line.isdecimal()):
        return _bare(view, line)
    is_answer = riddles.outranks_commands(view, line)
    if is_answer and action.verb not in _SENT_BY_CONTROLS:
        return riddles.answer(view, line)
    if action.verb in _KEYPAD_VERBS and _is_keyed_in(view, action):
        return riddles.answer(view, action.words)
    try:
        return _if_verb_suits(view, action.verb, handler(view, action.words))
    except Refused as refusal:
        if is_answer:
            return riddles.answer(view, line)
        if action.verb in _BOARDING_VERBS and travel.way_by(view, action.words):
            return travel.move(view, action.words)
        if view.riddle and view.riddle.is_costly and not view.riddle.choices:
            raise Refused(sentences(str(refusal), _(riddles.HOW_TO_ANSWER))) from None
        raise


def _is_keyed_in(view: View, action: Action) -> bool:
    """Return whether a command types in an answer. `enter 0451` does, and `enter shed` does not."""
    if not (view.riddle and action.words):
        return False
    is_code = any(map(str.isdecimal, action.words)) or riddles.outranks_commands(view, action.words)
    return action.verb != "enter" or is_code


def _if_verb_suits(view: View, verb: str, meant: Meaning) -> Meaning:
    """Return the meaning, or a refusal if the verb is the opposite of what would happen, as `close` is of opening."""
    if isinstance(meant, Do) and (effect := view.quest.effects[meant.effect]).verb in (Verb.USE, Verb.UNLOCK):
        if not suits(verb, effect):
            thing = view.quest.things[effect.subject].the
            said = _("You cannot “{verb}” {thing} just now.", verb=usual_spelling(verb), thing=thing)
            return Response((said,), stops=True)
    elif verb in ("stop", "extinguish") and isinstance(meant, Response) and meant.choices:
        return Response((_("There is no need to turn that off."),))
    return meant


def _bare(view: View, line: str) -> Meaning:
    if riddles.is_plain_answer(view, line):
        return riddles.answer(view, line)
    if view.riddle and view.riddle.is_costly and line:
        return _beside_a_costly_riddle(view, line)
    verb, _space, rest = line.partition(" ")
    may_be_slip = bool(phrasing.verbs_near(view, verb)) and not _is_word_in_use(view, verb)
    if may_be_slip and phrasing.is_mistyped_command(view, line):
        if meant := phrasing.slipped_verb(view, verb):
            return _meaning(view, Action.parse(f"{meant} {rest}"))
        if not things_called(line, view.examinable):
            raise _no_answer(view, line) if view.riddle and not rest else _no_command(view, line)
    if (rest or not may_be_slip) and _topics_meant(view, line):
        return _say(view, line)
    if things_called(line, view.examinable):
        return things.examine(view, line)
    if view.riddle and line and not _is_a_command_gone_wrong(view, line):
        return riddles.guess(view, line)
    raise _no_answer(view, line) if view.riddle and not rest else _no_command(view, line)


def _is_word_in_use(view: View, word: str) -> bool:
    """Return whether a word is in a topic or a thing's name here, and so is spelled as it was meant."""
    names = [name for thing in view.examinable for name in (thing.name, *thing.aliases)]
    return any(mentions(text, word) for text in (*names, *(it.target for it in view.open_effects(Verb.SAY).values())))


def _no_command(view: View, line: str) -> Refused:
    verb, _space, rest = line.partition(" ")
    suggestion = phrasing.suggestion(view, line)
    if len(found := things_called(rest, view.within_reach)) == 1:
        advice = _ADVICE.get(found[0].kind, N_("You can examine or use {thing}."))
        unknown = _("A quest does not know “{verb}”.", verb=shortened(verb))
        return Refused(sentences(unknown, suggestion, _(advice, thing=found[0].the)))
    verbs = _("A quest knows go to, take, examine, use, talk, say, answer, attack and inventory.")
    return _refusal(view, _("“{words}” is not a command here.", words=shortened(line)), suggestion or verbs)


def _beside_a_costly_riddle(view: View, line: str) -> Meaning:
    """Read a bare line where a wrong answer has a cost. A line that is in doubt is not played or marked."""
    if any(effect.target.casefold() == line.casefold() for effect in view.open_effects(Verb.SAY).values()):
        return _say(view, line)
    if is_whole_name(line, view.examinable) or _is_a_command_gone_wrong(view, line):
        raise _no_answer(view, line)
    return riddles.guess(view, line)


def _is_a_command_gone_wrong(view: View, line: str) -> bool:
    return phrasing.is_mistyped_command(view, line) or is_whole_name(line.partition(" ")[2], view.examinable)


def _no_answer(view: View, line: str) -> Refused:
    unread = _("“{words}” was not taken as an answer.", words=shortened(line))
    return Refused(sentences(unread, phrasing.suggestion(view, line), _(riddles.HOW_TO_ANSWER)))


def _refusal(view: View, *reasons: str) -> Refused:
    return Refused(sentences(*reasons, ways_out(view.exits)))


def _move(view: View, words: str) -> Meaning:
    """Read `go nroth` as `go north`, which would otherwise match a thing such as “north door” and use it."""
    way = Direction.parse(phrasing.slipped_verb(view, words.casefold()) or "")
    if way and not _is_word_in_use(view, words) and not any(mentions(room.name, words) for room in view.world.rooms):
        words = way.value
    return travel.move(view, words)


def _attack(view: View, words: str, to_the_end: bool = False) -> Meaning:
    effect = view.open_effect(Verb.FIGHT)
    if effect is None:
        raise _refusal(view, _("There is nothing here to fight."))
    if words.casefold() == "special":
        raise Refused(_("A quest has no special attacks. Attack, and you will strike with your best weapon."))
    if words and view.foe and (named := things_called(words, view.present)) and view.foe not in named:
        raise Refused(_(_ADVICE[Kind.MONSTER], thing=view.foe.the))
    return Fight(effect, to_the_end)


def _shoot(view: View, words: str) -> Meaning:
    effects = view.open_effects(Verb.SHOOT)
    if not effects:
        raise _refusal(view, _("You need something to shoot with, and a quarry next door."))
    direction = Direction.parse(words.rpartition(" ")[2])
    if direction not in view.exits or direction is None or view.barrier(direction):
        return things.ask_where_to_shoot(view)
    hit = view.open_effect(Verb.SHOOT, target=direction.value)
    return Miss(next(iter(effects.values())).subject, direction) if hit is None else Do(hit)


def _talk(view: View, words: str) -> Meaning:
    people = [thing for thing in view.present if thing.kind is Kind.CHARACTER]
    found = things_called(words, people) if words else people
    if not found and (_topics_meant(view, words) or things_called(words.partition(" about ")[0], people)):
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
    buttons = [it for index, it in controls.topics(view).items() if view.quest.effects[index].subject == found[0].id]
    lines = (
        view.line(found[0].text),
        _("What do you say?") if buttons else _("There is nothing more to say just now."),
    )
    return Response(tuple(line for line in lines if line), buttons)


def _topics_meant(view: View, words: str, effects: dict[int, Effect] | None = None) -> list[int]:
    effects = view.open_effects(Verb.SAY) if effects is None else effects
    if words.startswith("#") or (words.isdecimal() and all(effect.target != words for effect in effects.values())):
        return numbered(words, list(view.open_effects(Verb.SAY)))
    if whole := [
        index
        for index, effect in effects.items()
        if words in (effect.target, controls.opening(effect.original or effect.target))
    ]:
        return whole
    whom, _space, rest = words.partition(" ")
    people = [thing for thing in view.present if thing.kind is Kind.CHARACTER]
    addressed = [rest] if rest and things_called(whom, people) else []  # `buy Tom a pint`
    for attempt in (words, *(second for _first, second in splits(words)), *addressed):  # `ask miller about flour`
        if found := best_matches(
            attempt, list(effects), lambda index: (effects[index].target, effects[index].original)
        ):
            return found
    return []


def _say(view: View, words: str, may_answer: bool = True) -> Meaning:
    unaffordable, buttons = view.unaffordable(Verb.SAY), controls.topics(view)
    meant = _topics_meant(view, words, view.open_effects(Verb.SAY) | unaffordable)
    found = [index for index in meant if index in buttons]
    if len(found) == 1:
        return Do(found[0])
    if found:
        return controls.which([buttons[index] for index in found])
    if meant:
        return things.cannot_afford(view, unaffordable[meant[0]])
    is_question = "about" in words.casefold().split() or things_called(words, view.present)
    if words and view.riddle and may_answer and not is_question:
        return riddles.guess(view, words)
    if buttons:
        return Response((_("Choose one of the things that you can say."),), list(buttons.values()))
    return _talk(view, "")


def _buy(view: View, words: str) -> Meaning:
    """Buy the topic or the item that the words fit and that costs something."""
    unaffordable = view.unaffordable(Verb.SAY)
    trades = {
        index: effect for index, effect in (view.open_effects(Verb.SAY) | unaffordable).items() if effect.has_price
    }
    if len(found := _topics_meant(view, words, trades) or _trades_that_give(view, words, trades)) == 1:
        return things.cannot_afford(view, unaffordable[found[0]]) if found[0] in unaffordable else Do(found[0])
    wares = (view.open_effects(Verb.TAKE) | view.unaffordable(Verb.TAKE)).values()
    if things_called(words, [view.quest.things[effect.subject] for effect in wares if effect.has_price]):
        return things.take(view, words)
    return _say(view, words, may_answer=False)


def _trades_that_give(view: View, words: str, trades: dict[int, Effect]) -> list[int]:
    every = view.quest.things
    return [at for at, it in trades.items() if things_called(words, [every[key] for key in it.adds if key in every])]


def _score(view: View, words: str) -> Meaning:
    if not view.quest.has_score:
        return Response((_("This quest keeps no score."),))
    points = ngettext("You have {count} point.", "You have {count} points.", view.state.score)
    turns = ngettext("You have played {count} turn.", "You have played {count} turns.", view.state.turns)
    return Response((sentences(points, turns),))


def _drop(view: View, words: str) -> Meaning:
    raise Refused(_("There is no need to drop anything: you can carry it all."))


_HANDLERS: dict[str, Callable[[View, str], Meaning]] = {
    "move": _move,
    "climb": travel.climb,
    "travel": travel.travel,
    "back": travel.back,
    "score": _score,
    "take": things.take,
    "examine": senses.examine,
    "wait": senses.wait,
    **{verb: partial(senses.sense, nothing) for verb, nothing in senses.NOTHING_SENSED.items()},
    "input": riddles.answer,
    "use": things.use,
    "apply": things.apply,
    "inventory": things.inventory,
    "drop": _drop,
    "talk": _talk,
    "say": _say,
    "buy": _buy,
    "answer": riddles.answer,
    "attack": _attack,
    "fight": lambda view, words: _attack(view, words, to_the_end=True),
    "shoot": _shoot,
    "type": lambda view, words: Response((_("Type any command, or the answer to a question."),)),
    controls.ANSWER.action.verb: lambda view, words: Response((_(riddles.HOW_TO_ANSWER),)),
    controls.MORE.verb: lambda view, words: Response(
        (_("What will you do?"),), [*controls.menu_actions(view), controls.INVENTORY.translated()]
    ),
}
