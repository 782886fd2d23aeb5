"""A mistyped command is understood or answered with a suggestion, and is never played as something else."""

import pytest

from tests.games.quest.quest_helpers import Player, quest

ROOMS = {"hall": {"north": "end", "south": "end", "east": "end", "west": "end", "out": "end"}, "end": {}}
ITEMS = {
    "pole": {"name": "brass pole", "in": "hall", "text": "Long."},
    "door": {"name": "north door", "in": "hall", "fixed": True},
    "key": {},
}
USES = [{"item": "key", "on": "door", "text": "Turned."}, {"item": "door", "verbs": ["knock"], "text": "Hollow."}]
TOPICS = [{"say": "Is that your pole by the door, cook?", "reply": "Mine."}, {"say": "Tame the pole", "reply": "No."}]
RIDDLE = {"in": "hall", "question": "Well?", "answer": "bottle", "right": "Yes.", "wrong": "Wrong."}


def hall(**tables):
    cook = {"cook": {"in": "hall", "topics": TOPICS}}
    return quest(ROOMS, items=ITEMS, uses=USES, characters=cook, player={"carrying": ["key"]}, **tables)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("atke pole", "take pole"),
        ("take ople", "take pole"),
        ("olok at pole", "look at pole"),
        ("ues kye on door", "use key on door"),
        ("tlak to cook", "talk to cook"),
        ("onrth", "north"),
        ("go nroth", "go north"),
    ],
)
def test_a_plain_slip_is_understood(typed, meant):
    one, other = Player(hall()), Player(hall())
    assert (one.type(typed), one.state) == (other.type(meant), other.state)


@pytest.mark.parametrize("riddles", [{}, {"q": RIDDLE}, {"q": RIDDLE | {"penalty": 2}}])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rake brass", "take brass"),
        ("tak pole", "take pole"),
        ("lok at pole", "look at pole"),
        ("unlok door with key", "unlock door with key"),
        ("konck door", "knock door"),
        ("og north", "go north"),
        ("outh", "south"),
        ("est", "west"),
        ("wast", "wait"),
        ("nventory", "inventory"),
        ("ihnt", "hint"),
    ],
)
def test_a_doubtful_slip_gets_a_suggestion_and_changes_nothing(typed, meant, riddles):
    player = Player(hall(riddles=riddles))
    before = player.state
    assert f"“{meant}”" in player.type(typed).partition("Did you mean")[2]
    assert player.state == before


def test_a_slip_is_not_marked_as_a_wrong_answer():
    player = Player(hall(riddles={"q": RIDDLE | {"penalty": 2}}))
    before = player.state
    assert "Did you mean “take brass”?" in player.type("atke brass")
    assert player.state == before


@pytest.mark.parametrize(("line", "said"), [("bottle", "Yes."), ("cake", "Wrong."), ("book", "Wrong.")])
def test_a_word_that_is_a_letter_from_a_verb_is_still_an_answer(line, said):
    assert said in Player(hall(riddles={"q": RIDDLE | {"penalty": 2}})).type(line)


@pytest.mark.parametrize(("line", "said"), [("tame the pole", "No."), ("what about the door", "Mine.")])
def test_a_topic_is_not_taken_for_a_slip(line, said):
    assert Player(hall()).type(line).endswith(said)


def test_a_thing_in_hand_is_no_slip_for_one_that_lies_here():
    player = Player(quest(items={"pole": {}, "pile": {"in": "hall"}}, player={"carrying": ["pole"]}))
    assert "You already have the pole" in player.type("take pole")
