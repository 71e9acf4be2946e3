"""How alike two vessel names are. Linking and screening both ask here.

`vessels.names.name_key` says when two names are the same. This adds the near misses: slips,
transliterations, look-alike letters and missing words. The numbers in two names must always
agree, since sister ships differ by a digit.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import polars as pl
from anyascii import anyascii
from rapidfuzz.distance import OSA

from ebisu_core.vessels.names import name_key

#: The grades that `likeness` gives. Names that are not alike get 0.
SAME = 1.0
RESPELT = 0.95
ONE_SLIP = 0.9
REORDERED = 0.85
TWO_SLIPS = 0.7
WORDS_MISSING = 0.6

#: With fewer letters than these in the longer name, a slip makes another name.
_LETTERS_FOR_ONE_SLIP = 4
_LETTERS_FOR_TWO_SLIPS = 10
#: One slip leaves this many letters alone at the start or at the end of a long name.
_END = 4

_FORMERLY = r"(?:ex|eks|formerly|previously|f[./]?k[./]?a|a[./]?k[./]?a)\b[-.:\s]*"
# A slash divides names, but not F/V or 4/1522. A comma does, but not before a name's number.
_BETWEEN_NAMES = re.compile(
    rf"""(?: [;|()\[\]\n] | (?<!\b[a-z])(?<!\bMF)/(?!\s*\d+\b) | ,(?!\s*(?:no\W*)?[\dIVX]+\b) )
        \s*(?:{_FORMERLY})?
    | (?:^|\s){_FORMERLY}(?=\w)""",
    re.IGNORECASE | re.VERBOSE,
)
# "No. 9" in Chinese, Japanese and Korean.
_NUMBER_SIGN = re.compile(r"[第제](?=\d)|(?<=\d) ?[号號호]")
_LATIN_LOOKS = str.maketrans("АВЕКМНОРСТУХІЈЅΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEKMHOPCTYXIJSABEZHIKMNOPTYX")
_DIGIT_FOR_LETTER = re.compile(r"(?<=[A-Z])[015](?=[A-Z])|\b0(?=[A-Z])|(?<=[A-Z])0\b")
_LETTER_FOR_DIGIT = re.compile(r"(?<=\d)O+(?=\d|\b)|\bO+(?=\d)|(?<=\d)[IL](?=\d)")
_SWAPPED = str.maketrans("015OIL", "OIS011")

#: Spellings of one sound, in the systems that put Chinese, Japanese, Korean, Russian, Arabic and
#: the Nordic languages into plain Latin letters.
_SPELLINGS = {
    "S": "SHCH SCH SH HS X",
    "C": "TCH CH TS TZ",
    "K": "CK C Q",
    "Z": "ZH",
    "H": "KH",
    "F": "PH",
    "V": "W",
    "I": "Y J EE",
    "O": "OU OE",
    "A": "AE",
    "U": "UE",
}
_SOUNDS = {spelt: sound for sound, ways in _SPELLINGS.items() for spelt in ways.split()}
_SPELLING = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_DOUBLED = re.compile(r"(.)(?=\1)")
_LETTERS, _DIGITS = re.compile("[A-Z]+"), re.compile("[0-9]+")

#: A name is read for a user's row, for its hull's marks and for the hull's risk, one soon after
#: the other.
_REMEMBERED = 2**13


class Form(NamedTuple):
    """One name, taken apart for matching."""

    #: As it was given.
    name: str
    letters: str
    #: Without leading zeros. A final Roman numeral is one.
    numbers: tuple[str, ...]
    sound: str
    words: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.letters}#{'.'.join(self.numbers)}"


def split(cell: str) -> list[str]:
    """The names in a cell such as `NEW NAME (ex OLD SPRAT 08)`, in order."""
    parts = (part.strip(" ,-") for part in _BETWEEN_NAMES.split(cell))
    return [part for part in parts if sum(map(str.isalpha, part)) > 2]


def forms(cells: Iterable[str]) -> dict[str, list[Form]]:
    """The forms of each cell: first of the whole, then of each name in it if it has several.

    Give all the cells in one call, which takes about as long as a hundred more names do.
    """
    parts = {cell: _names_in(cell) for cell in set(cells)}
    readable = {name: read for some in parts.values() for name, read in some.items()}
    keys = name_key(pl.Series(list(readable.values()), dtype=pl.String)).to_list()
    known = {name: _form(name, readable[name], k) for name, k in zip(readable, keys, strict=True)}
    return {cell: [known[name] for name in some] for cell, some in parts.items()}


def likeness(one: Form, other: Form) -> float:
    """One of the grades above, or 0."""
    if one.numbers != other.numbers:
        return 0
    if one.letters == other.letters:
        return SAME
    length = max(len(one.letters), len(other.letters))
    if length < _LETTERS_FOR_ONE_SLIP:
        return 0
    if one.sound == other.sound:
        return RESPELT
    slips = OSA.distance(one.letters, other.letters, score_cutoff=2)
    if slips == 1:
        return ONE_SLIP
    if one.words and sorted(one.words) == sorted(other.words):
        return REORDERED
    if length >= _LETTERS_FOR_TWO_SLIPS and (
        slips == 2 or OSA.distance(one.sound, other.sound, score_cutoff=1) == 1
    ):
        return TWO_SLIPS
    return WORDS_MISSING if _is_within(one, other) or _is_within(other, one) else 0


def are_sisters(one: Form, other: Form) -> bool:
    """Whether the names differ only in their numbers, as those of one fleet do."""
    return one.letters == other.letters and one.numbers != other.numbers


def spelling(form: Form) -> str:
    """A name's letters and digits as they were typed."""
    return "".join(filter(str.isalnum, form.name.upper()))


