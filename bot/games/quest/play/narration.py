"""Events as sentences."""

from bot.engine.quest import Deed, Kind, Quest, Verb
from bot.engine.text import counted, listed
from bot.engine.world import World
from bot.games.mechanics.combat import Fought, tell_round
from bot.games.quest.play import state as saw
from bot.games.quest.play.view import quest_of


def addressed(text: str, name: str) -> str:
    """An author's text, with the player's name wherever it says {name}."""
    return text.replace("{name}", name)


def tell(world: World, event: saw.QuestEvent, name: str) -> list[str]:
    if isinstance(event, Fought):
        return tell_round(event, name)
    if isinstance(event, saw.Travelled):
        return [f"{name} walks to {world.rooms[event.room].name}, {counted(event.steps, 'move')} away."]
    return [addressed(line, name) for line in _lines(quest_of(world), event) if line]


def _lines(quest: Quest, event: saw.QuestEvent) -> list[str]:
    match event:
        case saw.Began():
            return [quest.intro]
        case saw.Went(origin, direction):
            return [quest.places[origin].passages.get(direction, f"{{name}} goes {direction}.")]
        case saw.Did(index):
            return _deed_lines(quest, quest.deeds[index])
        case saw.AnsweredWrongly(riddle, lost):
            return [quest.riddles[riddle].wrong or "That is not the answer.", _points(-lost)]
        case saw.Struck(hazard):
            return [quest.hazards[hazard].text]
        case saw.ShotWide(hazard):
            return [quest.hazards[hazard].missed]
        case saw.Ended(index):
            return [quest.outcomes[index].text, _points(quest.outcomes[index].points)]
        case _:
            return [_supply_line(event)]


def _supply_line(event: saw.QuestEvent) -> str:
    match event:
        case saw.Healed(hp):
            return f"{{name}} is back to {hp} HP."
        case saw.Refilled(oil):
            return f"The lamp now holds {oil} oil."
        case _:
            return "The lamp gutters, and goes out."


def _deed_lines(quest: Quest, deed: Deed) -> list[str]:
    def items(facts: tuple[str, ...]) -> list[str]:
        things = (quest.things[fact] for fact in facts if fact in quest.things)
        return [thing.name for thing in things if thing.kind is Kind.ITEM]

    gained, lost = items(deed.adds), items(deed.removes)
    changes = [f"{label}: {listed(names)}." for label, names in (("Gone", lost), ("Gained", gained)) if names]
    match deed.verb:
        case Verb.TAKE:
            lines = [f"{{name}} takes {quest.things[deed.subject].the}. {quest.things[deed.subject].text}".strip()]
            changes = []
        case Verb.UNLOCK:
            spent = listed(quest.things[item].the for item in deed.removes)
            lines, changes = [f"{{name}} gives up {spent}, and the way {deed.target} is open for good."], []
        case Verb.SAY:
            lines = [f"{{name}}: “{deed.target}”", deed.text]
        case Verb.ANSWER:
            lines = [deed.text or "That is right."]
        case Verb.FIGHT:
            lines = [deed.text or f"The {quest.things[deed.subject].name} is beaten."]
        case _:
            lines = [deed.text or ("" if changes else f"{{name}} uses the {_subject(quest, deed)}.")]
    return [*lines, " ".join([*changes, _points(deed.points)]).strip()]


def _subject(quest: Quest, deed: Deed) -> str:
    return (quest.things.get(deed.subject) or quest.hazards[deed.subject]).name


def _points(points: int) -> str:
    return f"({'+' if points > 0 else '−'}{counted(abs(points), 'point')})" if points else ""
