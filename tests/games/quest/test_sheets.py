"""Sheets of questions, from the file to the last answer."""

import datetime
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.content.catalog import Catalog
from bot.engine import ReadOptions
from bot.features.library import browse
from bot.features.library.check import check_file
from bot.games.quest.sheet.starter import as_csv, as_xlsx
from bot.games.registry import installed_games
from tests.support.harness import controls, fields, upload, words
from tests.support.stories import zipped

CATALOG = Catalog(installed_games())
RIVERS = """\
Question,Answer,Wrong 1,Wrong 2,Points,Room,Nudge
Which river runs through Cairo?,Nile,Congo,Niger,10,Delta,It is long.
What is a half of a half?,1/4 | 0.25,,,10,Delta,
What opens the sluice?,0072,,,5,Weir,
"""


def check(data, name="quiz.csv"):
    return check_file(CATALOG, data.encode() if isinstance(data, str) else data, name, ReadOptions())


def questions(data, name="quiz.csv"):
    report = check(data, name)
    assert report.playable, report.errors
    assert report.suits == ("quest",)
    return [(it.question, it.answers, it.choices) for it in report.content.quest.riddles.values()]


def xlsx(*rows, formats=None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in (formats or {}).items():
        workbook.active[cell].number_format = number_format
    workbook.save(file := BytesIO())
    return file.getvalue()


def ods(*rows):
    names = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text")
    )
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    filler = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}{filler}</table:table-row>" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="1048000">{filler}</table:table-row>'
    content = f'<office:document {names}><table:table table:name="A">{body}</table:table></office:document>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


@pytest.mark.parametrize(
    "saved",
    [
        RIVERS.encode("utf-16"),
        RIVERS.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        RIVERS.replace(",", "\t"),
        "sep=,\nRivers,,\n,,\n" + RIVERS.replace("\n", "\n,,,\n").replace(",10,", ",10.0,"),
        xlsx(["Rivers"], [], *(line.split(",") for line in RIVERS.splitlines())),
        ods(["Rivers"], *(line.split(",") for line in RIVERS.splitlines())),
    ],
    ids=range(6),
)
def test_a_sheet_reads_the_same_however_it_was_saved(saved):
    assert questions(saved) == [
        ("Which river runs through Cairo?", ("Nile",), ("Nile", "Congo", "Niger")),
        ("What is a half of a half?", ("1/4", "0.25"), ()),
        ("What opens the sluice?", ("0072",), ()),
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        ";Question - max 120 characters;Answer 1 - max 75;Answer 2;Time limit (sec);Correct answer(s) - choose one\n"
        "1;Largest ocean?;Indian;Pacific;20;2\n2;;;;20;",
        '"Import\nTemplate",,\nQuestion #,Question Text,Answer 1,Answer 2,"Answer 3\n(Optional)","Correct Answer(s)\n'
        '(Only include Answer #)"\n1,Largest ocean?,Indian,Pacific,,2.0',
        "Question Text,Question Type,Option 1,Option 2,Correct Answer,Time in seconds\n"
        "Text of the question (required),Type,Text,Text,A number,\nLargest ocean?,Multiple Choice,Indian,Pacific,2,30",
        "Question,A,B,Correct\nLargest ocean?,Indian,Pacific,b",
        "Question,Option1,Option2,CorrectAnswer\nLargest ocean?,Indian,Pacific,pacific",
        "Frage;Antwort 1;Antwort 2;Lösung\nLargest ocean?;Indian;Pacific;2",
        "Question,Options,Answer\nLargest ocean?,Indian | Pacific,Pacific",
    ],
    ids=range(7),
)
def test_the_layouts_of_quiz_sites_are_read(sheet):
    assert questions(sheet) == [("Largest ocean?", ("Pacific",), ("Indian", "Pacific"))]
    assert not check(sheet).warnings


@pytest.mark.parametrize("separator", ["\t", ";", ",", " - "])
def test_flash_cards_need_no_header(separator):
    cards = f"Capital of Chad?{separator}N'Djamena\n\nLegs of an ant?{separator}6\n"
    assert questions(cards, "message.txt") == [
        ("Capital of Chad?", ("N'Djamena",), ()),
        ("Legs of an ant?", ("6",), ()),
    ]


