"""Recognises a sheet of questions, writes it as a quest's TOML, and reads that."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Problem, Reading, _, listed, ngettext, shortened
from bot.engine.archive import BadFile, is_zip, open_zip
from bot.engine.encoding import decoded, unfenced
from bot.engine.i18n import labelled
from bot.games.quest.definition import SHEET, QuestWorld
from bot.games.quest.file.images import Folder
from bot.games.quest.file.reader import read_quest
from bot.games.quest.file.starter import quoted
from bot.games.quest.sheet import cells
from bot.games.quest.sheet.cells import SheetRow
from bot.games.quest.sheet.headings import Layout, as_flash_cards, find_header
from bot.games.quest.sheet.questions import Question, QuestionReader

ENDINGS = (".xlsx", ".ods", ".csv", ".tsv")
MAX_TEXT = 2 << 20  # bytes of a sheet that is saved as text
_SEPARATORS = ("\t", ";", ",", " - ", " – ")
_NO = "no?|false|0|off|nein|falsch|non|faux|não|falso|нет|ложь|いいえ"
_ONE_ATTEMPT = re.compile(rf"one attempt(?!\W*(?:{_NO})$).*|attempts\W+1", re.IGNORECASE)
# A map can be saved as CSV too, with commas in its prose. Its lines start with a number and go on, or have `::`.
_MAP_RECORD = re.compile(r'^["[]?\d+"?(?:[]|\t]|[ ,;]+\d+[ ,;]|(?:[,;][^,;\n]*+){3})|::', re.MULTILINE)
_NO_TITLE = re.compile(r"template|attempt|^sep=|^#", re.IGNORECASE)


class _Sheet(Struct, frozen=True):
    rows: list[SheetRow]
    layout: Layout
    warnings: tuple[Problem, ...] = ()


def is_sheet(data: bytes, filename: str) -> bool:
    if not is_zip(data):
        return len(data) <= MAX_TEXT and _in_text(data, filename) is not None
    with suppress(BadFile), open_zip(data) as archive:
        return cells.is_workbook(archive)
    return filename.casefold().endswith((".xlsx", ".ods"))


def read_sheet(data: bytes, filename: str, folder: Folder | None = None) -> Reading:
    """Return the quest that a sheet's questions make, or every row that is unclear."""
    try:
        sheet = _in_workbook(data) if is_zip(data) else _in_text(data, filename)
    except BadFile as fault:
        return Reading(SHEET, errors=(Problem(0, *fault.args),))
    reader = QuestionReader(sheet.layout, sheet.rows) if sheet else None
    if not (sheet and reader and (reader.questions or reader.errors)):
        fix = _("Put a question in each row, under a header such as: Question, Answer. Save a map as CSV.")
        return Reading(SHEET, errors=(Problem(0, _("No questions were found in this spreadsheet."), fix),))
    warnings = (*sheet.warnings, *_unknown_columns(sheet), *reader.warnings)
    if reader.errors:
        return Reading(SHEET, errors=tuple(reader.errors), warnings=warnings)
    above = [" ".join(filter(None, row.cells)) for row in sheet.rows[: sheet.layout.first] if not find_header([row])]
    title = above[0] if above and not _NO_TITLE.search(above[0]) else PurePosixPath(filename).stem
    title = " ".join(title.replace(cells.DATE, "").split()) or "?"
    lines = list(_toml(title, any(map(_ONE_ATTEMPT.fullmatch, above)), reader.questions))
    toml = "".join(f"{line}\n" for _row, line in lines)
    reading = read_quest(toml, folder)

    def at_rows(problems: Sequence[Problem]) -> tuple[Problem, ...]:
        return tuple(replace(it, line=it.line and lines[it.line - 1][0], is_row=True) for it in problems)

    world = reading.content
    if isinstance(world, QuestWorld):
        world = replace(world, format=SHEET, toml=toml, understood=tuple(map(_understood, reader.questions)))
    return Reading(SHEET, world, at_rows(reading.errors), (*warnings, *at_rows(reading.warnings)))


def _in_text(data: bytes, filename: str) -> _Sheet | None:
    text = unfenced(decoded(data) or "")
    text = re.sub(r"\A(?:#\w+:.*\n)+", lambda settings: "\n" * settings[0].count("\n"), text)  # as Anki exports them
    if "\0" in text:
        return None
    readings = {separator: cells.text_rows(text, separator) for separator in _SEPARATORS if separator in text}
    headed = [_text_sheet(rows, layout, it) for it, rows in readings.items() if (layout := find_header(rows))]
    if headed:
        return max(headed, key=lambda sheet: len(sheet.layout.columns))
    is_table = filename.casefold().endswith(".csv") and not _MAP_RECORD.search(text)
    cell_separators = ("\t", ";", ",") if is_table else ("\t",)
    for separator in sorted(readings, key=lambda it: -sum(len(row.cells) == 2 for row in readings[it])):
        if layout := as_flash_cards(readings[separator], must_ask=separator not in cell_separators):
            return _text_sheet(readings[separator], layout, separator)
    return None


