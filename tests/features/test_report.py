"""`/report`, and its spreadsheet."""

import csv
from io import StringIO

import pytest

from bot.features.privacy.delete import ask_to_delete
from bot.features.report.command import report
from tests.party import helpers as party
from tests.support.harness import fields, upload, words
from tests.support.quests import QUIZ


@pytest.fixture
async def teacher(harness):
    teacher = harness.player("teacher", is_admin=True)
    await upload(teacher, "quiz.toml", QUIZ)
    return teacher


async def take(player, *lines):
    await player.play("quest", map="quiz", new=True)
    for line in lines:
        await player.type(line)


async def ask(player, name="quiz"):
    return await player.run(lambda request: report(request, name))


def table(screen, delimiter=","):
    return list(csv.reader(StringIO(screen.download.content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


async def test_a_report_says_how_the_class_fared(harness, teacher):
    await take(harness.player("Zoë"), "answer Lyon", "answer paris", "n", "n")
    await take(harness.player("bob"), "answer lyon!", "undo", "answer LYON", "answer Nice", "n")
    await take(harness.player("cy"))
    await harness.restart()
    screen = await ask(teacher)
    assert fields(screen) == {
        "Endings": "Capitals: 1 game",
        "First games": "0 to 10, median 0",
        "Started": "3",
        "Finished": "1, of whom 1 won",
        "Scores": "0 to 10, median 0",
        "Players": "Zoë: won, score 10\nbob: under way, score 0\ncy: under way, score 0",
        "Unfinished games": "Hall: 1 player\nClassroom: 1 player",
        "Capital of France?": "Answered rightly by 1 of 2.\nAt the first try: 0.\n“lyon”: 2 players\n“nice”: 1 player",
    }
    assert screen.download.content.startswith(b"\xef\xbb\xbf")
    header, *rows = table(screen)
    zoe = dict(zip(header, rows[0], strict=True))
    assert [zoe[name] for name in ("Player", "Result", "Score", "Capital of France?")] == ["Zoë", "won", "10", "right"]
    assert len(rows) == 3


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(1)", "a;=1+1", '";"=1', " \t=1", "＝1"])
async def test_nothing_that_a_player_wrote_can_be_a_formula(harness, teacher, text):
    await take(harness.player(text), f"answer {text}")
    screen = await ask(teacher)
    for delimiter in ",;":
        cells = [cell for row in table(screen, delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@", "＝"))]


async def test_only_games_that_opened_with_the_notice_are_in_it(harness, teacher):
    ada = harness.player("ada")
    assert "managers can see" in words(await ada.play("quest", map="quiz"))
    assert "managers" not in words(await ada.elsewhere(guild=None).play("quest", map="tutorial"))
    assert "no game to report" in (await ask(teacher, "tutorial")).text
    async with harness.db.transaction() as tx:
        await tx.query("DELETE FROM reported_games")  # as for a game from before there were reports
    await ada.play("quest", map="quiz")
    assert "lyon" not in (await ada.type("answer lyon")).notice
    assert "no game to report" in (await ask(teacher)).text


async def test_racers_are_told_and_reported(harness, teacher):
    card, ada = await party.gather(harness, 1, "quest", map="quiz", mode="race")
    own = await ada.press(card, "Play")
    assert "managers can see" in card.text
    assert "managers can see" in words(own)
    await party.ask(ada, own, "answer rome")
    assert "rome" in words(await ask(teacher))


async def test_it_is_for_the_managers_of_that_server_alone(harness, teacher):
    await (ada := harness.player("ada")).play("quest", map="tutorial")
    assert "Manage Server" in (await ask(ada, "tutorial")).text
    assert "no game to report" in (await ask(teacher.elsewhere(guild=5), "tutorial")).text
    assert "Only a quest" in (await ask(teacher, "moor")).text
    assert "Did you mean quiz" in (await ask(teacher, "quizz")).text


async def test_deleting_ones_data_takes_one_out_of_it(harness, teacher):
    await take(ada := harness.player("ada"), "answer lyon")
    await take(harness.player("bob"))
    await ada.press(await ada.run(ask_to_delete), "Confirm")
    screen = await ask(teacher)
    assert fields(screen)["Started"] == "1"
    assert b"lyon" not in screen.download.content


async def test_a_corrected_and_reworded_question_is_one_question_and_agrees_with_the_score(harness, teacher):
    await upload(teacher, "quiz.toml", QUIZ.replace('"Paris"', '"Pariz"').replace("Capital of", "Capitol of"))
    ada, bob = harness.player("ada"), harness.player("bob")
    await take(ada, "answer Paris")
    await take(bob, "answer Lyon")
    await upload(teacher, "quiz.toml", QUIZ)
    await ada.press(await ada.type("look"), "Move to the new version")
    screen = await ask(teacher)
    assert "ada: under way, score 10" in fields(screen)["Players"]
    assert fields(screen)["Capital of France?"] == "Answered rightly by 1 of 2.\nAt the first try: 1.\n“lyon”: 1 player"
    assert "Capitol of France?" not in [*fields(screen), *table(screen)[0]]


async def test_a_party_counts_as_one_player(harness, teacher):
    card, ada, bob = await party.gather(harness, 2, "quest", map="quiz")
    assert "managers can see" in words(card)
    await party.ask(bob, await party.ask(ada, card, "answer Lyon"), "answer Paris")
    screen = await ask(teacher)
    assert fields(screen)["Players"] == "The Party: under way, score 10"
    assert fields(screen)["Capital of France?"].startswith("Answered rightly by 1 of 1.")
    assert table(screen)[1][:2] == ["The Party", ""]
