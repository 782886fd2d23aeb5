"""Lists the badges of the siege. They need a bundled map, since another map could make them easy."""

from bot.engine import N_, Badge, Finish
from bot.games.pvz.siege.balance import PERKS
from bot.games.pvz.state import Plant


def _lifted_siege(finish: Finish) -> bool:
    return finish.won and finish.bundled_map == "town"


def _never_rested(finish: Finish) -> bool:
    run = finish.state
    return run is not None and run.plant.rests == Plant().rests + sum(PERKS[name].boon.rests for name in run.perks)


def _plant_badge(key: str, kind: str, title: str, description: str) -> Badge:
    return Badge(
        key=key,
        title=title,
        description=description,
        finish=lambda finish: _lifted_siege(finish) and finish.state and finish.state.plant.kind == kind,
    )


BADGES = (
    Badge(
        key="pvz.siege",
        title=N_("Meeting Adjourned"),
        description=N_("Defeat the Mayor, and lift the siege of the town."),
        finish=_lifted_siege,
    ),
    Badge(
        key="pvz.no_rest",
        title=N_("Evergreen"),
        description=N_("Lift the siege of the town without resting."),
        finish=lambda finish: _lifted_siege(finish) and _never_rested(finish),
    ),
    Badge(
        key="pvz.pier",
        title=N_("End of the Pier"),
        description=N_("Lift the siege on the map “pier”."),
        finish=lambda finish: finish.won and finish.bundled_map == "pier",
    ),
    Badge(
        key="pvz.manor",
        title=N_("The Last Dance"),
        description=N_("Lift the siege on the map “manor”."),
        finish=lambda finish: finish.won and finish.bundled_map == "manor",
    ),
    _plant_badge(
        "pvz.peashooter", "Peashooter", N_("Peas in Our Time"), N_("Lift the siege of the town as a Peashooter.")
    ),
    _plant_badge("pvz.chomper", "Chomper", N_("Civic Banquet"), N_("Lift the siege of the town as a Chomper.")),
    _plant_badge("pvz.sunflower", "Sunflower", N_("Sunny Spell"), N_("Lift the siege of the town as a Sunflower.")),
    _plant_badge("pvz.no_class", "No Class", N_("Grass Roots"), N_("Lift the siege of the town with No Class.")),
)
