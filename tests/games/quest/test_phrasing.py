"""What a newcomer types in place of the commands on offer."""

import re

import pytest

from tests.games.quest.quest_helpers import Player, quest

ITEMS = {
    "crank": {"name": "iron crank"},
    "coin": {},
    "lamp": {},
    "tongs": {"name": "ember tongs"},
    "gate": {"in": "hall", "fixed": True, "aliases": ["crank"]},
    "ember": {"name": "glowing ember", "in": "hall", "fixed": True},
    "cask": {"in": "hall", "fixed": True, "oil": 100},
    "boat": {"in": "hall", "fixed": True},
}
USES = [{"item": "crank", "on": "gate", "text": "Cranked."}, {"item": "boat", "text": "Afloat.", "once": True}]
TOPICS = [
    {"say": "What is that hat?", "reply": "Felt."},
    {"say": "One hat, please.", "spends": "coin", "reply": "Sold."},
]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("fit crank", "Cranked."),
        ("dip crank in gate", "Cranked."),
        ("use crank", "By itself, the iron crank does nothing here."),
        ("fill lamp", "The lamp now holds 100 oil."),
        ("drink from cask", "The lamp now holds 100 oil."),
        ("pay clerk", "Sold."),
        ("give coin", "Sold."),
        ("buy hat", "Sold."),
        ("eat coin", "By itself, the coin does nothing here."),
        ("give wig to clerk", "You see no “wig”"),
        ("get in boat", "Afloat."),
        ("take ember", "You cannot pick up the glowing ember."),
        ("polish gate", "You can examine or use the gate."),
        ("talk to gate", "You get no conversation out of the gate."),
        ("look at hall", "There is no more to “hall” than meets the eye."),
    ],
)
def test_natural_phrasing_is_understood(lines, said):
    world = quest(
        items=ITEMS,
        uses=USES,
        characters={"clerk": {"in": "hall", "topics": TOPICS}},
        lamp={"item": "lamp", "oil": 5},
        player={"carrying": ["crank", "coin", "lamp", "tongs"]},
    )
    assert said in Player(world).type(lines)


def test_a_secret_is_not_told_until_examining_can_reveal_it():
    items = {"rug": {"in": "hall", "fixed": True, "text": "A key!", "points": 2}}
    player = Player(quest(items=items, monsters={"rat": {"in": "hall", "hp": 1}}))
    assert player.type("x rug") == "There is no time for a close look while the rat is here."
    assert player.type("fight", "x rug") == "A key! (+2 points)"


def workshop():
    names = {"key": "key on a string", "plain": "key", "string": "string", "red": "red pin", "a": "peg", "b": "peg"}
    names |= {"blue": "blue pin", "long": "tin of nuts and bolts and pins and nails and tacks"}
    items = {key: {"name": name} for key, name in names.items()}
    items |= {"door": {"name": "door with bars", "in": "hall", "fixed": True}}
    uses = [{"item": key, "on": "door", "text": f"Used {key}."} for key in names]
    uses += [{"item": "plain", "on": "string", "text": "Tied."}]
    return Player(quest(items=items, uses=uses, player={"carrying": list(names)}))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("use key on a string on door with bars", "Used key."),
        ("open door with bars with key on a string", "Used key."),
        ("put key on a string in door", "Used key."),
        ("fit key on a string", "Used key."),
        ("use key on door with bars", "Used plain."),
        ("use key on string", "Tied."),
        ("use key on a string", "By itself, the key on a string"),
        ("put tin of nuts and bolts and pins and nails and tacks in door with bars", "Used long."),
        ("use wig on string", "You see no “wig”"),
    ],
)
def test_a_name_may_hold_the_words_that_join_two_names(line, said):
    assert workshop().type(line).startswith(said)


@pytest.mark.parametrize(("line", "meant"), [("use pin on door", ["red", "blue"]), ("use peg on door", ["a", "b"])])
def test_a_question_of_which_spells_out_what_to_type(line, meant):
    commands = re.findall("“(.*?)”", workshop().type(line))
    assert sorted(workshop().type(command) for command in commands) == sorted(f"Used {key}." for key in meant)
