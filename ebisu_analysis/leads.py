"""Leads: a listed hull and another that are alike, and are not known to be one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from sqlalchemy import Connection

from ebisu_analysis import marks, reports, standing, vessels
from ebisu_analysis.likeness import FLAG, Likeness, compare
from ebisu_analysis.marks import Marks
from ebisu_analysis.matcher import Listed
from ebisu_analysis.standing import Standing
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Brief, Vessel
from ebisu_core.queries import hulls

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


def of_hulls(
    connection: Connection,
    versions: Versions,
    hull_ids: Collection[str],
    listed: Listed | None = None,
) -> dict[str, list[Lead]]:
    """The listed hulls that each of these may be, the gravest first."""
    if not hull_ids:
        return {}
    listed, pairs = listed or Listed(connection, versions), Pairs(connection, hull_ids)
    known = marks.of_hulls(connection, versions, hull_ids)
    alike = [pairs.leads(h, own, listed.like(own), listed.marks) for h, own in known.items()]
    found = cited(connection, versions, alike, lambda hull: hull.listings)
    return dict(zip(known, found, strict=True))


def cited(
    connection: Connection,
    versions: Versions,
    found: Sequence[Alike],
    side: Callable[[Standing], list[Vessel]],
) -> list[list[Lead]]:
    """The best leads of each, ranked. A hull is cited by one of the vessels that `side` gives."""
    histories = reports.of_hulls(connection, versions, {key for alike in found for key in alike})
    sides = {hull_id: side(hull) for hull_id, hull in standing.of_each(histories, versions).items()}

    def ranked(alike: Alike) -> list[Lead]:
        every = (_lead(sides[hull_id], how) for hull_id, how in alike.items() if sides[hull_id])
        return sorted(every, key=lambda v: (not v["in_force"], -v["score"], v["hull_id"]))[:MOST]

    return list(map(ranked, found))


def registered(hull: Standing) -> list[Vessel]:
    """Its vessels on the lists that are not BADDIE lists."""
    return hull.authorised + hull.others


def _lead(choices: list[Vessel], how: Likeness) -> Lead:
    sources = {mark.source for mark in how.shared.values()}
    vessel = min(choices, key=lambda v: (not v["in_force"], v["source"] not in sources))
    shared = {what: mark.value for what, mark in how.shared.items() if what != FLAG}
    return {
        **vessels.brief(vessel),
        "matched_on": list(shared),
        "shared": shared,
        "score": how.strength,
        "reasons": how.reasons(vessel["source"]),
    }