class NameIndex:
    """Finds the names like a given one, at a cost that follows the candidates."""

    def __init__(self, known: Iterable[Form]) -> None:
        self._known = list(dict.fromkeys(known))
        self._by_numbers: dict[tuple[str, ...], list[Form]] = defaultdict(list)
        self._blocks: dict[tuple[str, ...], dict[str, list[Form]]] = {}
        for form in self._known:
            self._by_numbers[form.numbers].append(form)

    def like(self, sought: Form) -> list[tuple[Form, float]]:
        if sought.numbers not in self._by_numbers:
            return []
        if sought.numbers not in self._blocks:
            self._blocks[sought.numbers] = _blocked(self._by_numbers[sought.numbers], _keys)
        found = _sharing(self._blocks[sought.numbers], _keys(sought))
        return sorted((form, grade) for form in found if (grade := likeness(sought, form)))

    def mistyped_as(self, typed: Form) -> set[Form]:
        """Those that any one slip may have turned into this, even a slip in `No.` or a numeral."""
        return _sharing(self._typed, _typed_keys(typed))

    @cached_property
    def _typed(self) -> dict[str, list[Form]]:
        return _blocked(self._known, _typed_keys)


def _blocked(known: list[Form], keys: Callable[[Form], set[str]]) -> dict[str, list[Form]]:
    blocks = defaultdict(list)
    for form in known:
        for key in keys(form):
            blocks[key].append(form)
    return blocks


def _sharing(blocks: dict[str, list[Form]], keys: set[str]) -> set[Form]:
    return {form for key in blocks.keys() & keys for form in blocks[key]}


def _keys(form: Form) -> set[str]:
    """Names that are alike share one of these, unless two slips spoil both ends and each word."""
    letters = form.letters
    keys = {f"~{form.sound}", *(f" {word}" for word in form.words if len(word) > 2)}
    if len(letters) >= 2 * _END:
        keys |= {f"<{letters[:_END]}", f">{letters[-_END:]}"}
    return keys | _less_a_letter(letters) if len(letters) <= 2 * _END + 1 else keys


def _typed_keys(form: Form) -> set[str]:
    return _less_a_letter(spelling(form))


def _less_a_letter(text: str) -> set[str]:
    """Two texts that are one slip apart are equal once each has lost at most a letter."""
    return {text[:at] + text[at + 1 :] for at in range(len(text) + 1)}


@lru_cache(_REMEMBERED)
def _names_in(cell: str) -> dict[str, str]:
    """The whole and its parts, each with how it is read."""
    return {name: _without_look_alikes(name) for name in dict.fromkeys([cell, *split(cell)])}


def _without_look_alikes(name: str) -> str:
    """Reads `0CEAN 1O1` as `OCEAN 101`, and a Cyrillic or Greek letter among Latin as it looks."""
    name = _NUMBER_SIGN.sub(" ", name.upper())
    if not name.isascii() and re.search("[A-Z]{2}", name):
        name = re.sub(r"\w+", _latin_if_it_looks_so, name)
    for look_alike in (_LETTER_FOR_DIGIT, _DIGIT_FOR_LETTER):
        name = look_alike.sub(lambda found: found[0].translate(_SWAPPED), name)
    return name


def _latin_if_it_looks_so(word: re.Match[str]) -> str:
    latin = word[0].translate(_LATIN_LOOKS)
    return latin if latin.isascii() else word[0]


@lru_cache(_REMEMBERED)
def _form(name: str, readable: str, key: str) -> Form:
    letters = "".join(_LETTERS.findall(key))
    numbers = tuple(number.lstrip("0") for number in _DIGITS.findall(key))
    sound = _DOUBLED.sub("", _SPELLING.sub(lambda found: _SOUNDS[found[0]], letters))
    # The key has lost F/V, No. and a final numeral, and so must the words.
    words, rest = [], letters
    for word in _LETTERS.findall(anyascii(readable).upper()):
        if rest.startswith(word):
            words.append(word)
            rest = rest.removeprefix(word)
    return Form(name, letters if letters or numbers else key, numbers, sound, tuple(words))


def _is_within(short: Form, long: Form) -> bool:
    """Whether `long` has all the words of `short`, which are at least half of it."""
    enough = len(short.letters) >= max(_LETTERS_FOR_ONE_SLIP, len(long.letters) / 2)
    rest = iter(long.words)
    return enough and bool(short.words) and all(word in rest for word in short.words)
