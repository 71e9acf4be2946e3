"""Dates as registries and spreadsheets write them, read without the locale or the clock."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

# A two-digit year from this one up is in the 1900s.
_PIVOT = 50

_SERIAL_EPOCH = date(1899, 12, 30)
_SERIALS = range(10_000, 80_000)  # 1927 to 2119; a smaller number could be a year
_LAST_SERIAL = (date.max - _SERIAL_EPOCH).days
_FIRST_YEAR = 1800  # an earlier one is a slip, or a database's way to say "no date"

# In English, Spanish, Portuguese and French, without accents.
_MONTH_NAMES = (
    "january jan enero ene janeiro janvier janv",
    "february feb febrero fevereiro fev fevrier fevr",
    "march mar marzo marco mars",
    "april apr abril abr avril avr",
    "may mayo maio mai",
    "june jun junio junho juin",
    "july jul julio julho juillet juil",
    "august aug agosto ago aout",
    "september sep sept septiembre setiembre setembro set septembre",
    "october oct octubre outubro out octobre",
    "november nov noviembre novembro novembre",
    "december dec diciembre dic dezembro dez decembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_ISO = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:t|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.? ?m\.?)?"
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
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?",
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
# A form without named parts has its day and month in either order: 31-07-2025, 31072025.
_DAYS_IN_NAMES = [
    rf"(?<!\d){_pattern('Y-M-D')}(?!\d)",
    r"(?<!\d)(?P<year>\d{4})([-._])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
    *(rf"(?<![a-z\d]){_pattern(form)}(?![a-z\d])" for form in ["d~b~y", "b~d-Y", "Y-b-d"]),
    rf"(?<![a-z\d]){_pattern('YMD')}(?:t?(?:\d\d){{2,3}}z?)?(?![a-z\d])",
    r"(?<![a-z\d])(\d\d)(\d\d)(\d{4})(?![a-z\d])",
    r"(?<!\d)(\d\d?)([-._ ])(\d\d?)\2(\d{4})(?!\d)",
    r"(?<!\d)(\d\d)([-._])(\d\d)\2(\d\d)(?!\d)",
]
_MONTHS_IN_NAMES = [
    # Alone, `set` and `out` are more often English words than Portuguese months.
    rf"(?<![a-z])(?!(?:set|out)[^a-z]){_pattern('b~Y')}(?!\d)",
    rf"(?<!\d){_pattern('Y~b')}(?<!set|out)(?![a-z])",
    rf"(?<!\d){_pattern('Y-M')}(?![-._]?\d)",
    rf"(?<![a-z\d]){_pattern('YM')}(?![a-z\d])",
    rf"(?<![a-z\d])(?<!\d[-._]){_pattern('M-Y')}(?!\d)",
]
# With no century, nothing says which number is the year, or that one is.
_DOUBTFUL_IN_NAMES = [
    rf"(?<![a-z])(?!set|out){_pattern('b~')}[12]\d(?![a-z\d])",
    r"(?<![a-z\d])(?:[12]\d(?:0[1-9]|1[0-2])[0-3]\d|[0-3]\d(?:0[1-9]|1[0-2])[12]\d)(?![a-z\d])",
]
_SEASON = re.compile(r"(?<!\d)(\d{4})[-_](\d\d)(?![-._]?\d)")
_YEARS_IN_NAMES = range(1980, 2100)


def parse_date(text: str, order: DateOrder | None = None, *, end: bool = False) -> date:
    """The date that `text` spells, without any time of day, or ValueError.

    `order` settles `01/02/2024`. `end` says that the date closes a period: a partial date is
    then its last day rather than its first.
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


def parse_end(text: str, order: DateOrder | None, start: date | None) -> date:
    """The last day of a period. A two-digit year moves to the 2000s if the period began later.

    So 2018 to `31/12/99` is how a registry says "open", and 1998 to `31/12/99` is long over.
    """
    day = parse_date(text, order, end=True)
    guessed = day.year < 2000 and str(day.year) not in text and not _SERIAL.fullmatch(text)
    if start and day < start and guessed:
        later = day.replace(year=day.year + 100)
        # Any other year that far off is a slip, and must not put a period in force.
        if later.year == 2099 or later.year - start.year <= _PIVOT:
            return later
    return day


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
    """The date in a file's name, or ValueError if it could be either of two.

    A month alone is its first day. A year alone is no date, nor is a season such as 2011-12.
    """
    name = _SEASON.sub(_season_as_years, _plain(file_name))
    for forms in (_DAYS_IN_NAMES, _MONTHS_IN_NAMES):
        # The first is taken, since what follows a date is often a time.
        matches = (match for form in forms for match in re.finditer(form, name))
        for match in sorted(matches, key=re.Match.start):
            days = sorted(day for day in _meanings(match) if day.year in _YEARS_IN_NAMES)
            if len(days) > 1:
                raise ValueError(f"{match[0]!r} could be {' or '.join(map(str, days))}")
            if days:
                return days[0]
    if doubtful := re.search("|".join(_DOUBTFUL_IN_NAMES), name):
        raise ValueError(f"{doubtful[0]!r} could be a date, but has no year of four digits")
    return None


def years_in_name(file_name: str) -> set[int]:
    """The years that a file's name mentions: `season_2011-12.csv` has 2011 and 2012."""
    name = _SEASON.sub(_season_as_years, file_name.lower())
    # Digits with a letter on each side are part of a hash.
    years = re.findall(r"(?<![a-z\d])\d{4}(?!\d)|(?<!\d)\d{4}(?![a-z\d])", name)
    return {year for year in map(int, years) if year in _YEARS_IN_NAMES}


def _season_as_years(match: re.Match[str]) -> str:
    following = int(match[1]) + 1
    return f"{match[1]}-{following}" if following % 100 == int(match[2]) else match[0]


def _meanings(match: re.Match[str]) -> set[date]:
    """Each date that a match in a file's name could be."""
    orders = [match.groupdict()]
    if not match.groupdict():
        first, second, last = filter(str.isdigit, match.groups())
        orders = [
            {"day": first, "month": second, "year": last},
            {"month": first, "day": second, "year": last},
            {"year": first, "month": second, "day": last},
        ]
    days = set()
    for parts in orders:
        with suppress(ValueError):
            days.add(_date(**parts, end=False))
    return days


def _plain(text: str) -> str:
    """In lower case, without accents or the `de` of `15 de março de 2020`."""
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return re.sub(r"[ _]del?(?=[ _])", "", letters)


@lru_cache(maxsize=2**14)
def _bare(text: str) -> str:
    return _TIME.sub("", _WEEKDAY.sub("", _plain(text).strip()))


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
        y += 2000 if y < _PIVOT else 1900
    if y < _FIRST_YEAR:
        raise ValueError("not a plausible year")
    m = (_MONTHS.get(month) or int(month)) if month else 12 if end else 1
    try:
        return date(y, m, int(day) if day else monthrange(y, m)[1] if end else 1)
    except ValueError:
        raise ValueError("no such date") from None
