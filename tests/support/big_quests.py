"""Writes large quests in shapes that are hard to prove."""

from random import Random

from tests.support.small_quests import toml

ROOMS, KEYS, TRINKETS = 100, 20, 30
SHAPES = ("corridor", "grid", "doors from one hall", "some drops", "all drops", "decoy doors", "any order")


def big_quest(shape: str, keys_in_the_open: bool, spends: bool) -> str:
    """A row of rooms, with a locked door after every fifth, which each shape then adds to or takes from."""
    chance = Random(1)
    exits: list[dict[str, str]] = [{} for _ in range(ROOMS)]

    def door(target: int, key: int) -> str:
        return f'{{ to = "r{target}", needs = "k{key}", spends = {str(spends).lower()} }}'

    for room in range(ROOMS - 1):
        exits[room]["east"] = door(room + 1, room // 5) if room % 5 == 3 else f'"r{room + 1}"'
        if shape != "all drops" and (shape != "some drops" or room % 20 != 10):
            exits[room + 1]["west"] = f'"r{room}"'
        if shape == "grid" and room >= 10:
            exits[room]["north"] = f'"r{room - 10}"'
        if shape == "decoy doors" and room % 5 == 1:
            exits[room]["up"] = door(room - 1, room // 5)
        if shape in ("doors from one hall", "any order") and room % 5 == 3:  # side rooms, passed by a way round
            exits[room]["north"] = f'"r{min(room + 2, ROOMS - 1)}"'
            exits[min(room + 2, ROOMS - 1)]["south"] = f'"r{room}"'
        if shape == "any order":
            exits[room]["down"] = door(chance.randrange(ROOMS), chance.randrange(KEYS))
    places = {f"k{key}": 0 if keys_in_the_open else key * 5 + chance.randrange(4) for key in range(KEYS)}
    places |= {f"t{trinket}": chance.randrange(ROOMS - 1) for trinket in range(TRINKETS)}
    holding = [f"k{key}" for key in range(KEYS)] if shape == "doors from one hall" and not spends else []
    lines = ['title = "Big"', 'start = "r0"', f'goal = {{ reach = "r{ROOMS - 1}", holding = {holding} }}']
    lines += [f"rooms.r{room}.exits.{way} = {to}" for room, ways in enumerate(exits) for way, to in ways.items()]
    lines += [
        f'rooms.r{ROOMS - 1}.text = "The end."',
        *(f'items.{item}.in = "r{room}"' for item, room in places.items()),
    ]
    return "\n".join(lines)


def _in_a_row(rooms: int, **tables: object) -> str:
    row = {
        f"r{room}": {"exits": {"west": f"r{max(0, room - 1)}", "east": f"r{min(rooms - 1, room + 1)}"}}
        for room in range(rooms)
    }
    return toml({"title": "Row", "start": "r0", "rooms": row, **tables})


def quiz(questions: int, rooms: int) -> str:
    """One try at each question, and three in five to pass."""
    riddle = {"question": "?", "answer": "yes", "tries": 1, "adds": {"marks": 1}}
    riddles = {f"q{number}": riddle | {"in": f"r{number % rooms}"} for number in range(questions)}
    return _in_a_row(rooms, counters={"marks": 0}, riddles=riddles, goal={"needs": f"marks >= {questions * 3 // 5}"})


def tokens(wanted: int, hidden: int) -> str:
    items = {f"t{number}": {"in": f"r{number}", "adds": {"tokens": 1}} for number in range(hidden)}
    return _in_a_row(hidden, counters={"tokens": 0}, items=items, goal={"needs": f"tokens >= {wanted}"})


def shop(wares: int, wages: bool) -> str:
    """There is money for half of the wares, unless more can be earned, and two of them are needed."""
    items = {f"w{number}": {"in": "r1", "adds": {"coins": -2}} for number in range(wares)}
    work = {"say": "Work", "reply": "Paid.", "adds": {"coins": 1}, "once": not wages}
    people = {"boss": {"in": "r0", "topics": [work]}}
    return _in_a_row(2, counters={"coins": wares}, items=items, characters=people, goal={"holding": ["w0", "w1"]})