def _text_sheet(rows: list[SheetRow], layout: Layout, separator: str) -> _Sheet:
    return _Sheet(rows, replace(layout, decimal_comma=separator == ";"))


def _in_workbook(data: bytes) -> _Sheet | None:
    with open_zip(data) as archive:
        tabs, warnings = cells.workbook_tabs(data, archive), []
        if cells.has_pasted_pictures(archive):
            fix = _("Name each file in a column headed Picture, and load them with the sheet in one zip.")
            warnings.append(Problem(0, _("Pictures that are pasted into a sheet are not shown."), fix))
    found = {name: layout for name, rows in tabs.items() if (layout := find_header(rows))} or {
        name: layout for name, rows in tabs.items() if (layout := as_flash_cards(rows, must_ask=False))
    }
    if not found:
        return None
    name, *others = found
    if others:
        cause = _("Only the tab “{name}” was read.", name=shortened(name))
        warnings.append(Problem(0, cause, _("Save each other tab as a file of its own.")))
    return _Sheet(tabs[name], found[name], tuple(warnings))


def _unknown_columns(sheet: _Sheet) -> list[Problem]:
    if not sheet.layout.unknown:
        return []
    names = listed(f"“{shortened(heading.strip(cells.DATE))}”" for heading in sheet.layout.unknown[:10])
    fix = _("The headings are: {headings}.", headings="Question, Answer, Wrong 1, Points, Room, Tries, Nudge, Picture")
    cause = _("These columns were not used: {names}.", names=names)
    return [Problem(sheet.rows[sheet.layout.first - 1].number, cause, fix, is_row=True)]


def _toml(title: str, one_attempt: bool, questions: list[Question]) -> Iterator[tuple[int, str]]:
    """Yield each line of the quest, with the row that it comes from, or with 0."""
    names = dict.fromkeys(question.room for question in questions)
    rooms = [[question for question in questions if question.room == name] for name in names]
    ids = {question.row: f"q{number}" for number, question in enumerate(questions, 1)}
    head = [f"title = {quoted(title, 200)}", 'start = "room1"', f"one_attempt = {str(one_attempt).lower()}"]
    head.append('race = "score"')  # everyone reaches the end, right or wrong
    head.append('hints = "nudges"' if any(question.nudge for question in questions) else "hints = false")
    yield from ((0, line) for line in head)
    for number, asked in enumerate(rooms, 1):
        name = quoted(asked[0].room or title, 200)
        yield from ((asked[0].row, line) for line in ("", f"[rooms.room{number}]", f"name = {name}"))
        for question in asked:
            onward = f'goes = "room{number + 1}"' if number < len(rooms) else 'ends = "goal"'
            riddle = _riddle(question, ids[question.row], number, [onward] if question is asked[-1] else [])
            yield from ((question.row, line) for line in ("", *riddle))
    most = sum(question.points for question in questions)
    ending = _("That was the last question. You scored {score} of {most}.", score="{score}", most=most)
    yield from ((0, line) for line in ("", "[goal]", f"text = {quoted(ending)}"))


def _riddle(question: Question, key: str, room: int, onward: list[str]) -> Iterator[str]:
    """Yield a question's lines. Whether it is answered or failed, the player goes on."""
    yield from (f"[riddles.{key}]", f'in = "room{room}"', f"question = {quoted(question.text)}")
    yield f"answer = [{', '.join(map(quoted, question.answers))}]"
    if question.choices:
        yield f"choices = [{', '.join(map(quoted, question.choices))}]"
        yield f"shuffle = {str(question.shuffle).lower()}"
    if len(set(map(str.casefold, question.choices))) < len(question.choices):
        yield "exact = true"
    yield from (f"points = {question.points}", f"tries = {question.tries}", *onward)
    if question.nudge:
        yield f"nudge = {quoted(question.nudge)}"
    if question.picture:
        alt = question.alt or _("The picture for this question")
        yield f"picture = {{ file = {quoted(question.picture)}, alt = {quoted(alt)} }}"
    if question.explanation:
        yield f"right = {quoted(_('That is right.') + ' ' + question.explanation)}"
        yield f"failed.text = {quoted(question.explanation)}"
    yield from (f"failed.{line}" for line in onward)


def _understood(question: Question) -> str:
    """Return a line that tells the teacher how a row was read."""
    right = listed((f"“{it}”" for it in question.answers), "or")
    wrong = listed((f"“{shortened(it)}”" for it in question.choices if it not in question.answers), "or")
    details = [
        _("choose {right}, not {wrong}", right=right, wrong=wrong) if wrong else _("type {right}", right=right),
        ngettext("{count} point", "{count} points", question.points),
        ngettext("{count} try", "{count} tries", question.tries),
        shortened(question.room),
    ]
    asked = f"{shortened(question.text, 80)} → {' · '.join(filter(None, details))}"
    return labelled(_("Row {row}", row=question.row), asked)
