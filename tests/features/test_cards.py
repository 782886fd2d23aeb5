"""What a solo card shows, and what it leaves out."""

from random import Random

import pytest

from tests.support.guilds import win, win_hunt
from tests.support.harness import controls, fields


def labels(screen):
    return [button.label for button in controls(screen)]


async def test_an_open_map_stays_through_turns_games_and_restarts_until_it_is_hidden(harness):
    ada = harness.player()
    card = await ada.press(await ada.play("explore"), "Map")
    assert (await ada.press(card, "North")).chart.here != card.chart.here
    await harness.restart()
    card = await ada.play("wumpus")
    assert card.chart
    assert not (await harness.player().play("wumpus")).chart
    assert not (await ada.press(card, "Hide map")).chart
    assert not (await ada.type("s")).chart


async def test_an_open_map_gives_nothing_away(harness):
    ada = harness.player()
    await ada.play("wumpus")
    known = (await ada.type("map")).chart
    assert (await ada.type("cheat")).chart != known
    assert (await ada.type("look")).chart == known


async def test_the_rules_fold_only_for_a_game_that_was_finished(harness):
    ada = harness.player()
    await ada.play("wumpus", mode="fair")
    await ada.type("quit")
    assert "How to play" in fields(await ada.play("wumpus", mode="fair"))
    await win_hunt(ada)
    card = await ada.play("wumpus", mode="fair")
    assert "How to play" not in fields(card)
    assert "Rules" in labels(card)
    assert "How to play" in fields(await ada.play("pvz"))


async def test_the_menu_leads_with_continue_and_the_daily_and_then_has_one_button_a_game(harness):
    ada = harness.player()
    starts = [button.action.words for button in controls(await ada.play()) if button.action.verb == "play.start"]
    assert sorted(starts) == ["explore classic", "pvz siege", "quest classic", "story classic", "wumpus fair"]
    await ada.play("explore")
    assert labels(await ada.play())[:2] == ["Continue: Explore", "Daily hunt"]
    assert "fair" not in (await ada.play("wumpus")).footer


async def test_the_hint_button_asks_only_before_it_first_costs_a_rank(harness):
    ada = harness.player()
    card = await ada.play("wumpus")
    assert "unranked" not in (await ada.press(await ada.press(card, "Hint"), "Cancel")).footer
    hinted = await ada.press(await ada.press(card, "Hint"), "Confirm")
    assert "unranked" in hinted.footer
    assert "Hint" in fields(await ada.press(hinted, "Hint"))
    assert "Hint" in fields(await ada.press(await ada.play("wumpus", seed=1), "Hint"))


async def test_an_ending_has_the_players_best_and_place(harness):
    ada, bob = harness.player("ada"), harness.player("bob")
    first, second = await win(ada), await win(ada)
    assert fields(first)["Your best"] == f"{first.turn_ref.turn} actions"
    assert fields(second)["Your best"].startswith(f"{min(first.turn_ref.turn, second.turn_ref.turn)} actions")
    assert fields(await win(bob))["Place"] == "2 of 2 this month: Wumpus wins"
    assert fields(await win(harness.player(), seed=3))["Place"] == "Unranked"


async def test_a_lost_battle_is_placed_by_its_zombies(harness):
    ada, chance = harness.player(), Random(1)
    card = await ada.play("pvz", role="sunflower")
    while "Result" not in fields(card):
        live = [it.label for it in controls(card) if it.enabled and it.action.verb in ("attack", "move")]
        card = await ada.press(card, "Attack" if "Attack" in live else chance.choice(live))
    assert fields(card)["Result"].startswith("Lost")
    assert {"Your best", "Place"} <= set(fields(card))


async def test_finished_dailies_are_left_out_of_saves(harness):
    ada = harness.player()
    await ada.type("daily")
    assert "Daily hunt" in (await ada.type("saves")).text
    await win_hunt(ada)
    assert "Daily hunt" not in (await ada.type("saves")).text


@pytest.mark.parametrize("plain", [False, True])
async def test_no_row_is_all_dead_buttons_and_plain_mode_has_none(server, plain):
    ada = server.member()
    await ada.slash("plain", mode="on" if plain else "off")
    for game in ("wumpus", "explore", "quest"):
        rows = [row["components"] for row in (await ada.slash("play", game=game)).message.components]
        dead = [[control.get("disabled", False) for control in row] for row in rows]
        assert not any(map(any if plain else all, dead))