def test_a_number_is_read_as_its_cell_shows_it():
    shown = {"0%": "38%", "# ?/?": "3/8", "0.00": "0.38", "General": "0.375", "[$£-809]#,##0.00": "£0.38"}
    rows = [[f"Q{at}?", 0.375] for at in range(len(shown))]
    formats = {f"B{at}": it for at, it in enumerate([*shown, "0000"], 2)}
    found = questions(xlsx(["Question", "Answer"], *rows, ["Code?", 72], formats=formats), "quiz.xlsx")
    assert [answers[0] for _question, answers, _choices in found] == [*shown.values(), "0072"]


def test_all_that_is_unclear_is_told_at_once_with_its_row():
    sheet = xlsx(
        ["Question", "Option 1", "Option 2", "Answer", "Points"],
        ["One and one?", 2, 1, 2],
        ["Half?", datetime.date(2026, 2, 1), "x", "x"],
        ["Sea?", "Red", "Dead", "Black"],
        [None, "a", "b", "a"],
        ["Lake?", "Erie", "Ontario", "B", "many"],
    )
    report = check(sheet, "quiz.xlsx")
    causes = [
        "could be a choice or its number",
        "made a date",
        "none of this row’s",
        "no question",
        "not a whole number",
    ]
    assert [str(error)[:6] for error in report.errors] == [f"Row {row}:" for row in range(2, 7)]
    assert all(cause in error.cause for cause, error in zip(causes, report.errors, strict=True))


def test_the_longest_sheet_is_proven_and_a_longer_one_is_refused():
    rows = [f"What follows {at}?,{at + 1},,Room {at // 10}" for at in range(201)]
    report = check("\n".join(["Question,Answer,Wrong,Room", *rows[:200]]))
    assert (report.playable, report.warnings) == (True, ())
    assert "200 questions" in check("\n".join(["Question,Answer", *rows])).errors[0].cause


def test_a_zip_brings_a_sheets_pictures():
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
    sheet = "Question,Answer,Picture\nWhat is this?,Night,night.png\nAnd this?,Day,day.png"
    report = check(zipped({"quiz/quiz.csv": sheet, "quiz/night.png": picture.getvalue()}), "quiz.zip")
    assert list(report.content.quest.images) == ["night.png"]
    assert str(report.warnings[0]).startswith("Row 3: The picture “day.png” is missing")


@given(st.lists(st.lists(st.text(max_size=12), max_size=5), max_size=4))
def test_any_rows_give_a_quest_or_a_message(rows):
    report = check("Question\tAnswer\tWrong\tRoom\tTries\n" + "\n".join(map("\t".join, rows)))
    assert report.playable or report.errors
    assert not any("TOML" in error.cause or "fault in Lamplighter" in error.cause for error in report.errors)


def test_both_starters_are_the_same_clean_quiz():
    assert questions(as_csv()) == questions(as_xlsx(), "quiz.xlsx")
    assert not check(as_xlsx(), "quiz.xlsx").warnings


async def test_a_pupil_is_never_stuck_and_never_told_the_answer(harness):
    loaded = await upload(harness.player("teacher", is_admin=True), "rivers.csv", RIVERS)
    assert "Row 3: What is a half of a half? → type “1/4” or “0.25” · 10 points · 3 tries · Delta" in loaded.text
    pupil = harness.player("pupil")
    card = await pupil.play(map="rivers")
    assert sorted(button.label[3:] for button in card.rows[0]) == ["Congo", "Niger", "Nile"]
    for _time in range(2):
        hint = await pupil.type("hint")
        assert fields(hint)["Hint"] == "It is long."
    card = await pupil.press(card, "answer Congo")
    assert "There are no tries left." in card.happened
    await pupil.type("0,25")
    assert "1 try is left" in words([await pupil.type(guess) for guess in ("72", "720")][-1])
    assert "You scored 15 of 25." in words(await pupil.type("0072"))


