import pytest

from bot.engine import MAX_ACTION, MAX_BUTTONS, MAX_OPTIONS, Action, Direction, Menu, Sight
from tests.games.quest.quest_helpers import GAME, Player, controls, quest

KEYS = {
    "brass": {"name": "Brass Key", "in": "hall"},
    "iron": {"name": "iron key", "in": "hall"},
    "cake": {"name": "gâteau", "aliases": ["cake"], "in": "hall", "points": 3},
}


@pytest.mark.parametrize(
    "line", ["take brass key", "GET BRASS", "pick up the bra", "grab brsas key", "/take key brass"]
)
def test_words_are_forgiving(line):
    assert Player(quest(items=KEYS)).type(line) == "Ada takes the Brass Key."


@pytest.mark.parametrize("line", ["take gateau", "take a cake"])
def test_accents_and_aliases_are_understood(line):
    assert Player(quest(items=KEYS)).type(line) == "Ada takes the gâteau. (+3 points)"


@pytest.mark.parametrize("name", ["Maud's note", "a coin", "The Orb"])
def test_a_name_that_needs_no_article_gets_none(name):
    assert Player(quest(items={"it": {"name": name, "in": "hall"}})).type("take all") == f"Ada takes {name}."


def test_two_that_fit_are_offered_and_cost_no_turn():
    player = Player(quest(items=KEYS))
    assert player.type("take key") == "Which do you mean? Type “take Brass Key” or “take iron key”."
    assert player.state.turns == 0
    assert player.type(player.offered[1].action, "i") == "You are carrying: iron key."


def test_a_spent_key_leaves_its_exit_open_for_good():
    gate = {"to": "yard", "needs": "iron", "spends": True, "locked": "Shut."}
    player = Player(quest({"hall": {"east": gate}, "yard": {"west": "hall"}, "end": {}}, items=KEYS))
    assert player.type("e") == "Shut."
    assert "gives up the iron key" in player.type("take iron", "e")
    assert player.type("w", "e") == "Ada goes east."
    assert player.type("inventory") == "You are carrying nothing."


def test_a_hidden_exit_leaves_no_trace_until_it_is_found():
    rooms = {"hall": {"down": {"to": "end", "needs": "seen", "hidden": True}}, "end": {}}
    player = Player(quest(rooms, items={"rug": {"in": "hall", "fixed": True, "reveals": "seen"}}))
    assert player.fields["Exits"] == "None"
    assert player.type("d") == player.type("u").replace(" up ", " down ")
    assert not any(button.enabled for button in player.scene.rows[0])
    assert GAME.chart(player.world, player.state, (), Sight.KNOWN).hidden_exits == {(0, Direction.DOWN)}
    player.type("look under rug", "d")
    assert player.won


def test_items_combine_in_either_order_and_only_once():
    use = {"item": "brass", "on": "cake", "text": "Hidden.", "spends": "brass", "gives": "file"}
    player = Player(quest(items=KEYS | {"file": {}}, uses=[use]))
    assert player.type("take brass", "use brass on cake") == "Refused: Take the gâteau first."
    assert player.type("take all", "use iron on cake").startswith("Nothing comes of")
    assert player.type("combine cake with brass") == "Hidden. Gone: Brass Key. Gained: file."


def test_talk_branches_and_trades():
    topics = [
        {"say": "Hello there", "reply": "Hungry, {name}.", "sets": "met"},
        {"say": "Have some cake", "needs": "met", "spends": "cake", "reply": "Go on.", "goes": "end"},
    ]
    player = Player(quest(items=KEYS, characters={"cook": {"in": "hall", "topics": topics}}))
    player.type("take cake")
    assert player.fields["Say"] == "1: Hello there"
    assert player.type("1") == "Ada: “Hello there” Hungry, Ada."
    player.type("give cake to cook")
    assert player.won


def riddle(**keys):
    return Player(quest(items=KEYS, riddles={"q": {"in": "hall", "question": "Well?", "right": "Yes."} | keys}))


