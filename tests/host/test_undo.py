"""Going back several turns, and what a game that was quit keeps."""

from bot.features.play import start
from tests.support.harness import upload, words
from tests.support.quests import QUIZ


async def walker(harness, *lines):
    ada = harness.player("Ada", is_admin=True)
    await upload(ada, "quiz.toml", QUIZ)
    await ada.play("quest", map="quiz")
    for line in lines:
        await ada.type(line)
    return ada


async def test_undo_with_a_number_goes_back_that_many_turns(harness):
    ada = await walker(harness, "n", "s", "n", "s", "n", "s")
    card = await ada.type("/undo 5")
    assert (card.title, card.happened) == ("Hall", ("Ada takes back 5 turns.",))
    assert (await ada.type("/undo 99999999999999999999")).notice == "Only 1 turn can be taken back."
    await upload(ada, "quiz.toml", QUIZ.replace("Coats", "Hats"))
    assert "Hats" in (await ada.press(await ada.type("look"), "Move to the new version")).text
    assert (await ada.type("undo")).title == "Classroom"
    assert (await ada.type("undo")).notice == "There is no turn to take back."


async def test_a_game_that_was_quit_keeps_one_turn_for_undo_and_counts_toward_the_limit(harness, monkeypatch):
    ada = await walker(harness, "n", "s", "n", "quit")
    assert await harness.db.query("SELECT number FROM turns WHERE state_before IS NOT NULL") == [(3,)]
    monkeypatch.setattr(start, "MAX_UNFINISHED", 1)
    assert "which is the limit" in words(await ada.play("explore"))
    await ada.type("resume")
    assert (await ada.type("undo")).title == "Classroom"
