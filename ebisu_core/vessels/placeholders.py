"""What registries write when they have nothing to say."""

import re
from functools import cache
from typing import TypeVar

import polars as pl

from ebisu_core.vessels.fields import Kind

Texts = TypeVar("Texts", pl.Series, pl.Expr)

#: What a spreadsheet shows in place of a value that it could not work out, or had no room for.
SPREADSHEET_ERROR = r"^#(?:N/A|[¡¿]?[A-Z/0_]+[!?]|#{2,})$"

# The patterns take quadratic time in Python, and no placeholder is nearly this long.
_LONGEST = 100
_ANYWHERE = (
    "none|noneknown|nil|null|nan|unknown|unk|notknown|notavailable|notapplicable|notspecified"
    "|notprovided|noneidentified|nodata|blank|pending|tba|tbd"
    "|desconocido|desconhecido|inconnu|noaplica|sindatos?|nãoinformado|naoinformado"
)
# Two letters can be real: NA is Namibia and NE is Niger, and either could be a name.
_BY_KIND: dict[Kind, str] = {
    "name": "noname|unnamed|sinnombre|semnome|sansnom",
    "names": "na|no|non|0|noname|unnamed",
    "flag": "x{2,3}",
    "flags": "na|no|non|0|x{2,3}",
    "imo": "na|ne|no|noteligible|0+1?",
    "mmsi": "na|ne|no|0+",
    "call_sign": "na|ne|no|0+|x+",
    "gear": "na|no|nap",
    "code": "na|0+",
    "year": "na|0+",
    "date": "na|0+|open|openended|indefinite|permanent|unlimited|ongoing|present|noexpiry",
}


@cache
def _patterns(kind: Kind) -> tuple[str, str]:
    """They match a lower-case placeholder, whatever punctuation is in it or around it.

    The first is slow to compile, and the same for every kind.
    """
    gap = r"[\x00-/:-@\[-`{-\x7f]*"

    def spaced(words: str) -> str:
        return re.sub(r"(?<=[a-z])(?=[a-z])", lambda _: gap, words).replace("0+", "[0.,]+")

    return (
        rf"^{gap}(?:{spaced(_ANYWHERE)}|n ?[/.] ?a)?{gap}$",
        rf"^{gap}(?:{spaced(_BY_KIND.get(kind, 'na'))}){gap}$",
    )


@cache
def _compiled(kind: Kind) -> list[re.Pattern[str]]:
    return list(map(re.compile, _patterns(kind)))


def is_placeholder(text: str, kind: Kind) -> bool:
    return len(text) <= _LONGEST and any(each.match(text.lower()) for each in _compiled(kind))


def of_any_kind(texts: Texts) -> Texts:
    return texts.str.contains(f"(?i){_patterns('text')[0]}")


def of_kind(texts: pl.Series, kind: Kind) -> pl.Series:
    """Whether each is a placeholder in this kind of field, though not in every kind."""
    return texts.str.contains(f"(?i){_patterns(kind)[1]}")


def without_placeholders(texts: pl.Series, kind: Kind) -> pl.Series:
    return texts.set(of_any_kind(texts) | of_kind(texts, kind), None)
