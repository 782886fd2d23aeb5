import pytest

from bot.games.quest.solver import proof, stuck
from tests.games.quest.quest_helpers import GAME, Player, load, quest
from tests.support.big_quests import big_quest

FORK = {
    "hall": {
        "west": {"to": "fair", "needs": "coin", "spends": True},
        "east": {"to": "end", "needs": "coin", "spends": True},
    },
    "fair": {"east": "hall"},
    "end": {},
}
COIN = {"coin": {"in": "hall"}}


def said(problems):
    return " ".join(problem.advice for problem in problems)


def test_a_key_behind_its_own_door_is_refused_and_named():
    world = quest({"hall": {"east": {"to": "end", "needs": "key"}}, "end": {}}, items={"key": {"in": "end"}})
    assert "east from “hall”, needs the key. The key is in “end”. So it is locked behind itself." in said(
        GAME.prove(world).errors
    )


def test_one_coin_for_two_gates_in_a_row_is_refused_and_named():
    toll = {"needs": "coin", "spends": True}
    world = quest(
        {"hall": {"east": toll | {"to": "yard"}}, "yard": {"east": toll | {"to": "end"}}, "end": {}}, items=COIN
    )
    assert "uses up something that is needed later: the coin" in said(GAME.prove(world).errors)


def test_a_quest_with_no_goal_can_be_played_but_not_won():
    world = load('title = "Draft"\nstart = "a"\n[rooms.a]\nexits.up = "a"')
    assert "it has no goal" in said(GAME.prove(world).errors)
    assert Player(world).type("up") == "Ada goes up."


def test_a_wasted_coin_is_a_dead_end_and_hints_say_so():
    world = quest(FORK, items=COIN)
    (warning,) = GAME.prove(world).warnings
    assert warning.fix == "The commands that lead there: take coin, west."
    player = Player(world)
    assert (player.hint(again=False).action, str(player.hint().action)) == (None, "take coin")
    player.type("take coin", "west")
    assert "can no longer be won" in player.hint(again=False).reason


def test_leaving_both_of_two_keys_behind_is_a_dead_end():
    doors = {"east": {"to": "end", "needs": "red"}, "west": {"to": "end", "needs": "blue"}}
    world = quest(
        {"hall": {"down": "well"}, "well": doors, "end": {}}, items={"red": {"in": "hall"}, "blue": {"in": "hall"}}
    )
    assert "without the blue and the red" in said(GAME.prove(world).warnings)


def test_what_nobody_can_reach_is_listed():
    endings = {"first": {"reach": "end"}, "second": {"reach": "end", "holding": "coin"}}
    world = quest({"hall": {"east": "end"}, "end": {}, "attic": {}}, items=COIN | {"ghost": {}}, endings=endings)
    assert [problem.cause.removeprefix("Nobody can ") for problem in GAME.prove(world).warnings] == [
        "reach the room “attic”.",
        "get the item “ghost”.",
        "reach the ending “second”.",
        "reach the ending “Test”.",
    ]


def ogre(hp, **tables):
    monsters = {"ogre": {"in": "yard", "hp": hp, "damage": 3, "guards": "east"} | tables.pop("ogre", {})}
    return quest(
        {"hall": {"east": "yard"}, "yard": {"west": "hall", "east": "end"}, "end": {}}, monsters=monsters, **tables
    )


def test_a_fight_that_no_dice_can_win_is_refused():
    assert "a weapon that could beat the ogre" in said(GAME.prove(ogre(hp=19)).errors)
    assert GAME.prove(ogre(hp=19, items={"axe": {"damage": 20}}, ogre={"gives": "axe"})).errors


def test_the_chance_of_a_risky_fight_is_measured():
    # Three rounds can be survived, and three dice make 11 or more exactly half the time.
    solved = proof.walkthrough(ogre(hp=11))
    assert not solved.sure
    assert 0.4 < len(solved.trial.winning_seeds) / solved.trial.games < 0.6
    assert "needs some luck" in GAME.prove(ogre(hp=11)).notes[-1]


def test_the_walkthrough_fetches_a_weapon_that_makes_a_fight_sure():
    solved = proof.walkthrough(ogre(hp=11, items={"axe": {"in": "hall", "damage": [4, 5]}}))
    assert solved.sure
    assert [str(command) for command in solved.commands] == ["take axe", "move east", "fight", "move east"]


def gauntlet(hp, damage=1, **items):
    rooms = {"hall": {"east": "yard"}, "yard": {"east": "end"}, "end": {}}
    monsters = {
        name: {"in": room, "hp": 3, "damage": damage, "guards": "east"}
        for name, room in (("rat", "hall"), ("cat", "yard"))
    }
    items |= {f"bead{number}": {"in": "hall"} for number in range(30)}
    return quest(rooms, monsters=monsters, items=items, player={"hp": hp, "damage": 1})


def test_fights_that_together_always_kill_are_refused():
    assert "health runs out (as it does against the cat)" in said(GAME.prove(gauntlet(hp=6)).errors)
    assert "can no longer be won" in Player(gauntlet(hp=6)).hint().reason
    assert proof.walkthrough(gauntlet(hp=7)).sure


