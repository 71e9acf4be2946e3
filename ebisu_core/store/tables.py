"""The tables. Analysts query the views in `views.py`, which present these.

What came in (files, lineage, records, reports) is never derived and never lost. All the rest can
be made again from it. The tables with a row per report have no foreign keys, which PostgreSQL
would check row by row; `ebisu verify` checks them instead.
"""

from datetime import date, datetime

from sqlalchemy import JSON, Double, Index, LargeBinary, UniqueConstraint
from sqlmodel import Field

from ebisu_core.store.columns import BIG, TEXT, TIME, Stored, given_key, lookup, now, typed

#: Each source numbers its reports and vessels in a block of its own: 3000000017 is of source 3.
#: So sources never wait for each other's ids, and a source's rows lie side by side.
BLOCK = 10**9

#: A moment is a date followed by a count of that date's arrivals: 20250826000001.
ARRIVALS = 10**6


def block_of(source_id: int) -> range:
    return range(source_id * BLOCK, (source_id + 1) * BLOCK)


def is_vessel(given_id: str) -> str:
    """SQL for: this `report_id` or `vessel_id` is of a source that lists vessels."""
    return f"""{given_id} / {BLOCK} NOT IN (
        SELECT source_id FROM original_sources_vessels WHERE entity <> 'vessel')"""


def end_of(day: date) -> int:
    """The last moment of a day."""
    return (day.year * 10_000 + day.month * 100 + day.day + 1) * ARRIVALS - 1


class SourceRow(Stored, table=True):
    __tablename__ = "original_sources_vessels"

    source_id: int = Field(default=None, primary_key=True)
    name: str = typed(TEXT, unique=True)
    category: str = typed(TEXT)
    publisher: str = typed(TEXT)
    #: Sources of one origin confirm as one.
    origin: str = typed(TEXT)
    plugin: str = typed(TEXT)
    #: The rules under which its history was derived.
    rules_hash: str = typed(TEXT)
    vessel_ids_issued: int = typed(BIG, default=0)
    #: As its entry or its plugin last said, so that no reader has to load the plugin.
    max_age_days: int | None = None
    #: What it lists; and unless that is vessels, the kind of each declared field, as JSON.
    entity: str = typed(TEXT, sa_column_kwargs={"server_default": "vessel"})
    own_fields: str | None = typed(TEXT, default=None)


class KeptFile(Stored, table=True):
    __tablename__ = "source_files"

    source_id: int = Field(primary_key=True, foreign_key="original_sources_vessels.source_id")
    file_hash: str = typed(TEXT, primary_key=True)
    #: Compressed with zstd; null once pruned.
    content: bytes | None = typed(LargeBinary)


class Lineage(Stored, table=True):
    __tablename__ = "data_lineage"

    lineage_id: int = Field(default=None, primary_key=True)
    source_id: int = Field(foreign_key="original_sources_vessels.source_id")
    source_file_hash: str = typed(TEXT)
    file_name: str = typed(TEXT)
    file_size: int = typed(BIG)
    origin: str = typed(TEXT)
    plugin: str = typed(TEXT)
    plugin_version: str = typed(TEXT)
    received_at: datetime = typed(TIME, default_factory=now)
    #: For one file of a version in several parts: the part's name, and the whole's lineage.
    part: str | None = typed(TEXT, default=None)
    part_of: int | None = Field(default=None, index=True)


class LayoutRow(Stored, table=True):
    __tablename__ = "source_layouts"

    layout_id: int = Field(default=None, primary_key=True)
    source_id: int = Field(foreign_key="original_sources_vessels.source_id")
    headers: list[str] = typed(JSON)
    date_order: str | None = typed(TEXT)
    decimal_mark: str = typed(TEXT)
    #: The headers that each field is read from, and the source's fields that it lacks.
    bindings: dict[str, list[str | None]] = typed(JSON)
    unsupplied: list[str] = typed(JSON)


class Record(Stored, table=True):
    """An accepted file under one data date. It is a batch unless it repeats the one before."""

    __tablename__ = "source_records"
    __table_args__ = (
        UniqueConstraint("source_id", "moment"),
        UniqueConstraint("source_id", "data_date", "file_hash"),
    )

    record_id: int = Field(default=None, primary_key=True)
    source_id: int = Field(foreign_key="original_sources_vessels.source_id")
    lineage_id: int = Field(foreign_key="data_lineage.lineage_id")
    layout_id: int = Field(default=None, foreign_key="source_layouts.layout_id")
    file_hash: str = typed(TEXT)
    data_date: date
    date_basis: str = typed(TEXT)
    #: Its place in history, by date and then arrival.
    moment: int = typed(BIG)
    label: str | None = typed(TEXT)
    is_partial: bool
    rows_read: int = 0
    not_vessels: int = 0
    withdrawn_at: datetime | None = typed(TIME, default=None)
    #: What the plugin's `fetch` asked to remember with this file, as JSON.
    state: str | None = typed(TEXT, default=None)


class Members(Stored, table=True):
    __tablename__ = "record_members"

    record_id: int = Field(primary_key=True, foreign_key="source_records.record_id")
    #: The ids of the reports that the file lists, packed.
    report_ids: bytes = typed(LargeBinary)


class Report(Stored, table=True):
    __tablename__ = "reports"

    report_id: int = given_key()
    layout_id: int
    #: The file and row where it first came.
    record_id: int
    row_number: int
    #: A checksum of `cells`.
    data_hash: str = typed(TEXT)
    #: A JSON array, in the order of the layout's headers.
    cells: str = typed(TEXT)
    #: The part that it came in, if its record has several.
    lineage_id: int | None = None


