"""Runs of daily hunts won."""

from collections.abc import Iterable
from datetime import date, timedelta

DAY, WEEK = timedelta(days=1), timedelta(days=7)


def streak(days_won: Iterable[str], today: date) -> int:
    """Wins in a row up to now. One missed day in any seven is forgiven, and today is not missed until it is over."""
    won = {date.fromisoformat(day) for day in days_won}
    length, forgiven = 0, date.min
    day = min(won, default=today)
    while day <= today:
        if day in won:
            length += 1
        elif day < today and length and day - forgiven >= WEEK:
            forgiven = day
        elif day < today:
            length, forgiven = 0, date.min
        day += DAY
    return length
