"""The stored answer to which vessels form a hull, and why.

A `hull_id` is the hull's IMO number or, if it has none, its oldest `vessel_id`.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Final, Literal, TypedDict

from sqlalchemy import Connection

from ebisu_core.hulls.evidence import SURE
from ebisu_core.hulls.grouping import is_imo
from ebisu_core.queries.typed import Time, grouped, rows, rows_for
from ebisu_core.store.aliases import is_vessel_id, surviving

__all__ = ["is_imo", "is_vessel_id"]

#: The keys of the two sides of a likely pair.
VESSEL_IDS: Final = ("vessel_id", "other_vessel_id")
HULL_IDS: Final = ("hull_id", "other_hull_id")


class Ruling(TypedDict):
    ruling_id: int
    #: A vessel id or an IMO number, as the analyst gave it.
    one: str
    other: str
    is_same: bool
    reason: str | None
    created_at: Time


class Link(TypedDict):
    """One reason why a vessel is in its hull."""

    vessel_id: int
    #: The vessel id or IMO number that it is tied to.
    other: str
    basis: Literal["ruling", "imo", "evidence"]
    score: float | None
    reasons: list[str]


class _Weighed(TypedDict):
    vessel_id: int
    other_vessel_id: int
    score: float
    reasons: list[str]


class Likely(_Weighed):
    """Two hulls that may be one, and the pair of their vessels that says so best."""

    hull_id: str
    other_hull_id: str


class _Member(TypedDict):
    vessel_id: int
    imo: str | None
    hull_id: str


def surviving_ids(connection: Connection, vessel_ids: Iterable[int]) -> dict[int, int]:
    """The id that each of these goes by now."""
    return {int(old): int(new) for old, new in surviving(connection, map(str, vessel_ids)).items()}


def hull_of(connection: Connection, given: str) -> str:
    return hulls_of(connection, [given])[given]


def hulls_of(connection: Connection, given: Iterable[str]) -> dict[str, str]:
    """The hull of each IMO number, vessel id or alias. One that no report has stands for itself."""
    now = surviving(connection, given)
    query = (
        "SELECT vessel_id, imo, hull_id FROM vessel_history WHERE {} IN :keys ORDER BY since, imo"
    )
    ids = (int(name) for name in now.values() if is_vessel_id(name))
    # The last report says where a vessel is, if it has had several IMO numbers.
    found = {
        str(member["vessel_id"]): member["hull_id"]
        for member in rows_for(connection, _Member, query.format("vessel_id"), ids)
    }
    numbered = rows_for(connection, _Member, query.format("imo"), filter(is_imo, now))
    if any(member["hull_id"] != member["imo"] for member in numbered):
        found |= _joined_imos(connection, numbered)
    return {name: found.get(survivor, name) for name, survivor in now.items()}


def vessel_ids(connection: Connection, hull_ids: Collection[str]) -> dict[str, list[int]]:
    """The vessels that are, or were, of each hull."""
    found: dict[str, list[int]] = {hull_id: [] for hull_id in hull_ids}
    for member in _members(connection, hull_ids):
        if member["vessel_id"] not in found[member["hull_id"]][-1:]:
            found[member["hull_id"]].append(member["vessel_id"])
    return found


def rulings(connection: Connection) -> list[Ruling]:
    return rows(connection, Ruling, "SELECT * FROM analyst_rulings ORDER BY ruling_id")


def ruled_apart(connection: Connection) -> set[frozenset[str]]:
    """The pairs of hulls that an analyst has ruled to be different."""
    pairs = [(r["one"], r["other"]) for r in rulings(connection) if not r["is_same"]]
    hull = hulls_of(connection, (side for pair in pairs for side in pair))
    return {frozenset((hull[one], hull[other])) for one, other in pairs if hull[one] != hull[other]}


def links(connection: Connection, hull_id: str) -> list[Link]:
    """What holds a hull together: rulings, then IMO numbers, then evidence, the best first."""
    members = _members(connection, [hull_id])
    ids = {member["vessel_id"] for member in members}
    ruled = [ruling for ruling in rulings(connection) if ruling["is_same"]]
    now = surviving(connection, (side for r in ruled for side in (r["one"], r["other"])))
    found: list[Link] = []
    for ruling in ruled:
        one, other = sorted((now[ruling["one"]], now[ruling["other"]]), key=is_imo)
        if int(one) in ids:
            said = ": ".join(filter(None, [f"ruling {ruling['ruling_id']}", ruling["reason"]]))
            found.append(
                Link(vessel_id=int(one), other=other, basis="ruling", score=None, reasons=[said])
            )
    found += [
        Link(
            vessel_id=m["vessel_id"],
            other=imo,
            basis="imo",
            score=None,
            reasons=[f"IMO number {imo}"],
        )
        for m in members
        if (imo := m["imo"])
    ]
    return found + [
        Link(
            vessel_id=pair["vessel_id"],
            other=str(pair["other_vessel_id"]),
            basis="evidence",
            score=pair["score"],
            reasons=pair["reasons"],
        )
        for pair in _weighed(connection, [hull_id], f"score >= {SURE}")
        if ids >= {pair["vessel_id"], pair["other_vessel_id"]}
    ]


def likely(connection: Connection, hull_ids: Collection[str] | None = None) -> list[Likely]:
    """The pairs of hulls that may be one, the likeliest first: all, or those with one of these."""
    # Most pairs are in one hull already, and are left in the database.
    weighed = _weighed(
        connection,
        hull_ids,
        """EXISTS (SELECT 1 FROM hull_members a, hull_members b
            WHERE a.vessel_id = e.vessel_id AND b.vessel_id = e.other_vessel_id
                AND a.hull_id <> b.hull_id)""",
    )
    hull = hulls_of(connection, (str(pair[side]) for pair in weighed for side in VESSEL_IDS))
    settled = ruled_apart(connection)
    found = []
    for pair in weighed:
        one, other = hull[str(pair["vessel_id"])], hull[str(pair["other_vessel_id"])]
        is_open = one != other and not (is_imo(one) and is_imo(other))
        if is_open and frozenset((one, other)) not in settled:
            settled.add(frozenset((one, other)))
            found.append(Likely(**pair, hull_id=one, other_hull_id=other))
    return found


def _joined_imos(connection: Connection, numbered: list[_Member]) -> dict[str, str]:
    """The hull of each IMO number that a ruling has joined to another.

    A vessel that a ruling has taken from its number says nothing of where that number is.
    """
    apart = [(r["one"], r["other"]) for r in rulings(connection) if not r["is_same"]]
    taken = [sorted(pair, key=is_imo) for pair in apart if any(map(is_imo, pair))]
    hull = hulls_of(connection, (vessel_id for vessel_id, _ in taken))
    parted = {(imo, hull[vessel_id]) for vessel_id, imo in taken}
    found = {}
    for imo, bearers in grouped(numbered, lambda member: member["imo"] or "").items():
        counted = Counter(m["hull_id"] for m in bearers if (imo, m["hull_id"]) not in parted)
        if imo not in counted:
            found[imo] = next((name for name, _ in counted.most_common() if is_imo(name)), imo)
    return found


def _members(connection: Connection, hull_ids: Iterable[str]) -> list[_Member]:
    query = """SELECT vessel_id, nullif(imo, '') AS imo, hull_id FROM hull_members
        WHERE hull_id IN :keys ORDER BY vessel_id, hull_members.imo"""
    return rows_for(connection, _Member, query, hull_ids)


def _weighed(
    connection: Connection, hull_ids: Iterable[str] | None, condition: str
) -> list[_Weighed]:
    """The pairs that meet a condition: all, or those with a vessel of one of these hulls."""
    query = f"SELECT * FROM hull_evidence e WHERE {condition}"
    if hull_ids is None:
        found = rows(connection, _Weighed, query)
    else:
        members = "(SELECT vessel_id FROM hull_members WHERE hull_id IN :keys)"
        query = " UNION ".join(f"{query} AND e.{side} IN {members}" for side in VESSEL_IDS)
        found = rows_for(connection, _Weighed, query, hull_ids)
    return sorted(
        found, key=lambda p: (-p["score"], p["reasons"], p["vessel_id"], p["other_vessel_id"])
    )
