"""Styles, scenery, an author's verbs, and names in a quest that is not English."""

import pytest

from bot.engine import Setup, Style, styled
from bot.engine.styles import StyledLine
from tests.games.quest.quest_helpers import GAME, Player, controls, load, quest, toml


def room(**keys):
    tables = keys.pop("tables", {})
    return Player(load(toml({"title": "T", "start": "a", "rooms": {"a": keys}} | tables)))


def test_stars_are_styles_only_where_the_quest_asks():
    text = "A **big** *red* door, 2 * 3 * 4."
    assert room(text=text).scene.text == text
    parts = [(0, "A "), (Style.BOLD, "big"), (0, " "), (Style.ITALIC, "red"), (0, " door, 2 * 3 * 4.")]
    assert room(text=text, tables={"styles": True}).scene.text == styled(parts)


def test_narration_has_styles_but_the_log_and_a_players_name_have_none():
    player = room(tables={"styles": True, "intro": "*Hello*, {name}."})
    events = GAME.start(player.world, Setup(player.state.dice)).events
    (line,) = GAME.narrate(player.world, events, "**Ada**\ufdd1")
    assert isinstance(line, StyledLine)
    assert line == styled([(Style.ITALIC, "Hello"), (0, ", **Ada**.")])
    assert GAME.transcribe(player.world, events, "Ada") == ["Hello, Ada."]


def test_scenery_can_only_be_examined():
    player = room(scenery={"old_clock": {"text": "Stopped.", "aliases": ["dial"]}})
    assert [player.type(line) for line in ("x clock", "look at the dial")] == ["Stopped."] * 2
    assert player.type("take clock") == "Refused: You can only examine the old clock."
    assert "Examine old clock" in [button.label for button in controls(player.scene.rows)]
    assert player.state.turns == 0


@pytest.mark.parametrize(
    ("line", "works"), [("bang gong", True), ("bang the gong out", True), ("use gong", True), ("push gong", False)]
)
def test_an_authors_verbs_are_the_only_ones_besides_use(line, works):
    uses = [{"item": "gong", "verbs": ["bang"], "text": "Bong."}]
    assert (Player(quest(items={"gong": {"in": "hall", "fixed": True}}, uses=uses)).type(line) == "Bong.") == works


def test_no_english_article_is_put_before_a_name_in_another_language():
    tables = {
        "items": {"red": {"name": "red de pescar", "in": "hall", "damage": 1}},
        "monsters": {"pez": {"name": "pez espada", "in": "hall", "hp": 1, "guards": "east"}},
        "player": {"damage": 1},
    }
    lines = ("east", "take red", "attack", "lanzar red", "take red", "x red", "use red")
    spanish, english = Player(quest(language="es", **tables)), Player(quest(**tables))
    told = " ".join(map(spanish.type, lines))
    assert ("the red" in told, "he pez" in told, "«red de pescar»" in told) == (False, False, True)
    assert english.type("east") == "The pez espada is in the way."


def test_a_race_goes_by_score_if_the_author_says_so():
    assert (GAME.races_by_score(quest(race="score")), GAME.races_by_score(quest())) == (True, False)
