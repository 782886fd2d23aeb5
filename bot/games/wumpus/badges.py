"""Lists the badges for hunts.

All but the first need a bundled map, since an author could shape one to make them easy.
"""

from bot.engine import CLASSIC, N_, Badge, Finish

LONG_PAR = 18


def _won(finish: Finish) -> bool:
    return finish.won and bool(finish.bundled_map)


def _proven_par(finish: Finish) -> int:
    """Return the par of a fair hunt that was won with no guess, and otherwise 0."""
    return finish.par if finish.par and _won(finish) and not finish.lucky else 0


def _cavern_badge(cavern: str, title: str, description: str) -> Badge:
    return Badge(
        key=f"wumpus.{cavern}",
        title=title,
        description=description,
        finish=lambda finish: finish.won and finish.bundled_map == cavern,
    )


BADGES = (
    Badge(
        key="wumpus.win",
        title=N_("A Roar and a Thud"),
        description=N_("Shoot the Wumpus."),
        finish=lambda finish: finish.won,
    ),
    Badge(
        key="wumpus.proven",
        title=N_("Quite Sure"),
        description=N_("Win in fair caves on a bundled map, with every step proven safe."),
        finish=_proven_par,
    ),
    Badge(
        key="wumpus.under_par",
        title=N_("Ahead of the Coach"),
        description=N_("Beat par on a bundled map, with every step proven safe."),
        finish=lambda finish: finish.score < _proven_par(finish),
    ),
    Badge(
        key="wumpus.long_proof",
        title=N_("The Long Way Round"),
        description=N_("Win a hunt of par 18 or more on a bundled map, with every step proven safe."),
        finish=lambda finish: _proven_par(finish) >= LONG_PAR,
    ),
    Badge(
        key="wumpus.classic",
        title=N_("No Promises"),
        description=N_("Win a classic hunt on a bundled map, where the caves need not be fair."),
        finish=lambda finish: _won(finish) and finish.mode == CLASSIC,
    ),
    Badge(
        key="wumpus.original",
        title=N_("Round the Bend"),
        description=N_("Win by the rules of 1973, on a bundled map."),
        finish=lambda finish: _won(finish) and finish.mode == "original",
    ),
    Badge(
        key="wumpus.veteran",
        title=N_("Old Hand"),
        description=N_("Win 18 hunts in one mode."),
        finish=lambda finish: _won(finish) and finish.wins >= 18,
    ),
    _cavern_badge("ribbon", N_("One-Sided Contest"), N_("Shoot the Wumpus on the map “ribbon”.")),
    _cavern_badge("beads", N_("Crown Jewel"), N_("Shoot the Wumpus on the map “beads”.")),
    _cavern_badge("net", N_("The Last Sting"), N_("Shoot the Wumpus on the map “net”.")),
    Badge(
        key="wumpus.last_arrow",
        title=N_("Four Were for Practice"),
        description=N_("Shoot the Wumpus with your last arrow, on a bundled map."),
        finish=lambda finish: _won(finish) and finish.state and finish.state.arrows == 0,
    ),
    Badge(
        key="wumpus.bats",
        title=N_("Air Mail"),
        description=N_("Be carried off by bats and still shoot the Wumpus, on a bundled map."),
        finish=lambda finish: (
            _won(finish) and finish.state and any(it in finish.state.visited for it in finish.state.bats)
        ),
    ),
)
