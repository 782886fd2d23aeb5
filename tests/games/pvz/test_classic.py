from collections import Counter

import msgspec
import pytest

from bot.engine import Direction, Refused
from bot.games.pvz.classic import Pvz
from bot.games.pvz.siege.game import Siege
from bot.games.pvz.state import Zombie
from tests.games.pvz.player import Player
from tests.games.worlds import corridor, corridor_exits, world_of
from tests.support.catalog import bundled_world

STREET = corridor(2)
both_modes = pytest.mark.parametrize("game", [Pvz(), Siege()], ids=["classic", "siege"])


def classic(role="Peashooter", seed=0):
    return Player(Pvz(), STREET, role, seed)


def facing(kind="Imp", hp=100, role="Peashooter", seed=0):
    return classic(role, seed).rig(zombie=Zombie(kind, hp, hp))


def assert_equally_likely(results, expected):
    counts = Counter(results)
    assert set(counts) == set(expected)
    mean = counts.total() / len(counts)
    assert all(abs(count - mean) < 4 * mean**0.5 for count in counts.values()), counts


@pytest.mark.parametrize(
    ("role", "hp", "specials"),
    [("Peashooter", "10", "3"), ("Chomper", "12", "3"), ("Sunflower", "15", "3"), ("No Class", "10", "0")],
)
def test_each_class_starts_in_room_0_with_its_figures(role, hp, specials):
    player = classic(role)
    assert player.scene.title == "Room 0"
    assert player.card.items() >= {"HP": hp, "Rests": "1", "Specials": specials, "Exits": "East"}.items()


@both_modes
@pytest.mark.parametrize(
    ("line", "role"),
    [
        ("pick chomper", "Chomper"),
        ("SUNFLOWER", "Sunflower"),
        ("pea shooter", "Peashooter"),
        ("2", "Chomper"),
        ("no class", "No Class"),
        ("none", "No Class"),
        ("pick none", "No Class"),
    ],
)
def test_a_class_picked_later_gives_the_same_game(game, line, role):
    picked, given = Player(game, corridor(12), "").type(line), Player(game, corridor(12), role)
    assert (picked.state, picked.events) == (given.state, given.events)


@pytest.mark.parametrize("line", ["e", "attack", "rest", "pick cactus", "5", "shoot none"])
def test_nothing_happens_before_a_class_is_picked(line):
    player = classic(role="")
    assert player.enabled == ["Peashooter", "Chomper", "Sunflower", "No Class"] == list(player.card)
    with pytest.raises(Refused, match="Peashooter, Chomper, Sunflower or No Class"):
        player.type(line)


@pytest.mark.parametrize("lines", [(), ("e",), ("e", "w")], ids=["first", "next", "coming back"])
def test_each_entry_rolls_one_of_four(lines):
    met, entrances = [], set()
    for seed in range(2000):
        player = classic(seed=seed)
        for line in lines:
            player.type(line)
        met.append(player.card.get("Zombie"))
        entrances.add(player.game.narrate(STREET, player.events, "Fern")[-1])
    assert_equally_likely(met, ["Buckethead, 7 HP", "Engineer, 5 HP", "Imp, 10 HP", None])
    assert len(entrances) == 4
    assert "It is peaceful here." in entrances


@pytest.mark.parametrize(
    ("role", "line", "low", "high"),
    [
        *((role, "attack", 1, 6) for role in Pvz.about.roles),
        ("Peashooter", "attack special", 3, 12),
        ("Chomper", "attack SPECIAL", 2, 12),
        ("Sunflower", "special", 1, 8),
    ],
)
def test_damage_is_even_over_its_range(role, line, low, high):
    dealt = [100 - facing(role=role, seed=seed).type(line).state.zombie.hp for seed in range(1500)]
    assert_equally_likely(dealt, range(low, high + 1))


@pytest.mark.parametrize(("kind", "special"), [("Engineer", 2), ("Buckethead", 1), ("Imp", 4)])
def test_a_zombie_uses_its_special_one_time_in_four(kind, special):
    rounds = [facing(kind, seed=seed).type("attack") for seed in range(3000)]
    blows = Counter((bool(player.events[0].taken.attack), 10 - player.state.plant.hp) for player in rounds)
    assert set(blows) == {(False, 1), (True, special)}
    assert blows[True, special] / 3000 == pytest.approx(0.25, abs=0.03)


