"""How each kind of value is read: tidy text in, a value or a problem out. Nothing is guessed."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial

import polars as pl
from anyascii import anyascii

from ebisu_core import limits
from ebisu_core.text import fold
from ebisu_core.vessels import fao, names, periods
from ebisu_core.vessels.dates import DateOrder, parse_date
from ebisu_core.vessels.distinct import (
    ColumnReader,
    Partly,
    each,
    repeated,
    replace,
    to_json,
    where,
)
from ebisu_core.vessels.fields import PERIOD_FIELDS, Kind
from ebisu_core.vessels.flags import flag, member
from ebisu_core.vessels.placeholders import is_placeholder

# English, then Spanish, Portuguese and French: patterns of words without accents or spaces.
_YES = "yes y true t 1 si sim oui vrai verdadero verdadeiro"
_NO = "no n false f 0 nao non faux falso"
_IN_FORCE = (
    "(activ|ativ|autorizad|habilitad|aprobad|aprovad|deferid|valid)[oa] vigente (en|em)vigor alta "
    "actif active (autorise|agree)e? valide envigueur"
)
_ACTIVE = f"{_YES} approved authorised authorized current listed valid licensed {_IN_FORCE}"
_TAKEN_OFF = (
    f"{_NO} withdrawn deleted delisted removed revoked cancelled expired "
    "(cancelad|vencid|caducad|expirad|revocad|revogad|anulad|retirad)[oa] "
    "(radie|retire|expire|annule|revoque|perime|echu)e?"
)
# These end an authorisation. A vessel of which they are said may well be listed still.
_OUT_OF_SERVICE = (
    "inactive deregistered suspended sunk scrapped "
    "(inactiv|inativ|suspendid|suspens|indeferid|inhabilitad|baixad|hundid|naufragad"
    "|desguazad)[oa] (dad[oa])?(de)?baja inactif (suspendu|demoli|coule)e? "
    f"(no|nao|non)({_IN_FORCE.replace(' ', '|')})"
)
# The comma in `ALFA NO, 1` is a slip for a full stop, and the slash in `F/V` is no divider.
_BETWEEN_NAMES = r"(?i)(?<!\bno),|[;|]| / |(?<=\S\w)/(?=[a-z]{3})"
_EXPONENT = r"^[1-9][.,][0-9]{1,20}[eE]\+[01]?[0-9]$"

TOO_LONG = f"longer than {limits.VALUE_CHARS} characters"

#: Most of their values differ, and Polars reads them whole: seeking out the distinct ones is waste.
VARIED_KINDS = ("text", "name", "code", "imo", "mmsi", "call_sign")


def reader(kind: Kind, date_order: DateOrder | None, *, is_baddie: bool = False) -> ColumnReader:
    """The reader of any kind but the numbers, which need their unit as well."""
    if kind == "status":
        withdrawn = _TAKEN_OFF if is_baddie else f"{_TAKEN_OFF} {_OUT_OF_SERVICE}"
        return each(_choice({"active": _ACTIVE, "withdrawn": withdrawn}))
    if kind in PERIOD_FIELDS:
        return each(partial(periods.read, kind, date_order))
    if kind == "date":
        return each(lambda text: parse_date(text, date_order).isoformat())
    return _READERS[kind]


def _checked(value: pl.Series, valid: pl.Series, problem: str) -> pl.DataFrame:
    return pl.select(
        value=pl.when(valid).then(value), problem=pl.when(~valid).then(pl.lit(problem))
    )


def _text(texts: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"value": texts, "problem": repeated(None, len(texts))})


def _code(texts: pl.Series) -> pl.DataFrame:
    """A spreadsheet turns the code 35571 into `35571.0` or `35,571`."""
    spoilt = r"^([0-9]+[.,]0|[1-9][0-9]{0,2}([,. ][0-9]{3})+)$"
    return _text(where(_without_exponents(texts), spoilt, _digits))


def _digits(texts: pl.Series) -> pl.Series:
    def bare(some: pl.Series) -> pl.Series:
        whole = _without_exponents(some).str.replace(r"[.,]0{1,2}$", "")
        return whole.str.replace_all(r"[,.' ]", "")

    return where(texts, "[^0-9]", bare)


def _unpadded(digits: pl.Series, length: int) -> pl.Series:
    """A database pads a number with zeros to the width of its column."""
    return replace(digits, rf"^0+([0-9]{{{length}}})$", "$1")


def _without_exponents(texts: pl.Series) -> pl.Series:
    """`4.001375E+06` is 4001375. `4.00138E+06` has lost a digit, and stays as it is."""

    def in_full(text: str) -> str:
        number = Decimal(text.replace(",", "."))
        return str(int(number)) if number == int(number) and "E" not in str(number) else text

    return where(texts, _EXPONENT, lambda some: each(in_full)(some)["value"])


def _imo(texts: pl.Series) -> pl.DataFrame:
    digits = _unpadded(_digits(replace(texts, r"^(?i:IMO|LR)[ :#.-]*(?i:no\.?)?", "")), 7)
    number = pl.col("value").cast(pl.Int32, strict=False)
    weighted = pl.sum_horizontal(number // 10**place % 10 * (place + 1) for place in range(1, 7))
    problem = (
        pl.when(~pl.col("value").str.contains("^[0-9]{7}$"))
        .then(pl.lit("an IMO number has seven digits"))
        .when(number % 1_111_111 == 0)
        .then(pl.lit("one digit repeated is not an IMO number"))
        .when(weighted % 10 != number % 10)
        .then(pl.lit("the IMO check digit is wrong"))
    )
    return (
        digits.to_frame("value")
        .with_columns(problem=problem)
        .with_columns(value=pl.when(pl.col("problem").is_null()).then("value"))
    )


def _mmsi(texts: pl.Series) -> pl.DataFrame:
    digits = _unpadded(_digits(texts), 9)
    valid = digits.str.contains("^[2-7][0-9]{8}$")
    return _checked(digits, valid, "an MMSI has nine digits, the first 2 to 7")


def _call_sign(texts: pl.Series) -> pl.DataFrame:
    sign = where(texts, "[^A-Z0-9]", lambda s: names.plain(s).str.replace_all("^'|[ .-]", ""))
    valid = sign.str.contains("^[A-Z0-9]{3,12}$")
    return _checked(sign, valid, "a call sign is 3 to 12 letters and digits")


def _year(text: str) -> int:
    years = re.findall(r"(?<!\d)0*([12])[,. ]?(\d{3})(?!\d)", text)
    if len(years) != 1 or not 1800 <= (year := int("".join(years[0]))) <= 2100:
        raise ValueError("not a year")
    return year


def _choice(meanings: dict[str, str]) -> Callable[[str], str]:
    def choose(text: str) -> str:
        word = anyascii(fold(text))
        for meaning, spellings in meanings.items():
            if re.fullmatch(spellings.replace(" ", "|"), word):
                return meaning
        raise ValueError(f"neither {' nor '.join(map(repr, meanings))}; add it to `lookups`")

    return choose


def _items(kind: Kind, separators: str, text: str) -> list[str]:
    """The items of a list from a plugin, or of a cell that holds several."""
    try:
        items = json.loads(text) if text.startswith('["') else re.split(separators, text)
    except ValueError:
        items = [text]
    trimmed = (str(item).strip() for item in items if item is not None)
    return [item for item in trimmed if not is_placeholder(item, kind)]


def _listed(items: list[str]) -> str | None:
    return to_json(sorted(set(items))) if items else None


def _names(text: str) -> str | None:
    items = _items("names", _BETWEEN_NAMES, text)
    short = [item for item in items if len(item) <= limits.VALUE_CHARS]
    if short != items:
        raise Partly(TOO_LONG, _listed(short))
    return _listed(items)


def _flags(text: str) -> str | None:
    # "Korea, Republic of" is one flag, so the whole cell gets the first try.
    with suppress(ValueError):
        return _listed([flag(text)])
    known, unknown = [], []
    for item in _items("flags", r"[,;/|]", text):
        try:
            known.append(flag(item))
        except ValueError:
            unknown.append(item)
    if unknown:
        raise Partly(f"unknown flag {unknown[0]!r}", _listed(known))
    return _listed(known)


def _codes(kind: Kind, lookup: Callable[[str], list[str]], text: str) -> str | None:
    codes = {code for item in _items(kind, ";", text) for code in lookup(item)}
    return "; ".join(sorted(code for code in codes if not is_placeholder(code, kind))) or None


_READERS: dict[Kind, ColumnReader] = {
    "text": _text,
    "name": _text,
    "code": _code,
    "imo": _imo,
    "mmsi": _mmsi,
    "call_sign": _call_sign,
    "flag": each(flag),
    "member": each(member),
    "flags": each(_flags),
    "list": each(lambda text: _listed(_items("text", "[,;|]", text))),
    "names": each(_names),
    "vessel_type": each(partial(_codes, "vessel_type", fao.vessel_types)),
    "gear": each(partial(_codes, "gear", fao.gears)),
    "year": each(_year, pl.Int64),
    "yes_no": each(_choice({"yes": _YES, "no": _NO})),
}
