"""Moving a game under way to a corrected version of its quest."""

import pytest

from tests.support.harness import fields, upload, words
from tests.support.quests import QUIZ

REORDERED = QUIZ.replace("rooms.class =", 'rooms.cloak = { name = "Cloakroom", text = "Pegs." }\nrooms.class =')
REORDERED = REORDERED.replace('text = "Coats.",', 'text = "Mended.", exits.east = "cloak",')
REORDERED = REORDERED.replace('"Pegs."', '"Pegs.", exits.west = "hall"')


@pytest.fixture
def admin(harness):
    return harness.player(is_admin=True)


async def in_mid_game(admin, source, *lines):
    await upload(admin, "quiz.toml", source)
    ada = admin.harness.player("ada")
    await ada.play("quest", map="quiz")
    for line in lines:
        assert "New version" not in fields(await ada.type(line))
    admin.harness.now += 5
    return ada


async def test_a_player_is_told_and_moves_with_score_log_and_undo(harness, admin):
    ada = await in_mid_game(admin, QUIZ, "answer paris", "n", "s", "undo")
    await upload(admin, "quiz.toml", REORDERED)
    told = await ada.type("look")
    assert "Coats" in told.text
    moved = await ada.press(told, "Move to the new version")
    assert (moved.text, fields(moved)["Score"], moved.turn_ref) == ("Mended.", "10", told.turn_ref)
    await harness.restart()
    assert "New version" not in fields(await ada.type("look"))
    assert "Turn 2: ada goes north" in (await ada.type("log")).text
    assert (await ada.type("undo")).title == "Classroom"
    assert (await ada.type("n. e")).title == "Cloakroom"
    assert "no newer version" in (await ada.press(told, "Move to the new version")).notice


async def test_only_the_next_turn_says_so_and_a_draft_is_not_offered(harness, admin):
    ada = await in_mid_game(admin, QUIZ, "n")
    await upload(admin, "quiz.toml", REORDERED, draft=True)
    assert "New version" not in fields(await ada.type("look"))
    await upload(admin, "quiz.toml", REORDERED)
    harness.now += 5
    assert ["New version" in fields(await ada.type(line)) for line in ("s", "n", "look")] == [True, False, True]


async def test_an_answer_that_was_marked_wrongly_counts_after_the_move(admin):
    ada = await in_mid_game(admin, QUIZ.replace('"Paris"', '"Prais"'), "answer paris", "answer Paris, France", "n")
    await upload(admin, "quiz.toml", QUIZ)
    moved = await ada.press(await ada.type("look"), "Move to the new version")
    assert (moved.title, fields(moved)["Score"]) == ("Hall", "10")


async def test_a_game_whose_actions_do_not_play_there_stays_as_it_was(admin):
    ada = await in_mid_game(admin, QUIZ, "n")
    await upload(admin, "quiz.toml", QUIZ.replace('exits.north = "hall"', 'exits.up = "hall"'))
    refused = await ada.press(await ada.type("look"), "Move to the new version")
    assert "Your turn 1" in refused.notice
    assert "Won" in words(await ada.type("n"))
