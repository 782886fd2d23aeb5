from collections import Counter

import pytest

from bot.engine import Refused
from bot.games.wumpus.events import Eaten, Fell, Sensed, Snatched, Startled
from tests.games.wumpus.hunter import CAVERN, Hunter, staged

SEEDS = range(2000)


def shares(outcomes):
    counts = Counter(outcomes)
    return {outcome: count / counts.total() for outcome, count in counts.items()}


def evenly(outcomes):
    return pytest.approx(dict.fromkeys(outcomes, 1 / len(outcomes)), rel=0.3 if len(outcomes) > 4 else 0.1)


def test_the_standard_cavern_is_a_dodecahedron_behind_a_one_way_entrance():
    tunnels = CAVERN.neighbours
    assert [room.id for room in CAVERN.rooms] == [str(number) for number in range(21)]
    assert CAVERN.rooms[0].exits == {"south": 1}
    assert CAVERN.rooms[1].exits == {"south": 8, "east": 2, "west": 5}
    for cave in range(1, 21):
        assert all(cave in tunnels[beyond] for beyond in tunnels[cave])
        assert Counter(CAVERN.distances(cave).values()) == {0: 1, 1: 3, 2: 6, 3: 6, 4: 3, 5: 1}


def test_no_description_sounds_like_a_warning():
    prose = " ".join(room.text for room in CAVERN.rooms).casefold()
    words = {word.strip(".,:;") for word in prose.split()}
    assert not words & {"stench", "smell", "smells", "draft", "draught", "breeze", "bat", "bats", "pit", "pits"}


def test_hazards_start_apart_and_evenly_beyond_the_first_cave():
    deals = [Hunter(seed).state for seed in SEEDS]
    assert all(len({deal.wumpus, *deal.pits, *deal.bats}) == 5 for deal in deals)
    assert shares(deal.wumpus for deal in deals) == evenly(range(2, 21))
    assert shares(cave for deal in deals for cave in deal.pits) == evenly(range(2, 21))
    assert shares(cave for deal in deals for cave in deal.bats) == evenly(range(2, 21))


def test_a_seed_deals_the_same_hazards_in_every_release():
    hunter = Hunter(7)
    secrets = {field.name: field.value for field in hunter.game.secrets(CAVERN, hunter.state)}
    assert secrets == {"Wumpus": "11", "Pits": "17, 20", "Bats": "12, 18"}


@pytest.mark.parametrize("line", ["s", "shoot 1"])
def test_each_action_burns_two_three_or_four_oil(line):
    assert shares(100 - staged(seed).do(line).state.oil for seed in SEEDS) == evenly((2, 3, 4))


def test_a_miss_moves_the_wumpus_three_times_in_four():
    after = [staged(seed, wumpus=2).do("s", "shoot 8") for seed in SEEDS]
    assert shares(hunter.state.wumpus for hunter in after) == evenly((2, 1, 3, 10))
    assert all(bool(hunter.ending) == (hunter.state.wumpus == 1) for hunter in after)
    assert {hunter.fields["Arrows"] for hunter in after} == {"4"}


def test_walking_in_on_the_wumpus_is_fatal_only_if_it_stays():
    after = [staged(seed, wumpus=2).do("s", 2) for seed in SEEDS]
    assert shares(hunter.state.wumpus for hunter in after) == evenly((2, 1, 3, 10))
    assert all(hunter.events[1] == (Eaten(2) if hunter.state.wumpus == 2 else Startled(2)) for hunter in after)


def test_arrival_meets_the_wumpus_before_a_pit_or_bats():
    in_a_pit = {tuple(staged(seed, wumpus=2, pits=(2, 16)).do("s", 2).events[1:]) for seed in range(40)}
    assert in_a_pit == {(Eaten(2),), (Startled(2), Fell(2))}
    with_bats = {tuple(map(type, staged(seed, wumpus=2, bats=(2, 19)).do("s", 2).events[1:3])) for seed in range(40)}
    assert with_bats == {(Eaten,), (Startled, Snatched)}


def test_bats_drop_the_hunter_anywhere_but_the_entrance_and_that_is_an_arrival():
    after = [staged(seed, bats=(2, 19)).do("s", 2) for seed in SEEDS]
    assert shares(hunter.events[1].dropped_in for hunter in after) == evenly(range(1, 21))
    met = {13: {Fell}, 16: {Fell}, 2: {Snatched}, 19: {Snatched}, 20: {Eaten, Startled}}
    for hunter in after:
        assert type(hunter.events[2]) in met.get(hunter.events[1].dropped_in, {Sensed})
        assert hunter.state.bats == (2, 19)
        assert hunter.state.oil == hunter.events[0].oil_left
        assert "(back)" not in hunter.fields["Exits"]


def test_each_kind_of_hazard_next_door_warns_once():
    assert "Warnings" not in staged().do("s").fields
    (draft,) = staged(pits=(2, 5)).do("s").fields["Warnings"].splitlines()
    assert "pit" in draft
    lines = staged(wumpus=8, pits=(2, 16), bats=(5, 19)).do("s").fields["Warnings"].splitlines()
    assert [[word for word in ("Wumpus", "pit", "bats") if word in line] for line in lines] == [
        ["Wumpus"],
        ["pit"],
        ["bats"],
    ]


def test_a_hit_wins_even_with_the_last_arrow_and_the_last_oil():
    assert staged(wumpus=2, cave=1, arrows=1, oil=1).do("shoot east").ending.won


@pytest.mark.parametrize(
    ("placed", "line", "cause"),
    [({"arrows": 1}, "shoot 2", "arrows"), ({"oil": 2}, "2", "oil"), ({"pits": (2, 3), "oil": 2}, "2", "pit")],
)
def test_each_loss_names_its_cause(placed, line, cause):
    hunter = staged(cave=1, **placed).do(line)
    assert not hunter.ending.won
    assert cause in hunter.ending.cause
    assert not any(button.enabled for row in hunter.scene.rows for button in row)
    with pytest.raises(Refused, match="over"):
        hunter.do("n")


@pytest.mark.parametrize("line", ["e", "EAST", "2", "move 02", "go cave 2"])
def test_a_tunnel_is_named_by_direction_or_number(line):
    assert staged().do("s", line).state.cave == 2


@pytest.mark.parametrize("line", ["n", "3", "1", "shoot 9", "shoot", "shoot ²", "attack", "move " + "9" * 150])
def test_illegal_input_says_what_is_possible(line):
    with pytest.raises(Refused, match=r"move or shoot east \(cave 2\), south \(cave 8\) or west \(cave 5\)"):
        staged().do("s", line)


def test_exits_mark_the_way_back_and_visited_caves():
    hunter = staged().do("s", 2, 10, 9, 8)
    assert hunter.fields["Exits"].splitlines() == ["North → 1 (visited)", "East → 9 (back)", "West → 7"]
    assert hunter.scene.title == "Cave 8"
