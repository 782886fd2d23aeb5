"""Defines what a command can be understood to mean. Reading a command plays nothing: `perform` does that."""

from msgspec import Struct

from bot.engine import Action, Direction
from bot.engine.typed import tidy
from bot.games.quest.definition import Verb
from bot.games.quest.play import controls
from bot.games.quest.play.answers import wrong_answer
from bot.games.quest.play.controls import Response
from bot.games.quest.play.rules import QuestStep, TurnBuilder
from bot.games.quest.play.view import View


class Do(Struct, frozen=True):
    effect: int


class TakeAll(Struct, frozen=True):
    effects: tuple[int, ...]


class Look(Struct, frozen=True):
    """Examines a thing that has a picture. It takes a turn, since only the state says what a card shows."""

    thing: str


class Go(Struct, frozen=True):
    direction: Direction


class Travel(Struct, frozen=True):
    room: int
    directions: list[Direction]


class Fight(Struct, frozen=True):
    effect: int
    to_the_end: bool


class Answer(Struct, frozen=True):
    effect: int
    words: str
    right: bool


class Miss(Struct, frozen=True):
    hazard: str
    direction: Direction


Intent = Do | TakeAll | Look | Go | Travel | Fight | Answer | Miss
Meaning = Intent | Response


def perform(view: View, intent: Intent) -> QuestStep:
    turn = TurnBuilder(view.world, view.state)
    match intent:
        case Do(effect):
            turn.do(effect)
        case Answer(effect, words, right=True):
            turn.answer(effect, tidy(words))
        case Answer(effect, words):
            riddle = view.quest.effects[effect].subject
            turn.answer_wrongly(riddle, tidy(words), view.open_effect(Verb.FAIL, riddle))
        case Look(thing):
            turn.examine(thing)
        case TakeAll(effects):
            turn.do_each(effects)
        case Go(direction):
            turn.walk(direction)
        case Travel(directions=directions):
            turn.travel(directions)
        case Fight(effect, to_the_end):
            turn.fight(effect, to_the_end)
        case Miss(hazard):
            turn.shoot_wide(hazard)
    return turn.step


def action_for(view: View, intent: Intent) -> Action:
    """Return the action that a control would send for an intent. It never shows whether an answer is right."""
    match intent:
        case Do(effect):
            return command_for(view, effect)
        case Answer(effect, words):
            choices = view.choices(view.quest.effects[effect].subject)
            return controls.answers(view)[choices.index(words)].action if choices else Action("answer", words)
        case Look(thing):
            return controls.examine(view.quest.things[thing]).action
        case TakeAll():
            return Action("take", "all")
        case Go(direction):
            return Action("move", direction.value)
        case Travel(room):
            return controls.journeys(view, [room])[0].action
        case Fight(to_the_end=to_the_end):
            return controls.FIGHT.action if to_the_end else controls.ATTACK.action
        case Miss(direction=direction):
            return Action("shoot", direction.value)


def commands_for(view: View, index: int) -> list[Action]:
    """Return the commands that bring about an effect. Failing a riddle takes one for each try that is left."""
    effect = view.quest.effects[index]
    return [command_for(view, index)] * (view.tries_left(effect.subject) if effect.verb is Verb.FAIL else 1)


def command_for(view: View, index: int) -> Action:
    """Return the command for an effect that is open here. Unlike a control, it may hold a riddle's answer."""
    effect, things = view.quest.effects[index], view.quest.things
    match effect.verb:
        case Verb.TAKE | Verb.EXAMINE:
            return Action(effect.verb.value, things[effect.subject].handle)
        case Verb.USE:
            return controls.use(things[effect.subject], things.get(effect.target)).action
        case Verb.UNLOCK:
            return controls.unlock(things[effect.subject], effect.target).action
        case Verb.SAY:
            return controls.topics(view)[index].action
        case Verb.ANSWER:
            return Action("answer", view.quest.riddles[effect.subject].answers[0])
        case Verb.FAIL:
            return Action("answer", wrong_answer(view.quest.riddles[effect.subject]))
        case Verb.SHOOT:
            return Action("shoot", effect.target)
        case Verb.FIGHT:
            return controls.FIGHT.action
        case Verb.WAIT | Verb.RUN_OUT:
            return controls.WAIT.action
