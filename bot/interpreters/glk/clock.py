"""Gives the date and time (Glk §10). A player's time zone is not known, so local time is UTC."""

import time
from datetime import date

from bot.interpreters.glk.library import Glk, signed

_DAY, _MILLION = 86_400, 1_000_000
_EPOCH = date(1970, 1, 1).toordinal()
# The calendar repeats every 400 years, which brings any year within the range of `date`.
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097


def current_time(glk: Glk, time_at: int) -> None:
    _put_time(glk, time_at, time.time_ns() // 1000)


def current_simple_time(glk: Glk, factor: int) -> int:
    return int(time.time()) // factor if factor else 0


def time_to_date(glk: Glk, time_at: int, date_at: int) -> None:
    high, low, microseconds = glk.memory.get(time_at, 3)
    _put_date(glk, date_at, (signed(high) << 32 | low) * _MILLION + signed(microseconds))


def simple_time_to_date(glk: Glk, simple_time: int, factor: int, date_at: int) -> None:
    _put_date(glk, date_at, signed(simple_time) * factor * _MILLION)


def date_to_time(glk: Glk, date_at: int, time_at: int) -> None:
    _put_time(glk, time_at, _get_date(glk, date_at))


def date_to_simple_time(glk: Glk, date_at: int, factor: int) -> int:
    microseconds = _get_date(glk, date_at)
    return microseconds // (factor * _MILLION) if factor else 0


def _put_time(glk: Glk, at: int, microseconds: int) -> None:
    seconds, rest = divmod(microseconds, _MILLION)
    glk.memory.put(at, seconds >> 32, seconds, rest)


def _put_date(glk: Glk, at: int, microseconds: int) -> None:
    seconds, rest = divmod(microseconds, _MILLION)
    days, second = divmod(seconds, _DAY)
    cycles, days = divmod(days, _CYCLE_DAYS)
    day = date.fromordinal(_EPOCH + days)
    year, weekday = day.year + _CYCLE_YEARS * cycles, day.isoweekday() % 7
    glk.memory.put(at, year, day.month, day.day, weekday, second // 3600, second // 60 % 60, second % 60, rest)


def _get_date(glk: Glk, at: int) -> int:
    """Return the date at an address, in microseconds since 1970. Any field may be outside its usual range."""
    year, month, day, _weekday, hour, minute, second, microsecond = map(signed, glk.memory.get(at, 8))
    year, month = divmod(12 * year + month - 1, 12)
    cycles, year = divmod(year - 1, _CYCLE_YEARS)
    days = date(year + 1, month + 1, 1).toordinal() - _EPOCH + _CYCLE_DAYS * cycles + day - 1
    return (days * _DAY + hour * 3600 + minute * 60 + second) * _MILLION + microsecond
