"""Writes a report as a CSV file, with a row for each game."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, tzinfo
from io import StringIO

from bot.engine import Answer, _, printable
from bot.features.report.attempts import Attempt

MAX_QUESTIONS = 600  # that get columns
# Where a spreadsheet could start a formula. In many countries it splits cells at semicolons, quoted or not.
_FORMULA = re.compile(r"""(^|;)(?=[\s"']*[=+\-@＝＋－＠])""")


def spreadsheet(attempts: Sequence[Attempt], zone: tzinfo, is_marked: bool) -> bytes:
    """Return the file. It starts with a byte order mark, which tells Excel that it is UTF-8.

    A story has a column for each choice. Where answers are marked, a question has two, and a third at the far end.
    """
    questions = list(dict.fromkeys(it.question for attempt in attempts for it in attempt.answers))[:MAX_QUESTIONS]
    header = [_("Player"), _("Discord id"), _("Version"), _("Result"), _("Score"), _("Turns"), _("Where")]
    header += [_("Hint or cheat"), _("Start time"), _("Last played")]
    for question in questions:
        header += [question or _("Not understood")]
        header += [_("Wrong answers: {question}", question=question)] if is_marked else []
    header += [_("Ending"), _("Attempt")]
    header += [_("First try: {question}", question=question) for question in questions if is_marked]
    rows: list[Sequence[object]] = [header]
    games: Counter[int] = Counter()
    for attempt in attempts:
        games[attempt.player_id] += 1
        given, row = defaultdict(list), _first_cells(attempt, zone)
        for answer in attempt.answers:
            given[answer.question].append(answer)
        for answers in (given[question] for question in questions):
            row += (
                [_mark(answers), _quoted([it for it in answers if not it.correct])] if is_marked else [_quoted(answers)]
            )
        row += [attempt.progress.ending, games[attempt.player_id]]
        rows.append(row + [_mark(given[question][:1]) for question in questions if is_marked])
    csv.writer(file := StringIO()).writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _first_cells(attempt: Attempt, zone: tzinfo) -> list[object]:
    save = attempt.save
    # A bare id has more digits than a spreadsheet keeps.
    player_id = "" if attempt.is_party else f"#{attempt.player_id}"
    helped = _("Yes") if save.cheated or save.hinted_turn is not None else _("No")
    times = (f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}" for at in (save.started_at, save.played_at))
    result = attempt.version, attempt.outcome, attempt.score, save.turn, attempt.progress.place
    return [attempt.name, player_id, *result, helped, *times]


def _mark(answers: Sequence[Answer]) -> str:
    return "" if not answers else _("right") if any(it.correct for it in answers) else _("wrong")


def _quoted(answers: Sequence[Answer]) -> str:
    """Return answers in quotation marks, which keep one such as 1/2 from being made a date."""
    return " ".join(f"“{it.given}”" for it in answers)


def _as_text(cell: object) -> object:
    return _FORMULA.sub(r"\1'", printable(" ".join(cell.split()))) if isinstance(cell, str) else cell