@pytest.mark.parametrize(
    ("answer", "line", "right"),
    [
        ("an echo", "answer Echo!", True),
        ("an echo", "it's the echo", True),
        ("an echo", "say echo", True),
        ("fire", "fire", True),
        ("north", "north", True),
        (42, "42", True),
        ("an echo", "answer ech", False),
        ("-5", "answer 5", False),
        ("3.14", "answer 314", False),
    ],
)
def test_typed_answers(answer, line, right):
    assert (riddle(answer=answer).type(line) == "Yes.") == right


@pytest.mark.parametrize("keys", [{"answer": "echo"}, {"answer": "echo", "choices": ["echo", "scorer", "unit"]}])
@pytest.mark.parametrize("slip", ["hnit", "scor", "score", "ask about cheese", "buy rope"])
def test_a_slip_beside_a_riddle_costs_nothing(keys, slip):
    player = riddle(penalty=2, **keys)
    player.type("take cake")
    before = player.state
    player.type(slip)
    assert player.state == before
    assert "−2 points" in player.type("answer unit")


@pytest.mark.parametrize("word", ["map", "north", "inventory", "back"])
def test_the_answer_box_is_offered_while_a_typed_riddle_is_open(word):
    def box():
        return next(button for button in controls(player.scene.rows) if button.action == Action("type-answer"))

    player = riddle(answer=word)
    assert (box().label, box().enabled) == ("Answer", True)
    assert "answer WORDS" in player.fields["Answer"]
    assert player.type(Action("answer", word)) == "Yes."
    assert not box().enabled


def test_every_tool_fits_beside_twelve_directions():
    riddles = {"q": {"in": "hall", "question": "Well?", "answer": "yes"}}
    rooms = {"hall": dict.fromkeys(Direction, "end"), "end": {}}
    rows = Player(quest(rooms, riddles=riddles, monsters={"rat": {"in": "end", "hp": 1}})).scene.rows
    assert len(rows) == 4
    assert {"inventory", "type", "type-answer", "attack"} <= {button.action.verb for button in controls(rows)}


def test_back_retraces_a_step_and_score_is_told():
    rooms = {"hall": {"east": "yard"}, "yard": {"north": "hall", "down": "pit"}, "pit": {}, "end": {}}
    player = Player(quest(rooms, items=KEYS))
    assert "no way straight back" in player.type("back")
    assert player.type("take cake", "e", "back") == "Ada goes north."
    assert player.type("go back") == "Ada goes east."
    assert player.type("score") == "You have 3 points. You have played 4 turns."
    assert "walks to hall" in player.type("go back to the hall")
    assert "no way straight back" in player.type("e", "d", "back")


def test_choices_are_on_offer_alike_and_a_wrong_one_costs_points():
    player = riddle(choices=["2", "1", "12"], answer="1", penalty=2)
    actions = [button.action for button in controls(player.scene.rows) if button.action.verb == "answer"]
    assert [str(action) for action in actions] == ["answer 2", "answer 1", "answer 12"]
    assert player.type("take cake", actions[0]) == "That is not the answer. (−2 points)"
    assert player.type("1") == "Yes."


def fight(hp):
    items = {"axe": {"damage": 3}, "tea": {"heals": 5}, "gem": {"in": "hall"}}
    monsters = {"rat": {"in": "hall", "hp": 6, "damage": 2, "guards": "east"}}
    people = {"cook": {"in": "hall"}}
    return Player(
        quest(
            items=items,
            monsters=monsters,
            characters=people,
            player={"hp": hp, "damage": 1, "carrying": ["axe", "tea"]},
        )
    )


def test_a_fight_uses_the_best_weapon_and_holds_the_player_until_it_ends():
    player = fight(hp=5)
    assert player.type("e") == "The rat is in the way."
    assert player.type("take gem").startswith("Refused: Not while the rat")
    assert player.type("drink tea") == "You are unhurt: save it for later."
    assert player.type("attack").startswith("Ada hits with the axe for 3, leaving the rat on 3 HP.")
    assert player.type("e").startswith("Refused: There is no leaving")
    assert "back to 5 HP" in player.type("drink tea")
    assert player.type("kill rat").endswith("leaving Ada on 3 HP. The rat is beaten.")


