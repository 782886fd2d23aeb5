"""Starting, keeping and resuming games."""

import asyncio

import pytest

from bot.features.play import start
from bot.host.screen import Delivery
from tests.support.harness import fields, upload, words
from tests.support.workers import rendered


async def test_play_resumes_and_recalls_the_last_turns(harness):
    ada = harness.player("ada")
    first = await ada.play("explore")
    for direction in "nesw":
        await ada.type(direction)
    await ada.play("wumpus")
    await harness.restart()
    resumed = await ada.elsewhere(guild=None).play("explore")
    assert resumed.turn_ref.save == first.turn_ref.save
    assert [line.split()[2].strip(",") for line in resumed.happened] == ["east", "south", "west"]
    assert "Location" in fields(await ada.type("look"))


@pytest.mark.parametrize(
    "option", [{"new": True}, {"name": "Fern"}, {"role": "chomper"}, {"seed": 0}, {"mode": "classic"}], ids=str
)
async def test_these_options_start_another_game_and_keep_the_first(harness, option):
    ada = harness.player()
    first = await ada.play("pvz")
    assert (await ada.play("pvz", **option)).turn_ref.save != first.turn_ref.save
    assert (await ada.press(first, "Sunflower")).turn_ref.turn == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"game": "chess"}, "Choose wumpus"),
        ({"game": "explore", "mode": "fair"}, "Choose classic"),
        ({"game": "pvz", "role": "cactus"}, "Peashooter"),
        ({"game": "wumpus", "role": "chomper"}, "no classes"),
        ({"game": "wumpus", "map": "cavren"}, "Did you mean cavern?"),
        ({"game": "wumpus", "map": "nul\0"}, "or map called"),
        ({"game": "wumpus", "map": "street"}, "cannot be played on street"),
        ({"game": "explore", "name": "x" * 81}, "80 characters"),
        ({"game": "explore", "name": "\u200b"}, "visible"),
    ],
)
async def test_options_that_cannot_be_met_say_why_and_save_nothing(harness, options, advice):
    ada = harness.player()
    assert advice in words(await ada.play(**options))
    assert "none yet" in words(await ada.type("saves"))


@pytest.mark.parametrize(
    ("options", "field"), [({"mode": "fair"}, "Oil"), ({"role": "none"}, "HP"), ({"map": "moor"}, "Location")]
)
async def test_the_game_is_inferred_from_the_other_options(harness, options, field):
    assert field in fields(await harness.player().play(**options))


async def test_a_doubled_start_button_makes_one_game(harness):
    ada = harness.player()
    menu = await ada.play()
    first, second = await asyncio.gather(ada.press(menu, "Explore"), ada.press(menu, "Explore"))
    assert first.turn_ref == second.turn_ref


async def test_a_chosen_seed_repeats_and_a_secret_one_does_not(harness):
    async def hazards(**options):
        ada = harness.player()
        await ada.play("wumpus", **options)
        found = fields(await ada.type("cheat"))
        return tuple(found[name] for name in ("Wumpus", "Pits", "Bats"))

    assert await hazards(seed=7) == await hazards(seed=7)
    assert len({await hazards() for _ in range(4)}) > 1


async def test_the_log_pages_through_every_turn(harness):
    ada = harness.player()
    await ada.play("explore", map="planetoid")
    for _ in range(20):
        await ada.type("n")
    page = await ada.press(await ada.type("log"), "First")
    told = page.text.splitlines()
    for _ in range(2):
        page = await ada.press(page, "Next")
        told += page.text.splitlines()
    assert [line.partition(":")[0] for line in told] == [f"Turn {turn}" for turn in range(1, 21)]


async def test_a_long_room_is_paged_and_never_cut(harness):
    ada, text = harness.player(is_admin=True), " ".join(f"word{number}" for number in range(2000))
    await upload(ada, "long.txt", f"0|Hall|{text}|1|-1|-1|-1|\n1|Porch|Short.|-1|-1|0|-1|\n")
    pages = [await ada.play("explore", map="long")]
    while (page := await ada.press(pages[-1], "More")).text != pages[0].text:
        pages.append(page)
    assert " ".join(page.text for page in pages) == text


async def test_games_under_way_have_a_limit(harness, monkeypatch):
    monkeypatch.setattr(start, "MAX_UNFINISHED", 12)
    ada = harness.player()
    for _ in range(12):
        await ada.play("explore", new=True)
    assert "Delete one" in words(await ada.play("explore", new=True))
    assert (await ada.press(await ada.type("saves"), "Next")).text.count("\n") == 1


async def test_nobody_reaches_anothers_save_by_its_id(harness):
    ada, bo = harness.player(), harness.player()
    card = await ada.play("explore")
    listing = await ada.type("saves")
    assert (await bo.press(listing, "saves.resume")).turn_ref is None
    await bo.press(await ada.press(listing, "saves.ask"), "Confirm")
    assert (await ada.press(card, "North")).turn_ref.turn == 1


async def test_an_overlong_command_is_refused(harness):
    ada = harness.player()
    await ada.play("explore")
    assert "at most 200" in words(await ada.type("n" * 6000))


async def test_undo_goes_back_turn_by_turn(harness):
    ada = harness.player(is_admin=True)
    rooms = "".join(
        f'[rooms.r{n}]\nname = "Room {n}"\ntext = "."\nexits = {{ east = "r{(n + 1) % 4}" }}\n' for n in range(4)
    )
    await upload(ada, "row.toml", f'title = "Row"\nstart = "r0"\ngoal = {{ reach = "r3" }}\n{rooms}')
    await ada.play("quest", map="row")
    script = ["e", "e", "undo", "e", "e", "undo", "undo", "undo", "undo"]
    assert [(await ada.type(line)).title[-1] for line in script] == list("121232100")
    await ada.play("explore")
    assert "no undo" in (await ada.type("undo")).notice


async def test_a_tool_on_an_older_games_card_makes_it_the_current_one(harness):
    ada = harness.player()
    older = await ada.play("wumpus")
    await ada.type("daily")
    hint = await ada.press(await ada.press(older, "Hint"), "Confirm")
    assert (await ada.type(fields(hint)["Hint"])).turn_ref.save == older.turn_ref.save


async def test_options_with_no_game_are_not_dropped_in_silence(harness):
    assert "need a game" in (await harness.player().play(name="Fern", seed=3)).notice


async def test_a_doubled_share_posts_once(harness):
    ada = harness.player()
    await ada.play("explore")
    ended = await ada.type("quit")
    assert [(await ada.press(ended, "Share")).delivery for _ in range(2)] == [Delivery.PUBLIC, Delivery.PRIVATE]


async def test_cheating_gives_all_of_a_map_too_large_to_draw(harness):
    ada = harness.player(is_admin=True)
    await upload(ada, "field.txt", "\n".join(f"Plot {number} :: Grass." for number in range(900)))
    await ada.play("explore", map="field")
    _, listing = (await rendered(await ada.type("cheat"))).files
    assert len(listing.fp.read().splitlines()) == 900
