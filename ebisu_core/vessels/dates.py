"""Dates as registries and spreadsheets write them, read without the locale or the clock."""

import re
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

# A start with a two-digit year from this one up is in the 1900s. An end never is: an end in 99 is
# how a registry says "open".
_START_PIVOT = 50

_SERIAL_EPOCH = date(1899, 12, 30)
_SERIALS = range(10_000, 80_000)  # 1927 to 2119; a smaller number could be a year
_LAST_SERIAL = (date.max - _SERIAL_EPOCH).days
_FIRST_YEAR = 1800  # an earlier one is a slip, or a database's way to say "no date"

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3])
}

_ISO = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:t|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?"
    r" ?(?:z|utc|gmt)? ?(?:[+-]\d\d:?(?:\d\d)?)?$"
)
_SERIAL = re.compile(r"(\d{5,7})(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")

_PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d{4}|\d\d)",
    "M": r"(?P<month>\d\d)",
    "m": r"(?P<month>\d\d?)",
    "b": f"(?P<month>{'|'.join(_MONTHS)})",
    "D": r"(?P<day>\d\d)",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "-": r"[-/.,_ ]{1,2}",
    "~": r"[-/.,_ ]{0,2}",
}


def _pattern(form: str) -> str:
    return "".join(_PARTS[part] for part in form)


# Patterns are left to `re` to compile on first use: most runs meet only one or two.
_FORMS = [
    r"(?P<year>(?:18|19|20|21)\d\d|9999)(?:\.0)?",
    *map(_pattern, ["Y-m-d", "d~b~y", "b~d-y", "Y~b~d", "Y-m", "m-Y", "b~Y", "Y~b"]),
    _pattern("YMD") + r"(?:\.0|t?\d{6}z?)?",
    _pattern("b") + r"-(?P<year>\d\d)",  # Excel shows July 2018 as Jul-18
]
_FORMS_IN_NAMES = [
    rf"(?<![a-z\d]){_pattern(form)}(?![a-z\d])"
    if "b" in form
    else rf"(?<!\d){_pattern(form)}(?!\d)"
    for form in ["Y-M-D", "d~b~Y", "b~d-Y", "Y-b-d"]
] + [
    rf"(?<![a-z\d]){_pattern('YMD')}(?:t?\d{{6}}z?|t\d{{4}}z?)?(?![a-z\d])",
    rf"(?<![a-z]){_pattern('b~Y')}(?!\d)",
]
_YEARS_IN_NAMES = range(1980, 2100)


def parse_date(text: str, order: DateOrder | None = None, *, end: bool = False) -> date:
    """The date that `text` spells, without any time of day, or ValueError.

    `order` settles `01/02/2024`. `end` says that the date closes a period: a partial date is
    then its last day rather than its first, and a two-digit year is in the 2000s.
    """
    if _ISO.fullmatch(text):
        return _date(text[:4], text[5:7], text[8:], end=end)
    text = _bare(text)
    if _DAY_AND_MONTH.fullmatch(text):
        return _choose(_readings(text, end=end), order)
    for form in _FORMS:
        if match := re.fullmatch(form, text):
            return _date(**match.groupdict(), end=end)
    if (match := _SERIAL.fullmatch(text)) and (
        int(match[1]) in _SERIALS or int(match[1]) == _LAST_SERIAL
    ):
        return _SERIAL_EPOCH + timedelta(days=int(match[1]))
    raise ValueError("not a date")


def date_order(values: Iterable[str]) -> dict[DateOrder, list[str]]:
    """The values that prove each order, if any do: `13/01/2024` can only be day first."""
    proofs: dict[DateOrder, list[str]] = {}
    for value in values:
        if len(readings := _readings(_bare(value))) == 1:
            proofs.setdefault(next(iter(readings)), []).append(value)
    return proofs


def is_ambiguous(text: str) -> bool:
    """Whether `text` is one date with the day first, and another with the month first."""
    return len(set(_readings(_bare(text)).values())) > 1


def date_in_name(file_name: str) -> date | None:
    """The date in a file's name. A month alone is its first day; a year alone is no date."""
    name = file_name.lower()
    for form in _FORMS_IN_NAMES:
        for match in re.finditer(form, name):
            if int(match["year"]) in _YEARS_IN_NAMES:
                with suppress(ValueError):
                    return _date(**match.groupdict(), end=False)
    return None


def _bare(text: str) -> str:
    return _TIME.sub("", _WEEKDAY.sub("", text.strip().lower()))


def _readings(text: str, *, end: bool = False) -> dict[DateOrder, date]:
    """What a numeric day and month can mean, by order. Nothing, for any other text."""
    readings: dict[DateOrder, date] = {}
    if match := _DAY_AND_MONTH.fullmatch(text):
        first, _, second, year = match.groups()
        with suppress(ValueError):
            readings["dmy"] = _date(year, second, first, end=end)
        with suppress(ValueError):
            readings["mdy"] = _date(year, first, second, end=end)
    return readings


def _choose(readings: dict[DateOrder, date], order: DateOrder | None) -> date:
    if not readings:
        raise ValueError("no such date")
    if order is None:
        if len(set(readings.values())) > 1:
            raise ValueError("day and month could be either way round: set date_order")
        return next(iter(readings.values()))
    if order not in readings:
        raise ValueError(f"no such date in {order} order")
    return readings[order]


def _date(year: str, month: str | None = None, day: str | None = None, *, end: bool) -> date:
    y = int(year)
    if len(year) == 2:
        y += 2000 if end or y < _START_PIVOT else 1900
    if y < _FIRST_YEAR:
        raise ValueError("not a plausible year")
    m = (_MONTHS.get(month) or int(month)) if month else 12 if end else 1
    try:
        return date(y, m, int(day) if day else monthrange(y, m)[1] if end else 1)
    except ValueError:
        raise ValueError("no such date") from None
