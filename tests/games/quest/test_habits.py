"""What readers of Infocom's games type, and how answers are marked."""

from random import Random

import pytest
from msgspec.structs import replace

from bot.engine import Direction, RoomSet
from bot.games.quest.play.answers import is_same_answer
from bot.games.quest.play.verbs import VERBS
from tests.games.quest.quest_helpers import Player, quest
from tests.support.catalog import bundled_world


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("3.5", "3.50"), ("3.5", "3,5"), ("-5", "−5"), ("1/2", "1 / 2"), ("0451", "0 4 5 1"), ("1000", "1,000"),
        ("0.5", ".5"), ("80", "８０."), ("3.5 kg", "3,50kg"), ("x > 3", "X>3"), ("5!", "5!"), ("candle", "A candle!"),
        ("candle", "it’s a candle"), ("Café", "cafe"), ("forget-me-not", "forget me not"), ("vitamin A", "Vitamin a"),
        ("Na+", "na +"), ("かぎ", "かぎ。"), ("カギ", "ｶｷﾞ"), ("St. Mary's", "st marys"),
        ("the cat in the hat", "cat in hat"),
    ],
)  # fmt: skip
def test_an_answer_is_taken_as_it_was_meant(answer, typed):
    assert is_same_answer(typed, answer)


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("x > 3", "x < 3"), ("Na+", "Na-"), ("Na+", "Na"), ("vitamin A", "vitamin"), ("かぎ", "かき"), ("काम", "कीमा"),
        ("0451", "451"), ("5", "-5"), ("3.5", "35"), ("1", "1,000"), ("5!", "5"), ("a + b", "+ b"), ("x-y", "xy"),
        ("1 1/2", "11/2"), ("x²", "x2"), ("мой", "мои"), ("2(x+1)", "2x+1"), ("C#", "C"),
    ],
)  # fmt: skip
def test_signs_and_the_marks_of_other_scripts_count(answer, typed):
    assert not is_same_answer(typed, answer)


def test_a_choice_is_not_picked_by_its_opposite():
    riddle = {"in": "hall", "question": "?", "choices": ["Na+", "K"], "answer": "Na+", "right": "Yes."}
    player = Player(quest(riddles={"ion": riddle}))
    assert (player.type("answer Na-")[:10], player.type("answer na +")) == ("Choose one", "Yes.")


def hall(**tables):
    items = {
        "lamp": {"in": "hall", "text": "Brass."},
        "key": {"in": "hall"},
        "bomb": {"in": "hall", "fixed": True},
        "hatch": {"in": "hall", "fixed": True},
        "horse": {"in": "hall", "fixed": True},
    }
    uses = [
        {"item": "bomb", "text": "You set it off."},
        {"item": "hatch", "unless": "shut", "sets": "shut", "text": "You push the hatch shut."},
        {"item": "hatch", "needs": "shut", "clears": "shut", "text": "The hatch swings open."},
        {"item": "horse", "verbs": ["stroke", "pat"], "text": "It nods."},
        {"item": "key", "on": "hatch", "text": "It turns."},
    ]
    return Player(quest(items=items, uses=uses, **tables))


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("x lamp/take it", "Ada takes the lamp."),
        ("take key/x hatch/use key on it", "It turns."),
        ("take it", "not sure what you mean"),
        ("pick the lamp up", "Ada takes the lamp."),
        ("tkae lamp", "Ada takes the lamp."),
        ("exmaine lamp", "Brass."),
        ("Take lamp!", "Ada takes the lamp."),
        ("x lamp/g", "Brass."),
        ("x me", "You are in good shape."),
        ("look around", "You look around."),
        ("wait", "Time passes"),
        ("listen", "You hear nothing"),
        ("smell the lamp", "You smell nothing"),
        ("take lamp/turn off lamp", "no need to turn that off"),
        ("close bomb", "You cannot “close” the bomb"),
        ("turn the bomb off", "You cannot “stop” the bomb"),
        ("open hatch", "You cannot “open” the hatch"),
        ("pull hatch", "You cannot “pull” the hatch"),
        ("close hatch/close hatch", "You cannot “close” the hatch"),
        ("shut hatch/open hatch", "swings open"),
        ("stroke horse", "It nods."),
        ("use horse", "It nods."),
        ("up the stairs", "is not a command here"),
        ("nort door", "is not a command here"),
        ("eat horse", "You cannot “eat” the horse"),
    ],
)
def test_old_habits_are_understood(lines, said):
    assert said in hall().type(*lines.split("/"))


