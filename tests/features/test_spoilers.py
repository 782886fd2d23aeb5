"""No other door shows a quest's secrets."""

import pytest

from bot.features.library import browse
from bot.features.privacy.delete import ask_to_delete
from tests.party import helpers as party
from tests.support.harness import controls, fields, upload, words
from tests.support.quests import QUIZ


@pytest.fixture
def admin(harness):
    return harness.player(is_admin=True)


@pytest.fixture(params=["hints off", "cheating forbidden"])
async def guarded(request, harness, admin):
    await upload(admin, "quiz.toml", ("hints = false" if request.param == "hints off" else "") + QUIZ)
    await party.set_up(harness, cheating=request.param == "hints off")


@pytest.mark.usefixtures("guarded")
async def test_only_managers_walk_it_in_another_game(harness, admin):
    ada = harness.player()
    for refused in (await ada.play("explore", map="quiz"), await party.start(ada, "explore", map="quiz")):
        assert "secrets" in refused.text
    page = await ada.run(lambda request: browse.show_map(request, "quiz"))
    assert not page.chart
    assert [button.label for button in controls(page) if button.label.startswith("Play")] == ["Play quest"]
    assert (await admin.play("explore", map="quiz")).title == "Classroom"


@pytest.mark.usefixtures("guarded")
@pytest.mark.parametrize("guild", [None, 5])
async def test_a_cheat_elsewhere_is_refused(harness, guild):
    ada = harness.player()
    await ada.play("quest", map="quiz")
    for player in (ada, ada.elsewhere(guild=guild, is_admin=True)):
        refused = await player.type("cheat")
        assert "turned" in refused.notice
        assert not refused.chart


async def test_a_walk_that_began_before_cheating_was_forbidden_stops(harness, admin):
    await upload(admin, "quiz.toml", QUIZ)
    ada = harness.player()
    await ada.play("explore", map="quiz")
    assert (await ada.elsewhere(guild=None).type("cheat")).chart
    await party.set_up(harness, cheating=False)
    assert "secrets" in (await ada.elsewhere(guild=None).type("n")).text


async def test_a_racer_cannot_open_the_quest_alone_until_they_finish(harness, admin):
    await upload(admin, "quiz.toml", QUIZ)
    ada = harness.player()
    earlier = await ada.play("quest", map="quiz")
    card = await party.start(ada, "quest", map="quiz", mode="race")
    tries = (
        await ada.play("quest", map="quiz", new=True),
        await ada.elsewhere(guild=None).press(earlier, "Hint"),
        await party.start(ada, "quest", map="quiz"),
    )
    assert all("in a race" in refused.text for refused in tries)
    assert (await ada.play("quest", map="tutorial")).turn_ref
    await party.ask(ada, await party.ask(ada, await ada.press(card, "Play"), "n"), "n")
    assert (await ada.play("quest", map="quiz")).turn_ref == earlier.turn_ref


async def test_whoever_plays_it_alone_and_then_joins_is_unranked(harness, admin):
    await upload(admin, "quiz.toml", QUIZ)
    scout, earlier = harness.player("scout"), harness.player("earlier")
    for player in (scout, earlier):
        await player.play("quest", map="quiz")
    harness.now += 60
    card = await party.start(admin, "quest", map="quiz", mode="race")
    await scout.type("hint")
    for player in (earlier, scout):
        await player.press(card, "Join")
    card = await party.latest(admin, card)
    assert [line for line in fields(card)["Standings"].splitlines() if "Unranked" in line] == [
        "Unranked: scout: not started"
    ]
    assert "has seen this quest" in words(card)


async def delete_the_game(scout, race):
    await scout.play("quest", map="quiz")
    await scout.press(await scout.press(await scout.type("saves"), "saves.ask"), "Confirm")


async def delete_all_data(scout, race):
    await scout.play("quest", map="quiz")
    await scout.press(await scout.run(ask_to_delete), "Confirm")


async def leave_and_come_back(scout, race):
    await scout.press(race, "Join")
    await scout.press(race, "Leave")
    await delete_the_game(scout, race)


async def cheat_in_an_older_party(scout, race):
    assert (await party.cheat(scout.elsewhere(channel=1))).chart.whole


@pytest.mark.parametrize("trick", [delete_the_game, delete_all_data, leave_and_come_back, cheat_in_an_older_party])
async def test_no_trick_hides_that_a_racer_has_seen_the_map(harness, admin, trick):
    await upload(admin, "quiz.toml", QUIZ)
    scout = harness.player("scout")
    await party.start(scout.elsewhere(channel=1), "quest", map="quiz")
    race = await party.start(admin, "quest", map="quiz", mode="race")
    await trick(scout, race)
    await scout.press(race, "Join")
    assert "Unranked: scout" in fields(await party.latest(admin, race))["Standings"]


async def test_a_racer_cannot_look_in_a_party_of_their_own(harness, admin):
    await upload(admin, "quiz.toml", QUIZ)
    await party.start(admin.elsewhere(channel=1), "quest", map="quiz")
    await party.start(admin, "quest", map="quiz", mode="race")
    assert "You are in a race" in words(await party.cheat(admin.elsewhere(channel=1)))


@pytest.mark.parametrize(("setting", "first"), [("", "quick"), ('race = "score"', "thorough")])
async def test_the_author_chooses_whether_a_race_goes_by_score(harness, admin, setting, first):
    await upload(admin, "quiz.toml", setting + QUIZ)
    card = await party.start(admin, "quest", map="quiz", mode="race")
    for name, lines in (("quick", ("n", "n")), ("thorough", ("answer paris", "n", "n"))):
        own = await (racer := harness.player(name)).press(card, "Join")
        for line in lines:
            own = await party.ask(racer, own, line)
    assert fields(await party.latest(admin, card))["Standings"].startswith(f"1. {first}")