class ReportFields(Stored, table=True):
    __tablename__ = "report_fields"
    __table_args__ = tuple(
        lookup("report_fields", column)
        for column in (
            "imo",
            "name_key",
            "call_sign",
            "mmsi",
            "owner_key",
            "registration",
            "registry_id",
        )
    )

    report_id: int = given_key()
    identifier: str = typed(TEXT)
    vessel_key_hash: str | None = typed(TEXT)
    name_key: str | None = typed(TEXT)
    owner_key: str | None = typed(TEXT)
    registry_id: str | None = typed(TEXT)
    name: str | None = typed(TEXT)
    imo: str | None = typed(TEXT)
    flag: str | None = typed(TEXT)
    call_sign: str | None = typed(TEXT)
    mmsi: str | None = typed(TEXT)
    registration: str | None = typed(TEXT)
    external_marking: str | None = typed(TEXT)
    port: str | None = typed(TEXT)
    vessel_type: str | None = typed(TEXT)
    gear: str | None = typed(TEXT)
    length_m: float | None = typed(Double)
    gross_tonnage: float | None = typed(Double)
    engine_power_kw: float | None = typed(Double)
    year_built: int | None
    owner: str | None = typed(TEXT)
    operator: str | None = typed(TEXT)
    previous_names: str | None = typed(TEXT)
    previous_flags: str | None = typed(TEXT)
    status: str | None = typed(TEXT)
    authorizations: str | None = typed(TEXT)
    listings: str | None = typed(TEXT)
    extras: str | None = typed(TEXT)
    schemes: str | None = typed(TEXT)
    units: str | None = typed(TEXT)
    data_completeness_score: float = typed(Double)


class FormerName(Stored, table=True):
    __tablename__ = "report_former_names"
    __table_args__ = ({"sqlite_with_rowid": False},)

    report_id: int = given_key()
    name_key: str = typed(TEXT, primary_key=True, index=True)


class Problem(Stored, table=True):
    __tablename__ = "report_problems"

    report_id: int = given_key()
    #: `row` for a rejected report.
    field: str = typed(TEXT, primary_key=True)
    value: str | None = typed(TEXT)
    reason: str = typed(TEXT)


class KeySegment(Stored, table=True):
    """The hashes and identifiers of a run of reports, as Parquet.

    Every import needs these for all of a source's reports. Read so, a million take a tenth of
    a second, and no index of random hashes has to be kept up.
    """

    __tablename__ = "report_keys"

    first_report_id: int = given_key()
    frame: bytes = typed(LargeBinary)


class Span(Stored, table=True):
    __tablename__ = "report_spans"
    __table_args__ = (lookup("report_spans", "vessel_id"), {"sqlite_with_rowid": False})

    report_id: int = given_key()
    since: int = given_key()
    until: int | None = typed(BIG)
    vessel_id: int | None = typed(BIG)
    successor_id: int | None = typed(BIG)


class SpanSegment(Stored, table=True):
    """A copy of some of a source's spans, as Parquet, for the same reason."""

    __tablename__ = "packed_spans"

    first_span: int = given_key()
    frame: bytes = typed(LargeBinary)


class RetiredId(Stored, table=True):
    __tablename__ = "retired_vessel_ids"

    vessel_id: int = given_key()
    report_id: int = typed(BIG)
    alias_of: int | None = typed(BIG)


class Batch(Stored, table=True):
    """What a record did to its source, counted."""

    __tablename__ = "batch_summaries"

    batch_id: int = Field(primary_key=True, foreign_key="source_records.record_id")
    source_id: int = Field(foreign_key="original_sources_vessels.source_id", index=True)
    previous_batch_id: int | None
    is_current: bool
    reports: int
    rejected: int
    vessels: int
    new: int
    updated: int
    removed: int
    unchanged: int
    raw_changed: int
    high_risk: int
    #: Reports with a bad value or no identifier.
    problems: int
    completeness: float | None = typed(Double)
    notices: list[str] = typed(JSON)


class Change(Stored, table=True):
    __tablename__ = "vessel_changes"
    __table_args__ = (
        Index("ix_vessel_changes_batch_id", "batch_id"),
        Index("ix_vessel_changes_vessel_id", "vessel_id"),
        lookup("vessel_changes", "retraction_id"),
    )

    #: Changes and retractions share one counter, which rises in the order of commits.
    change_id: int = given_key()
    #: Set when a backfill, rollback or rebuild shows that this change did not happen.
    retraction_id: int | None = typed(BIG)
    batch_id: int
    vessel_id: int = typed(BIG)
    change_type: str = typed(TEXT)
    changed_fields: str = typed(TEXT)
    previous_report_id: int | None = typed(BIG)
    current_report_id: int | None = typed(BIG)
    related_vessel_id: int | None = typed(BIG)
    is_returning: bool
    is_weak: bool
    risk_score: float = typed(Double)
    risk_reasons: str = typed(TEXT)


LAST_CHANGE_ID = """
    SELECT max(id) FROM (
        SELECT coalesce(max(change_id), 0) AS id FROM vessel_changes
        UNION ALL SELECT max(retraction_id) FROM vessel_changes WHERE retraction_id IS NOT NULL
    ) ids"""


class Attempt(Stored, table=True):
    __tablename__ = "run_attempts"
    __table_args__ = (Index("ix_run_attempts_source", "source", "attempt_id"),)

    attempt_id: int = Field(default=None, primary_key=True)
    #: A name, not a key: a source whose plugin never loaded has no row of its own.
    source: str = typed(TEXT)
    attempted_at: datetime = typed(TIME, default_factory=now)
    status: str = typed(TEXT)
    file_name: str | None = typed(TEXT)
    batch_id: int | None
    message: str = typed(TEXT)
