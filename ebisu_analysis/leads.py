"""Leads: a listed hull and another that are alike, and are not known to be one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from ebisu_analysis import standing, vessels
from ebisu_analysis.archive import Archive
from ebisu_analysis.likeness import FLAG, Likeness, compare
from ebisu_analysis.marks import Marks
from ebisu_analysis.matcher import Listed
from ebisu_analysis.standing import Standing
from ebisu_analysis.vessels import Brief, Vessel
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import grouped

MOST = 5

#: The hulls that are like something, each with how.
Alike = Mapping[str, Likeness]


class Matched(Brief):
    """A vessel that stands for its hull, and what ties that hull to the one in question."""

    matched_on: list[str]
    shared: dict[str, str]
    reasons: list[str]


class Lead(Matched):
    score: float


class Pairs:
    """Judges pairs of hulls, of which one is among `hull_ids`."""

    def __init__(self, connection: Connection, hull_ids: Collection[str]) -> None:
        self._apart = hulls.ruled_apart(connection)
        self._in_review: dict[str, set[str]] = {}
        for pair in hulls.likely(connection, hull_ids) if hull_ids else ():
            one, other = pair["hull_id"], pair["other_hull_id"]
            self._in_review.setdefault(one, set()).add(other)
            self._in_review.setdefault(other, set()).add(one)

    def in_review(self, hull_id: str) -> set[str]:
        """The hulls that linking finds likely to be this one."""
        return self._in_review.get(hull_id, set())

    def are_ruled_apart(self, one: str | None, other: str) -> bool:
        return frozenset((one, other)) in self._apart

    def leads(
        self, hull_id: str, own: Marks, candidates: Iterable[str], known: Mapping[str, Marks]
    ) -> Alike:
        """Those of the `known` hulls, among the candidates or in review, that this one may be."""
        found, in_review = {}, self.in_review(hull_id)
        for other in {*candidates, *in_review} - {hull_id}:
            if other in known and not self.are_ruled_apart(hull_id, other):
                alike = compare(own, known[other])
                # Two hulls often have one name. One call sign on two hulls is worth a look.
                is_namesake = own.imo and known[other].imo and not alike.has_code
                if not is_namesake and (other in in_review or alike.is_lead(has_own_identity=True)):
                    found[other] = alike
        return found


class Cited(NamedTuple):
    """The best leads, ranked, and the hulls of the rest."""

    leads: list[Lead]
    left_out: list[str]


def of_hulls(archive: Archive, hull_ids: Collection[str], listed: Listed) -> dict[str, list[Lead]]:
    """The listed hulls that each of these may be, the gravest first."""
    pairs, known = Pairs(archive.connection, hull_ids), archive.marks(hull_ids)
    alike = [pairs.leads(h, own, listed.like(own), listed.marks) for h, own in known.items()]
    found = cited(archive, alike, lambda hull: hull.listings)
    return {hull_id: own.leads for hull_id, own in zip(known, found, strict=True)}


def cited(
    archive: Archive, found: Sequence[Alike], side: Callable[[Standing], list[Vessel]]
) -> list[Cited]:
    """For each. A hull is cited by one of the vessels that `side` gives, and needs one."""
    sides = {
        hull_id: _first_of_each_list(choices)
        for part in archive.in_parts({key for alike in found for key in alike})
        for hull_id, hull in standing.of_each(part, archive.versions).items()
        if (choices := side(hull))
    }
    is_lapsed = {key: not any(v["in_force"] for v in choices) for key, choices in sides.items()}

    def ranked(alike: Alike) -> Cited:
        ids = [hull_id for hull_id in alike if hull_id in sides]
        ids.sort(key=lambda hull_id: (is_lapsed[hull_id], -alike[hull_id].strength, hull_id))
        return Cited([_lead(sides[hull_id], alike[hull_id]) for hull_id in ids[:MOST]], ids[MOST:])

    return list(map(ranked, found))


def registered(hull: Standing) -> list[Vessel]:
    """Its vessels on the lists that are not BADDIE lists."""
    return hull.authorised + hull.others


def _first_of_each_list(choices: list[Vessel]) -> list[Brief]:
    """In force and not. No other can be chosen, and a hull may have thousands."""
    alike = grouped(choices, lambda vessel: (vessel["source"], vessel["in_force"]))
    return [vessels.brief(first) for first, *_ in alike.values()]


def _lead(choices: list[Brief], how: Likeness) -> Lead:
    sources = {mark.source for mark in how.shared.values()}
    vessel = min(choices, key=lambda v: (not v["in_force"], v["source"] not in sources))
    shared = {what: mark.value for what, mark in how.shared.items() if what != FLAG}
    return {
        **vessel,
        "matched_on": list(shared),
        "shared": shared,
        "score": how.strength,
        "reasons": how.reasons(vessel["source"]),
    }
