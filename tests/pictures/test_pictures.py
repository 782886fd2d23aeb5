from io import BytesIO
from itertools import combinations
from random import Random

import pytest
from cachetools import LRUCache
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageFilter

from bot.engine import Chart, Direction, Grade, Grid, Leg, Mark, Room, World
from bot.games.wumpus.coach import charts as wumpus
from bot.pictures import draw, fonts, render, sprites, symbols
from bot.pictures.alt_text import describe
from bot.pictures.canvas import Canvas
from bot.pictures.edges import EdgesKey, Stub, build_edges
from bot.pictures.fonts import drawable, fitted, width
from bot.pictures.geometry import STEPS, Bounds, cross, paced
from bot.pictures.layout import lay_out
from bot.pictures.review_arrows import arrows
from bot.pictures.viewport import LONGEST_SIDE, MAX_PIXELS, Viewport
from bot.pictures.visibility import Visibility
from tests.support.catalog import BUNDLED_WORLDS, bundled_world
from tests.support.harness import upload
from tests.support.workers import rendered

pytestmark = pytest.mark.slow

N, NE, E, SE, S, SW, W, NW, UP, DOWN, IN, OUT = Direction
MARKS = (*(it for it in vars(wumpus).values() if isinstance(it, Mark)), Mark.SAFE, Mark.BOSS, Mark.DANGER)


def world_of(*exits, format="rooms", grid=None):
    rooms = tuple(Room(str(n), f"Room {n}", "", ways) for n, ways in enumerate(exits))
    return World(format, rooms, 0, grid=grid)


def cavern_of(tunnels):
    exits = [{} for _ in range(1 + max(map(max, tunnels)))]
    for a, b in tunnels:
        exits[a][list(Direction)[len(exits[a])]] = b
        exits[b][list(Direction)[len(exits[b])]] = a
    return world_of(*exits, format="adjacency")


def torus(side):
    def ways(x, y):
        return {way: int((y + STEPS[way].imag) % side * side + (x + STEPS[way].real) % side) for way in (N, E, S, W)}

    return world_of(*(ways(x, y) for y in range(side) for x in range(side)), format="grid", grid=Grid(side, side, True))


def corridor(length):
    return world_of(*({way: to for way, to in ((W, n - 1), (E, n + 1)) if 0 <= to < length} for n in range(length)))


def whole(world, **more):
    return Chart(**{"world": world, "here": 0, "visited": frozenset({0}), "whole": True} | more)


def build(chart, poster=False):
    known = Visibility(chart)
    view = Viewport(chart, known, lay_out(chart.world, chart.numbered), poster)
    return view, build_edges(EdgesKey.of(chart, known, view))


def size_of(png):
    image = Image.open(BytesIO(png))
    assert image.format == "PNG"
    return image.size


@st.composite
def charts(draw):
    room = st.integers(0, (rooms := draw(st.integers(1, 12))) - 1)
    direction = st.sampled_from(Direction)
    exits = [draw(st.dictionaries(direction, room, max_size=5)) for _ in range(rooms)]
    for origin, way, target in draw(st.lists(st.tuples(room, direction, room), max_size=12)):
        exits[origin][way], exits[target][way.opposite] = target, origin
    world = world_of(*exits, format=draw(st.sampled_from(["rooms", "caves"])))
    return Chart(
        world=replace(world, rooms=tuple(replace(each, name=draw(st.text(max_size=30))) for each in world.rooms)),
        here=draw(room),
        visited=draw(st.frozensets(room)),
        whole=draw(st.booleans()),
        numbered=draw(st.booleans()),
        hidden_exits=draw(st.frozensets(st.tuples(room, direction), max_size=6)),
        marks=draw(st.dictionaries(room, st.lists(st.sampled_from(MARKS), max_size=4).map(tuple), max_size=4)),
        route=tuple(
            draw(
                st.lists(
                    st.builds(Leg, st.integers(1, 50), room, room, st.sampled_from(Grade), st.booleans()), max_size=4
                )
            )
        ),
    )


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", BUNDLED_WORLDS)
def test_every_bundled_map_is_drawn_with_lines_alone(name):
    chart = whole(bundled_world(name))
    view, lines = build(chart, poster=True)
    assert len(view.centres) == len(chart.world.rooms)
    assert {line.stub for line in lines} <= {None, Stub.NUMBER if name == "net" else Stub.WRAPS}
    assert min(size_of(draw(chart))) > 300


