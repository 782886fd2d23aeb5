"""Burns a little of a lamp's oil on every step."""

from bot.engine import Dice

FULL_LAMP = 100
LEAST_BURN, MOST_BURN = 2, 4


def burn_oil(oil: int, dice: Dice) -> tuple[int, Dice]:
    """Return the oil that is left after one step."""
    burned, dice = dice.between(LEAST_BURN, MOST_BURN)
    return max(0, oil - burned), dice
