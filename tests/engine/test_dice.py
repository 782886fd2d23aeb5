from collections import Counter
from hashlib import blake2b

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import Dice


def rolls(dice, sides, count):
    results = []
    for _ in range(count):
        roll, dice = dice.below(sides)
        results.append(roll)
    return results


def test_known_rolls_never_change():
    """Every saved game and shared seed depends on these."""
    assert rolls(Dice("1"), 6, 8) == [1, 1, 3, 5, 2, 0, 3, 5]
    assert rolls(Dice("lamp"), 1000, 4) == [724, 174, 17, 326]
    assert Dice("1").sample("abcdefg", 3) == (["g", "b", "d"], Dice("1", 3))


def test_a_roll_is_the_hash_of_the_seed_and_the_count():
    digest = blake2b(b"lamp:7", digest_size=16).hexdigest()
    assert Dice("lamp", 7).below(1000) == (int(digest, 16) % 1000, Dice("lamp", 8))


def test_every_side_is_equally_likely():
    counts = Counter(rolls(Dice("fair"), 6, 12_000))
    assert sorted(counts) == [0, 1, 2, 3, 4, 5]
    assert all(1850 < count < 2150 for count in counts.values())


def test_between_includes_both_ends():
    assert {Dice(str(seed)).between(2, 4)[0] for seed in range(100)} == {2, 3, 4}


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.integers().map(str), st.integers(0, 10))
def test_a_sample_repeats_nothing(seed, count):
    chosen, _ = Dice(seed).sample(range(10), count)
    assert len(set(chosen)) == count
    assert set(chosen) <= set(range(10))