@quick(40)
@given(charts(), st.booleans())
def test_what_the_player_has_not_met_changes_neither_picture_nor_words(chart, poster):
    chart = replace(chart, whole=False)
    unmet = set(range(len(chart.world.rooms))) - chart.visited - {chart.here}
    rooms = tuple(
        replace(room, id="secret", name="Secret") if n in unmet else room for n, room in enumerate(chart.world.rooms)
    )
    other = replace(
        chart,
        world=replace(chart.world, rooms=rooms),
        marks=chart.marks | dict.fromkeys(unmet, (wumpus.WUMPUS,)),
        route=(*chart.route, *(Leg(99, chart.here, room, Grade.GAMBLE) for room in unmet)),
    )
    assert draw(other, poster) == draw(chart, poster)
    assert describe(other) == describe(chart)


@quick(100)
@given(charts())
def test_each_visible_exit_is_drawn_once_and_no_line_runs_through_a_room(chart):
    view, lines = build(chart, poster=True)
    rooms = chart.world.rooms
    exits = [(room, way) for room in view.centres for way in rooms[room].exits if (room, way) not in chart.hidden_exits]
    ports = [(port.room, port.direction) for line in lines for port in line.ports if port.direction]
    assert sorted(ports) == sorted(exits)
    for line in lines:
        if not line.stub:
            for port, other in (line.ports, line.ports[::-1]):
                assert not port.direction or rooms[port.room].exits[port.direction] == other.room
        assert {room for point in paced(line.path, 8) for room in view.rooms_at(point, -2)} <= {
            port.room for port in line.ports
        }


@quick(60)
@given(charts())
def test_rooms_keep_clear_of_each_other_and_keep_their_places(chart):
    everything, _ = build(replace(chart, whole=True), poster=True)
    assert all(list(everything.rooms_at(centre, 12)) == [room] for room, centre in everything.centres.items())
    assert all(abs(a - b) > 100 for a, b in combinations(everything.centres.values(), 2))
    assert build(chart)[0].centres.items() <= everything.centres.items()


def test_a_hidden_exit_leaves_no_trace():
    hidden = Chart(world=world_of({E: 1, N: 2, UP: 2}, {W: 0}, {S: 0}), here=0, visited=frozenset({0, 1}))
    hidden = replace(hidden, hidden_exits=frozenset({(0, N), (0, UP)}))
    absent = Chart(world=world_of({E: 1}, {W: 0}), here=0, visited=frozenset({0, 1}))
    assert (draw(hidden), describe(hidden)) == (draw(absent), describe(absent))


@pytest.mark.parametrize(
    "world",
    [
        world_of({E: 1, S: 3}, {W: 0, E: 2}, {W: 1, S: 4}, {N: 0, E: 4}, {N: 2, W: 3}),
        world_of({E: 1, S: 2}, {W: 0, S: 3}, {N: 0, E: 4}, {N: 1}, {W: 2}),
        world_of({NE: 1, SE: 2}, {SW: 0, S: 2}, {NW: 0, N: 1}),
    ],
    ids=["a loop with one long side", "two rooms that claim one cell", "a triangle"],
)
def test_corridors_stretch_so_that_exits_point_true(world):
    places = lay_out(world, numbered=False).places
    assert len(set(places)) == len(places)
    for origin, room in enumerate(world.rooms):
        for way, target in room.exits.items():
            lengths = (places[target] - places[origin]) / STEPS[way]
            assert lengths.imag == 0
            assert lengths.real >= 1


def test_a_bent_exit_leaves_each_room_on_the_side_that_it_names():
    _, (line,) = build(whole(world_of({E: 1}, {E: 0})))
    assert line.stub is None
    assert [port.heading for port in line.ports] == [1, 1]


def shuffled_dodecahedron(seed):
    names = Random(seed).sample(range(20), 20)
    tunnels = [pair for n in range(10) for pair in ((n, (n + 1) % 10), (n, n + 10), (n + 10, (n + 2) % 10 + 10))]
    return cavern_of([(names[a], names[b]) for a, b in tunnels])


def prism(sides):
    rims = [(n + shift, (n + 1) % sides + shift) for n in range(sides) for shift in (0, sides)]
    return cavern_of(rims + [(n, n + sides) for n in range(sides)])


