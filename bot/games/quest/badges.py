"""Lists the badges for the bundled quests. An uploaded quest earns none, since it could be one move long."""

from bot.engine import N_, Badge, Finish

FULL_SCORE = 597  # of the campaign: every effect with points, the kinder of each pair, and the best ending


def _won(finish: Finish, quest: str) -> bool:
    return finish.won and finish.bundled_map == quest


BADGES = (
    Badge(
        key="quest.tutorial",
        title=N_("Wet Behind the Wick"),
        description=N_("Finish the tutorial quest."),
        finish=lambda finish: _won(finish, "tutorial"),
    ),
    Badge(
        key="quest.campaign",
        title=N_("Lit. All Well."),
        description=N_("Win the campaign, and let Wickstead sleep."),
        finish=lambda finish: _won(finish, "campaign"),
    ),
    Badge(
        key="quest.full_score",
        title=N_("Senior Lamplighter"),
        description=N_("Win the campaign with every point. Yes, the cow counts."),
        finish=lambda finish: _won(finish, "campaign") and finish.score >= FULL_SCORE,
    ),
)
