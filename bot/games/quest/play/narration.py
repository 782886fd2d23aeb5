"""Puts events and endings into sentences."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.engine import N_, Direction, _, listed, ngettext, sentences, unstyled
from bot.games.mechanics.combat import Attack, Fought, tell_blow
from bot.games.quest.conditions import Counter
from bot.games.quest.definition import Effect, Kind, Quest, QuestWorld, Thing, Verb, in_a_sentence
from bot.games.quest.play import state as saw
from bot.games.quest.play.rules import SPECIAL
from bot.games.quest.texts import amount_of, as_line, capitalized, with_styles

Told = Callable[[str], str]  # an author's text as the player reads it


def narrate(world: QuestWorld, events: Sequence[saw.QuestEvent], name: str) -> list[str]:
    counts = next((event.values for event in events if isinstance(event, saw.Counts)), {})
    name = unstyled(name)

    def told(text: str) -> str:
        return with_styles(world.quest, text, {**counts, "name": name})

    ending_last = sorted(events, key=lambda event: isinstance(event, saw.Ended))
    return [as_line(world.quest, line) for event in ending_last for line in _tell(world, event, name, told) if line]


def description(thing: Thing, told: Told) -> tuple[str, ...]:
    damage = (_("It hits for {damage}.", damage=Attack(*thing.damage).spread),) if thing.damage else ()
    return told(thing.text) or _("There is nothing special about {thing}.", thing=thing.the), *damage


def cause(quest: Quest, finish: saw.Finish) -> str:
    match finish.defeat:
        case "felled":
            return _("felled by {monster}", monster=quest.things[finish.by].the)
        case "missed":
            return _("missed {hazard}", hazard=_named(quest, finish.by))
        case "met":
            return _("met {hazard}", hazard=_named(quest, finish.by))
    assert finish.outcome is not None
    return quest.outcomes[finish.outcome].name


def _tell(world: QuestWorld, event: saw.QuestEvent, name: str, told: Told) -> list[str]:  # noqa: C901 (one case for each event)
    quest = world.quest
    match event:
        case saw.Began():
            return [told(quest.intro)]
        case saw.Went(origin, direction):
            passage = told(quest.places[origin].passages.get(direction, ""))
            return [passage or _("{name} goes {direction}.", name=name, direction=direction.adverb)]
        case saw.Travelled(room, steps):
            walks = ngettext(
                "{name} walks to {room}, {count} move away.", "{name} walks to {room}, {count} moves away.",
                steps, name=name, room=world.rooms[room].name,
            )  # fmt: skip
            return [walks]
        case saw.Did(index):
            return _effect_lines(quest, quest.effects[index], name, told)
        case Fought():
            return _round_lines(quest, event, name)
        case saw.Answered():
            return []
        case saw.AnsweredWrongly(riddle, lost, tries_left=left):
            tries = ngettext("{count} try is left.", "{count} tries are left.", left) if left else ""
            return [told(quest.riddles[riddle].wrong) or _("That is not the answer."), sentences(tries, _points(-lost))]
        case saw.Examined(thing):
            return list(description(quest.things[thing], told))
        case saw.Counts(values, changes):
            return [
                _count(quest.counters[key], values[key], change)
                for key, change in changes.items()
                if change != quest.counters[key].per_turn  # the card shows that much
            ]
        case saw.Struck(hazard):
            return [told(quest.hazards[hazard].text)]
        case saw.ShotWide(hazard):
            return [told(quest.hazards[hazard].missed)]
        case saw.Ended(index):
            return [told(quest.outcomes[index].text), _points(quest.outcomes[index].points)]
        case saw.Healed(hp):
            return [_("{name} is back to {hp} HP.", name=name, hp=hp)]
        case saw.Refilled(oil):
            return [_("The lamp now holds {oil} oil.", oil=oil)]
        case saw.LampDied():
            return [_("The lamp gutters, and goes out.")]


def _named(quest: Quest, key: str) -> str:
    """Return the name of a thing or of a hazard, as it stands in a sentence."""
    return quest.things[key].the if key in quest.things else in_a_sentence(quest.hazards[key].name, quest.is_english)


def _round_lines(quest: Quest, fought: Fought, name: str) -> list[str]:
    monster, dealt, taken = quest.things[fought.foe], fought.dealt, fought.taken
    if dealt.attack:
        dealt = replace(dealt, attack=quest.things[dealt.attack].the)
    if taken.attack == SPECIAL:
        taken = replace(taken, attack=monster.special)
    return [tell_blow(name, monster.the, dealt), capitalized(tell_blow(monster.the, name, taken))]


def _effect_lines(quest: Quest, effect: Effect, name: str, told: Told) -> list[str]:
    text, changes = told(effect.text), _changes(quest, effect)
    match effect.verb:
        case Verb.TAKE:
            thing = quest.things[effect.subject]
            gets = N_("{name} buys {thing}.") if effect.has_price else N_("{name} takes {thing}.")
            lines, changes = [sentences(_(gets, name=name, thing=thing.the), told(thing.text))], ""
        case Verb.UNLOCK:
            spent, way = listed(quest.things[item].the for item in effect.removes), Direction(effect.target).adverb
            opened = N_("{name} gives up {things}, and the way {direction} is open for good.")
            lines, changes = [_(opened, name=name, things=spent, direction=way)], ""
        case Verb.SAY:
            lines = [_("{name}: “{words}”", name=name, words=effect.target.replace("{name}", name)), text]
        case Verb.ANSWER:
            lines = [text or _("That is right.")]
        case Verb.FAIL:
            lines = [_("There are no tries left."), text]
        case Verb.WAIT:
            lines = [_("Time passes.")]
        case Verb.RUN_OUT:
            lines = [text or _("Time has run out.")]
        case Verb.FIGHT:
            lines = [text or capitalized(_("{monster} is beaten.", monster=quest.things[effect.subject].the))]
        case _:
            used = _named(quest, effect.subject)
            lines = [text if text or changes else _("{name} uses {thing}.", name=name, thing=used)]
    return [*lines, sentences(changes, _points(effect.points))]


def _changes(quest: Quest, effect: Effect) -> str:
    def items(facts: tuple[str, ...]) -> str:
        things = (quest.things[fact] for fact in facts if fact in quest.things)
        return listed(thing.name for thing in things if thing.kind is Kind.ITEM)

    lost, gained = items(effect.removes), items(effect.adds)
    return sentences(lost and _("Gone: {things}.", things=lost), gained and _("Gained: {things}.", things=gained))


def _count(counter: Counter, value: int, change: int) -> str:
    signed = ("+" if change > 0 else "−") + amount_of(counter, abs(change))
    return _("{counter}: {value} ({change})", counter=counter.name, value=amount_of(counter, value), change=signed)


def _points(points: int) -> str:
    sign = "+" if points > 0 else "−"
    return ngettext("({sign}{count} point)", "({sign}{count} points)", abs(points), sign=sign) if points else ""
