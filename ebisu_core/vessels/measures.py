"""Numbers as registries write them, with their units and the schemes that they are measured in."""

from collections.abc import Sequence
from itertools import product
from math import isclose

import polars as pl

from ebisu_core.text import fold
from ebisu_core.vessels.distinct import repeated, replace
from ebisu_core.vessels.fields import Kind

#: Each unit's size in metres or kilowatts.
FACTORS = {"m": 1.0, "cm": 0.01, "ft": 0.3048, "kW": 1.0, "hp": 0.745699872, "ps": 0.73549875}

#: No vessel has more: a greater value is in the wrong unit, or has lost its decimal mark.
GREATEST = {"length_m": 500, "gross_tonnage": 500_000, "engine_power_kw": 250_000}

#: Stands before the unit of a value whose layout drops decimals: `whole hp`.
WHOLE = "whole"

_UNITS: dict[Kind, dict[str, str]] = {
    "length": {
        "m": "m meter meters metre metres mètres metri metros mtr mts",
        "cm": "cm",
        "ft": "ft foot feet pies pieds pés pes piedi fuss fot",
    },
    "power": {
        "kW": "kw kilowatt kilowatts kilowattskw",
        "hp": "hp bhp horsepower horsepowerhp",
        "ps": "ps cv pferdestärke pferdestärkeps",
    },
}
UNITS = {
    kind: {word: unit for unit, words in units.items() for word in words.split()}
    for kind, units in _UNITS.items()
}

_SCHEMES = {
    "LOA": "loa oa overall lengthoverall lengthoverallloa lht",
    "LBP": "lbp lpp pp betweenpp lengthbetweenperpendiculars lengthbetweenperpendicularslpp",
    "registered": "reg rl register registered registeredlength lengthregistered",
    "GT": "gt ums grosstonnage grosstonnagegt",
    "GRT": "grt trb tjb grossregistertonnage grossregisteredtonnage grossregistertonnagegrt",
    "m3": "m3 cum cubicmeters cubicmetres",
    "ft3": "ft3 cuf cubicfeet",
    "t": "t mt tonnes metrictons metrictonnes",
}
SCHEMES = {word: scheme for scheme, words in _SCHEMES.items() for word in words.split()}

_NUMBER_AND_UNIT = (
    r"^(?:\+|(?<minus>[-−]))?(?<number>[\d.,][\d.,' ]*?(?:[eE][+-]?\d+)?)"
    r" ?(?<unit>\pL[\pL\pN/ .]*)?$"
)
_ACCOUNTANTS_MINUS = r"^\(([0-9.,' ]+)\)$|^([0-9.,' ]+)-$"
_PLAIN = r"^[0-9]{1,15}(\.[0-9]+)?$"
_AMBIGUOUS = r"^[1-9]\d{0,2}[.,]\d{3}$"


def _written_with(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+)"
    return rf"^{whole}(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?$"


_POINT, _COMMA = _written_with(".", ","), _written_with(",", ".")


def scheme(text: str) -> str:
    """One spelling for each way to measure: `Overall` and `Length Overall (LOA)` are `LOA`."""
    return SCHEMES.get(fold(text), text.casefold())


def split(texts: pl.Series, decimal_mark: str) -> pl.DataFrame:
    """The `number` and `unit` in each text. The mark decides only where both readings work."""
    if decimal_mark == "." and texts.str.contains(_PLAIN).all():
        return pl.DataFrame({"number": texts.cast(pl.Float64), "unit": repeated(None, len(texts))})
    digits = pl.col("number")
    point, comma = digits.str.contains(_POINT), digits.str.contains(_COMMA)
    by_comma = comma if decimal_mark == "," else comma & ~point
    number = (
        pl.when(by_comma)
        .then(digits.str.replace_many([".", "'", " ", ","], ["", "", "", "."]))
        .when(point)
        .then(digits.str.replace_many([",", "'", " "], [""]))
        .cast(pl.Float64, strict=False)
    )
    texts = replace(texts, _ACCOUNTANTS_MINUS, "-${1}${2}")
    parts = texts.str.extract_groups(_NUMBER_AND_UNIT).struct.unnest()
    signed = pl.when(pl.col("minus").is_null() | (number == 0)).then(number).otherwise(-number)
    return parts.select(number=pl.when(number.is_finite()).then(signed), unit="unit")


def decimal_evidence(texts: pl.Series) -> tuple[dict[str, list[str]], str | None]:
    """A few of the texts that prove each decimal mark, if any do; and one that reads both ways."""
    # Nearly all are like 12 or 12.5, and a few of those say as much as all.
    whole, usual = texts.str.contains("^[0-9]+$"), texts.str.contains(r"^[0-9]+\.[0-9]{1,2}$")
    texts = pl.concat(
        [texts.filter(usual).unique().bottom_k(10), texts.filter(~(whole | usual)).sort()]
    )
    digits = texts.str.extract(r"^[\s(+−-]*([\d.,'\s]*\d)").str.replace_all(r"\s", " ")
    point, comma = digits.str.contains(_POINT), digits.str.contains(_COMMA)
    proofs = {".": point & ~comma, ",": comma & ~point}
    doubtful = digits.filter(digits.str.contains(_AMBIGUOUS))
    found = {
        mark: sorted(set(digits.filter(proof).head(100)))
        for mark, proof in proofs.items()
        if proof.any()
    }
    return found, next(iter(doubtful), None)


def agree(before: float, after: float, units: Sequence[str | None]) -> bool:
    """Whether two values are one measure, given the `units` that they were published in."""
    # Some exports pass their numbers through a 32-bit float: 44.74 becomes 44.74000168.
    if isclose(before, after, rel_tol=1e-7):
        return True
    if units[0] == units[1]:
        return False
    first, second = ((unit or "").removeprefix(WHOLE).strip() for unit in units)
    if first == second:
        # Only one of them is whole: it was rounded, or cut off.
        return abs(before - after) <= FACTORS.get(first, 1.0) + 1e-3
    slack = _rounding(before, first) + _rounding(after, second) + 1e-3
    if {first, second} & {"hp", "ps"}:
        # Registries convert with factors of three digits, such as 0.735.
        slack += before / 1000
    pairs = product(_readings(before, first), _readings(after, second))
    return any(abs(old - new) <= slack for old, new in pairs)


def _readings(value: float, unit: str) -> list[float]:
    """Many who write hp mean metric horsepower: their 1,000 hp is 735 kW."""
    return [value, value * FACTORS["ps"] / FACTORS["hp"]] if unit == "hp" else [value]


def _rounding(value: float, unit: str) -> float:
    """How far a converted value may be off, given the digits that were published."""
    factor = FACTORS.get(unit, 1.0)
    published = round(value / factor, 2)
    digits = next(n for n in range(3) if round(published, n) == published)
    return factor * 0.5 / float(10**digits)
