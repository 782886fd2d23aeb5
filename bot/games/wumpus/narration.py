"""Puts the hunt into words: the cave's card, each turn's events, and the ending."""

from bot.engine import N_, Field, Scene, Tone, World, _, listed, meter, sentences
from bot.games.mechanics.hazards import warnings_field
from bot.games.mechanics.oil import FULL_LAMP, MOST_BURN
from bot.games.wumpus import controls
from bot.games.wumpus import events as saw
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.events import Hazard, HuntEvent
from bot.games.wumpus.rules import FULL_QUIVER, Fate, Hunt, warnings

CAUSES = {
    Fate.WON: N_("shot the Wumpus"),
    Fate.EATEN: N_("eaten by the Wumpus"),
    Fate.FELL: N_("fell into a pit"),
    Fate.NO_ARROWS: N_("no arrows left"),
    Fate.NO_OIL: N_("no oil left"),
    Fate.SHOT_SELF: N_("hit by their own arrow"),
}
_SIGNS = {Hazard.WUMPUS: N_("a stench"), Hazard.PIT: N_("a draft"), Hazard.BATS: N_("a racket")}
_WARNINGS = {
    Hazard.WUMPUS: N_("A foul stench: the Wumpus is one tunnel away."),
    Hazard.PIT: N_("A cold draft: a pit is one tunnel away."),
    Hazard.BATS: N_("A squeaking racket: bats are one tunnel away."),
}
_FLIGHT_ENDS = {
    "wumpus": N_("A roar, a thud, and silence: the Wumpus is dead!"),
    "hunter": N_("Something whistles out of the tunnel behind. It is a very good shot."),
    "": N_("It misses, and the clatter wakes the Wumpus."),
}
_LOW_OIL = 3 * MOST_BURN


def scene(world: World, hunt: Hunt) -> Scene:
    cavern, room = cavern_of(world), world.rooms[hunt.cave]
    nearby = () if hunt.fate else warnings(cavern, hunt)
    fields = (
        *warnings_field([_(_WARNINGS[hazard]) for hazard in nearby]),
        Field(_("Exits"), "\n".join(controls.exit_labels(world, hunt).values())),
        *supplies(hunt),
    )
    if hunt.fate:
        tone = Tone.GOOD if hunt.fate is Fate.WON else Tone.BAD
    else:
        tone = Tone.WARY if nearby or hunt.oil <= _LOW_OIL else Tone.PLAIN
    cave, nameless = cavern.numbers[hunt.cave], room.name in ("", _("Cave {cave}", cave=room.id))
    title = _("Cave {cave}", cave=cave) if nameless else _("{room} (cave {cave})", room=room.name, cave=cave)
    return Scene(title=title, text=room.text, fields=fields, rows=controls.rows(world, hunt), tone=tone)


def supplies(hunt: Hunt) -> tuple[Field, ...]:
    arrows = meter(_("Arrows"), hunt.arrows, FULL_QUIVER)
    return (arrows,) if hunt.is_original else (meter(_("Oil"), hunt.oil, FULL_LAMP), arrows)


def tell(cavern: Cavern, event: HuntEvent, name: str) -> str:  # noqa: C901 (one case for each event)
    """Return an event as a sentence, or an empty string if there is nothing to say."""

    def say(message: str, cave: int, **values: str) -> str:
        return _(message, name=name, cave=cavern.numbers[cave], **values)

    match event:
        case saw.Walked(direction, cave, oil):
            return _with_lamp(say(N_("{name} goes {direction} to cave {cave}."), cave, direction=direction.adverb), oil)
        case saw.Shot(cave, hit=True):
            return say(N_("{name} shoots into cave {cave}. A roar, a thud, and silence: the Wumpus is dead!"), cave)
        case saw.Shot(cave, oil_left=oil):
            missed = N_("{name} shoots into cave {cave} and misses. The clatter wakes the Wumpus.")
            return _with_lamp(say(missed, cave), oil)
        case saw.Flew(caves, hit, strayed):
            path = " → ".join(cavern.numbers[cave] for cave in caves)
            astray = _("It strikes a wall on the way, and takes a tunnel of its own.") if strayed else ""
            return sentences(_("{name} looses an arrow: {path}.", name=name, path=path), astray, _(_FLIGHT_ENDS[hit]))
        case saw.Startled(cave):
            met = N_("{name} walks right into the Wumpus! It wakes with a snort and blunders off down a tunnel.")
            return say(met, cave)
        case saw.Snatched(cave, dropped_in):
            seized = N_("Bats seize {name} in cave {cave}, whirl away, and let go in cave {landing}.")
            return say(seized, cave, landing=cavern.numbers[dropped_in])
        case saw.Sensed(cave, nearby):
            signs = listed(_(_SIGNS[hazard]) for hazard in nearby)
            return _("{name} notices {signs}.", name=name, signs=signs) if nearby else ""
        case saw.Eaten(cave):
            return say(N_("The Wumpus looms out of the dark of cave {cave}, wide awake, and eats {name}."), cave)
        case saw.Fell(cave):
            return say(N_("There is no floor in cave {cave}. {name} falls into a pit, and the lamp falls after."), cave)
        case saw.RanOutOfArrows():
            return _("That was the last arrow. {name} is no longer the hunter here.", name=name)
        case saw.RanOutOfOil():
            return _("The last of the oil is gone, and the dark closes over {name}.", name=name)


def _with_lamp(told: str, oil: int) -> str:
    return sentences(told, _("The lamp is guttering.")) if 0 < oil <= _LOW_OIL else told
