"""Marking: exact answers, margins, tries, shuffled choices, and what a wrong guess costs."""

import pytest

from bot.engine import Action, Answer
from bot.games.quest.game import QuestGame
from tests.games.quest.quest_helpers import GAME, Player, quest


def asked(seed=1, **keys):
    first = {"in": "hall", "question": "First?", "right": "Yes."} | keys
    return Player(quest(riddles={"q": first, "next": {"in": "hall", "question": "Next?", "answer": "so"}}), seed)


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ({"answer": "Co", "exact": True}, ["answer Co", "Co", "say Co"], ["answer CO", "co", "answer Co."]),
        ({"answer": "año", "exact": True}, ["año"], ["ano"]),
        ({"answer": 3.14, "within": 0.01}, ["3.141", "answer 3,15", "answer 3.13"], ["3.16", "answer 314", "pi"]),
        ({"answer": 1500}, ["1,500", "answer 1500.0"], ["answer 1.5", "answer -1500"]),
        ({"answer": "0451"}, ["0451", "enter 0451"], ["451"]),
    ],
)
def test_marking(keys, right, wrong):
    assert [asked(penalty=1, **keys).type(line) for line in right] == ["Yes."] * len(right)
    assert {asked(penalty=1, **keys).type(line) for line in wrong} == {"That is not the answer. (−1 point)"}


@pytest.mark.parametrize("guess", ["answer 13", "13", "say 13", "guess 13", "enter 13", "try 13", "it's 13", "teal"])
def test_a_wrong_guess_costs_the_same_however_it_is_typed(guess):
    player = asked(answer="14", penalty=3, tries=2)
    assert player.type(guess) == "That is not the answer. 1 try is left. (−3 points)"
    assert (player.fields["Score"], player.fields["Tries left"]) == ("-3", "1")


def test_when_the_tries_are_used_up_the_next_is_asked():
    player = asked(answer="14", tries=2, failed={"text": "Too late."})
    assert player.type("answer 1", "answer 2") == "That is not the answer. There are no tries left. Too late."
    assert player.scene.text.endswith("Next?")
    assert "q" not in player.state.facts
    assert not GAME.allows_undo(player.world)


def test_shuffled_choices_differ_between_games_and_are_stored_by_their_words():
    players = [asked(seed, choices=["Six", "Eight", "Ten"], answer="Eight", shuffle=True) for seed in range(12)]
    assert len({player.fields["Answer"] for player in players}) > 3
    for player in players:
        (number,) = (line[0] for line in player.fields["Answer"].split("\n") if line.endswith("Eight"))
        assert player.type(number) == "Yes."
        assert player.earlier == [Action("answer", "Eight")]


def test_each_answer_is_in_the_log():
    player = asked(answer="14", tries=1)
    events = GAME.play(player.world, player.state, Action("answer", "41")).events
    assert QuestGame().answers(player.world, events) == [Answer("First?", "41", False, "q")]


def test_a_history_replays_where_a_new_version_has_things_in_another_order():
    def version(order):
        topics = [{"say": "Hello", "reply": "Hm.", "sets": "met"}, {"say": "Bye", "reply": "Hm.", "ends": "woe"}]
        keys = {"left": {"name": "key", "in": "hall"}, "right": {"name": "key", "in": "hall"}}
        riddle = {"in": "hall", "needs": "met", "question": "?", "choices": ["No", "Yes"][::order], "answer": "Yes"}
        return quest(
            items=dict(list(keys.items())[::order]),
            characters={"cook": {"in": "hall", "topics": topics[::order]}},
            riddles={"q": riddle},
            endings={"woe": {"won": False}},
            goal={"needs": "q", "holding": "left"},
        )

    player, moved = Player(version(1)), Player(version(-1))
    player.type("take key")
    player.type(player.offered[0].action, "1", "answer 2")
    for action in player.earlier[1:]:
        moved.state = GAME.play(moved.world, moved.state, action).state
    assert player.won
    assert moved.won


@pytest.mark.parametrize("guess", ["9.8 m/s²", "answer 5m", "answer 9.8%"])
def test_a_number_with_a_unit_is_not_marked_whatever_its_value(guess):
    player = asked(answer=9.81, within=0.05, tries=1)
    assert player.type(guess).startswith("Refused: Answer with the number alone.")
    assert player.state.turns == 0


def test_two_spellings_of_the_answer_do_not_lift_the_limit_on_tries():
    riddle = {"in": "hall", "question": "?", "answer": ["Paris", "paris"], "choices": ["Paris", "Rome"], "tries": 1}
    player = Player(quest(riddles={"capital": riddle}))
    player.type("answer Rome")
    assert "Answer" not in player.fields
