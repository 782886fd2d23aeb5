"""Finds time zones by name, and times of day in them."""

from datetime import UTC, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones


def find_zone(name: str) -> tzinfo | None:
    if name == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def zone_name(typed: str) -> str | None:
    """Return the zone that a name or a city means, in any case. It lists every zone's file, so call it in a worker."""
    wanted = "_".join(typed.casefold().split())
    names = sorted(available_timezones(), key=lambda name: ("/" not in name or name.startswith("Etc/"), name))
    whole = (name for name in names if name.casefold() == wanted)
    cities = (name for name in names if name.casefold().endswith(f"/{wanted}") and not name.startswith("Etc/"))
    return next(whole, None) or next(cities, None)


def next_occurrence(at: time, zone: tzinfo, now: float) -> int:
    todays = datetime.combine(datetime.fromtimestamp(now, zone), at, zone)
    return int((todays if todays.timestamp() > now else todays + timedelta(days=1)).timestamp())
