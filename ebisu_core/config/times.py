"""Durations, cron lines and time zones, as sources.yaml writes them."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from ebisu_core.errors import suggest

_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_CRON_HELP = 'Give minute, hour, day, month and weekday: "0 6 * * 1" is Mondays at 06:00'


def duration(text: object) -> timedelta:
    """`90s`, `30m`, `12h`, `45d` or `6w`."""
    if isinstance(text, timedelta):
        return text
    found = re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?([a-z]+)", str(text))
    for letter, unit in _UNITS.items():
        if found and float(found[1]) and found[2] in (letter, unit, unit[:-1]):
            return timedelta(**{unit: float(found[1])})
    raise ValueError(f"{text!r} is not a duration such as 90s, 30m, 12h, 45d or 6w")


def zone_name(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        close = suggest(name, available_timezones())
        advice = close if close.endswith("?") else "Name one such as Europe/Oslo."
        raise ValueError(f"{name!r} is not a time zone. {advice}") from None


def cron_line(line: str) -> str:
    from cronsim import CronSimError

    try:
        # cronsim takes a sixth field too, and then leaves daylight saving to the caller.
        if len(line.split()) != 5:
            raise CronSimError("it needs five fields")
        next_tick(line, "UTC", datetime.now(UTC))
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "it never comes round"
        raise ValueError(f"{line!r} is not a cron line: {cause}. {_CRON_HELP}") from None
    return line


def next_tick(line: str, zone: str, after: datetime) -> datetime:
    """The first time after `after` that a cron line names, in UTC."""
    from cronsim import CronSim

    ticks = (tick.astimezone(UTC) for tick in CronSim(line, after.astimezone(ZoneInfo(zone))))
    # In the hour that the clocks repeat, cronsim can answer with the hour's first pass.
    return next(tick for tick in ticks if tick > after)
