"""Which version of each source answers a question."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from typing import Self, TypedDict

from sqlalchemy import Connection, text

from ebisu_core.queries.typed import Day, rows
from ebisu_core.store.tables import BLOCK, end_of
from ebisu_core.vessels.fields import Category


class Categorised(TypedDict):
    category: Category


class Version(Categorised):
    source: str
    source_id: int
    data_date: Day
    moment: int
    #: The source has no version as old as the day, so this is its oldest.
    is_later: bool


class Checked(TypedDict):
    source: str
    data_date: Day


@dataclass(frozen=True)
class Versions:
    """Each source's current version, or the one that stood on a day."""

    day: date | None
    by_source: dict[str, Version]

    @classmethod
    def on(cls, connection: Connection, day: date | None = None) -> Self:
        found = rows(
            connection,
            Version,
            """
            SELECT s.name AS source, s.source_id, s.category, v.data_date, v.moment,
                v.moment > :latest AS is_later
            FROM (
                SELECT r.source_id,
                    coalesce(max(CASE WHEN r.moment <= :latest THEN r.moment END), min(r.moment))
                        AS moment
                FROM batch_summaries b JOIN source_records r ON r.record_id = b.batch_id
                GROUP BY r.source_id) chosen
            JOIN source_records v ON v.source_id = chosen.source_id AND v.moment = chosen.moment
            JOIN original_sources_vessels s ON s.source_id = v.source_id
            ORDER BY s.name""",
            latest=end_of(day or date.max),
        )
        return cls(day, {version["source"]: version for version in found})

    @property
    def baddies(self) -> list[Version]:
        return [version for version in self.by_source.values() if is_baddie(version)]

    @property
    def checked_against(self) -> list[Checked]:
        return [{"source": v["source"], "data_date": v["data_date"]} for v in self.baddies]

    @property
    def can_clear(self) -> bool:
        """Whether finding a vessel on no BADDIE list means anything."""
        return any(not version["is_later"] for version in self.baddies)

    def caveats(self) -> list[str]:
        """What these versions cannot answer, in plain words."""
        said = []
        if not self.baddies:
            said.append(
                "No BADDIE list (IUU or sanctions) has been imported, so no vessel has been "
                "checked against one."
            )
        if later := [source for source, version in self.by_source.items() if version["is_later"]]:
            said.append(
                f"No version of {', '.join(later)} is as old as {self.day}. The oldest version "
                "answers instead, and only by the periods that it states: a vessel without dates "
                "does not count as in force, and one removed before that version is missed."
            )
        return said


def is_baddie(row: Categorised) -> bool:
    return row["category"] == "BADDIE"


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


def fingerprint(connection: Connection) -> Hashable:
    """A value that differs after any import, rollback or rebuild, and is cheap to get."""
    query = """
        SELECT s.name, s.category, s.origin, s.rules_hash, s.vessel_ids_issued,
            count(r.record_id) AS records, sum(r.record_id) AS record_ids,
            sum(r.moment) AS moments,
            (SELECT max(attempt_id) FROM run_attempts a
                WHERE a.source = s.name AND a.status = 'imported') AS last_import
        FROM original_sources_vessels s
        LEFT JOIN source_records r ON r.source_id = s.source_id AND r.withdrawn_at IS NULL
        GROUP BY s.source_id ORDER BY s.source_id"""
    return tuple(map(tuple, connection.execute(text(query))))
