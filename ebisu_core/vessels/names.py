"""Display and match forms of text, a column at a time.

Polars does the work. Python sees only the distinct values that are not ASCII, or are wrapped.
"""

import html
import json
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from html.entities import html5

import polars as pl

from ebisu_core.vessels.distinct import replace, to_json, where

# What a program puts around a value so that a spreadsheet keeps it as text. An apostrophe before
# a word stays, since names begin so: 'T ZAND.
_WRAPPERS = (
    r'="(.*)"',
    r'=(?i:T|TEXT)\("(.*)"\)',
    r'=(?i:HYPERLINK)\("[^"]*" ?[,;] ?"(.*)"\)',
    r'"([^"]*)"',
    r"'([^']*)'",
    r"=([0-9.]+)",
    r"['`]([0-9=+@-][^']*|[^ '0-9]*[0-9][^ ']*)",
)
_WRAPPED = re.compile("|".join(_WRAPPERS))
# As HTML spells `&`, and as xlsx spells a carriage return.
_ESCAPE = r"&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});|_x00[01][0-9A-F]_"
_UNTIDY = rf"""[^ -~]|  |^[ ="'`]| $|^$|{_ESCAPE}"""
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
NOT_ASCII = r"[^\x00-\x7f]"
_TERMINAL_ESCAPE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
# Controls, soft hyphens, zero-width spaces and direction marks. Joiners stay: Persian needs them.
_INVISIBLE = r"[[\p{Cc}\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]--\s]"
_WITHOUT_ACCIDENTS = (
    pl.first()
    .str.replace_all(f"{_TERMINAL_ESCAPE}|{_INVISIBLE}", "")
    .str.replace_all(r"\s{2,}|[\s--[ ]]", " ")
    .str.strip_chars()
    .replace("", None)
)

# Read as cp1252 or Latin-1, a UTF-8 lead byte is one of these letters, with a non-ASCII one after.
_MAYBE_MOJIBAKE = re.compile(r"[Â-ô][^\x00-\x7f]|[ÂÃ] |[\x80-\x9f]")
# A lone accented letter, which is all that most names have, needs no mending.
_MAY_NEED_MENDING = rf"[^\x00-\x7fÀ-ÿ]|{_MAYBE_MOJIBAKE.pattern}"
_PLAIN_FORMS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "‘’‚‛ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "“”„‟"), ord('"')),
}

# Another script, read as Windows-1252, is a run of accented letters and signs. No Western word
# has four in a row (SÆÞÓR has three), or is made of nothing else, or has two signs in it.
_SIGN = r"[¡-¿×÷€ƒ‚„†‡ˆ‰‹•˜›--[ªº°´«»]]"
_HIGH = r"[¡-ÿŒœŠšŸŽž€ƒ‚„…†‡ˆ‰‹•–—˜™›]"
_GARBLED = (
    rf"{_HIGH}{{4}}|(?:^|[^\pL]){_HIGH}{{3}}(?:[^\pL]|$)|{_SIGN}\S*{_HIGH}|{_HIGH}\S*{_SIGN}"
    r"|^[\PL]*[?\ufffd]{2}[\PL]*$"
)

# F/V is a prefix even when run into the name. Without a slash only the usual ones count: MT
# MITCHELL is a mountain. KM is Indonesia's MV. A letter must follow, or FV 12 and MV 12 would be
# left with one name.
_PREFIX = r"""(?x) ^ (?:
    (?: (?:M?F|[MRS]) \ ?/\ ? V
      | (?: [FM] \ ?/\ ? [BST] | M[./]?F[./]?V | [FM]\.?V | FB | KM ) (?-u:\b)
    ) [^A-Z0-9]*
)+ ([^A-Z]*[A-Z])"""
_NUMBER_WORD = r"(?:(?-u:\b)|([0-9]))(?:NO|NRO?)[^A-Z0-9]*([0-9])"
_NUMBER_SIGN = re.compile(r"№|\b[Nn]\.? ?[º°]")
# Not after an apostrophe or an initial's full stop: HAWAI'I and J.V. end in letters.
_FINAL_NUMERAL = r"(?:[ #-]|(?-u:\b)NO\.)[IVX]+[^A-Z0-9]*$"
_DIVIDED_DIGITS = r"[0-9] *[^A-Z0-9 ][^A-Z0-9]*[0-9]"
# It stays in front of a name that also ends in a number, lest the two run together.
_LEADING_NUMBER = r"^([0-9][0-9x]*)(.*[A-Z])$"
_ROMAN = {
    tens + units: str(10 * t + u)
    for t, tens in enumerate(["", "X", "XX", "XXX"])
    for u, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
    if t or u
}


