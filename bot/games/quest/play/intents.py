"""What a command was understood to mean. Reading a command plays nothing: `perform` does."""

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
    deed: int


class TakeAll(Struct, frozen=True):
    deeds: tuple[int, ...]


class Look(Struct, frozen=True):
    """At a thing with a picture. It takes a turn, since only the state says what a card shows."""

    thing: str


class Go(Struct, frozen=True):
    direction: Direction


class Travel(Struct, frozen=True):
    room: int
    directions: list[Direction]


class Fight(Struct, frozen=True):
    deed: int
    to_the_end: bool


class Answer(Struct, frozen=True):
    deed: int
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
        case Do(deed):
            turn.do(deed)
        case Answer(deed, words, right=True):
            turn.answer(deed, tidy(words))
        case Answer(deed, words):
            riddle = view.quest.deeds[deed].subject
            turn.answer_wrongly(riddle, tidy(words), view.open_deed(Verb.FAIL, riddle))
        case Look(thing):
            turn.examine(thing)
        case TakeAll(deeds):
            turn.do_each(deeds)
        case Go(direction):
            turn.walk(direction)
        case Travel(directions=directions):
            turn.travel(directions)
        case Fight(deed, to_the_end):
            turn.fight(deed, to_the_end)
        case Miss(hazard):
            turn.shoot_wide(hazard)
    return turn.step


def action_for(view: View, intent: Intent) -> Action:
    """The command as its control would send it. It does not show whether an answer is right, or a shot hits."""
    match intent:
        case Do(deed):
            return command_for(view, deed)
        case Answer(deed, words):
            choices = view.choices(view.quest.deeds[deed].subject)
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
    """To fail a riddle takes each try that is left."""
    deed = view.quest.deeds[index]
    return [command_for(view, index)] * (view.tries_left(deed.subject) if deed.verb is Verb.FAIL else 1)


def command_for(view: View, index: int) -> Action:
    """The command that does a deed which is open here. Unlike a control, it may hold a riddle's answer."""
    deed, things = view.quest.deeds[index], view.quest.things
    match deed.verb:
        case Verb.TAKE | Verb.EXAMINE:
            return Action(deed.verb.value, things[deed.subject].handle)
        case Verb.USE:
            return controls.use(things[deed.subject], things.get(deed.target)).action
        case Verb.UNLOCK:
            return controls.unlock(things[deed.subject], deed.target).action
        case Verb.SAY:
            return controls.topics(view)[index].action
        case Verb.ANSWER:
            return Action("answer", view.quest.riddles[deed.subject].answers[0])
        case Verb.FAIL:
            return Action("answer", wrong_answer(view.quest.riddles[deed.subject]))
        case Verb.SHOOT:
            return Action("shoot", deed.target)
        case Verb.FIGHT:
            return controls.FIGHT.action
