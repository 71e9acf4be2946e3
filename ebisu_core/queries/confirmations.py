"""Which sources vouch for the same identity."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations

from sqlalchemy import Connection

from ebisu_core.queries.rows import Row, among, distinct, grouped, rows, where
from ebisu_core.queries.versions import in_several_sources
from ebisu_core.store import views

#: Three independent sources are shown as high confidence.
LEVELS = {1: "low", 2: "medium"}

#: The reports of each identity.
Identities = list[list[Row]]

_SELECT = """
    SELECT vessel_key_hash, imo, vessel_name, flag, confirmation_count, in_force_count,
        confirming_source_names, confidence_score
    FROM vessel_identity_confirmations"""


def confirmed(connection: Connection, *, min_count: int = 2, imo: str | None = None) -> list[Row]:
    """The best confirmed first."""
    if min_count > 1 and not imo:
        names = (members[0]["name_key"] for members in shared_identities(connection))
        return [row for row in _named(connection, names) if row["confirmation_count"] >= min_count]
    conditions = {"confirmation_count >= :min_count": min_count, "imo = :imo": imo}
    return _ranked(rows(connection, f"{_SELECT} {where(conditions)}", min_count=min_count, imo=imo))


def of_ships(connection: Connection, ships: Mapping[str, list[Row]]) -> dict[str, list[Row]]:
    """For each ship's reports, the confirmations of its current identities."""
    current = {key: [r for r in reports if r["is_current"]] for key, reports in ships.items()}
    found = _named(connection, (r["name_key"] for reports in current.values() for r in reports))
    places = {row["vessel_key_hash"]: place for place, row in enumerate(found)}
    return {
        key: [
            found[place]
            for place in sorted(
                places[h] for h in distinct(reports, "vessel_key_hash") if h in places
            )
        ]
        for key, reports in current.items()
    }


def distribution(connection: Connection, shared: Identities) -> list[Row]:
    """How many identities have each number of sources."""
    spread = Counter(len(distinct(members, "origin")) for members in shared)
    # SQLite sorts for a GROUP BY, which is three times quicker than its count(DISTINCT).
    [total] = rows(
        connection,
        f"""SELECT count(*) AS identities FROM (
            SELECT 1 FROM report_fields f WHERE {views.founds_identity("f")}
            GROUP BY f.vessel_key_hash) founded""",
    )
    spread[1] += total["identities"] - spread.total()
    return [{"sources": n, "identities": spread[n]} for n in sorted(+spread)]


def overlaps(shared: Identities) -> list[Row]:
    """As the view `source_overlap_analysis`, but without reading the largest source whole."""
    pairs = Counter(
        pair for members in shared for pair in combinations(sorted(distinct(members, "source")), 2)
    )
    return [
        {"source_1": one, "source_2": other, "shared_vessels": pairs[one, other]}
        for one, other in sorted(pairs, key=lambda pair: (-pairs[pair], pair))
    ]


def shared_identities(connection: Connection) -> Identities:
    """The members of each identity that several sources report."""
    members = rows(
        connection,
        f"""SELECT vessel_key_hash, name_key, source, origin FROM current_identities
        WHERE name_key IN ({in_several_sources(connection, "name_key")})""",
    )
    identities = grouped(members, "vessel_key_hash").values()
    return [group for group in identities if group[1:] and distinct(group, "source")[1:]]


def _named(connection: Connection, name_keys: Iterable[str]) -> list[Row]:
    """The identities under these names, the best confirmed first."""
    return _ranked(among(connection, f"{_SELECT} WHERE name_key IN :keys", name_keys))


def _ranked(found: list[Row]) -> list[Row]:
    for row in found:
        row["confirming_source_names"].sort()
        row["confidence"] = LEVELS.get(row["confirmation_count"], "high")
    return sorted(
        found,
        key=lambda row: (-row["confirmation_count"], row["vessel_name"], row["vessel_key_hash"]),
    )