def test_a_round_tells_each_blow_and_both_healths():
    player = facing(hp=20).type("attack special")
    foe, hp = player.state.zombie.hp, player.state.plant.hp
    assert f"Fern hits with a gatling burst for {20 - foe}, leaving the Imp on {foe} HP." in player.told
    assert f"for {10 - hp}, leaving Fern on {hp} HP." in player.told
    assert player.card["Specials"] == "2"


def test_a_zombie_can_be_passed_until_the_first_blow():
    assert "slips past the Imp" in facing().type("e").told
    player = facing().type("attack")
    assert player.enabled == ["Attack", "Special"]
    with pytest.raises(Refused, match=r"no leaving.*You can attack or attack special"):
        player.type("e")


def test_a_felled_zombie_still_strikes_and_leaves_the_room_peaceful():
    player = facing("Buckethead", hp=1).type("attack")
    assert player.card["HP"] == "9"
    assert "Zombie" not in player.card
    assert player.enabled == ["East", "Rest"]


def test_both_can_fall():
    player = facing(hp=1).rig_plant(hp=1).type("attack")
    assert (player.ending.won, player.ending.cause) == (False, "Felled by the Imp.")
    assert player.game.score(STREET, player.state) == 1
    assert (player.card["HP"], player.enabled) == ("0", [])


def test_a_rest_gives_10_hp_with_no_cap_and_refills_the_specials():
    player = classic().rig(zombie=None).rig_plant(specials=0).type("rest")
    assert player.card.items() >= {"HP": "20", "Rests": "0", "Specials": "3"}.items()


@pytest.mark.parametrize(
    ("player", "line", "reason"),
    [
        (facing(), "rest", "cannot rest with the Imp here"),
        (classic().rig(zombie=None).rig_plant(rests=0), "rest", "no rests left"),
        (classic().rig(zombie=None), "attack", "no zombie here"),
        (facing().rig_plant(specials=0), "attack special", "no specials left"),
        (facing(role="No Class"), "attack special", "No Class has no special"),
        (facing(), "attack wildly", "attack wildly"),
        (facing(), "shoot 7", "shoot 7"),
        (facing(), "guard", "guard"),
        (facing(), "n", "no way north"),
    ],
)
def test_a_refusal_says_why_and_what_is_possible(player, line, reason):
    with pytest.raises(Refused, match=f"{reason}.*You can .*go east"):
        player.type(line)


def test_every_third_zombie_is_a_level_which_changes_no_roll():
    novice, veteran = facing(hp=1).type("attack"), facing(hp=1).rig_plant(defeated=5).type("attack")
    assert novice.events[0] == veteran.events[0]
    assert (novice.stats["Level"], veteran.stats["Level"], veteran.stats["Zombies defeated"]) == ("1", "3", "6")
    assert "level 3" in veteran.told
    assert list(novice.stats) == ["Class", "Level", "HP", "Rests", "Specials", "Zombies defeated"]


def test_a_save_does_not_grow_with_the_game():
    player = classic()
    for _ in range(2000):
        player.type("e").type("w")
    assert len(msgspec.json.encode(player.state)) < 300


@both_modes
def test_buttons_keep_their_places_in_four_rows_with_all_twelve_directions(game):
    player = Player(game, world_of(dict.fromkeys(Direction, 1), *corridor_exits(12)[1:]))
    layouts = set()
    while not player.ending:
        assert len(player.scene.rows) == 4
        if "Choose a perk" not in player.card:
            layouts.add(tuple(button.label for row in player.scene.rows for button in row))
        player.type("attack" if "Zombie" in player.card else player.enabled[-1])
    assert len(layouts) == 1


@both_modes
def test_a_quest_is_no_battlefield(game):
    with pytest.raises(Refused, match="Play it as a quest"):
        Player(game, bundled_world("tutorial"))


def test_the_rooms_prose_is_left_out_of_a_fights_rounds():
    player = Player(Pvz(), bundled_world("town")).rig(zombie=Zombie("Imp", 10, 10)).rig_plant(hp=99)
    prose = player.scene.text
    assert prose
    assert player.type("attack").scene.text == ""
    while player.state.zombie:
        player.type("attack")
    assert player.scene.text == prose