@pytest.mark.parametrize(
    "make",
    [
        lambda: bundled_world("cavern"),
        lambda: bundled_world("beads"),
        lambda: shuffled_dodecahedron(1),
        lambda: shuffled_dodecahedron(2),
        lambda: prism(4),
        lambda: prism(10),
    ],
)
def test_a_flat_cavern_is_shown_whole_with_no_tunnels_crossing(make):
    chart = whole(make(), numbered=True)
    view, lines = build(chart)
    assert len(view.centres) == len(chart.world.rooms)
    assert not any(line.stub for line in lines)
    assert not any(cross(*a.path, *b.path) for a, b in combinations(lines, 2))


def test_the_ribbon_crosses_itself_only_at_its_twist():
    view, lines = build(whole(bundled_world("ribbon"), numbered=True))
    assert len(view.centres) == 21
    assert sum(cross(*a.path, *b.path) for a, b in combinations(lines, 2)) == 1


def test_a_tunnel_that_wraps_round_the_net_and_a_step_through_it_stop_at_the_edge():
    view, lines = build(whole(bundled_world("net"), numbered=True))
    numbered = {(line.ports[0].room, int(line.tag)): line.ports[0].heading for line in lines if line.stub}
    assert len(numbered) == 12
    assert all(numbered[target, origin] == pytest.approx(-heading) for (origin, target), heading in numbered.items())
    (arrow,) = arrows([Leg(1, 1, 20, Grade.SAFE)], view, numbered)
    assert all(abs(point - view.centres[1]) < 100 and view.bounds.holds(point) for point in arrow.path)


def test_a_wrapping_grid_marks_its_edges_and_a_large_one_is_centred_on_the_player():
    _, lines = build(whole(torus(3)))
    assert sum(line.stub is Stub.WRAPS for line in lines) == 12
    view, _ = build(whole(torus(20)))
    assert view.centres[19].real < view.centres[0].real < view.centres[1].real


def test_a_large_map_shows_the_part_around_the_player():
    view, lines = build(whole(corridor(500), here=250))
    assert list(view.centres) == [248, 249, 250, 251, 252]
    assert sum(line.stub is Stub.BEYOND for line in lines) == 2


def test_a_poster_too_long_for_one_line_is_folded_within_the_limits():
    chart = whole(corridor(600))
    across, down = size_of(draw(chart, poster=True))
    assert len(build(chart, poster=True)[0].centres) == 600
    assert across * down <= MAX_PIXELS
    assert max(across, down) <= LONGEST_SIDE


@pytest.mark.parametrize("name", ["town", "net"])
def test_a_card_pasted_from_sprites_looks_as_if_drawn_whole(name, monkeypatch):
    chart = whole(bundled_world(name), numbered=name == "net", marks={n: (mark,) for n, mark in enumerate(MARKS)})
    pasted = Image.open(BytesIO(draw(chart))).convert("RGB")
    monkeypatch.setattr("bot.pictures.painter.SpritePage", Canvas)
    drawn = Image.open(BytesIO(draw(chart))).convert("RGB")
    blurred = (each.filter(ImageFilter.BoxBlur(3)) for each in (pasted, drawn))  # a sprite may lie a pixel off
    assert ImageChops.difference(*blurred).convert("L").getextrema()[1] < 64


def test_a_full_sprite_cache_stays_bounded_and_changes_no_picture(monkeypatch):
    chart = whole(bundled_world("town"))
    expected = draw(chart)
    monkeypatch.setattr(sprites, "CACHE", LRUCache(200_000, sprites.CACHE.getsizeof))
    assert draw(chart) == draw(chart) == expected
    assert 0 < sprites.CACHE.currsize <= 200_000


def test_maps_of_one_shape_do_not_share_their_cave_numbers():
    net = bundled_world("net")
    other = replace(net, rooms=tuple(replace(room, id=f"x{room.id}") for room in net.rooms))
    tags = [{line.tag for line in build(whole(world, numbered=True))[1] if line.stub} for world in (net, other)]
    assert {f"x{tag}" for tag in tags[0]} == tags[1]


def test_a_cards_picture_is_small_and_its_alt_text_says_what_is_left_out():
    drawn = render(whole(bundled_world("cavern"), numbered=True, marks={20: (wumpus.PIT,)}), False, True, b"")
    assert len(drawn.png) < 25_000
    assert len(drawn.words) <= 1024
    assert "Cave 20, marked pit." in drawn.words
    assert drawn.words.endswith("caves farther away.")


