"""Display and match forms of text, a column at a time.

Polars does the work. Python sees only the distinct values that are not ASCII.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import polars as pl

from ebisu_core.vessels.distinct import replace, where

_UNTIDY = r"[^ -~]|  |^ | $|^$"
_NOT_ASCII = r"[^\x00-\x7f]"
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
_PLAIN_FORMS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "‘’‚‛ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "“”„‟"), ord('"')),
}

# F/V is a prefix even when run into the name. Without a slash only the usual ones count: MT
# MITCHELL is a mountain. A letter must follow, or FV 12 and MV 12 would be left with one name.
_PREFIX = r"""(?x) ^ (?:
    (?: (?:M?F|[MRS]) \ ?/\ ? V
      | (?: [FM] \ ?/\ ? [BST] | M[./]?F[./]?V | [FM]\.?V | FB ) (?-u:\b)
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


def plain(values: pl.Series) -> pl.Series:
    """Tidy text in upper-case ASCII, with its punctuation."""
    return _each_not_ascii(values, _transliterate).str.to_uppercase()


def name_key(values: pl.Series) -> pl.Series:
    """The match form of a tidy vessel name: `F/V No.2 Kyung Yang` is `KYUNGYANG2`."""
    name = _each_not_ascii(values, _transliterate_name).str.to_uppercase()
    name = replace(name, _PREFIX, "$1")
    name = where(name, _FINAL_NUMERAL, _numeral_as_number)
    name = replace(name, _NUMBER_WORD, "${1}#${2}")
    # The steps above need to see where words end. Spacing plays no part from here on.
    name = where(name, _DIVIDED_DIGITS, _mark_divisions)
    key = name.str.replace_all(r"[^A-Z0-9x]+", "")
    key = replace(key, _LEADING_NUMBER, "${2}${1}")
    return key.zip_with(key != "", values)


def _tidy(values: pl.Series) -> pl.Series:
    # Mending comes first, since mojibake is partly made of control characters and odd spaces.
    return _each_not_ascii(values, _mend).to_frame().select(_WITHOUT_ACCIDENTS).to_series()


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


def _each_not_ascii(values: pl.Series, change: Callable[[str], str]) -> pl.Series:
    def each(some: pl.Series) -> pl.Series:
        return pl.Series(list(map(cache(change), some.to_list())), dtype=pl.String)

    return where(values, _NOT_ASCII, each)
