"""The hunt in words: the cave's card, each turn's story, and the ending."""

from bot.engine.game import Ending, Scene
from bot.engine.screen import Field, Tone, meter
from bot.engine.text import listed
from bot.engine.world import World
from bot.games.mechanics.hazards import warnings_field
from bot.games.mechanics.oil import FULL_LAMP, MOST_BURN
from bot.games.wumpus import controls
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.events import (
    Eaten,
    Fell,
    Hazard,
    HuntEvent,
    RanOutOfArrows,
    RanOutOfOil,
    Sensed,
    Shot,
    Snatched,
    Startled,
    Walked,
)
from bot.games.wumpus.rules import FULL_QUIVER, Fate, Hunt, warnings

ENDINGS = {
    Fate.WON: Ending(True, "shot the Wumpus"),
    Fate.EATEN: Ending(False, "eaten by the Wumpus"),
    Fate.FELL: Ending(False, "fell into a pit"),
    Fate.NO_ARROWS: Ending(False, "no arrows left"),
    Fate.NO_OIL: Ending(False, "no oil left"),
}
NAMES = {Hazard.WUMPUS: "the Wumpus", Hazard.PIT: "a pit", Hazard.BATS: "bats"}
SIGNS = {Hazard.WUMPUS: "stench", Hazard.PIT: "draft", Hazard.BATS: "racket"}
_WARNINGS = {
    Hazard.WUMPUS: "A foul stench: the Wumpus is one tunnel away.",
    Hazard.PIT: "A cold draft: a pit is one tunnel away.",
    Hazard.BATS: "A squeaking racket: bats are one tunnel away.",
}
_LOW_OIL = 3 * MOST_BURN


def scene(world: World, hunt: Hunt) -> Scene:
    cavern, room = cavern_of(world), world.rooms[hunt.cave]
    nearby = () if hunt.fate else warnings(cavern, hunt)
    fields = (
        *warnings_field([_WARNINGS[hazard] for hazard in nearby]),
        Field("Exits", "\n".join(controls.exit_labels(world, hunt).values())),
        *supplies(hunt),
    )
    if hunt.fate:
        tone = Tone.GOOD if hunt.fate is Fate.WON else Tone.BAD
    else:
        tone = Tone.WARY if nearby or hunt.oil <= _LOW_OIL else Tone.PLAIN
    place = cavern.name(hunt.cave)
    title = place.capitalize() if room.name in ("", f"Cave {room.id}") else f"{room.name} ({place})"
    return Scene(title=title, text=room.text, fields=fields, rows=controls.rows(world, hunt), tone=tone)


def supplies(hunt: Hunt) -> tuple[Field, ...]:
    return meter("Oil", hunt.oil, FULL_LAMP), meter("Arrows", hunt.arrows, FULL_QUIVER)


def tell(cavern: Cavern, event: HuntEvent, name: str) -> str:  # noqa: C901 - one flat case for each event
    """An event as a sentence, or nothing if there is nothing to say."""
    match event:
        case Walked(direction, cave, oil):
            return f"{name} goes {direction} to {cavern.name(cave)}.{_lamp(oil)}"
        case Shot(cave, hit=True):
            return f"{name} shoots into {cavern.name(cave)}. A roar, a thud, and silence: the Wumpus is dead!"
        case Shot(cave, _, oil):
            return f"{name} shoots into {cavern.name(cave)} and misses. The clatter wakes the Wumpus.{_lamp(oil)}"
        case Startled():
            return f"{name} walks right into the Wumpus! It wakes with a snort and blunders off down a tunnel."
        case Snatched(cave, dropped_in):
            return f"Bats seize {name} in {cavern.name(cave)}, whirl away, and let go in {cavern.name(dropped_in)}."
        case Sensed(_, nearby):
            return f"{name} notices {listed('a ' + SIGNS[hazard] for hazard in nearby)}." if nearby else ""
        case Eaten(cave):
            return f"The Wumpus looms out of the dark of {cavern.name(cave)}, wide awake, and eats {name}."
        case Fell(cave):
            return f"There is no floor in {cavern.name(cave)}. {name} falls into a pit, and the lamp falls after."
        case RanOutOfArrows():
            return f"That was the last arrow. {name} is no longer the hunter here."
        case RanOutOfOil():
            return f"The last of the oil is gone, and the dark closes over {name}."


def _lamp(oil: int) -> str:
    return " The lamp is guttering." if 0 < oil <= _LOW_OIL else ""