@pytest.mark.parametrize("line", ["enter 0451", "type 0451", "dial 0451", "key in 0451", "0451", "try 0 4 5 1"])
def test_a_code_can_be_entered(line):
    riddle = {"in": "hall", "question": "Code?", "answer": "0451", "right": "Click."}
    assert hall(riddles={"code": riddle}).type(line) == "Click."


@pytest.mark.parametrize(
    ("room", "facts", "line", "said"),
    [
        ("bridge", "letter", "help postman", "delivered"),
        ("bridge", "letter", "give him the letter", "delivered"),
        ("bridge", "letter", "give letter to postman", "delivered"),
        ("bridge", "", "help postman", "He wants his letter"),
        ("sluice", "", "board punt", "hauls the punt"),
        ("sluice", "", "get in the punt", "hauls the punt"),
        ("islet", "", "take punt", "goes east"),
        ("sluice", "cranked", "shut sluice", "You wind the gate shut"),
        ("sluice", "cranked drained", "open the sluice", "You wind the gate open"),
        ("kilnyard", "", "climb tree", "climbs the pear tree"),
        ("mill", "drained", "climb ladder", "goes up"),
        ("mill", "dozewort", "grind dozewort", "green paste"),
        ("tree", "spoon", "swap spoon", "upside down"),
        ("strand", "bucket", "fill bucket", "You fill the bucket"),
        ("ossuary", "lantern", "press hare", "ears fold back"),
        ("tomb", "lantern", "slide down chute", "like a keg"),
        ("cellar", "", "draw bolt", "You draw the bolt"),
        ("camp", "", "ride coracle", "like a teacup"),
        ("watchroom", "diary", "show diary to alderman", "resigns"),
        ("top", "ember wick_fitted lens_fitted", "light beacon", "You set the Ember"),
        ("jetty", "met_ferryman tempted", "cast off", "shifts his feet"),
    ],
)
def test_the_campaign_understands_what_its_text_invites(room, facts, line, said):
    player = Player(bundled_world("campaign"))
    index = [each.id for each in player.world.rooms].index(room)
    player.state = replace(
        player.state, room=index, visited=RoomSet().plus(index), facts=player.state.facts | {*facts.split()}
    )
    assert said in player.type(line)


def test_attacking_something_else_starts_no_fight():
    player = hall(monsters={"rat": {"in": "hall", "hp": 50, "damage": 1}})
    assert player.type("attack horse") == "Refused: You can examine or attack the rat."
    assert "hits" in player.type("attack the beast")


def test_an_unknown_topic_gets_the_known_ones():
    player = hall(characters={"Maud": {"in": "hall", "topics": [{"say": "Hello", "reply": "Hm."}]}})
    assert player.type("talk to maud about tides") == "Choose one of the things that you can say."


@pytest.mark.parametrize("name", ["tutorial", "campaign"])
def test_any_line_of_the_games_own_words_is_answered(name):
    random, world = Random(1), bundled_world(name)
    verbs = [*VERBS, *Direction, "n", "nort", "tkae"]
    small = ["the", "it", "on", "to", "about", "with", "all", "1", "#2", "and", ".", *Direction]
    for room in random.choices(range(len(world.rooms)), k=30):
        near = [word for thing in world.quest.things_in.get(room, ()) for word in thing.name.split()]
        for _ in range(60):
            player = Player(world)
            player.state = replace(player.state, room=room, visited=RoomSet().plus(room))
            line = " ".join([random.choice(verbs), *random.choices([*small, *near * 5], k=random.randrange(4))])
            assert player.type(line), line
