"""The spans of hulls, and which of them only repeat who a vessel is.

A list that renews its licences every week makes a new report of each vessel every week. Of such a
run, an answer needs only when it began, how it ended, and any new numbers in between. So spans
are read as frames, and those in between never become objects.
"""

from collections.abc import Iterable, Iterator
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis.versions import Versions
from ebisu_core.history.timeline import NEVER
from ebisu_core.queries.typed import grouped, rows_for
from ebisu_core.slicing import by_weight
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_tables import member_of
from ebisu_core.store.in_force import proven_since
from ebisu_core.store.tables import BLOCK, ReportFields
from ebisu_core.vessels.party_rows import ROLES

#: About so many spans are read at a time, however long the histories.
_PART = 25_000

_SPAN = dict.fromkeys(("report_id", "since", "until", "vessel_id"), pl.Int64())
#: What a span shares with one that it repeats. Its parties among the extras are compared too.
_WHO = (
    *("name", "flag", "owner", "operator", "imo", "mmsi", "call_sign", "registration"),
    *("previous_names", "previous_flags"),
)
_NUMBERS = ("registry_id", "external_marking", "length_m", "year_built", "schemes", "extras")
_FIELDS = {name: bulk.schema_of(ReportFields)[name] for name in (*_WHO, *_NUMBERS)}
#: For a span after the day that was asked for, `proven_since` starts a period that proves that day.
_SCHEMA = pl.Schema({"hull_id": pl.String(), "proven_since": pl.String()} | _SPAN | _FIELDS)


class _Member(TypedDict):
    hull_id: str
    vessel_id: int
    spans: int


def of_hulls(
    connection: Connection, versions: Versions, hull_ids: Iterable[str]
) -> Iterator[pl.DataFrame]:
    """The spans of some whole hulls at a time, in the order of their reports.

    One that `is_repeat` lies within a run of alike spans, and counts only for its numbers.
    """
    counting = """SELECT m.hull_id, m.vessel_id,
            (SELECT count(*) FROM report_spans p WHERE p.vessel_id = m.vessel_id) AS spans
        FROM hull_members m WHERE m.hull_id IN :keys"""
    members = rows_for(connection, _Member, counting, hull_ids) if versions.by_source else []
    hulls = grouped(members, lambda member: member["hull_id"])
    sizes = {hull_id: sum(member["spans"] for member in own) for hull_id, own in hulls.items()}
    for part in by_weight(hulls, sizes.__getitem__, _PART):
        vessel_ids = [member["vessel_id"] for hull_id in part for member in hulls[hull_id]]
        # A vessel that has had two IMO numbers is of two hulls.
        spans = _read(connection, versions, vessel_ids).filter(pl.col("hull_id").is_in(part))
        yield _abridged(spans.collect(engine="in-memory"), versions).sort("report_id", "since")


def _read(connection: Connection, versions: Versions, vessel_ids: list[int]) -> pl.LazyFrame:
    condition, ids = bulk.holds(connection, pl.Series("p.vessel_id", vessel_ids))
    columns = [*(f"p.{name}" for name in _SPAN), *(f"f.{name}" for name in _FIELDS)]
    query = f"""SELECT m.hull_id, {_proven_since(connection, versions)}, {", ".join(columns)}
        FROM report_spans p JOIN report_fields f ON f.report_id = p.report_id
        {member_of("m", "p", "f")} WHERE {condition}"""
    return bulk.gather(connection, query, _SCHEMA, **ids)


def _proven_since(connection: Connection, versions: Versions) -> str:
    if not versions.day:
        return "NULL"
    sql = dialect_of(connection)
    moments = (f"WHEN {v['source_id']} THEN {v['moment']}" for v in versions.by_source.values())
    reported_on = f"""(SELECT {sql.iso_date.format("r.data_date")} FROM source_records r
        WHERE r.source_id = p.report_id / {BLOCK} AND r.moment = p.since)"""
    return f"""CASE WHEN p.since > CASE p.report_id / {BLOCK} {" ".join(moments)} END
        THEN {proven_since(sql, "f", f"'{versions.day}'", reported_on)} END"""


def _abridged(spans: pl.DataFrame, versions: Versions) -> pl.DataFrame:
    """Those of the current version, and of the one that was asked for, all stay."""
    moments = {version["source_id"]: version["moment"] for version in versions.by_source.values()}
    moment = (pl.col("report_id") // BLOCK).replace_strict(moments, return_dtype=pl.Int64)
    spans = spans.with_columns(
        is_past=pl.col("until").fill_null(NEVER) <= moment,
        is_later=pl.col("since") > moment,
        is_repeat=False,
    )
    may_repeat = pl.col("is_past") | (pl.col("is_later") & pl.col("until").is_not_null())
    if (others := spans.filter(may_repeat)).is_empty():
        return spans
    return pl.concat([spans.filter(~may_repeat), _with_repeats(others).select(spans.columns)])


def _with_repeats(ended: pl.DataFrame) -> pl.DataFrame:
    """Those that begin a run are drawn out to those that end it, so that they leave no gap."""
    since, until, extras = pl.col("since"), pl.col("until"), pl.col("extras")
    with_parties = pl.when(extras.str.contains_any([f'"{role}"' for role in ROLES])).then(extras)
    parties = (with_parties.str.json_path_match(f"$.{role}").alias(f"as {role}") for role in ROLES)
    alike = pl.col("index").first().over("vessel_id", "is_later", "proven_since", *_WHO, *parties)
    reach = until.cum_max().shift().over("alike")
    ends, begins = until == until.max().over("run"), since == since.first().over("run")
    last_since = pl.when("ends").then(since).min().over("run")
    return (
        ended.lazy()
        .with_row_index()
        .with_columns(alike=alike)
        .sort("alike", "since")
        .with_columns(run=(since > reach).fill_null(True).cum_sum())
        .with_columns(ends=ends, begins=begins)
        .with_columns(
            until=pl.when("begins").then(pl.max_horizontal(until, last_since)).otherwise(until),
            is_repeat=~pl.any_horizontal("begins", "ends"),
        )
        .collect(engine="in-memory")
    )
