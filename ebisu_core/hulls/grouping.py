"""Which vessels form a hull. Rulings decide first, then IMO numbers, then evidence.

Vessels and IMO numbers are both named by text here. Ties are broken by what the sources say, and
never by an id, so the order in which files arrive makes no difference.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ebisu_core.hulls.evidence import LIKELY, SURE

#: A vessel that fits two IMO numbers within this many points of each other waits for review.
MARGIN = 3


class Vessel(NamedTuple):
    #: The last valid IMO number that its source gave it.
    imo: str | None
    #: Sorts the oldest vessel first.
    seniority: tuple[object, ...]


class Ruled(NamedTuple):
    """Each side is a vessel id or an IMO number."""

    one: str
    other: str
    is_same: bool


class Edge(NamedTuple):
    one: str
    other: str
    score: float


def is_imo(reference: str) -> bool:
    return len(reference) == 7 and reference.isascii() and reference.isdigit()


def group(
    vessels: Mapping[str, Vessel],
    rulings: Sequence[Ruled],
    sure: Iterable[Edge],
    score: Callable[[str, str], float],
) -> dict[str, str]:
    """The `hull_id` of each vessel and IMO number.

    `score` weighs two vessels. It is asked only where a ruling divides an IMO number.
    """
    oldest_first = sorted(vessels, key=lambda vessel: vessels[vessel].seniority)
    place = {vessel: at for at, vessel in enumerate(oldest_first)}
    apart = [ruling for ruling in rulings if not ruling.is_same]
    hulls = _Hulls(apart)
    for ruling in rulings:
        if ruling.is_same:
            hulls.join(ruling.one, ruling.other)

    imos = {vessel: imo for vessel in oldest_first if (imo := vessels[vessel].imo)}
    for ruling in apart:
        for vessel, leader in _wrongly_numbered(ruling, imos, score).items():
            del imos[vessel]
            hulls.join(vessel, leader)
    for vessel, imo in imos.items():
        hulls.join(vessel, imo)

    edges = sorted(sure, key=lambda e: (-e.score, sorted((place[e.one], place[e.other]))))
    for one, other, _ in _without_ties(edges, hulls):
        if not (hulls.imo(one) and hulls.imo(other)):
            hulls.join(one, other)

    # Of two IMO numbers that a ruling joins, the hull goes by the one that the ruling names, or
    # else by the one that more vessels have.
    bearers = Counter(imos.values())
    ruled = {side for ruling in rulings if ruling.is_same for side in (ruling.one, ruling.other)}
    named: dict[str, str] = {}
    for members in hulls.all(vessels):
        numbers = sorted(filter(is_imo, members), key=lambda n: (n not in ruled, -bearers[n], n))
        if candidates := numbers or sorted(members & place.keys(), key=place.__getitem__):
            named |= dict.fromkeys(members, candidates[0])
    return named


class _Hulls:
    """Sets that can be joined, unless a ruling keeps two of their members apart."""

    def __init__(self, apart: Iterable[Ruled]) -> None:
        self._sets: dict[str, set[str]] = {}
        self._apart: dict[str, set[str]] = defaultdict(set)
        for one, other, _ in apart:
            self._apart[one].add(other)
            self._apart[other].add(one)

    def of(self, member: str) -> set[str]:
        return self._sets.setdefault(member, {member})

    def imo(self, member: str) -> str | None:
        return min(filter(is_imo, self.of(member)), default=None)

    def can_join(self, one: str, other: str) -> bool:
        return not any(self.of(other) & self._apart.get(member, set()) for member in self.of(one))

    def join(self, one: str, other: str) -> None:
        if self.can_join(one, other):
            joined = self.of(one) | self.of(other)
            self._sets |= dict.fromkeys(joined, joined)

    def all(self, also: Iterable[str]) -> Iterable[set[str]]:
        return {id(found): found for found in map(self.of, [*self._sets, *also])}.values()


def _wrongly_numbered(
    ruling: Ruled, imos: Mapping[str, str], score: Callable[[str, str], float]
) -> dict[str, str]:
    """The vessels that lose their IMO number to a ruling, each with the one that it follows.

    The side less like the number's other bearers loses it, or else the second. So do its copies
    in other lists, since lists copy each other's mistakes.
    """
    sides = ruling.one, ruling.other
    first, second = (imos.get(side, side) for side in sides)
    if first != second or ruling.one == ruling.other:
        return {}
    if first in sides:
        return {side: side for side in sides if side != first}
    others = [vessel for vessel, imo in imos.items() if imo == first and vessel not in sides]
    keeper, loser = sorted(sides, key=lambda side: -sum(score(side, o) for o in others))
    copies = [o for o in others if score(o, loser) >= SURE and score(o, keeper) < LIKELY]
    return dict.fromkeys([loser, *copies], loser)


def _without_ties(edges: Sequence[Edge], hulls: _Hulls) -> list[Edge]:
    """Drops the edges to IMO numbers of each vessel that fits two of them about as well."""
    fits: dict[str, dict[str, float]] = defaultdict(dict)
    for edge in edges:
        for vessel, other in ((edge.one, edge.other), (edge.other, edge.one)):
            if (imo := hulls.imo(other)) and hulls.can_join(vessel, other):
                fits[vessel].setdefault(imo, edge.score)
    ranked = ((vessel, list(scores.values())) for vessel, scores in fits.items())
    torn = {vessel for vessel, best in ranked if best[1:] and best[0] - best[1] < MARGIN}
    return [edge for edge in edges if torn.isdisjoint((edge.one, edge.other))]
