import pytest

from bot.engine import Dice, Direction, Mark, Refused, Sight
from bot.games.pvz.siege.balance import HABITS, PERKS, TOP_LEVEL, Move
from bot.games.pvz.siege.game import Siege
from bot.games.pvz.siege.state import Found
from bot.games.pvz.state import Zombie
from tests.games.pvz.player import Player
from tests.games.worlds import corridor, corridor_exits, world_of
from tests.support.catalog import bundled_world
from tests.support.siege_players import GoodPlayer, random_player, simulate, win_rate

TOWN = bundled_world("town")


def siege(role="Peashooter", seed=0):
    return Player(Siege(), TOWN, role, seed)


def facing(move, hp=50, kind="Imp", role="Peashooter", seed=0, perks=()):
    player = siege(role, seed).rig_plant(hp=40, full_hp=40)
    return player.rig(zombie=Zombie(kind, hp, 60, engaged=True), next_move=move, perks=perks)


def travel(player, *lines):
    """Walk on with a plant too hardy to lose, and return all that happened."""
    events = []
    for line in lines:
        events += player.rig_plant(hp=1000).type(line).events
        while not player.ending and (player.state.zombie or player.state.offer):
            events += player.type("1" if player.state.offer else "attack").events
    return events


def marks(player, sight=Sight.KNOWN):
    return player.game.chart(TOWN, player.state, (), sight).marks


@pytest.mark.parametrize("line", ["attack", "guard"])
def test_the_rooms_prose_is_shown_before_a_fight_and_after_it_but_not_in_its_rounds(line):
    player, prose = facing(Move.BITE), TOWN.rooms[TOWN.start].text
    assert player.scene.text == prose
    assert player.type(line).scene.text == ""
    travel(player, "attack")
    assert player.scene.text == prose


@pytest.mark.parametrize("move", Move)
@pytest.mark.parametrize("perks", [(), ("Sharp Leaves", "Overripe", "Thick Bark")])
def test_the_card_shows_exactly_what_a_round_will_do(move, perks):
    card = facing(move, perks=perks).card
    for line, label in (("attack", "Attack"), ("attack special", "Special")):
        rounds = [facing(move, seed=seed, perks=perks).type(line) for seed in range(120)]
        dealt = [player.events[0].blow.damage for player in rounds]
        assert f"{label} deals {min(dealt)}–{max(dealt)}" in card["Your move"]
        (taken,) = {40 - player.state.plant.hp for player in rounds}
        assert f"for {taken}" in card["Next move"] if taken else move in (Move.REEL, Move.REPAIR)
    guarded = 40 - facing(move, perks=perks).type("guard").state.plant.hp
    assert card["Your move"].endswith(f"Guard takes {guarded}") == bool(taken)


def test_a_zombie_felled_first_makes_no_move():
    assert facing(Move.HEAVY, hp=1).type("attack").card["HP"] == "40"


def test_guarding_a_heavy_blow_takes_a_third_and_opens_a_double_hit():
    assert facing(Move.HEAVY).type("attack").card["HP"] == "31"
    player = facing(Move.HEAVY).type("guard")
    assert "reeling" in player.card["Next move"]
    assert player.card["Your move"].startswith("Attack deals 4–14")
    assert player.type("attack").card["HP"] == "37"


def test_cover_halves_only_normal_attacks():
    open_ground, covered = (facing(move).card["Your move"].split(" · ") for move in (Move.BITE, Move.HUNKER))
    assert (open_ground[0], covered[0]) == ("Attack deals 2–7", "Attack deals 1–4")
    assert open_ground[1] == covered[1]


def test_only_a_special_interrupts_a_repair():
    for line, repaired in (("attack", 5), ("attack special", 0)):
        player = facing(Move.REPAIR).type(line)
        assert player.state.zombie.hp == player.events[0].blow.hp_left + repaired
    assert facing(Move.REPAIR, hp=58).type("guard").state.zombie.hp == 60


def test_only_a_guard_stops_a_snatch():
    assert facing(Move.SNATCH).type("attack").card["Specials"] == "2"
    assert facing(Move.SNATCH).type("guard").card["Specials"] == "3"
    assert facing(Move.SNATCH).rig_plant(specials=1).type("special").card["Specials"] == "0"


def test_a_snatch_with_nothing_to_steal_is_shown_as_a_bite():
    assert facing(Move.SNATCH, role="No Class").card["Next move"] == "A bite for 3."


def test_a_zombie_cannot_be_passed():
    player = facing(Move.BITE)
    assert player.enabled == ["Attack", "Special", "Guard"]
    with pytest.raises(Refused, match="attack, attack special or guard"):
        player.type("e")


@pytest.mark.parametrize("kind", HABITS)
def test_no_perks_let_a_fight_be_stalled(kind):
    player = facing(Move.BITE, kind=kind, perks=tuple(set(PERKS) - {"Thorns"}))
    for _ in range(200):
        if not player.ending:
            player.type("guard")
    assert player.ending.cause.startswith(f"Felled by the {kind}. The Mayor was ")


