"""Counters, `any`, prices and what can be done again."""

import pytest

from bot.games.quest.file.reader import read_quest
from bot.games.quest.solver import stuck
from tests.games.quest.quest_helpers import GAME, Player, load, quest, toml
from tests.support.big_quests import quiz, shop, tokens

BUN = {"say": "A bun, please.", "reply": "{coins} left.", "adds": {"coins": -2, "buns": 1}, "once": False}


def market(door=None, **tables):
    east = {"to": "end", "locked": "You have {buns}."} | (door or {"any": ["buns >= 2", "note"]})
    return quest(
        {"hall": {"east": east}, "end": {}},
        counters={"coins": {"start": 1, "most": 5, "name": "Coins"}, "buns": 0},
        items={"purse": {"in": "hall", "adds": {"coins": 9}}, "note": {}} | tables.pop("items", {}),
        characters={"baker": {"in": "hall", "topics": [BUN]}},
        **tables,
    )


def said(problems):
    return " ".join(problem.advice for problem in problems)


def test_a_purchase_needs_its_price_and_can_be_repeated():
    player = Player(market())
    assert player.fields["Cannot afford"] == "A bun, please. (Coins: 2)"
    assert player.type("buy bun") == "You cannot afford that. Coins: it takes 2, and you have 1."
    assert player.type("take purse").endswith("Coins: 5 (+4)")
    assert player.type("buy bun") == "Ada: “A bun, please.” 3 left. Coins: 3 (−2)"
    assert player.type("east") == "You have 1."
    player.type("buy baker a bun", "east")
    assert player.won
    assert (player.fields["Coins"], "buns" in player.fields) == ("1", False)


@pytest.mark.parametrize(
    ("sign", "opens"), [("<", [0]), ("<=", [0, 1]), ("==", [1]), ("!=", [0, 2]), (">=", [1, 2]), (">", [2])]
)
def test_each_comparison(sign, opens):
    def passes(buns, key):
        player = Player(market({key: f"buns {sign} 1"}))
        player.type("take purse", *["buy bun"] * buns, "east")
        return player.won

    assert [buns for buns in range(3) if passes(buns, "needs")] == opens
    assert [buns for buns in range(3) if not passes(buns, "unless")] == opens


def test_take_all_buys_nothing():
    player = Player(market(items={"jam": {"in": "hall", "adds": {"coins": -1}}}))
    player.type("take all")
    assert player.fields["Here"] == "jam (Coins: 1), baker"
    assert player.type("buy jam") == "Ada buys the jam. Coins: 4 (−1)"


def test_a_gift_that_is_not_once_is_given_again():
    topic = {"say": "More", "reply": "Here.", "gives": "tea", "once": False}
    uses = [{"item": "tea", "text": "Gone.", "spends": "tea", "once": False}]
    player = Player(quest(items={"tea": {}}, uses=uses, characters={"cook": {"in": "hall", "topics": [topic]}}))
    assert [player.type("say more", "drink tea") for _ in range(2)] == ["Gone. Gone: tea."] * 2


@pytest.mark.parametrize(
    ("exit", "cause"),
    [
        ({"needs": "cions >= 3"}, "There is no counter “cions”. Did you mean “coins”?"),
        ({"needs": "coins = 3"}, "“coins = 3” is no comparison."),
        ({"needs": "coins"}, "“coins” is no comparison."),
        ({"needs": "coins >= 3", "spends": True}, "Only an item can be spent"),
    ],
)
def test_a_faulty_comparison_is_explained(exit, cause):
    rooms = {"a": {"exits": {"up": {"to": "a"} | exit}}}
    assert cause in said(
        read_quest(toml({"title": "T", "start": "a", "counters": {"coins": 0}, "rooms": rooms})).errors
    )


def test_the_proof_says_how_high_a_counter_can_get():
    assert "“tokens” to be at least 4, but that can get no higher than 3" in said(GAME.prove(load(tokens(4, 3))).errors)
    assert "uses up something that is needed later: “coins”" in said(GAME.prove(market({"needs": "buns >= 3"})).errors)


def test_any_twenty_of_thirty_tokens_are_proven():
    assert "Proven: there is no way to get stuck for good." in GAME.prove(load(tokens(20, 30))).notes


def test_a_quiz_that_can_be_failed_gets_one_warning_and_says_what_is_assumed():
    findings = GAME.prove(load(quiz(10, 1)))
    (warning,) = findings.warnings
    assert "uses up the last try at “q4”, they cannot win. The same can happen at 5 other questions." in warning.cause
    assert any("assumes that players know each answer" in note for note in findings.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (quiz(10, 10), "10 questions with a limit on tries"),
        (shop(16, wages=True), "16 ways to spend something"),
        (shop(2, wages=True).replace('{"coins" = -2}', '{"coins" = -300}'), "values of the counter “coins”"),
    ],
    ids=["quiz", "shop", "wages"],
)
def test_not_proven_names_what_the_search_ran_out_on(monkeypatch, text, cause):
    monkeypatch.setattr(stuck, "_DEAD_END_WORK", 100_000)
    monkeypatch.setattr(stuck, "_EXHAUSTIVE_WORK", 10)
    doubts = [it.cause for it in GAME.prove(load(text)).warnings if it.cause.startswith("Not proven")]
    assert cause in doubts[0]


@pytest.mark.parametrize("sells", [False, True])
def test_money_that_is_earned_and_spent_without_end_is_proven(sells):
    topics = [BUN, {"say": "Work", "reply": "Paid.", "adds": {"coins": 1}, "once": False}]
    topics += [{"say": "Sell", "reply": "Sold.", "spends": "saw", "adds": {"coins": 1}}] * sells
    world = quest(
        {"hall": {"east": {"to": "end", "needs": ["cut", "buns >= 2"]}}, "end": {}},
        counters={"coins": 0, "buns": 0},
        items={"saw": {"in": "hall", "adds": {"coins": -5}}},
        uses=[{"item": "saw", "text": "Cut.", "sets": "cut"}],
        characters={"baker": {"in": "hall", "topics": topics}},
    )
    assert [it.cause[:42] for it in GAME.prove(world).warnings] == [
        "A player can get stuck for good: after “sa"
    ] * sells
