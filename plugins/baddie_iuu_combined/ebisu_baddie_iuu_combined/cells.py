"""The list joins what each body reported of a vessel into one cell, with commas between."""

import re

# Reported measures that differ by less than this share are one measure, rounded differently.
_ROUNDING = 0.01
# IOTC puts a Sri Lankan or Indian boat's registration before its name: `IMULA 0999 XYZ/ALFA`.
_REGISTRATION = re.compile(r"^(?:IMUL|IND-)[^/]*\d[^/]*(?=/)")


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
    return None if first(cell).endswith("XXXX") else first(cell)


def agreed(cell: str) -> float | None:
    """The measure, unless the reports contradict each other."""
    measures = [float(measure) for measure in reported(cell)]
    return min(measures) if max(measures) <= min(measures) * (1 + _ROUNDING) else None


def year(cell: str) -> str | None:
    """`197403` is March 1974."""
    years = {built[:4] for built in reported(cell)}
    return years.pop() if len(years) == 1 else None


def other_names(names: str | None, as_listed: str | None) -> list[str]:
    """The names after the first, and those in the bodies' own lists: `ALFA 1 (BRAVO 6)`."""
    shown, *others = reported(names or "")
    others += re.split(r", |[()]", as_listed or "")
    return [other for other in map(name, others) if _letters(other) != _letters(name(shown))]


def companies(cell: str) -> str:
    """Semicolons divide companies. Each is repeated in every spelling: `Alfa SA, ALFA S.A.`."""
    return "; ".join(", ".join(_distinct(reported(company))) for company in cell.split("; "))


def start(period: str) -> str:
    """A period is `2017-05 - 2018-12-14`, or `2019 -` while it lasts."""
    return period.partition(" -")[0]


def end(period: str) -> str:
    return period.partition(" -")[2]


def _distinct(spellings: list[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for spelling in spellings:
        firsts.setdefault(_letters(spelling), spelling)
    return list(firsts.values())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
