"""Sums up a report's games and answers as a card's fields."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from bot.engine import Answer, Field, _, isolated, ngettext, number, shortened
from bot.engine.typed import folded
from bot.features.report.attempts import Attempt
from bot.storage.tables.saves import Status

MAX_PLAYERS, MAX_PLACES, MAX_QUESTIONS, MAX_WRONG, MAX_COMMANDS = 12, 8, 10, 3, 15  # on the card; the file has all

_Answers = dict[int, list[Answer]]  # to one question, by player and in the order that they were given


def quest_fields(attempts: Sequence[Attempt], one_attempt: bool) -> tuple[Field, ...]:
    """Return the report on a quest. Each player counts once: by their best game or, with `one_attempt`, their first."""
    first = {attempt.player_id: attempt for attempt in reversed(attempts)}
    best = sorted(first.values() if one_attempt else _best(attempts), key=_rank)
    won = sum(1 for it in best if it.save.status is Status.WON)
    finished = _("{count}, of whom {won} won", count=number(sum(it.finished for it in best)), won=number(won))
    players = []
    for it in best:
        line = _("{name}: {outcome}, score {score}", name=_short(it.name), outcome=it.outcome, score=number(it.score))
        earlier = _("first game {score}", score=number(first[it.player_id].score))
        players.append(line if it is first[it.player_id] else _("{title} ({details})", title=line, details=earlier))
    return (
        *_started(best),
        Field(_("Finished"), finished),
        Field(_("Scores"), _spread(best)),
        *([] if one_attempt else [Field(_("First games"), _spread(first.values()))]),
        Field(_("Players"), _capped(players, MAX_PLAYERS), wide=True),
        *_endings_and_stops(attempts, best),
        *_question_fields(best if one_attempt else attempts),
    )


def story_fields(attempts: Sequence[Attempt]) -> tuple[Field, ...]:
    """Return the report on a story: how far its readers came, what they chose, and what it did not understand."""
    best, questions = _best(attempts), _by_question(attempts)
    fields = [*_started(best), Field(_("Finished"), number(sum(it.finished for it in best)))]
    fields += _endings_and_stops(attempts, best)
    if misunderstood := questions.pop("", None):
        typed = [(player, folded(it.given)) for player, answers in misunderstood.items() for it in answers]
        times = Counter(line for _player, line in typed)
        commonest_first = sorted(typed, key=lambda it: -times[it[1]])
        fields.append(Field(_("Not understood"), _capped(_tally(commonest_first), MAX_COMMANDS), wide=True))
    for passage, given in sorted(questions.items(), key=lambda item: -len(item[1]))[:MAX_QUESTIONS]:
        chosen = _tally((player, it.given) for player, answers in given.items() for it in answers)
        fields.append(Field(passage, _capped(chosen, MAX_WRONG + 1), wide=True))
    return tuple(fields)


def _best(attempts: Sequence[Attempt]) -> list[Attempt]:
    ranked = sorted(attempts, key=lambda it: (it.save.status is Status.WON, it.finished, it.score, it.save.id))
    return list({attempt.player_id: attempt for attempt in ranked}.values())


def _rank(attempt: Attempt) -> tuple[bool, int, str]:
    return not attempt.finished, -attempt.score, attempt.name.casefold()


def _started(best: Sequence[Attempt]) -> list[Field]:
    parties = sum(attempt.is_party for attempt in best)
    return [Field(_("Started"), number(len(best))), *([Field(_("Parties"), number(parties))] if parties else [])]


def _spread(attempts: Iterable[Attempt]) -> str:
    scores = [attempt.score for attempt in attempts]
    spread = {"lowest": number(min(scores)), "median": number(median(scores)), "highest": number(max(scores))}
    return _("{lowest} to {highest}, median {median}", **spread)


def _endings_and_stops(attempts: Sequence[Attempt], best: Sequence[Attempt]) -> Iterator[Field]:
    endings = Counter(it.progress.ending for it in attempts if it.progress.ending).most_common()
    if lines := [
        ngettext("{ending}: {count} game", "{ending}: {count} games", n, ending=_short(it, 60)) for it, n in endings
    ]:
        yield Field(_("Endings"), _capped(lines, MAX_PLACES), wide=True)
    places = Counter(it.progress.place for it in best if not it.finished).most_common()
    if lines := [
        ngettext("{place}: {count} player", "{place}: {count} players", n, place=_short(it, 60)) for it, n in places
    ]:
        yield Field(_("Unfinished games"), _capped(lines, MAX_PLACES), wide=True)


def _by_question(attempts: Sequence[Attempt]) -> dict[str, _Answers]:
    questions: dict[str, _Answers] = defaultdict(lambda: defaultdict(list))
    for attempt in attempts:
        for answer in attempt.answers:
            questions[answer.question][attempt.player_id].append(answer)
    return questions


def _question_fields(attempts: Sequence[Attempt]) -> Iterator[Field]:
    """Yield a field for each of the questions that most players got wrong, with the commonest wrong answers."""
    questions = _by_question(attempts)
    at_first = {question: sum(it[0].correct for it in given.values()) for question, given in questions.items()}
    for question in sorted(questions, key=lambda it: at_first[it] - len(questions[it]))[:MAX_QUESTIONS]:
        given = questions[question]
        right = sum(any(it.correct for it in answers) for answers in given.values())
        wrong = ((player, folded(it.given)) for player, answers in given.items() for it in answers if not it.correct)
        lines = [
            _("Answered rightly by {count} of {total}.", count=number(right), total=number(len(given))),
            _("At the first try: {count}.", count=number(at_first[question])),
        ]
        yield Field(shortened(question, 100), "\n".join([*lines, *_tally(wrong)[:MAX_WRONG]]), wide=True)


def _tally(said: Iterable[tuple[int, str]]) -> list[str]:
    """Return a line for each text with the number of players who gave it, the commonest first."""
    counts = Counter(text for _player, text in dict.fromkeys(said)).most_common()
    return [
        ngettext("“{answer}”: {count} player", "“{answer}”: {count} players", n, answer=_short(it)) for it, n in counts
    ]


def _short(text: str, most: int = 32) -> str:
    return isolated(shortened(text, most))


def _capped(lines: list[str], most: int) -> str:
    more = [_("…and {count} more.", count=number(len(lines) - most))] if len(lines) > most else []
    return "\n".join([*lines[:most], *more])
