"""The list joins what each body reported of a vessel into one cell, with commas between."""

import re

from ebisu_core import CellReader

# Reported measures that differ by less than this share are one measure, rounded differently.
_ROUNDING = 0.01
# IOTC puts a Sri Lankan or Indian boat's registration before its name: `IMULA 0999 XYZ/ALFA`.
_REGISTRATION = re.compile(r"^(?:IMUL|IND-)[^/]*\d[^/]*(?=/)", re.IGNORECASE)
_DASHES = re.compile("[‐-―−]")
_BETWEEN_DAYS = re.compile(r" - ?|- |-$")
_WITHOUT_SPACES = re.compile(r"(\d{4}(?:-\d\d){0,2})-(\d{4}(?:-\d\d){0,2})")


def reported(cell: str) -> list[str]:
    return cell.split(", ")


def first(cell: str) -> str:
    return reported(cell)[0]


def if_several(cell: str) -> list[str]:
    return reported(cell) if ", " in cell else []


def name(cell: str) -> str:
    return _REGISTRATION.sub("", first(cell)).removeprefix("/")


def registration(numbers: str | None, names: str | None) -> str | None:
    if numbers:
        return first(numbers)
    before_name = _REGISTRATION.match(first(names or ""))
    return before_name[0] if before_name else None


def call_sign(cell: str) -> str | None:
    """`4SFXXXX` is a call sign of which only the prefix was seen."""
    return next((sign for sign in reported(cell) if not sign.upper().endswith("XXXX")), None)


def call_signs(cell: str) -> list[str]:
    return [sign for sign in if_several(cell) if call_sign(sign)]


def tons(cell: str, *, read: CellReader) -> float | None:
    """A spreadsheet takes several reports for text, and leaves them as they were published."""
    return as_published(cell) if if_several(cell) else _agreed(cell, read)


def whole_tons(cell: str, *, read: CellReader) -> float | None:
    """Deadweight has no decimals, so `11.633` and `11,633` are both in the thousands."""
    return as_published(", ".join(read.code(weight) or "0" for weight in reported(cell)))


def as_published(cell: str) -> float | None:
    """With three decimals and no thousands. That fits any length: `4,000` m can only be 4."""
    return _agreed(re.sub(r",(?=\d)", ".", cell), CellReader(decimal_mark="."))


def _agreed(cell: str, read: CellReader) -> float | None:
    """The measure, unless the reports contradict each other."""
    measures = [measure for measure in map(read.number, reported(cell)) if measure > 0]
    return min(measures) if measures and max(measures) <= min(measures) * (1 + _ROUNDING) else None


def year(cell: str, *, read: CellReader) -> str | None:
    """`197403` is March 1974."""
    years = {read.code(built)[:4] for built in reported(cell)} - {""}
    return years.pop() if len(years) == 1 else None


def other_names(names: str | None, as_listed: str | None) -> list[str]:
    """The names after the first, and those in the bodies' own lists: `ALFA 1 (BRAVO 6)`."""
    shown, *others = reported(names or "")
    others += re.split(r", |[()]", as_listed or "")
    others += re.split(r"(?<=\w{3})/(?=\w{3})", name(shown))
    return [other for other in map(name, others) if _letters(other) != _letters(name(shown))]


def companies(cell: str) -> str:
    """Semicolons divide companies. Each is repeated in every spelling: `Alfa SA, ALFA S.A.`."""
    return "; ".join(", ".join(_distinct(reported(company))) for company in cell.split("; "))


def start(period: str) -> str:
    """A period is `2017-05 - 2018-12-14`, or `2019 -` while it lasts."""
    return _days(period)[0]


def end(period: str) -> str:
    return _days(period)[1]


def _days(period: str) -> list[str]:
    plain = _DASHES.sub("-", period)
    if joined := _WITHOUT_SPACES.fullmatch(plain):
        return list(joined.groups())
    return [*_BETWEEN_DAYS.split(plain, maxsplit=1), ""]


def _distinct(spellings: list[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for spelling in spellings:
        firsts.setdefault(_letters(spelling), spelling)
    return list(firsts.values())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