async def test_a_sheet_can_be_had_as_toml_that_plays_the_same(harness):
    teacher = harness.player("teacher", is_admin=True)
    await upload(teacher, "rivers.csv", RIVERS)
    page = await teacher.run(lambda request: browse.show_map(request, "rivers"))
    assert [button.label for button in controls(page) if button.label.startswith("Play")] == ["Play quest"]
    toml = (await teacher.press(page, "As TOML")).download.content
    assert check(toml, "rivers.toml").content.quest == check(RIVERS, "rivers.csv").content.quest
    starter = (await teacher.press(await teacher.run(browse.list_maps), "Quiz starter")).download
    assert (await upload(teacher, starter.name, starter.content)).title == "Loaded my-quiz"


@pytest.mark.parametrize("separator", ",;")
def test_flash_cards_in_a_csv_file_need_no_question_marks(separator):
    cards = "chat,cat\n1066,Hastings\n3 x 4,12\n".replace(",", separator)
    assert [(asked, *answers) for asked, answers, _ in questions(cards)] == [
        ("chat", "cat"),
        ("1066", "Hastings"),
        ("3 x 4", "12"),
    ]


@pytest.mark.parametrize(
    ("value", "is_on"), [("yes", True), ("WAHR", True), ("", True), ("no", False), ("FAUX", False)]
)
@pytest.mark.parametrize("header", [[["Question", "Answer"]], []])
def test_one_attempt_holds_unless_its_value_says_no(value, is_on, header):
    quest = check(xlsx(["Words"], ["One attempt", value], *header, ["chat", "cat"]), "quiz.xlsx").content.quest
    assert (quest.title, quest.one_attempt, len(quest.riddles)) == ("Words", is_on, 1)


async def test_numbers_are_read_as_a_country_with_a_decimal_comma_writes_them(harness):
    assert "could be a decimal, or thousands" in check("Frage;Antwort\nMeter?;1.000").errors[0].cause
    await upload(harness.player("teacher", is_admin=True), "zahlen.csv", "Frage;Antwort\nPi?;3,142\nMeter?;1000")
    pupil = harness.player("pupil", locale="de")
    await pupil.play(map="zahlen")
    assert (await pupil.type("3142")).text == "Pi?"
    assert (await pupil.type("3,142")).text == "Meter?"
    assert "Ergebnis" in fields(await pupil.type("1.000"))


@pytest.mark.parametrize(("text", "encoding"), [("Gdzie leży Łódź?,Polska", "cp1250"), ("Столица?,Москва", "cp1251")])
def test_a_csv_file_in_another_code_page_is_refused_with_the_way_to_save_it(text, encoding):
    [error] = check(f"Question,Answer\n{text}".encode(encoding)).errors
    assert "CSV UTF-8" in error.fix


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("id;name;description;east;west\n0;Yard;Mud, and a hen.;1;\n1;Barn;Hay, to the rafters.;;0", "rooms"),
        ("0|Yard|Mud, and a hen.|-1|1|-1|-1|\n1|Barn|Hay, heaped.|-1|-1|-1|0|", "rooms"),
        ("".join(f"{name} :: It is cold, and wet.\n" for name in "ABCDEFGHI"), "grid"),
        ("1 2 3,The Well\n2 1 3,The Pit\n3 1 2,The Mouth", "adjacency"),
        ("dog,Hund; Köter\ncat,Katze; Kater\nhouse,Haus", "sheet"),
    ],
)
def test_commas_in_its_prose_do_not_make_flash_cards_of_a_map(text, format):
    report = check(text, "file.csv")
    assert (report.format, report.errors) == (format, ())


def test_a_choice_may_be_the_word_for_a_kind_of_question():
    sheet = "Question,Answer 1,Answer 2,Correct answer\nWhat is a keyboard for?,Eating,Typing,2"
    assert questions(sheet) == [("What is a keyboard for?", ("Typing",), ("Eating", "Typing"))]


@pytest.mark.parametrize(("shown", "value", "answer"), [("3,142", 3.14159, "3.142"), ("8.849", 8848.86, "8849")])
def test_an_ods_number_is_what_its_cell_shows_in_any_country(shown, value, answer):
    cell = f'-</text:p></table:table-cell><table:table-cell office:value="{value}"><text:p>{shown}'
    assert questions(ods(["Question", "Answer"], [f"How much{cell}"]), "quiz.ods")[0][1] == (answer,)
