"""Weighs the evidence that two vessels are one hull. All the weights are in the table below."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ebisu_core.hulls.names import SAME, Form, are_sisters, likeness

#: With this many points two vessels are one hull, and with this many they wait for review.
SURE = 10
LIKELY = 6
#: With this many, two vessels that have different IMO numbers are a conflict.
STRONG = 12

WEIGHTS = {
    "same name": 6,
    "similar name": 5,
    "former name": 6,
    "sister's name": -8,
    "other name": -2,
    "same call sign": 7,
    "former call sign": 3,
    "other call sign": -2,
    "same MMSI": 7,
    "same registration": 6,
    "other registration": -1,
    "same number in a register": 9,
    "other number in a register": -3,
    "same flag": 1,
    "former flag": 1,
    "other flag": -2,
    "same owner": 1,
    "same length": 2,
    "similar length": 1,
    "other length": -3,
    "same tonnage": 3,
    "similar tonnage": 1,
    "other tonnage": -1,
    "same year built": 1,
    "other year built": -3,
}
#: A shared value loses this many points each time that the number of its bearers doubles.
COMMONNESS = 2

#: Up to this share apart, two measures are the same; up to the next, similar; and beyond the last,
#: other. Lists measure length and tonnage in several ways, and often do not say which.
_TOLERANCES = {"length": (0.002, 0.03, 0.2), "tonnage": (0.002, 0.03, 0.5)}


@dataclass
class Facts:
    """All that a source has ever said of a vessel. Codes are in their match forms."""

    names: set[Form] = field(default_factory=set)
    former_names: set[Form] = field(default_factory=set)
    flags: set[str] = field(default_factory=set)
    former_flags: set[str] = field(default_factory=set)
    call_signs: set[str] = field(default_factory=set)
    former_call_signs: set[str] = field(default_factory=set)
    mmsis: set[str] = field(default_factory=set)
    registrations: set[str] = field(default_factory=set)
    #: The register, and the vessel's number in it.
    numbers: set[tuple[str, str]] = field(default_factory=set)
    owners: set[str] = field(default_factory=set)
    lengths: set[float] = field(default_factory=set)
    tonnages: set[float] = field(default_factory=set)
    years_built: set[int] = field(default_factory=set)


class Finding(NamedTuple):
    #: A key of WEIGHTS.
    kind: str
    values: tuple[object, ...] = ()
    #: The field whose bearers make it common.
    column: str | None = None
    grade: float = 1


class Weighed(NamedTuple):
    score: float
    #: Such as `same call sign: BZZZ1 (+7)`, the weightiest first.
    reasons: list[str]


def weigh(one: Facts, other: Facts, bearers: Mapping[str, int]) -> Weighed:
    """`bearers` says, by column, how many vessels of one source have the value that these share."""
    weighed = []
    for kind, values, column, grade in _findings(one, other):
        count = bearers.get(column or "", 1)
        points = WEIGHTS[kind] * grade
        said = f"{kind}: {' / '.join(sorted(set(map(str, values))))}" if values else kind
        if count > 1:
            points = max(0, points - COMMONNESS * math.log2(count))
            said += f", which {count} vessels of one source have"
        weighed.append((round(points, 1), said))
    weighed.sort(key=lambda pair: -pair[0])
    score = round(sum(points for points, _ in weighed), 1)
    return Weighed(score, [f"{said} ({points:+g})" for points, said in weighed])


def _findings(one: Facts, other: Facts) -> Iterator[Finding]:
    yield from _names(one, other)
    yield from _flags(one, other)
    yield from _national_marks(one, other)
    if shared := one.mmsis & other.mmsis:
        yield Finding("same MMSI", (min(shared),), "mmsi")
    if numbers := one.numbers & other.numbers:
        yield Finding("same number in a register", (" ".join(min(numbers)),))
    elif registers := dict(one.numbers).keys() & dict(other.numbers).keys():
        yield Finding("other number in a register", (min(registers),))
    if one.owners & other.owners:
        yield Finding("same owner")
    yield from _measure("length", one.lengths, other.lengths)
    yield from _measure("tonnage", one.tonnages, other.tonnages)
    if years := [sorted(pair) for pair in product(one.years_built, other.years_built)]:
        gap, *closest = min((last - first, first, last) for first, last in years)
        # The keel may be laid in one year, and the hull delivered in the next.
        if gap != 1:
            yield Finding("other year built" if gap else "same year built", tuple(closest))


def _names(one: Facts, other: Facts) -> Iterator[Finding]:
    alike = []
    for a, b in product(one.names | one.former_names, other.names | other.former_names):
        if grade := likeness(a, b):
            kind = "same name" if grade == SAME else "similar name"
            kind = kind if a in one.names and b in other.names else "former name"
            spelt = sorted((a.name, b.name))
            alike.append(
                Finding(kind, tuple(spelt[:1] if grade == SAME else spelt), "name_key", grade)
            )
    if alike:
        yield min(alike, key=lambda f: (-WEIGHTS[f.kind] * f.grade, f.kind == "former name", f))
    elif pairs := sorted(sorted(pair) for pair in product(one.names, other.names)):
        sisters = [pair for pair in pairs if are_sisters(*pair)]
        shown = tuple(form.name for form in (sisters or pairs)[0])
        yield Finding("sister's name" if sisters else "other name", shown)


def _national_marks(one: Facts, other: Facts) -> Iterator[Finding]:
    """The call sign and the registration, which a flag state gives, and changes together."""
    ever = (facts.call_signs | facts.former_call_signs for facts in (one, other))
    if signs := _shared(_is_one_call_sign, one.call_signs, other.call_signs):
        yield Finding("same call sign", signs, "call_sign")
    elif signs := _shared(_is_one_call_sign, *ever):
        yield Finding("former call sign", signs)
    same_flag = bool(one.flags & other.flags)
    registered = _shared(_is_one_registration, one.registrations, other.registrations)
    # Each country numbers its own register, so a plain number is in many.
    if registered and (same_flag or not any(map(str.isdigit, registered))):
        yield Finding("same registration", registered, "registration")
    # Under another flag they differ anyway, and must not count against it again.
    if same_flag and not signs and one.call_signs and other.call_signs:
        yield Finding("other call sign", (min(one.call_signs), min(other.call_signs)))
    elif same_flag and not registered and one.registrations and other.registrations:
        yield Finding("other registration", (min(one.registrations), min(other.registrations)))


def _shared(is_one: Callable[[str, str], bool], *sides: Collection[str]) -> tuple[str, ...]:
    return min((tuple(sorted(pair)) for pair in product(*sides) if is_one(*pair)), default=())


def _is_one_call_sign(one: str, other: str) -> bool:
    return one.replace("O", "0") == other.replace("O", "0")


def _is_one_registration(one: str, other: str) -> bool:
    """A list may set off a check digit, or put letters such as its country's around a long one."""
    short, long = sorted((one.replace("-", ""), other.replace("-", "")), key=len)
    return short == long or (len(short) > 4 and short in long and long.replace(short, "").isalpha())


def _flags(one: Facts, other: Facts) -> Iterator[Finding]:
    if shared := one.flags & other.flags:
        yield Finding("same flag", (min(shared),))
    elif former := one.flags & other.former_flags | one.former_flags & other.flags:
        yield Finding("former flag", (min(former),))
    elif one.flags and other.flags:
        yield Finding("other flag", (min(one.flags), min(other.flags)))


def _measure(what: str, first: Collection[float], second: Collection[float]) -> Iterator[Finding]:
    if pairs := [sorted(pair) for pair in product(first, second) if min(pair) > 0]:
        gap, low, high = min((1 - low / high, low, high) for low, high in pairs)
        same, similar, other = _TOLERANCES[what]
        if not similar < gap <= other:
            # Whole fleets are built to a round figure, such as 19 tons or 12 metres.
            is_round = high < 100 and high.is_integer()
            grade = (
                "same" if gap <= same and not is_round else "similar" if gap <= similar else "other"
            )
            yield Finding(f"{grade} {what}", (f"{low:g}", f"{high:g}"))
