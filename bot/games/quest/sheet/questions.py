"""Understands each row of a sheet as a question, or says what is unclear about it."""

import re
from collections.abc import Sequence

from msgspec import Struct

from bot.engine import Problem, _, listed, number, shortened
from bot.engine.typed import folded, tidy, unpunctuated
from bot.games.quest.file.spec import MAX_QUEST_TEXT
from bot.games.quest.sheet.cells import DATE, SheetRow
from bot.games.quest.sheet.headings import Layout

MAX_QUESTIONS, MAX_CHOICES, MAX_ANSWERS, MAX_ANSWER, MAX_NUDGE = 200, 10, 20, 100, 300
TYPED_TRIES = 3  # unless the sheet says. A question with choices gets one

_MONTHS = "jan|feb|mar|mrz|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez"
_MADE_A_DATE = re.compile(rf"\d\d?(?:-|\. )(?:{_MONTHS})|(?:{_MONTHS})-\d\d", re.IGNORECASE)  # as 3/8 becomes 08-Mar
_FORMULA_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|#+)")
_IS_TYPED = re.compile(r"typing|fill.in.the.blanks?|short answer", re.IGNORECASE)
_IS_UNMARKED = re.compile(r"poll|open.ended|draw", re.IGNORECASE)
_TRUE_OR_FALSE = ("True", "False")


class Question(Struct, frozen=True, kw_only=True):
    row: int
    text: str
    answers: list[str]
    choices: list[str]
    shuffle: bool
    room: str
    points: int
    tries: int
    nudge: str
    explanation: str
    picture: str
    alt: str


class _Unclear(Exception):
    """Signals that a row cannot be understood. Its arguments are a cause and a fix."""


class QuestionReader:
    """Reads the rows under a header into `questions`, and collects the problems of all of them."""

    def __init__(self, layout: Layout, rows: Sequence[SheetRow]) -> None:
        self.questions: list[Question] = []
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        self._layout, self._room = layout, ""
        self._rooms: dict[str, str] = {}  # the first spelling of each
        rows = [row for row in rows[layout.first :] if self._is_question(row)]
        self._reads_numbers = self._answers_are_numbers(rows)
        for row in rows[:MAX_QUESTIONS]:
            try:
                self.questions.append(self._question(row))
            except _Unclear as unclear:
                self.errors.append(Problem(row.number, unclear.args[0], unclear.args[1], is_row=True))
        if len(rows) > MAX_QUESTIONS:
            cause = _("A sheet can have {most} questions.", most=MAX_QUESTIONS)
            self.errors.append(Problem(rows[MAX_QUESTIONS].number, cause, _("Split it in two."), is_row=True))

    def _is_question(self, row: SheetRow) -> bool:
        """Return whether a row is meant as a question. Templates have numbered empty rows, and rows of instructions."""
        question, layout = self._layout.cell(row, "question"), self._layout
        if _IS_UNMARKED.fullmatch(layout.cell(row, "kind")):
            self.warnings.append(Problem(row.number, _("This was left out, since it has no right answer."), "", True))
            return False
        has_parts = any(layout.cell(row, kind) for kind in ("answer", "option", "wrong"))
        return "(required)" not in question and (has_parts or folded(question).rstrip(":") not in ("", "total", "sum"))

    def _answers_are_numbers(self, rows: Sequence[SheetRow]) -> bool | None:
        """Return whether the answer column holds numbers of choices, or their text. None means that it is in doubt."""
        keyed = [(self._layout.cell(row, "answer"), self._options(row)) for row in rows]
        keyed = [(key, options) for key, options in keyed if key and any(options)]
        only_numbers = any(_by_number(*each) and not _by_text(*each) for each in keyed)
        only_text = any(_by_text(*each) and not _by_number(*each) for each in keyed)
        if only_numbers != only_text:
            return only_numbers
        return True if self._layout.answers_by_number and not only_text else None

    def _question(self, row: SheetRow) -> Question:
        def cell(kind: str, most: int = MAX_QUEST_TEXT) -> str:
            return _checked(self._layout.cell(row, kind), most, may_be_date=kind == "room")

        if room := cell("room", 200):  # a merged cell names the room only once
            self._room = self._rooms.setdefault(unpunctuated(folded(room)), room)
        if not cell("question"):
            raise _Unclear(_("This row has an answer, but no question."), _("Add one, or delete the row."))
        if cell("extra"):
            fix = _("Add a header row, such as: Question, Answer, Wrong 1, Wrong 2.")
            raise _Unclear(_("This row has more than a question and an answer."), fix)
        answers, choices = self._answers_and_choices(row)
        picture = cell("picture", 200) if "://" not in self._layout.cell(row, "picture") else ""
        if not picture and self._layout.cell(row, "picture"):
            fix = _("Give its file name, and load it with the sheet in one zip.")
            self.warnings.append(Problem(row.number, _("A picture is not fetched from a link."), fix, is_row=True))
        return Question(
            row=row.number,
            text=cell("question"),
            answers=answers,
            choices=choices,
            shuffle=bool(self._layout.cell(row, "wrong")),
            room=self._room,
            points=_whole_number(cell("points") or "1", 0, 10_000),
            tries=_whole_number(cell("tries") or str(1 if choices else TYPED_TRIES), 1, 20),
            nudge=cell("nudge", MAX_NUDGE),
            explanation=cell("explanation", MAX_QUEST_TEXT - 100),
            picture=picture,
            alt=cell("alt", 1000),
        )

    def _options(self, row: SheetRow) -> list[str]:
        """Return the choices that a row lists in order, with the empty ones, since an answer may count them."""
        return [*self._layout.cells(row, "option"), *_alternatives(self._layout.cell(row, "options"))]

    def _answers_and_choices(self, row: SheetRow) -> tuple[list[str], list[str]]:
        key, options = self._layout.cell(row, "answer"), self._options(row)
        wrong = [it for cell in self._layout.cells(row, "wrong") for it in _alternatives(cell)]
        if not any(options):
            answers = [it for cell in self._layout.cells(row, "answer") for it in _alternatives(cell)]
            choices = [*answers, *wrong] if wrong else []
        elif any(_IS_TYPED.fullmatch(it) for it in row.cells if it not in options):  # each option is then an answer
            answers, choices = list(filter(None, options)), []
        else:
            answers, choices = self._chosen(key, options) if key else [], list(filter(None, options))
        answers, choices = ([tidy(_checked(it, MAX_ANSWER)) for it in each] for each in (answers, choices))
        if not answers:
            raise _Unclear(_("Nothing says which answer is right."), _("Put it in a column headed Answer."))
        if len(choices) > MAX_CHOICES or len(answers) > MAX_ANSWERS:
            limits = {"choices": MAX_CHOICES, "answers": MAX_ANSWERS}
            cause = _("A question can have {choices} choices, and {answers} right answers.", **limits)
            raise _Unclear(cause, _("Leave some out."))
        if len(set(choices)) < len(choices):
            raise _Unclear(_("Two of these choices are the same."), _("Keep one of the two."))
        if not choices and len(answers) == 1 and answers[0].capitalize() in _TRUE_OR_FALSE:
            return [answers[0].capitalize()], list(_TRUE_OR_FALSE)
        if len(choices) > 1:
            return answers, choices
        return list(map(_with_decimal_point, answers)) if self._layout.decimal_comma else answers, []

    def _chosen(self, key: str, options: list[str]) -> list[str]:
        """Return the options that an answer cell names, by their numbers, their letters or their text."""
        by_number, by_text = _by_number(key, options), _by_text(key, options)
        if not (by_number or by_text):
            cause = _("“{answer}” is none of this row’s choices.", answer=shortened(_checked(key, MAX_QUEST_TEXT)))
            raise _Unclear(cause, _("Write the right choice out in full, or give its number."))
        if by_number and by_text and by_number != by_text and self._reads_numbers is None:
            meanings = listed((f"“{shortened(it)}”" for it in (*by_text, *by_number)), "or")
            cause = _("“{answer}” could be a choice or its number: {meanings}.", answer=key, meanings=meanings)
            raise _Unclear(cause, _("Give the letter of the right choice: A for the first, B for the second."))
        return (by_number or by_text) if self._reads_numbers else (by_text or by_number)


