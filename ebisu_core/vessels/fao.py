"""Vessel types and gears as FAO's standard abbreviations.

The lists are the work of FAO's Coordinating Working Party on Fishery Statistics: the
International Standard Statistical Classification of Fishery Vessels (ISSCFV, 2019) and of Fishing
Gear (ISSCFG, 2016). Registries mix these with the editions of 1984 and 1980. An older code that
was only renamed gives the current one (`ZO` is `RT`); one that says more than any current code is
kept (`LLT`, a tuna longliner). So are the two gears that the EU adds, `PUK` and `PUL`. Each table
has a code, its label, the other spellings in use, and its names in Spanish, Portuguese and French.
"""

import csv
import re
from functools import cache
from pathlib import Path

from anyascii import anyascii

_VESSEL_TYPES = "isscfv.csv"
_GEARS = "isscfg.csv"

# A comma in brackets, or in "Barriers, fences, weirs, etc." or "..., nei", is part of a label.
_SEPARATOR = re.compile(r"(?i)[;|\n]|,(?![^()]*\))(?! *(?:fences|weirs|etc|nei|not specified)\b)")
_LABEL_AND_CODE = re.compile(r"(.+?) *\(([A-Z][A-Z0-9]{1,3})\)", re.IGNORECASE)
_NOT_ELSEWHERE_INCLUDED = re.compile(
    r"\b(?:n\.e\.i|not specified|unspecified|not elsewhere (?:included|identified))\b"
)
_FILLERS = {"and", "type", "vessel", "de", "buque", "navire", "navio"}


def vessel_type(text: str) -> str | None:
    """The ISSCFV abbreviation for a code or label; None if it names no type, or several."""
    return _only_code(text, _VESSEL_TYPES)


def gear(text: str) -> str | None:
    """The ISSCFG abbreviation for a code or label; None if it names no gear, or several."""
    return _only_code(text, _GEARS)


def vessel_types(text: str) -> list[str]:
    """Each type in a cell, as its abbreviation or else as published; sorted and distinct."""
    return sorted({_code(part, _VESSEL_TYPES) or part for part in _parts(text)})


def gears(text: str) -> list[str]:
    """Each gear in a cell, as its abbreviation or else as published; sorted and distinct."""
    return sorted({_code(part, _GEARS) or part for part in _parts(text)})


def spelt_out(field: str, value: object) -> object:
    """A field's value as people read it: the vessel type `LL` is `Longliners (LL)`."""
    table = {"vessel_type": _VESSEL_TYPES, "gear": _GEARS}.get(field)
    if not table or not isinstance(value, str):
        return value
    labels = {row["code"]: f"{row['label']} ({row['code']})" for row in _rows(table)}
    return "; ".join(labels.get(part, part) for part in value.split("; "))


def _parts(text: str) -> list[str]:
    # The IUU list joins what each body said of a vessel, and some said "Unknown".
    parts = map(str.strip, _SEPARATOR.split(text))
    return [part for part in parts if part.lower() not in ("", "unknown")]


def _only_code(text: str, table: str) -> str | None:
    codes = {_code(part, table) for part in _parts(text)}
    return codes.pop() if len(codes) == 1 else None


def _code(text: str, table: str) -> str | None:
    codes = _codes(table)
    for key in map(_key, _readings(text)):
        # "Trawls" and "Trawls (nei)" are one thing, unless the list has a code for each.
        if code := codes.get(key) or codes.get(key.removesuffix("nei")) or codes.get(key + "nei"):
            return code
    return None


def _readings(text: str) -> list[str]:
    """What to look up for `text`, the most telling first."""
    if match := _LABEL_AND_CODE.fullmatch(text):
        # The label outranks the code, which may be the registry's own.
        return [text, *match.groups()]
    # SPRFMO gives the whole path: "07.2.0 - Liners - Longliners".
    # The number is no help, since each edition numbers differently.
    path = re.split(" [-–—] |^[0-9.]+ ", text)
    return [" ".join(path[start:]) for start in range(len(path))]


def _key(label: str) -> str:
    """A label without case, accents, plurals, punctuation or spacing."""
    words = re.findall(r"[^\W_]+", _NOT_ELSEWHERE_INCLUDED.sub("nei", anyascii(label).lower()))
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return "".join(word for word in singular if word not in _FILLERS)


@cache
def _codes(table: str) -> dict[str, str]:
    return {
        _key(spelling): row["code"]
        for row in _rows(table)
        for spelling in (
            row["code"],
            row["label"],
            *row["spellings"].split("|"),
            *row["translations"].split("|"),
        )
        if spelling
    }


@cache
def _rows(table: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(table).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
