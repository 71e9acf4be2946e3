"""How alike two sets of marks are, why, and whether that is a lead."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import OSA

from ebisu_analysis.marks import (
    FORMER_NAME,
    NAME,
    NUMBER,
    OWNER,
    REGISTERS_NUMBER,
    REGISTRATION,
    Mark,
    Marks,
)
from ebisu_core.hulls import names
from ebisu_core.hulls.names import Form

SIMILAR_NAME, SHORT_NUMBER, FLAG = "similar name", "short number", "flag"
NAMES = (NAME, FORMER_NAME, SIMILAR_NAME)
#: Each kind counts once, by its weightiest mark.
_KINDS = dict.fromkeys(NAMES, NAME) | dict.fromkeys((REGISTRATION, REGISTERS_NUMBER), NUMBER)

#: What it weighs that two have this in common. A similar name's weight is times its grade.
AGREEING = {
    "IMO": 10.0,
    "MMSI": 6.0,
    REGISTRATION: 6.0,
    REGISTERS_NUMBER: 6.0,
    "call sign": 5.0,
    NAME: 4.0,
    FORMER_NAME: 3.5,
    OWNER: 3.0,
    SHORT_NUMBER: 3.0,
    SIMILAR_NAME: 2.0,
    FLAG: 2.0,
}
#: What it weighs that both have this, and differ in it.
DIFFERING = {
    "call sign": -1.0,
    "MMSI": -1.0,
    "length": -1.0,
    "year built": -1.0,
    NAME: -2.0,
    FLAG: -2.0,
    REGISTRATION: -4.0,
}

#: A lead is stronger for a code, or for a name that few would choose. Neither helps to identify.
_TELLING = 2.0
#: A name says less of a vessel that is known to have come by it honestly.
_OWN_IDENTITY = -2.0

#: Registers reuse each other's shorter numbers.
_LONG_NUMBER = 7
#: Lists measure length in different ways, and date a hull by its keel or its delivery.
_LENGTH_RATIO, _YEARS_APART = 1.25, 3


@dataclass(frozen=True)
class Likeness:
    #: The other's marks that agree, the weightiest first.
    shared: dict[str, Mark]
    differing: list[str]
    score: float
    has_rare_name: bool

    @property
    def has_name(self) -> bool:
        return any(what in self.shared for what in NAMES)

    @property
    def has_code(self) -> bool:
        """Whether they share something that is issued to one hull at a time."""
        return any(what not in (*NAMES, OWNER, FLAG) for what in self.shared)

    @property
    def strength(self) -> float:
        """As a lead."""
        return round(self.score + _TELLING * (self.has_code + self.has_rare_name), 2)

    def is_lead(self, *, has_own_identity: bool) -> bool:
        """A shared code always is. A name is, unless the other facts rule out the namesake."""
        strength = self.strength + _OWN_IDENTITY * has_own_identity
        return self.has_code or (self.has_name and strength > 0)

    def reasons(self, source: str) -> list[str]:
        """In words, beside a vessel of this source. What another source says is credited to it."""
        said = []
        for what, mark in sorted(self.shared.items(), key=lambda each: each[0] == FLAG):
            likeness = "name like" if what == SIMILAR_NAME else f"same {what}"
            credit = f" (in {mark.source})" if mark.source not in (None, source) else ""
            said.append(f"{likeness} {mark.value}{credit}")
        return said + [f"another {what}" for what in self.differing]


def compare(sought: Marks, other: Marks, *, is_typed: bool = False) -> Likeness:
    """`is_typed` says that a user wrote `sought`, so that any letter of a name may be a slip."""
    flags = sought.flags & other.flags
    agreeing = [*_names(sought, other, is_typed), *_codes(sought, other)]
    agreeing += [(AGREEING[FLAG], FLAG, Mark(FLAG, flag)) for flag in sorted(flags)]
    if sought.owners and other.owners:
        common = (other.parties[key] for key in sought.parties if key in other.parties)
        agreeing += [(AGREEING[OWNER], OWNER, named[0][1]) for named in common]
    shared: dict[str, Mark] = {}
    counted, score = set(), 0.0
    for weight, what, mark in sorted(agreeing, key=lambda each: -each[0]):
        if (kind := _KINDS.get(what, what)) not in counted:
            counted.add(kind)
            shared[what] = mark
            score += weight
    differing = list(_differing(sought, other, counted))
    score += sum(DIFFERING[what] for what in differing)
    if sought.imo and other.imo and sought.imo != other.imo:
        differing.insert(0, "IMO number")
    name = next((shared[what].value for what in NAMES if what in shared), "")
    return Likeness(shared, differing, score, _is_rare(name))


def _names(sought: Marks, other: Marks, is_typed: bool) -> Iterator[tuple[float, str, Mark]]:
    for form, known in _pairs(sought, other):
        own, mark = sought.names[form], other.names[known]
        grade = names.likeness(form, known) or (is_typed and _mistyped(form, known))
        if grade == names.SAME:
            what = NAME if own.what == mark.what == NAME else FORMER_NAME
            yield AGREEING[what], what, mark
        elif grade:
            yield AGREEING[SIMILAR_NAME] * grade, SIMILAR_NAME, mark


def _pairs(one: Marks, other: Marks) -> Iterator[tuple[Form, Form]]:
    """The pairs of names that are worth comparing, found from the side that has few."""
    if one.has_many_names and len(one.names) > len(other.names):
        return ((form, known) for known in other.names for form in one.names_near(known))
    return ((form, known) for form in one.names for known in other.names_near(form))


def _mistyped(typed: Form, known: Form) -> float:
    """A slip can also fall in `No.`, in a Roman numeral or in a very short name."""
    one, other = names.spelling(typed), names.spelling(known)
    is_slip = OSA.distance(one, other, score_cutoff=1) <= 1 and len(other) > 2
    return 0.5 if is_slip and re.findall(r"\d", one) == re.findall(r"\d", other) else 0


def _codes(sought: Marks, other: Marks) -> Iterator[tuple[float, str, Mark]]:
    for code in sorted(sought.codes.keys() & other.codes.keys()):
        own, mark = sought.codes[code], other.codes[code]
        if code.kind != NUMBER or len(code.form) >= _LONG_NUMBER:
            yield AGREEING[mark.what], mark.what, mark
        elif _has_one_issuer(own, mark, sought, other):
            yield AGREEING[SHORT_NUMBER], mark.what, mark


def _has_one_issuer(own: Mark, mark: Mark, sought: Marks, other: Marks) -> bool:
    if own.what != mark.what:
        return False
    if own.source is None:
        # A user does not say whose number it is, so only another flag speaks against it.
        return not _differ_in_flag(sought, other)
    if own.what == REGISTRATION:
        return not sought.flags.isdisjoint(other.flags)
    return own.register == mark.register


def _differing(sought: Marks, other: Marks, agreeing: Collection[str]) -> Iterator[str]:
    if NAME not in agreeing and sought.names and other.names:
        yield NAME
    if _differ_in_flag(sought, other):
        yield FLAG
    kinds = sought.kinds & other.kinds if sought.codes else set()
    yield from (what for what in ("call sign", "MMSI") if what in kinds and what not in agreeing)
    if (
        FLAG in agreeing
        and NUMBER not in agreeing
        and sought.series
        and sought.series & other.series
    ):
        yield REGISTRATION
    if sought.lengths and other.lengths:
        ratios = (max(pair) / min(pair) for pair in product(sought.lengths, other.lengths))
        if all(ratio > _LENGTH_RATIO for ratio in ratios):
            yield "length"
    if sought.years and other.years:
        gaps = (abs(a - b) for a, b in product(sought.years, other.years))
        if all(gap > _YEARS_APART for gap in gaps):
            yield "year built"


def _differ_in_flag(one: Marks, other: Marks) -> bool:
    are_known = all(marks.flags and not marks.has_lost_flag for marks in (one, other))
    return are_known and one.flags.isdisjoint(other.flags)


@lru_cache(maxsize=1024)
def _is_rare(name: str) -> bool:
    letters = sum(map(str.isalpha, name))
    return letters >= (5 if any(map(str.isdigit, name)) else 14)