def test_a_win_that_needs_healing_between_two_blows_is_found():
    monsters = {"rat": {"in": "hall", "hp": 3, "guards": "east"}}
    player = {"hp": 3, "damage": 1, "carrying": "tea"}
    solved = proof.walkthrough(quest(monsters=monsters, items={"tea": {"heals": 2}}, player=player))
    assert solved.sure
    assert [command.verb for command in solved.commands if command.verb != "attack"] == ["use", "fight", "move"]


def test_a_win_on_only_the_best_dice_is_not_refused():
    findings = GAME.prove(gauntlet(hp=7, damage=[1, 100]))
    assert not findings.errors
    assert "can be won on the best dice" in said(findings.warnings)


def test_a_count_of_health_that_runs_out_claims_nothing(monkeypatch):
    monkeypatch.setattr(proof, "_LUCK_WORK", 10)
    findings = GAME.prove(gauntlet(hp=6))
    assert not findings.errors
    assert said(findings.warnings).startswith("Not proven")


def cave(oil, **items):
    rooms = {"hall": {"down": "cave", "east": {"to": "end", "needs": "gem"}}, "cave": {"up": "hall"}, "end": {}}
    items |= {"lamp": {"in": "hall"}, "gem": {"in": "cave"}}
    return GAME.prove(quest(rooms, dark=["cave"], items=items, lamp={"item": "lamp", "oil": oil}))


def test_oil_is_accounted_for():
    assert "needs oil in the lamp" in said(cave(0).errors)
    assert "oil runs out (as it does in “cave”)" in said(cave(2).errors)
    assert "burning all the oil" in said(cave(50).warnings)
    assert "burning all the oil" in said(cave(0, flask={"in": "hall", "oil": 50}).warnings)
    assert not cave(2, cask={"in": "hall", "fixed": True, "oil": 50}).warnings


@pytest.mark.parametrize(("module", "bound"), [(proof, "SOLVING_WORK"), (stuck, "_DEAD_END_WORK")])
def test_a_search_that_runs_out_claims_nothing(monkeypatch, module, bound):
    monkeypatch.setattr(module, bound, 10)
    monkeypatch.setattr(stuck, "_EXHAUSTIVE_WORK", 10)
    findings = GAME.prove(quest(FORK, items=COIN))
    assert not findings.errors
    assert said(findings.warnings).startswith("Not proven")
    assert not any("no way to get stuck" in note for note in findings.notes)


@pytest.mark.parametrize(("shape", "dead_ends"), [("corridor", 0), ("some drops", 1), ("decoy doors", 20)])
def test_a_hundred_rooms_with_twenty_keys_in_the_open_are_proven(shape, dead_ends):
    findings = GAME.prove(load(big_quest(shape, keys_in_the_open=True, spends=True)))
    assert findings.notes[0].startswith("Proven: the quest can be won")
    assert [problem.cause[:22] for problem in findings.warnings] == ["A player can get stuck"] * dead_ends


def test_a_fight_that_leaves_too_little_health_for_the_next_is_a_dead_end():
    rooms = {"hall": {"west": "den", "east": "yard"}, "den": {"east": "hall"}, "yard": {"east": "end"}, "end": {}}
    monsters = {"rat": {"in": "den", "hp": 3}, "ogre": {"in": "yard", "hp": 4, "guards": "east"}}
    tables = {"monsters": monsters, "player": {"hp": 6, "damage": 1}}
    (warning,) = GAME.prove(quest(rooms, **tables)).warnings
    assert "with 3 HP, they are too weak for the fights ahead. The commands that lead there: west, fight." in (
        warning.advice
    )
    rooms["yard"]["west"] = "hall"
    assert not GAME.prove(quest(rooms, items={"well": {"in": "hall", "fixed": True, "heals": 1}}, **tables)).warnings


def test_a_weapon_left_behind_is_named(monkeypatch):
    world = gauntlet(hp=6, axe={"in": "hall", "damage": 3})
    assert "without the axe, they cannot win: with 3 HP" in said(GAME.prove(world).warnings)
    monkeypatch.setattr(stuck, "_EXHAUSTIVE_WORK", 10)
    assert "Not proven: that there is no way to get stuck for good. A player may be left too weak" in said(
        GAME.prove(world).warnings
    )


def test_a_hazard_in_the_goal_is_named():
    hazards = {"bats": {"in": "end", "warning": "Hm.", "text": "Oh.", "to": "hall"}}
    assert "The hazard “bats” carries off whoever enters “end”." in said(GAME.prove(quest(hazards=hazards)).errors)


def test_the_commands_to_a_dead_end_do_not_walk_past_a_guard():
    monsters = {"rat": {"in": "hall", "hp": 1, "guards": "east"}}
    rooms = {"hall": {"east": FORK["hall"]["west"], "up": FORK["hall"]["east"]}, "fair": {"west": "hall"}, "end": {}}
    world = quest(rooms, items={"coin": {}}, monsters=monsters, player={"carrying": "coin"})
    assert GAME.prove(world).warnings[0].fix == "The commands that lead there: use coin on east."
