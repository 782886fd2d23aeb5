import pytest

from bot.games.quest.badges import FULL_SCORE
from tests.games.badges import earned
from tests.games.quest.quest_helpers import GAME, Player
from tests.games.quest.test_bundled import commands
from tests.support.catalog import bundled_world

# What the shortest win leaves out, by the command that it follows.
DETOURS = {
    "use ember tongs on glowing Ember": "use flask on wumpus;e;take stone;w;n;w;w;take watch;e;e;s",
    "say Here is the flax.": "say Could you spare some rope?",
    "take bale of flax": "d;s;s;examine cow;n;n;u",
    "use font": "e;examine register;w",
    "answer shadow": "w;examine headstone;e",
    "say May I have that spoon?": "w;n;examine mural;n;examine statue;s;s;e",
    "use great lens on Beacon": "d;examine logbook;u",
}
LAST_ERRANDS = (
    "go to pawnshop;say watch;go to glassworks;say blue stone;go to lantern room;use pane on beacon;use ember on beacon"
)


def played(name, lines):
    player = Player(bundled_world(name))
    player.type(*lines)
    return player


def badges_of(player, bundled_map):
    return earned(GAME, player.world, player.state, bundled_map=bundled_map)


@pytest.mark.slow
def test_each_bundled_quest_has_a_badge_for_its_win_alone():
    for name in ("tutorial", "campaign"):
        assert badges_of(played(name, commands(name)), name) == {name}
        assert badges_of(played(name, commands(name)[:-1]), name) == set()
        assert badges_of(played(name, commands(name)), "") == set()


def test_the_full_score_can_be_reached():
    lines = []
    for command in commands("campaign")[:-1]:
        lines += [command, *filter(None, DETOURS.get(command, "").split(";"))]
    player = played("campaign", [*lines, *LAST_ERRANDS.split(";")])
    assert player.state.score == FULL_SCORE
    assert badges_of(player, "campaign") == {"campaign", "full_score"}


def test_the_full_score_is_all_that_the_campaign_offers():
    quest = bundled_world("campaign").quest
    best_by_effect = {}  # effects that settle the same thing exclude each other
    for effect in quest.effects:
        settles = next((fact for fact in effect.adds if fact in ("postman", "alderman", "wumpus")), effect)
        best_by_effect[settles] = max(effect.points, best_by_effect.get(settles, 0))
    assert sum(best_by_effect.values()) + max(outcome.points for outcome in quest.outcomes) == FULL_SCORE
