"""Which sources vouch for the same identity."""

from sqlalchemy import Connection

from ebisu_core.analysis.rows import Row, rows, where

#: Three independent sources are shown as high confidence.
LEVELS = {1: "low", 2: "medium"}


def confirmed(connection: Connection, *, min_count: int = 2, imo: str | None = None) -> list[Row]:
    """The best confirmed first."""
    found = rows(
        connection,
        f"""
        SELECT vessel_key_hash, imo, vessel_name, flag, confirmation_count, in_force_count,
            confirming_source_names, confidence_score
        FROM vessel_identity_confirmations
        {where({"confirmation_count >= :min_count": min_count, "imo = :imo": imo})}
        ORDER BY confirmation_count DESC, vessel_name, vessel_key_hash""",
        min_count=min_count,
        imo=imo,
    )
    for row in found:
        row["confirming_source_names"].sort()
        row["confidence"] = LEVELS.get(row["confirmation_count"], "high")
    return found


def distribution(connection: Connection) -> list[Row]:
    """How many identities have each number of sources."""
    return rows(
        connection,
        """SELECT confirmation_count AS sources, count(*) AS identities
        FROM vessel_identity_confirmations GROUP BY confirmation_count ORDER BY 1""",
    )


def overlaps(connection: Connection) -> list[Row]:
    return rows(
        connection,
        "SELECT * FROM source_overlap_analysis ORDER BY shared_vessels DESC, source_1, source_2",
    )
