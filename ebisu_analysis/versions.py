"""Which version of each source answers a question."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self, TypedDict

from sqlalchemy import Connection, text

from ebisu_core.config import Config
from ebisu_core.queries import freshness
from ebisu_core.queries.freshness import Freshness
from ebisu_core.queries.typed import Day, only, rows
from ebisu_core.store.tables import end_of
from ebisu_core.vessels.fields import Category


class Categorised(TypedDict):
    category: Category


class _Chosen(Categorised):
    source: str
    source_id: int
    entity: str
    data_date: Day
    moment: int
    #: The source has no version as old as the day, so this is its oldest.
    is_later: bool
    #: The source's files on either side of the day, even those that only repeat a version.
    last_date: Day | None
    next_date: Day | None
    next_moment: int | None


class Version(_Chosen, Freshness):
    pass


class Checked(TypedDict):
    source: str
    data_date: Day
    age_days: int | None
    staleness: str | None


@dataclass(frozen=True)
class Versions:
    """Each source's current version, or the one that stood on a day."""

    day: date | None
    today: date
    #: The lists of vessels.
    by_source: dict[str, Version]
    #: The BADDIE lists of companies.
    company_lists: dict[str, Version]
    #: The BADDIE lists whose last run failed, even those that have no version.
    failing: list[str]

    @classmethod
    def on(
        cls, connection: Connection, day: date | None = None, config: Config | None = None
    ) -> Self:
        found = rows(
            connection,
            _Chosen,
            """
            SELECT s.name AS source, s.source_id, s.entity, s.category, v.data_date, v.moment,
                v.moment > :latest AS is_later, last_date, next_date, next_moment
            FROM (
                SELECT r.source_id,
                    coalesce(
                        max(CASE WHEN r.moment <= :latest AND b.batch_id IS NOT NULL
                            THEN r.moment END),
                        min(r.moment)) AS moment,
                    max(CASE WHEN r.moment <= :latest THEN r.data_date END) AS last_date,
                    min(CASE WHEN r.moment > :latest THEN r.data_date END) AS next_date,
                    min(CASE WHEN r.moment > :latest THEN r.moment END) AS next_moment
                FROM source_records r LEFT JOIN batch_summaries b ON b.batch_id = r.record_id
                WHERE r.withdrawn_at IS NULL GROUP BY r.source_id) chosen
            JOIN source_records v ON v.source_id = chosen.source_id AND v.moment = chosen.moment
            JOIN original_sources_vessels s ON s.source_id = v.source_id
            ORDER BY s.name""",
            latest=end_of(day or date.max),
        )
        today = datetime.now(UTC).date()
        ages = freshness.of_sources(connection, config, day or today)
        for version in found:
            if version["is_later"]:
                ages[version["source"]]["age_days"] = None
        every: list[Version] = [{**v, **ages[v["source"]]} for v in found]
        return cls(
            day,
            today,
            {v["source"]: v for v in every if v["entity"] == "vessel"},
            {v["source"]: v for v in every if v["entity"] == "company" and is_baddie(v)},
            _failing(connection, config),
        )

    def day_of(self, version: Version) -> str:
        """The day on which this version's periods are judged."""
        return str(self.day or version["data_date"])

    @property
    def baddies(self) -> list[Version]:
        return [version for version in self.by_source.values() if is_baddie(version)]

    @property
    def checked_against(self) -> list[Checked]:
        return [only(Checked, version) for version in self.baddies]

    @property
    def parties_checked_against(self) -> list[Checked]:
        return [only(Checked, v) for v in (*self.baddies, *self.company_lists.values())]

    @property
    def can_clear(self) -> bool:
        """Whether finding a vessel on no BADDIE list means anything."""
        return any(not version["is_later"] for version in self.baddies)

    def caveats(self) -> list[str]:
        """What these versions cannot answer, in plain words."""
        said = [
            f"{version['source']} is stale, so listings may be missed: {version['staleness']}."
            for version in self.parties_checked_against
            if version["staleness"]
        ]
        said += [
            f"The last run of {source} failed, so listings may be missed: see `ebisu status`."
            for source in self.failing
        ]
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


def _failing(connection: Connection, config: Config | None) -> list[str]:
    query = """
        SELECT s.name FROM original_sources_vessels s JOIN last_runs l ON l.source = s.name
        WHERE s.category = 'BADDIE' AND l.failures > 0 ORDER BY s.name"""
    names = connection.execute(text(query)).scalars()
    return [n for n in names if not config or (n in config.sources and config.sources[n].enabled)]


def fingerprint(connection: Connection) -> Hashable:
    """A value that differs after any import, failure, rollback, rebuild or ruling. It is cheap."""
    query = """
        SELECT s.name, s.category, s.origin, s.rules_hash, s.vessel_ids_issued, s.max_age_days,
            count(r.record_id) AS records, sum(r.record_id) AS record_ids,
            sum(r.moment) AS moments,
            (SELECT max(attempt_id) FROM run_attempts a
                WHERE a.source = s.name AND a.status = 'imported') AS last_import
        FROM original_sources_vessels s
        LEFT JOIN source_records r ON r.source_id = s.source_id AND r.withdrawn_at IS NULL
        GROUP BY s.source_id ORDER BY s.source_id"""
    rulings = "SELECT one, other, is_same FROM analyst_rulings ORDER BY ruling_id"
    failing = "SELECT source FROM last_runs WHERE failures > 0 ORDER BY source"
    found = (connection.execute(text(sql)) for sql in (query, rulings, failing))
    return tuple(tuple(row) for result in found for row in result)
