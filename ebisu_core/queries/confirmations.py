"""Which sources vouch for the same identity."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_core.queries.findings import totals
from ebisu_core.queries.typed import rows, rows_for, where
from ebisu_core.store import views

#: Three independent sources are shown as high confidence.
LEVELS = {1: "low", 2: "medium"}


class _Stored(TypedDict):
    vessel_key_hash: str
    imo: str | None
    vessel_name: str
    flag: str | None
    confirmation_count: int
    in_force_count: int
    confirming_source_names: list[str]
    confidence_score: float


class Confirmation(_Stored):
    confidence: str


class Spread(TypedDict):
    sources: int
    identities: int


class Overlap(TypedDict):
    source_1: str
    source_2: str
    shared_vessels: int


_SELECT = f"SELECT {', '.join(_Stored.__annotations__)} FROM vessel_identity_confirmations"


def confirmed(
    connection: Connection, *, min_count: int = 2, imo: str | None = None
) -> list[Confirmation]:
    """The best confirmed first."""
    if min_count > 1 and not imo:
        return best(connection, min_count)[0]
    conditions = {"confirmation_count >= :min_count": min_count, "imo = :imo": imo}
    query = f"{_SELECT} {where(conditions)}"
    return _ranked(rows(connection, _Stored, query, min_count=min_count, imo=imo))


def best(
    connection: Connection, min_count: int, most: int | None = None
) -> tuple[list[Confirmation], int]:
    """The first of those that several origins report, and how many there are in all."""
    from ebisu_core.queries.findings import identities

    every = identities.ranked(connection, origins=min_count)
    wanted = set(every["identity"][:most])
    found = named(connection, every["name_key"][:most])
    return [row for row in found if row["vessel_key_hash"] in wanted], len(every)


def named(connection: Connection, name_keys: Iterable[str | None]) -> list[Confirmation]:
    """The identities under these names, the best confirmed first."""
    return _ranked(rows_for(connection, _Stored, f"{_SELECT} WHERE name_key IN :keys", name_keys))


def distribution(connection: Connection, shared: totals.Totals) -> list[Spread]:
    """How many identities have each number of sources."""
    # Counting those without an identity looks up far fewer spans than counting those with one.
    identified = f"""SELECT
        (SELECT count(vessel_id) FROM report_spans WHERE until IS NULL) -
        (SELECT count(*) FROM report_fields f
            WHERE CASE WHEN f.vessel_key_hash IS NULL THEN {views.is_current("f")} END)"""
    spread = Counter(dict(shared["spread"]))
    spread[1] += connection.execute(text(identified)).scalar_one() - shared["reports"]
    return [{"sources": n, "identities": spread[n]} for n in sorted(+spread)]


def overlaps(shared: totals.Totals) -> list[Overlap]:
    """The largest first."""
    pairs = sorted(shared["overlaps"], key=lambda pair: -pair[2])
    return [Overlap(source_1=one, source_2=other, shared_vessels=n) for one, other, n in pairs]


def _ranked(found: list[_Stored]) -> list[Confirmation]:
    found.sort(key=lambda r: (-r["confirmation_count"], r["vessel_name"], r["vessel_key_hash"]))
    return [
        {
            **row,
            "confirming_source_names": sorted(row["confirming_source_names"]),
            "confidence": LEVELS.get(row["confirmation_count"], "high"),
        }
        for row in found
    ]