def test_nothing_on_offer_is_refused_while_a_monster_stands():
    player = fight(hp=5)
    for button in GAME.options(player.world, player.state):
        assert not fight(hp=5).type(button.action).startswith("Refused")


def test_a_monster_strikes_even_as_it_falls():
    player = fight(hp=4)
    player.type("fight")
    assert (player.state.ending.won, player.ending.cause) == (False, "felled by the rat")


def test_the_dark_hides_things_and_burns_oil():
    rooms = {"hall": {"down": "cave"}, "cave": {"up": "hall"}, "end": {}}
    items = {"lamp": {"in": "hall"}, "gem": {"in": "cave"}, "cask": {"in": "hall", "fixed": True, "oil": 50}}
    player = Player(quest(rooms, dark=["cave"], items=items, lamp={"item": "lamp", "oil": 2}))
    assert player.type("d", "take gem") == "Refused: It is too dark to see."
    assert player.type("u", "take lamp", "d").endswith("goes out.")
    assert "Here" not in player.fields
    assert player.type("u", "fill lamp from cask", "d", "take gem") == "Ada takes the gem."
    assert 46 <= player.state.oil <= 48


@pytest.mark.parametrize(
    ("lines", "outcome"),
    [(["e"], "met the beast"), (["shoot n"], "missed the beast"), (["shoot east", "e", "e"], "Test"), (["n"], None)],
)
def test_hazards_warn_kill_carry_and_can_be_shot(lines, outcome):
    rooms = {"hall": {"east": "den", "north": "roost"}, "den": {"east": "end"}, "roost": {}, "end": {}}
    hazards = {
        "beast": {
            "in": "den",
            "warning": "A stink.",
            "text": "Eaten.",
            "shot": {"needs": "bow", "hit": "", "miss": ""},
        },
        "bats": {"in": "roost", "warning": "A racket.", "text": "Whee.", "to": "hall"},
    }
    player = Player(quest(rooms, hazards=hazards, items={"bow": {}}, player={"carrying": "bow"}))
    assert player.fields["Warnings"] == "A racket.\nA stink."
    player.type(*lines)
    assert player.ending.cause == outcome if outcome else player.state.room == 0


def test_a_crowded_room_is_all_reachable_by_controls_that_fit():
    names = ["north key", "north key", "x" * 200, "fish on toast", "#1", *(f"thing {number}" for number in range(60))]
    items = {f"i{number}": {"name": name, "in": "hall"} for number, name in enumerate(names)}
    monsters = {"rat": {"in": "end", "hp": 1}}
    player = Player(quest({"hall": dict.fromkeys(Direction, "end"), "end": {}}, items=items, monsters=monsters))
    assert len(player.scene.rows) == 4
    assert all(len(row) <= MAX_BUTTONS for row in player.scene.rows if not isinstance(row, Menu))
    page, actions = player.scene.rows[-1].options, []
    while page[-1].action not in actions:
        assert len(page) <= MAX_OPTIONS
        actions += [button.action for button in page]
        player.type(page[-1].action)
        page = player.offered[:-1]
    assert all(len(str(action)) <= MAX_ACTION and Action.parse(str(action)) == action for action in actions)
    player.type(*{action for action in actions if action.verb == "take"})
    assert player.state.facts >= items.keys()


def test_a_quest_can_turn_off_hints_and_undo():
    for world, allowed in ((quest(), True), (quest(hints=False, undo=False), False)):
        assert GAME.gives_hints(world) == GAME.allows_undo(world) == allowed


def test_the_rounds_of_a_fight_do_not_repeat_the_room():
    player = fight(hp=30)
    before = player.scene.text
    player.type("attack")
    assert "The hall." in before
    assert player.scene.text == ""
    player.type("fight")
    assert player.scene.text == "The hall."