def _alternatives(cell: str) -> list[str]:
    """Return the parts of a cell such as `3/8 | 0.375`. One such as `|x|` is a single answer."""
    parts = [part.strip() for part in cell.split("|")]
    return parts if all(parts) else [cell] if cell else []


def _with_decimal_point(answer: str) -> str:
    """Return `3,142` as `3.142`, or raise `_Unclear` for `3.142`, in a sheet that may write numbers either way."""
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", answer):
        cause = _("“{answer}” could be a decimal, or thousands.", answer=answer)
        raise _Unclear(cause, _("Write a decimal with a comma, and thousands with no separator."))
    return answer.replace(",", ".") if re.fullmatch(r"-?\d+,\d{3}", answer) else answer


def _by_number(key: str, options: list[str]) -> list[str]:
    """Return the options that a key such as `2`, `1,3` or `B` counts to. A spreadsheet may have made 1.3 of 1,3."""
    words = re.sub(r"option|answer|choice|\band\b|[.,]0+$", " ", key.casefold())
    parts = re.findall(r"[^\s,.;|)&]+", words)
    if not all(re.fullmatch(r"[1-9]|10|[a-j]", part) for part in parts):
        return []
    places = [int(part) - 1 if part.isdecimal() else ord(part) - ord("a") for part in parts]
    return [options[at] for at in places] if all(at < len(options) and options[at] for at in places) else []


def _by_text(key: str, options: list[str]) -> list[str]:
    for wanted in ([key], _alternatives(key)):
        for fold in (tidy, lambda text: tidy(text).casefold()):
            found = [option for option in options if fold(option) in map(fold, wanted)]
            if len(found) >= len(wanted):
                return found
    return []


def _checked(cell: str, most: int, may_be_date: bool = False) -> str:
    """Return a cell's text, or raise `_Unclear` if it is too long, or a spreadsheet has replaced what was typed."""
    text = cell.removeprefix(DATE)
    as_text = _("Format the column as Text, and type the cell again.")
    if (text != cell or _MADE_A_DATE.fullmatch(text)) and not may_be_date:
        cause = _("The spreadsheet has made a date or a time of a cell: “{cell}”.", cell=shortened(text))
        raise _Unclear(cause, as_text)
    if _FORMULA_ERROR.fullmatch(text) and len(text) > 2:
        raise _Unclear(_("The spreadsheet shows an error in a cell: “{cell}”.", cell=shortened(text)), as_text)
    if len(text) > most:
        cause = _("“{cell}” is longer than the limit of {most} characters.", cell=shortened(text), most=number(most))
        raise _Unclear(cause, _("Shorten it."))
    return text


def _whole_number(cell: str, least: int, most: int) -> int:
    found = re.fullmatch(r"([0-9]{1,5})(?:[.,]0+)?", folded(cell))
    if not found or not least <= int(found[1]) <= most:
        limits = {"least": least, "most": number(most)}
        cause = _("“{cell}” is not a whole number from {least} to {most}.", cell=shortened(cell), **limits)
        raise _Unclear(cause, _("Correct the points or the tries."))
    return int(found[1])
