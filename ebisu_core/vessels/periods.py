"""Authorisations and listings. A period whose date cannot be read says so in its `doubt`."""

import json
import re
from datetime import date
from functools import cache

from ebisu_core.vessels.dates import DateOrder, parse_date, parse_end
from ebisu_core.vessels.distinct import Partly, to_json
from ebisu_core.vessels.fields import PERIOD_FIELDS, Kind
from ebisu_core.vessels.placeholders import SPREADSHEET_ERROR, is_placeholder

Period = dict[str, str | None]

# `None` and `N/A` say that there is no end. These say that there may be one.
_END_NOT_KNOWN = re.compile(r"(?i)unk|not\W*known|pending|tb[ad]|\?")
# No list of vessels is so old that a listing ended in the 1900s.
_FIRST_LISTINGS = date(2000, 1, 1)


def read(kind: Kind, order: DateOrder | None, text: str) -> str | None:
    """The periods in a JSON list of mappings, in their one form."""
    parts = PERIOD_FIELDS[kind]
    try:
        given = [dict.fromkeys(parts) | period for period in json.loads(text)]
    except (ValueError, TypeError):
        reason = f"expected a list of mappings with {', '.join(parts)}"
        raise Partly(reason, doubted(kind, reason)) from None
    if unknown := [key for period in given for key in period if key not in (*parts, "doubt")]:
        reason = f"a period has no key {unknown[0]!r}: its keys are {', '.join(parts)}"
        raise Partly(reason, doubted(kind, reason))
    problems = [problem for period in given for problem in _settle(period, kind, order)]
    periods = unite([period for period in given if any(period.values())])
    if problems:
        raise Partly("; ".join(problems), periods)
    return periods


def doubted(kind: Kind, reason: str) -> str | None:
    """Stands for periods that could not be read at all, since to have none is to be in force."""
    return unite([dict.fromkeys(PERIOD_FIELDS[kind]) | {"doubt": reason}])


def unite(periods: list[Period]) -> str | None:
    """The distinct periods in a fixed order, as JSON."""
    return f"[{','.join(sorted(set(map(to_json, periods))))}]" if periods else None


def _settle(period: Period, kind: Kind, order: DateOrder | None) -> list[str]:
    """Reads each part in place. Gives the problems with its dates."""
    doubt = period.pop("doubt", None)
    problems = []
    for part, given in period.items():
        text = " ".join(str(given or "").split())
        period[part] = None
        try:
            if text and part == "from":
                period[part] = _start(text, order)
            elif text and part == "to":
                period[part] = _end(text, order, period["from"], kind)
            elif text and not is_placeholder(text, "text"):
                period[part] = text
        except ValueError as error:
            problems.append(f"{part} {text[:60]!r}: {error}")
    if doubt or problems:
        period["doubt"] = str(doubt or "; ".join(problems))
    return problems


@cache
def _start(text: str, order: DateOrder | None) -> str | None:
    return None if _says_nothing(text) else parse_date(text, order).isoformat()


@cache
def _end(text: str, order: DateOrder | None, start: str | None, kind: Kind) -> str | None:
    if _says_nothing(text) and not _END_NOT_KNOWN.search(text):
        return None
    began = date.fromisoformat(start) if start else None
    if kind == "authorizations":
        return parse_end(text, order, began).isoformat()
    earliest = began or _FIRST_LISTINGS
    if (day := parse_end(text, order, earliest)) < earliest:
        raise ValueError("before the listing began")
    return day.isoformat()


def _says_nothing(text: str) -> bool:
    return is_placeholder(text, "date") and not re.match(SPREADSHEET_ERROR, text)
