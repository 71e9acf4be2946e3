"""Flags as ISO 3166 alpha-3 codes. A former state has its ISO 3166-3 code."""

import csv
import gettext
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

# Words that come and go between spellings of one name.
_FILLERS = {"the", "of", "and"}
_SHORT_WORDS = {
    "st": "saint",
    "rep": "republic",
    "dem": "democratic",
    "fed": "federation",
    "is": "island",
    "isl": "island",
    "islands": "island",
    "states": "state",
}
# The one place where punctuation matters: NA is Namibia, and N/A is not.
_NOT_APPLICABLE = re.compile(r"n\W+a\W*|#n\W*a", re.IGNORECASE)
_EUROPEAN_UNION = {"eu", "ue", "xeu", "europeanunion"}
_INVERTED = re.compile(r"([^(,]+)[(,](.+)")
# A name with a second one in brackets, or after a member's code: FRA (French Polynesia), UK-SHN.
_TWO_NAMES = re.compile(r"([^(]+)\((.+)\)|([A-Za-z]{2})[-_./ ]+(.+)")
_LANGUAGES = ("es", "pt", "pt_BR", "fr")
_TERRITORIES = {
    "AUS": "CCK CXR NFK",
    "CHN": "HKG MAC",
    "DNK": "FRO GRL",
    "FIN": "ALA",
    "FRA": "ATF BLM GLP GUF MAF MTQ MYT NCL PYF REU SPM WLF",
    "GBR": "AIA BMU CYM FLK GGY GIB IMN IOT JEY MSR PCN SGS SHN TCA VGB",
    "NLD": "ABW ANT BES CUW SXM",
    "NOR": "SJM",
    "NZL": "COK NIU TKL",
    "USA": "ASM GUM MNP PRI VIR",
}


def flag(text: str) -> str:
    """The alpha-3 code for a country's code or name, or ValueError. Territories stay distinct."""
    code = None if _NOT_APPLICABLE.fullmatch(text) else _code(text)
    if code is None:
        raise ValueError("unknown flag")
    if not code:
        raise ValueError("could be more than one flag")
    return code


def member(text: str) -> str:
    """A member of a fisheries body: a flag, or the European Union as `EU`."""
    return "EU" if _key(text) in _EUROPEAN_UNION else flag(text)


def narrowed(codes: Iterable[str]) -> set[str]:
    """These flags, without a state if one of its territories is among them."""
    found = set(codes)
    return found - {state for state, own in _TERRITORIES.items() if found & set(own.split())}


def _code(text: str) -> str | None:
    """None for an unknown name, and empty for one that could be two flags."""
    code = _codes().get(_key(text))
    if code is None and (match := _INVERTED.fullmatch(text)):  # Netherlands (Kingdom of the)
        code = _codes().get(_key(f"{match[2]} {match[1]}"))
    if code is None and (match := _TWO_NAMES.fullmatch(text)):
        code = _of_two(*filter(None, match.groups()))
    return _translated_codes().get(_key(text)) if code is None else code


def _of_two(first: str, second: str) -> str | None:
    """The one flag that both names allow: the member of a union, or the territory of a state."""
    names = (name for name in (first, second) if _key(name) not in _EUROPEAN_UNION)
    codes = narrowed(_codes().get(_key(name), "?") for name in names)
    return codes.pop() if len(codes) == 1 and "?" not in codes else None


def _key(name: str) -> str:
    """A name without case, accents, punctuation or spacing."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", letters))
    if len(words) > 1:  # alone, AND is Andorra and IS is Iceland
        words = [_SHORT_WORDS.get(word, word) for word in words if word not in _FILLERS]
    return "".join(words)


@cache
def _codes() -> dict[str, str]:
    """The code for each key; empty where the name is ambiguous."""
    return {_key(name): code for name, code in _spellings()}


@cache
def _translated_codes() -> dict[str, str]:
    import pycountry

    languages = [gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [it]) for it in _LANGUAGES]
    spellings = list(_spellings())
    return {_key(each.gettext(name)): code for each in languages for name, code in spellings}


def _spellings() -> Iterator[tuple[str, str]]:
    import pycountry

    for country in pycountry.countries:
        for field in ("alpha_2", "alpha_3", "name", "common_name", "official_name"):
            if name := getattr(country, field, None):
                yield name, country.alpha_3
    with Path(__file__).with_name("flags.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            for name in row["spellings"].split("|"):
                yield name, row["code"]
