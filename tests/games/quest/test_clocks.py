"""Clocks: how they play, and what the proof says of them."""

import re

import pytest

from tests.support.harness import controls, fields, upload, words

TIDE = """\
title = "Tide"
start = "beach"
[counters.tide]
name = "Tide in"
start = 90
clock = "minutes"
per_turn = -5
runs_out = { text = "The sea comes in.", ends = "wet" }
[rooms.beach]
exits.north = { to = "cave", adds = { tide = -20 } }
[rooms.cave]
exits.south = { to = "beach", adds = { tide = -20 } }
[items.pearl]
in = "cave"
[characters.crab]
in = "beach"
topics = [{ say = "Tell me everything", reply = "It does.", adds = { tide = -200 } }]
[endings.wet]
won = false
[goal]
reach = "beach"
holding = "pearl"
"""


@pytest.fixture
def master(harness):
    return harness.player("master", is_admin=True)


async def test_a_clock_is_shown_as_time_and_never_keeps_anything_from_being_done(master):
    await upload(master, "tide.toml", TIDE)
    card = await master.play(map="tide")
    assert fields(card)["Tide in"] == "1 hour 30 minutes"
    assert "Cannot afford" not in fields(card)
    assert "⏳ 3 hours 20 minutes" in fields(card)["Say"]
    assert fields(await master.press(card, "Wait"))["Tide in"] == "1 hour 25 minutes"
    assert fields(await master.type("n"))["Tide in"] == "1 hour"
    assert fields(await master.type("go to beach"))["Tide in"] == "35 minutes"
    card = await master.type("say 1")
    assert "The sea comes in." in card.happened
    assert fields(card)["Result"].startswith("Lost")


async def test_the_proof_gives_a_route_to_each_ending_that_really_leads_there(master):
    loaded = await upload(master, "tide.toml", TIDE)
    routes = dict(re.findall(r"A route to the ending “(\w+)”: (.*)", loaded.text))
    assert "no way to get stuck" not in loaded.text
    assert routes.keys() == {"wet", "Tide"}
    for name, route in routes.items():
        await master.play(map="tide", new=True)
        cards = [await master.type(command) for command in route.split(", ")]
        assert name.capitalize() in fields(cards[-1])["Result"]


@pytest.mark.parametrize(("minutes", "loads"), [(31, True), (30, False)])
async def test_a_quest_that_cannot_be_won_in_time_is_refused(master, minutes, loads):
    loaded = await upload(master, "tide.toml", TIDE.replace("start = 90", f"start = {minutes}"))
    assert ("never in time" not in loaded.text) == loads == (loaded.title == "Loaded tide")


async def test_a_way_that_opens_only_later_is_found_and_hinted(master):
    late = TIDE.replace('to = "cave",', 'to = "cave", needs = "tide <= 70",').replace("-200", "-1")
    assert "Proven: the quest can be won" in (await upload(master, "tide.toml", late)).text
    card = await master.play(map="tide")
    for _turn in range(12):
        if "Result" not in fields(card):
            await master.type("hint")
            command = fields(await master.type("hint"))["Hint"]
            card = await master.type(command.removeprefix("/do").removeprefix("/").strip())
    assert fields(card)["Result"].startswith("Won")
    assert controls(card)


async def test_the_score_can_be_quoted_and_a_slip_in_a_name_is_noticed(master):
    quest = TIDE.replace('holding = "pearl"', 'holding = "pearl"\npoints = 7\ntext = "{score} for {nmae}"')
    assert "Did you mean {name}?" in (await upload(master, "tide.toml", quest)).text
    await master.play(map="tide")
    assert "7 for {nmae}" in words(await master.type("n. take pearl. s"))


async def test_slips_of_syntax_types_and_names_come_in_one_wave(master):
    slips = {
        'title = "Tide"': "title = The Tide",
        "won = false": "won = False",
        "start = 90": "start = ninety",
        "[items.pearl]": "[items.pearl",
        'in = "cave"': 'in = "cove"',
        'reach = "beach"': 'reach: "beach"',
    }
    quest = TIDE
    for right, wrong in slips.items():
        quest = quest.replace(right, wrong)
    report = (await upload(master, "tide.toml", quest)).text
    for fix in (
        'title = "The Tide"',
        "won = false",
        "must be a whole number",
        "[items.pearl]",
        "“cave”?",
        'reach = "beach"',
    ):
        assert fix in report
    assert '"ninety"' not in report
