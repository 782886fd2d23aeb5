"""Sums up a report's games and answers, as a card and as a spreadsheet."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from io import StringIO
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Field, _, isolated, ngettext, number, printable, shortened
from bot.engine.typed import folded
from bot.features.report.tables.reports import ReportedAnswer
from bot.storage.tables.saves import Save, Status

MAX_PLAYERS, MAX_PLACES, MAX_QUESTIONS, MAX_WRONG = 12, 8, 10, 3  # on the card; the file has all
_OUTCOMES = {Status.WON: N_("won"), Status.LOST: N_("lost"), Status.PLAYING: N_("under way")}
# Where a spreadsheet could start a formula. In many countries it splits cells at semicolons, quoted or not.
_FORMULA = re.compile(r"""(^|;)(?=[\s"']*[=+\-@＝＋－＠])""")


class Attempt(Struct, frozen=True):
    """Describes one game in a report."""

    player_id: int
    name: str
    save: Save
    version: int | None
    score: int
    place: str

    @property
    def finished(self) -> bool:
        return self.save.status in (Status.WON, Status.LOST)

    @property
    def outcome(self) -> str:
        return _(_OUTCOMES.get(self.save.status, N_("quit")))


def comparable(answers: Sequence[ReportedAnswer], attempts: Sequence[Attempt]) -> list[ReportedAnswer]:
    """Return the answers with one wording for each question, and with a party's answers as those of one player."""
    players = {attempt.save.id: attempt.player_id for attempt in attempts}
    newest_last = sorted(attempts, key=lambda attempt: attempt.version or 0)
    order = {attempt.save.id: place for place, attempt in enumerate(newest_last)}
    known = [answer for answer in answers if answer.save_id in players]
    wordings = {it.question_id or it.question: it.question for it in sorted(known, key=lambda it: order[it.save_id])}
    return [
        replace(it, player_id=players[it.save_id], question=wordings[it.question_id or it.question]) for it in known
    ]


def card_fields(attempts: Sequence[Attempt], answers: Sequence[ReportedAnswer]) -> tuple[Field, ...]:
    """Return the report's fields, in which each player counts once, by their best game."""
    ranked = sorted(attempts, key=lambda it: (it.save.status is Status.WON, it.finished, it.score, it.save.id))
    best = list({attempt.player_id: attempt for attempt in ranked}.values())
    best.sort(key=lambda it: (not it.finished, -it.score, it.name.casefold()))
    scores, finished = [it.score for it in best], [it for it in best if it.finished]
    won = sum(1 for it in finished if it.save.status is Status.WON)
    spread = {"lowest": number(min(scores)), "median": number(median(scores)), "highest": number(max(scores))}
    players = [
        _("{name}: {outcome}, score {score}", name=_short(it.name), outcome=it.outcome, score=number(it.score))
        for it in best
    ]
    places = Counter(it.place for it in best if not it.finished).most_common()
    standing = [
        ngettext("{place}: {count} player", "{place}: {count} players", n, place=_short(it)) for it, n in places
    ]
    return (
        Field(_("Started"), number(len(best))),
        Field(_("Finished"), _("{count}, of whom {won} won", count=number(len(finished)), won=number(won))),
        Field(_("Scores"), _("{lowest} to {highest}, median {median}", **spread)),
        Field(_("Players"), _capped(players, MAX_PLAYERS), wide=True),
        *([Field(_("Unfinished games"), _capped(standing, MAX_PLACES), wide=True)] if standing else []),
        *_question_fields(answers),
    )


def _question_fields(answers: Sequence[ReportedAnswer]) -> Iterator[Field]:
    """Yield a field for each of the questions that most players got wrong, with the commonest wrong answers."""
    by_question = defaultdict(list)
    for answer in answers:
        by_question[answer.question].append(answer)
    hardest = sorted(by_question.items(), key=lambda item: -len({it.player_id for it in item[1] if not it.correct}))
    for question, given in hardest[:MAX_QUESTIONS]:
        right, asked = {it.player_id for it in given if it.correct}, {it.player_id for it in given}
        wrong = dict.fromkeys((it.player_id, folded(it.given)) for it in given if not it.correct)
        lines = [_("Answered rightly by {count} of {total}.", count=number(len(right)), total=number(len(asked)))]
        for text, count in Counter(text for _player, text in wrong).most_common(MAX_WRONG):
            lines.append(
                ngettext("“{answer}”: {count} player", "“{answer}”: {count} players", count, answer=_short(text))
            )
        yield Field(shortened(question, 100), "\n".join(lines), wide=True)


def _short(text: str) -> str:
    return isolated(shortened(text, 32))


def _capped(lines: list[str], most: int) -> str:
    more = [_("…and {count} more.", count=number(len(lines) - most))] if len(lines) > most else []
    return "\n".join([*lines[:most], *more])


def spreadsheet(attempts: Sequence[Attempt], answers: Sequence[ReportedAnswer], zone: tzinfo) -> bytes:
    """Return a CSV file with a row for each game and two columns for each question.

    It starts with a byte order mark, which tells Excel that it is UTF-8.
    """
    questions = list(dict.fromkeys(answer.question for answer in answers))
    given = defaultdict(list)
    for answer in answers:
        given[answer.save_id, answer.question].append(answer)
    header = [_("Player"), _("Discord id"), _("Version"), _("Result"), _("Score"), _("Turns"), _("Where")]
    header += [_("Hint or cheat"), _("Start time"), _("Last played")]
    for question in questions:
        header += [question, _("Wrong answers: {question}", question=question)]
    rows: list[Iterable[object]] = [header]
    for it in attempts:
        times = (f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}" for at in (it.save.started_at, it.save.played_at))
        helped = it.save.cheated or it.save.hinted_turn is not None
        # A bare id has more digits than a spreadsheet keeps.
        row = [
            it.name,
            "" if it.player_id == it.save.id else f"#{it.player_id}",
            it.version,
            it.outcome,
            it.score,
            it.save.turn,
            it.place,
        ]
        row += [_("Yes") if helped else _("No"), *times]
        rows.append([*row, *(cell for question in questions for cell in _answer_cells(given[it.save.id, question]))])
    csv.writer(file := StringIO()).writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _answer_cells(given: Sequence[ReportedAnswer]) -> tuple[str, str]:
    """Return one game's two cells for one question. Quotation marks keep an answer such as 1/2 from being a date."""
    outcome = "" if not given else _("right") if any(it.correct for it in given) else _("wrong")
    return outcome, " ".join(f"“{it.given}”" for it in given if not it.correct)


def _as_text(cell: object) -> object:
    return _FORMULA.sub(r"\1'", printable(" ".join(cell.split()))) if isinstance(cell, str) else cell
