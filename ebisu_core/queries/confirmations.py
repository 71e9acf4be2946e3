"""Which sources vouch for the same identity."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_core.queries.typed import rows, rows_for, where
from ebisu_core.store import views
from ebisu_core.store.overlaps import overlaps as overlaps_query
from ebisu_core.store.tables import BLOCK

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


class _Shared(TypedDict):
    name_key: str
    origins: int


_SELECT = f"SELECT {', '.join(_Stored.__annotations__)} FROM vessel_identity_confirmations"


def confirmed(
    connection: Connection, *, min_count: int = 2, imo: str | None = None
) -> list[Confirmation]:
    """The best confirmed first."""
    if min_count > 1 and not imo:
        found = named(connection, (identity["name_key"] for identity in _shared(connection)))
        return [row for row in found if row["confirmation_count"] >= min_count]
    conditions = {"confirmation_count >= :min_count": min_count, "imo = :imo": imo}
    query = f"{_SELECT} {where(conditions)}"
    return _ranked(rows(connection, _Stored, query, min_count=min_count, imo=imo))


def named(connection: Connection, name_keys: Iterable[str | None]) -> list[Confirmation]:
    """The identities under these names, the best confirmed first."""
    return _ranked(rows_for(connection, _Stored, f"{_SELECT} WHERE name_key IN :keys", name_keys))


def distribution(connection: Connection) -> list[Spread]:
    """How many identities have each number of sources."""
    spread = Counter(identity["origins"] for identity in _shared(connection))
    # SQLite sorts for a GROUP BY, which is three times quicker than its count(DISTINCT).
    identities = f"""SELECT count(*) FROM (
        SELECT 1 FROM report_fields f WHERE {views.founds_identity("f")}
        GROUP BY f.vessel_key_hash) founded"""
    spread[1] = connection.execute(text(identities)).scalar_one() - spread.total()
    return [{"sources": n, "identities": spread[n]} for n in sorted(+spread)]


def overlaps(connection: Connection) -> list[Overlap]:
    """The largest first."""
    query = overlaps_query(_under_shared_names(connection))
    return rows(connection, Overlap, f"{query} ORDER BY shared_vessels DESC, source_1, source_2")


def in_several_sources(connection: Connection, column: str) -> str:
    """SQL for the values of an indexed `column` that reports of several sources have.

    One of those sources is not the largest, so the search starts from the others, and a source
    of a million reports is reached only through the index.
    """
    largest = "SELECT source_id FROM batch_summaries WHERE is_current ORDER BY reports DESC LIMIT 1"
    first = (connection.scalar(text(largest)) or 0) * BLOCK
    return f"""
        SELECT {column} FROM report_fields WHERE {column} IN (
            SELECT {column} FROM report_fields WHERE report_id BETWEEN 0 AND {first - 1}
            UNION ALL SELECT {column} FROM report_fields
            WHERE report_id BETWEEN {first + BLOCK} AND {BLOCK**2})
        GROUP BY {column} HAVING min(report_id) / {BLOCK} <> max(report_id) / {BLOCK}"""


def _shared(connection: Connection) -> list[_Shared]:
    """The identities that several origins report."""
    return rows(
        connection,
        _Shared,
        f"""SELECT name_key, count(DISTINCT origin) AS origins
        FROM {_under_shared_names(connection)}
        GROUP BY vessel_key_hash, name_key HAVING count(DISTINCT origin) > 1""",
    )


def _under_shared_names(connection: Connection) -> str:
    """SQL for the identities that can be shared, found without reading the largest source whole."""
    return f"current_identities WHERE name_key IN ({in_several_sources(connection, 'name_key')})"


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