def tidy(values: pl.Series) -> pl.Series:
    """The display form of any cell: as published, less the accidents of encoding and spacing."""
    return where(values, _UNTIDY, _tidy)


def is_garbled(values: pl.Series) -> pl.Series:
    """Whether each text was decoded wrongly, or lost all of its letters: `Ë³²ý3ºÅ`, `??3?`."""
    return values.str.contains(_GARBLED)


def plain(values: pl.Series) -> pl.Series:
    """Tidy text in upper-case ASCII, with its punctuation."""
    return _each(values, NOT_ASCII, _transliterate).str.to_uppercase()


def name_key(values: pl.Series) -> pl.Series:
    """The match form of a tidy vessel name: `F/V No.2 Kyung Yang` is `KYUNGYANG2`."""
    name = _each(values, NOT_ASCII, _transliterate_name).str.to_uppercase()
    name = replace(name, _PREFIX, "$1")
    name = where(name, _FINAL_NUMERAL, _numeral_as_number)
    name = replace(name, _NUMBER_WORD, "${1}#${2}")
    # The steps above need to see where words end. Spacing plays no part from here on.
    name = where(name, _DIVIDED_DIGITS, _mark_divisions)
    key = name.str.replace_all(r"[^A-Z0-9x]+", "")
    key = replace(key, _LEADING_NUMBER, "${2}${1}")
    return key.zip_with(key != "", values)


def _keeping_json(change: Callable[[str], str], text: str) -> str:
    """A list or nested records have each string changed, since a bare quote would end one."""
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            # Encoding fails for half of a surrogate pair, which JSON can spell and no cell hold.
            to_json(json.loads(text)).encode()
            return _JSON_STRING.sub(lambda found: to_json(change(json.loads(found[0]))), text)
    return change(text)


def _tidy(values: pl.Series) -> pl.Series:
    # Mending comes first, since mojibake is partly made of control characters and odd spaces.
    unescaped = _each(values, _ESCAPE, partial(_keeping_json, _unescape))
    mended = _each(unescaped, _MAY_NEED_MENDING, partial(_keeping_json, _mend))
    return _each(mended.to_frame().select(_WITHOUT_ACCIDENTS).to_series(), "^[=\"'`]", _unwrap)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[0].startswith("_"):
            return chr(int(match[0][2:6], 16))
        # `html.unescape` would also read the start of `&COPYCAT;`.
        return html.unescape(match[0]) if match[0][1] == "#" else html5.get(match[0][1:], match[0])

    # Whatever escaped the text would have escaped a `<` too.
    return text if "<" in text else re.sub(_ESCAPE, character, text)


def _unwrap(text: str) -> str | None:
    for _ in range(2):  # An export may quote what a spreadsheet has wrapped.
        if match := _WRAPPED.fullmatch(text):
            text = "".join(filter(None, match.groups())).replace('""', '"').strip()
    return text or None


def _mend(text: str) -> str:
    # Mojibake shows only once its accents are on their letters, and may hide loose ones itself.
    text = unicodedata.normalize("NFC", text)
    if _MAYBE_MOJIBAKE.search(text):
        import ftfy

        text = ftfy.fix_encoding(text)
    return unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))


def _transliterate(text: str) -> str:
    from anyascii import anyascii

    return anyascii(text)


def _transliterate_name(name: str) -> str:
    return _transliterate(_NUMBER_SIGN.sub(" #", name))


def _numeral_as_number(names: pl.Series) -> pl.Series:
    names = names.str.replace(r"[^A-Z0-9]+$", "")
    stem = names.str.strip_chars_end("IVX")
    return stem + "#" + names.str.strip_prefix(stem).replace(_ROMAN)


def _mark_divisions(names: pl.Series) -> pl.Series:
    """Punctuation between digits becomes a small x, so that ALFA 1-2 is not ALFA 12."""
    marked = names.str.replace_all(" ", "", literal=True).str.replace_all(r"[^A-Z0-9]+", "x")
    return marked.str.replace_all(r"x?([A-Z]+)x?", "$1").str.strip_chars("x")


def _each(values: pl.Series, pattern: str, change: Callable[[str], str | None]) -> pl.Series:
    def each(some: pl.Series) -> pl.Series:
        return pl.Series(list(map(cache(change), some.to_list())), dtype=pl.String)

    return where(values, pattern, each)