@pytest.mark.parametrize("line", ["2", "{}", "perk {}", "pick {}"])
def test_a_level_offers_three_perks_and_waits_for_a_choice(line):
    player = facing(Move.BITE, hp=1).rig_plant(defeated=1).type("attack")
    offer = player.enabled
    assert len(offer) == 3
    assert all(PERKS[name].text in player.card["Choose a perk"] for name in offer)
    with pytest.raises(Refused, match=f"Choose a perk first: {offer[0]}"):
        player.type("e")
    assert player.type(line.format(offer[1].upper())).card["Perks"] == offer[1]
    assert "East" in player.enabled


@pytest.mark.parametrize("name", PERKS)
def test_every_perk_helps_in_a_fight(name):
    def outcome(player):
        player.rig_plant(specials=player.state.plant.specials - 3)
        player.rig(zombie=Zombie("Imp", 90, 90), next_move=Move.HEAVY).type("guard").type("attack")
        player.rig_plant(specials=player.state.plant.specials + 1).rig(next_move=Move.BITE).type("special")
        dealt = 90 - player.state.zombie.hp
        plant = player.rig(zombie=Zombie("Imp", 1, 1)).type("attack").state.plant
        return dealt, plant.hp, plant.specials, plant.rests

    without, taken = outcome(siege()), outcome(siege().rig(offer=(name,)).type(name))
    assert sorted(mine - plain for mine, plain in zip(taken, without, strict=True))[:3] == [0, 0, 0]
    assert sum(taken) > sum(without)


def test_no_class_is_never_given_specials_or_their_perks():
    for outcome in simulate(TOWN, "No Class", GoodPlayer(explores_until=99), 20):
        run = outcome.run
        assert run.plant.specials == 0
        assert not any(PERKS[name].needs_special for name in run.perks)
        assert len(set(run.perks)) == len(run.perks) < TOP_LEVEL


def test_zombies_grow_tougher_with_each_defeat():
    first, later = (
        siege().rig_plant(defeated=count).rig(dice=Dice("3")).type("e").rig(next_move=Move.BITE) for count in (0, 8)
    )
    assert later.state.zombie.hp == first.state.zombie.hp + 16
    assert (first.card["Next move"], later.card["Next move"]) == ("A bite for 3.", "A bite for 5.")


@pytest.mark.parametrize("seed", range(8))
def test_a_side_room_gives_supplies_once_and_a_cleared_room_stays_clear(seed):
    player = siege(seed=seed)
    assert sum(isinstance(event, Found) for event in travel(player, "e", "n")) == 1
    assert "did not come this way" in player.card["Tracks"]
    cleared = player.state
    assert player.type("s").type("n").state == cleared


def test_a_map_with_few_side_rooms_starts_with_a_hamper():
    assert "a hamper left by the neighbours, and gains 40 HP" in Player(Siege(), corridor(12)).told
    assert "hamper" not in siege().told


def test_a_rest_refills_the_specials_and_takes_none_away():
    assert [siege().rig_plant(specials=held).type("rest").card["Specials"] for held in (0, 5)] == ["3", "5"]


def test_the_tracks_lead_to_the_boss_whose_fall_wins():
    player = siege()
    lair = {len(TOWN.rooms) - 1: (Mark.BOSS,)}
    assert player.card["Tracks"] == "Huge footprints lead east. The Mayor is 11 moves away."
    assert marks(player, Sight.REVEALED) == lair
    while "footprints" in player.card["Tracks"]:
        assert marks(player) == {}
        travel(player, player.card["Tracks"].split()[3].rstrip("."))
    assert marks(player) == lair
    assert "one move south" in player.card["Tracks"]
    travel(player, "s")
    assert (player.scene.title, player.ending.won, player.enabled) == ("The Under-Chamber", True, [])
    assert "lifted the siege" in player.told


@pytest.mark.parametrize(
    ("world", "reason"),
    [
        (corridor(2), "at least 12 rooms within reach, and this map has 2"),
        (corridor(42), "5 to 40 moves from the start, and here it is 41 moves"),
        (world_of(dict(zip(Direction, range(1, 13), strict=True)), *[{Direction.UP: 0}] * 12), "it is 1 move away"),
        (world_of({Direction.EAST: 1, Direction.DOWN: 12}, *corridor_exits(12)[1:], {}), "no way leads from room 12"),
    ],
)
def test_a_map_with_no_room_for_a_run_says_why(world, reason):
    assert reason in Siege().unsuited(world)
    with pytest.raises(Refused, match=reason):
        Player(Siege(), world)


@pytest.mark.parametrize(
    "world", [corridor(12), corridor(41), bundled_world("cavern")], ids=["short", "long", "cavern"]
)
def test_other_maps_can_be_won(world):
    assert win_rate(simulate(world, "No Class", GoodPlayer(), 60)) > 0.1


def test_skill_decides_a_siege():
    """A coarse guard against a broken figure; the benchmark measures the balance."""
    assert 0.15 < win_rate(simulate(TOWN, "No Class", GoodPlayer(), 100)) < 0.7
    assert win_rate(simulate(TOWN, "No Class", random_player(), 60)) < 0.15
