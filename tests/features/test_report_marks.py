"""One attempt, corrections, and the reports on stories."""

import pytest

from bot.features.play import saved_games
from tests.features.test_report import ask, table
from tests.party import helpers as party
from tests.support.harness import controls, fields, upload, words
from tests.support.stories import COTTAGE, choice, ink, tag

BONES = "Question,Answer,Points\nBones in a hand?,72,10\nBones in a foot?,26,5\nBones in an ear?,3,1\n"


@pytest.fixture
def teacher(harness):
    return harness.player("teacher", is_admin=True)


async def take(player, name, *lines):
    card = await player.play(map=name, new=True)
    for line in lines:
        card = await player.type(line)
    return card


def fork(*choices):
    ends = {
        "left": ["^You reach the warm inn at last.", *tag("WIN: Home and dry"), "\n", "end"],
        "right": ["^The bog takes both of your boots.", *tag("LOSE"), "\n", "end"],
        "on": ["^The path forks beside a dead oak.", "\n", *(it for each in choices for it in choice(*each)), "done"],
    }
    return ink(*tag("title: Fork"), "^It is getting dark on the moor.", "\n", *choice("Walk on", "on"), **ends)


async def test_one_attempt_cannot_be_begun_again_deleted_or_scouted_in_a_party(harness, teacher):
    await upload(teacher, "bones.csv", "One attempt,yes\n" + BONES)
    pupil = harness.player("pupil")
    assert "one attempt" in (await pupil.play(map="bones")).notice
    await pupil.type("1")
    assert "you have had yours" in words(await pupil.play(map="bones", new=True))
    assert "so it stays" in words(await pupil.press(await pupil.run(saved_games.list_saves), "saves.ask"))
    assert fields(await pupil.play(map="bones"))["Tries left"] == "2"
    assert "only a manager" in words(await party.start(pupil, "quest", map="bones"))
    assert "only a manager" in words(await party.start(pupil, "quest", map="bones", mode="race"))
    scout = harness.player("scout")
    await scout.press(await party.start(teacher, "quest", map="bones"), "Join")
    await party.do(scout, "answer 1")
    assert "you have had yours" in words(await scout.play(map="bones"))
    for _game in range(2):
        assert "Tries left" in fields(await teacher.play(map="bones", new=True))
    assert fields(await ask(teacher, "bones"))["Parties"] == "1"


async def test_a_correction_marks_everyone_anew_even_if_rows_have_moved(harness, teacher):
    await upload(teacher, "bones.csv", BONES)
    await take(harness.player("ann"), "bones", "27", "28", "29", "26", "3")
    await take(harness.player("bo"), "bones", "72", "26", "3")
    corrected = "Question,Answer,Points\nBones in a skull?,22,1\nBones in a hand?,27,10\nBones in one foot?,26,5\n"
    await upload(teacher, "bones.csv", corrected)
    screen = await ask(teacher, "bones")
    assert [(row[0], row[4]) for row in table(screen)[1:]] == [("ann", "16"), ("bo", "6")]
    assert fields(screen)["Bones in a hand?"].startswith("Answered rightly by 1 of 2.\nAt the first try: 1.")
    assert fields(screen)["Bones in one foot?"].startswith("Answered rightly by 2 of 2.")


async def test_questions_with_one_wording_are_reported_and_marked_apart(harness, teacher):
    rows = ["Question,Answer,Wrong", "Which is right?,piece,peice", "Which is right?,weird,wierd"]
    await upload(teacher, "words.csv", "\n".join(rows))
    await take(harness.player("ann"), "words", "peice", "weird")
    for kept in (rows, [rows[0], rows[2]], [rows[0], "Which is right?,field,feild", *rows[1:]]):
        await upload(teacher, "words.csv", "\n".join(kept))
        screen = await ask(teacher, "words")
        assert fields(screen)["Which is right?"].startswith("Answered rightly by 0 of 1.")
        assert fields(screen)["(2) Which is right?"].startswith("Answered rightly by 1 of 1.")
        assert table(screen)[1][4] == "1"