def test_marks_and_grades_differ_without_colour():
    def in_black_and_white(paint):
        canvas = Canvas(Bounds(-30 - 30j, 30 + 30j), 1, symbols.NIGHT, symbols.PALETTE)
        paint(canvas)
        return Image.open(BytesIO(canvas.png())).convert("L").point(lambda grey: grey > 100).tobytes()

    signs = [in_black_and_white(lambda canvas, mark=mark: symbols.mark(canvas, 0j, mark)) for mark in MARKS]
    signs += (in_black_and_white(lambda canvas, grade=grade: symbols.step(canvas, 0j, grade, "1")) for grade in Grade)
    assert all(sum(a != b for a, b in zip(*pair, strict=True)) > 40 for pair in combinations(signs, 2))


def test_every_mark_and_step_reaches_the_picture():
    chart = whole(world_of({E: 1}, {W: 0}), numbered=True)
    variants = [replace(chart, marks={room: (mark,)}) for mark in MARKS for room in (0, 1)]
    variants += (replace(chart, route=(Leg(1, 0, 1, grade, shot),)) for grade in Grade for shot in (False, True))
    assert len({draw(variant) for variant in (chart, *variants)}) == len(variants) + 1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Café Zürich 🍰", "Café Zürich"),
        ("Straße — øst", "Straße — øst"),
        ("Тёмный зал 2", "Тёмный зал 2"),
        ("Σπήλαιο", "Σπήλαιο"),
        ("\U00013000\U00016e40", ""),
        ("🔥", ""),
    ],
)
def test_only_letters_that_the_font_has_are_written(name, written):
    assert drawable(name) == written


@quick(60)
@given(st.text("Wil -/", max_size=120))
def test_any_name_fits_its_box(name):
    lines, size = fitted(drawable(name), 120 + 70j, (26, 18))
    assert len(lines) * size <= 70
    assert all(width(line, size) <= 120 for line in lines)


def test_words_start_where_the_player_stands():
    world = world_of({E: 1, N: 3, UP: 3}, {W: 0, S: 2, IN: 1}, {}, {})
    assert describe(Chart(world=world, here=1, visited=frozenset({0, 1, 2}))).splitlines() == [
        "You are here: Room 1. Exits: south to Room 2 (one way); west to Room 0; in loops back.",
        "Room 0. Exits: east to Room 1; north and up unexplored.",
        "Room 2. Exits: none.",
    ]


def test_words_tell_a_hunt_with_its_route_and_marks_first():
    marks = {2: (wumpus.WUMPUS, wumpus.PIT)}
    chart = whole(corridor(3), numbered=True, marks=marks, route=(Leg(1, 0, 1, Grade.NEEDLESS, shot=True),))
    assert describe(replace(chart, visited=frozenset({0, 1}))).splitlines() == [
        "You are here: cave 0. Exits: east to cave 1.",
        "Step 1: shot from cave 0 into cave 1, a needless risk.",
        "Cave 2, marked Wumpus and pit. Exits: west to cave 1.",
        "Cave 1, visited. Exits: east to cave 2; west to cave 0.",
    ]


def test_words_tell_namesakes_apart():
    world = World("rooms", (Room("a", "Maze", "", {E: 1}), Room("b", "Maze", "", {W: 0})), 0)
    assert describe(whole(world)).startswith("You are here: Maze (a). Exits: east to Maze (b).")


def test_words_for_a_huge_map_are_bounded_and_keep_far_marks():
    lines = describe(whole(corridor(10_000), marks={9_999: (Mark.BOSS,)})).splitlines()
    assert lines[1].startswith("Room 9999, marked boss.")
    assert lines[100:] == ["Left out: 9,900 rooms farther away."]


async def test_a_name_that_no_font_has_is_numbered_with_a_key_and_the_author_is_told(harness):
    admin, name = harness.player(is_admin=True), "\U00013000\U00016e40"
    loaded = await upload(admin, "far.txt", f"0|Двор|Mud.|1|-1|-1|-1|\n1|{name}|Dry.|-1|-1|0|-1|\n")
    assert "No font here can write 1 name" in loaded.text
    assert [(field.name, field.value) for field in (await rendered(loaded)).embed.fields] == [
        ("Key", f"Room 1: {name}")
    ]


def test_the_font_that_a_setting_names_comes_before_the_systems(monkeypatch):
    monkeypatch.setenv("PICTURE_FONT", "chosen.ttf")
    monkeypatch.setattr(fonts, "_has", lambda path, letter: path != fonts._PACKAGED)
    assert fonts._font_for(frozenset("\U00016e41")) == "chosen.ttf"