@pytest.mark.parametrize(
    ("chosen", "corrected", "score"),
    [
        ("Iraq", "Where is Baghdad?,The Republic,Iran,Oman", "1"),
        ("Iraq", "Where is Baghdad?,Syria,Iraq,Oman", "0"),
        ("Iraq", "Where is Baghdad?,Oman,Iran,Syria", "0"),
        ("Iran", "Where is Baghdad?,Iraq,Syria,Oman", "0"),
        ("Iraq", "Where is Basra?,Syria,Iraq,Oman", "1"),
    ],
)
async def test_a_choice_keeps_its_mark_unless_the_key_has_changed(harness, teacher, chosen, corrected, score):
    header = "Question,Answer,Wrong 1,Wrong 2\n"
    await upload(teacher, "towns.csv", header + "Where is Baghdad?,Iraq,Iran,Oman")
    await take(harness.player("ann"), "towns", chosen)
    await upload(teacher, "towns.csv", header + corrected)
    assert table(await ask(teacher, "towns"))[1][4] == score


async def test_a_mark_does_not_depend_on_the_language_of_whoever_reads_the_report(harness, teacher):
    await upload(teacher, "sums.csv", "Question,Answer\nMetres in a kilometre?,1000\n")
    await take(harness.player("ann", locale="de"), "sums", "1.000")
    await upload(teacher, "sums.csv", "Question,Answer\nMetres in a kilometre?,1000\nLegs?,6")
    assert table(await ask(teacher, "sums"))[1][4] == "1"


async def test_a_race_on_a_sheet_goes_to_the_highest_score(harness, teacher):
    await upload(teacher, "bones.csv", BONES)
    assert "The highest score wins." in (await party.start(teacher, "quest", map="bones", mode="race")).text


async def test_later_tries_at_a_corrected_question_do_not_fall_on_the_next_one(harness, teacher):
    await upload(teacher, "bones.csv", BONES)
    ann = harness.player("ann")
    await take(ann, "bones", "27", "28", "72")
    await upload(teacher, "bones.csv", BONES.replace("72", "27"))
    card = await ann.press(await ann.type("look"), "Move to the new version")
    assert (fields(card)["Score"], fields(card)["Tries left"], card.text) == ("10", "3", "Bones in a foot?")


async def test_first_games_are_reported_beside_best_ones(harness, teacher):
    await upload(teacher, "bones.csv", BONES)
    ann = harness.player("ann")
    await take(ann, "bones", "1", "2", "4", "26", "3")
    await take(ann, "bones", "72", "26", "3")
    assert "ann: won, score 16 (first game 6)" in fields(await ask(teacher, "bones"))["Players"]


async def test_an_ink_report_has_the_choices_the_endings_and_where_readers_stopped(harness, teacher):
    await upload(teacher, "fork.json", fork(("Go left", "left"), ("Go right", "right")))
    won = await take(harness.player("ann"), "fork", "1", "go left")
    assert fields(won)["Result"].startswith("Won")
    assert fields(await take(harness.player("bo"), "fork", "1", "2"))["Result"].startswith("Lost")
    await take(harness.player("cy"), "fork", "1")
    assert fields(await ask(teacher, "fork")) == {
        "Started": "3",
        "Finished": "2",
        "Endings": "Home and dry: 1 game\nThe bog takes both of your boots.: 1 game",
        "Unfinished games": "The path forks beside a dead oak.: 1 player",
        "It is getting dark on the moor.": "“Walk on”: 3 players",
        "The path forks beside a dead oak.": "“Go left”: 1 player\n“Go right”: 1 player",
    }


async def test_an_ink_reader_moves_to_a_corrected_version_with_their_saves(harness, teacher):
    await upload(teacher, "fork.json", fork(("Go lfet", "left")))
    ann = harness.player("ann")
    await take(ann, "fork", "1", "save")
    await upload(teacher, "fork.json", fork(("Go right", "right"), ("Go left", "left")))
    card = await ann.press(await ann.type("/look"), "Move to the new version")
    assert "2. Go left" in [button.label for button in controls(card)]
    assert "dead oak" in (await ann.type("restore")).text
    assert fields(await ann.type("2"))["Result"].startswith("Won")


async def test_a_parser_report_lists_what_the_story_did_not_understand(harness, teacher):
    await upload(teacher, "cottage.z5", COTTAGE)
    ann = harness.player("ann")
    assert "did not understand" in words(await take(ann, "cottage"))
    await take(ann, "cottage", "Yodel", "look", "frobnicate door")
    await take(harness.player("bo"), "cottage", "yodel")
    screen = await ask(teacher, "cottage")
    assert fields(screen)["Not understood"] == "“yodel”: 2 players\n“frobnicate door”: 1 player"
    assert (fields(screen)["Started"], fields(screen)["Finished"]) == ("2", "0")
    assert "Move to the new version" not in [button.label for button in controls(await ann.type("/look"))]
