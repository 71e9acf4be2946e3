"""The spans of hulls, and which of them only repeat who a vessel is.

A list that renews its licences every week makes a new report of each vessel every week. Of such a
run, an answer needs only when it began, how it ended, and any new numbers in between. So spans
are read as frames, and those in between never become objects.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis.versions import Versions
from ebisu_core.history.timeline import DATED_LINK, NEVER
from ebisu_core.queries.typed import grouped, rows_for
from ebisu_core.slicing import by_weight
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_tables import HullMember
from ebisu_core.store.in_force import proven_since
from ebisu_core.store.tables import BLOCK, ReportFields, Span
from ebisu_core.vessels.party_rows import ROLES

#: About so many spans are read at a time, however long the histories.
_PART = 15_000

#: What a span shares with one that it repeats. Its parties among the extras are compared too.
_WHO = (
    *("name", "flag", "owner", "operator", "imo", "mmsi", "call_sign", "registration"),
    *("previous_names", "previous_flags"),
)
_NUMBERS = ("registry_id", "external_marking", "length_m", "year_built", "schemes", "extras")
_PROVEN = pl.Schema({"report_id": pl.Int64, "since": pl.Int64, "proven_since": pl.String})


class _Member(TypedDict):
    hull_id: str
    vessel_id: int
    imo: str | None
    spans: int


def of_hulls(
    connection: Connection, versions: Versions, hull_ids: Iterable[str]
) -> Iterator[pl.DataFrame]:
    """The spans of some whole hulls at a time, in the order of their reports.

    One that `is_repeat` lies within a run of alike spans, and counts only for its new numbers.
    """
    counting = """SELECT m.hull_id, m.vessel_id, nullif(m.imo, '') AS imo,
            (SELECT count(*) FROM report_spans p WHERE p.vessel_id = m.vessel_id) AS spans
        FROM hull_members m WHERE m.hull_id IN :keys"""
    members = rows_for(connection, _Member, counting, hull_ids) if versions.by_source else []
    hulls = grouped(members, lambda member: member["hull_id"]).values()
    for part in by_weight(hulls, lambda own: sum(member["spans"] for member in own), _PART):
        wanted = pl.DataFrame([*chain(*part)], bulk.schema_of(HullMember))
        spans = _read(connection, versions, wanted)
        # Those of the current version, and of the one that was asked for, all stay.
        may_repeat = pl.col("is_past") | (pl.col("is_later") & pl.col("until").is_not_null())
        if len(ended := spans.filter(may_repeat)):
            ended = ended.join(_proven(connection, versions, ended), ["report_id", "since"], "left")
            spans = pl.concat([spans.filter(~may_repeat), _with_repeats(ended)[spans.columns]])
        yield spans.sort("report_id", "since")


def _read(connection: Connection, versions: Versions, members: pl.DataFrame) -> pl.DataFrame:
    """Each table is read by its own key, since PostgreSQL may scan a whole one to join them."""
    lazy = bulk.gather_by(connection, Span, members["vessel_id"], DATED_LINK)
    spans = lazy.collect(engine="in-memory")
    columns = ("report_id", *_WHO, *_NUMBERS)
    fields = bulk.gather_by(connection, ReportFields, spans["report_id"], columns)
    moments = {version["source_id"]: version["moment"] for version in versions.by_source.values()}
    moment = (pl.col("report_id") // BLOCK).replace_strict(moments, return_dtype=pl.Int64)
    return (
        spans.lazy()
        .join(fields, on="report_id")
        .join(members.lazy(), on=["vessel_id", "imo"], nulls_equal=True)
        .with_columns(
            is_past=pl.col("until").fill_null(NEVER) <= moment,
            is_later=pl.col("since") > moment,
            is_repeat=False,
        )
        .collect(engine="in-memory")
    )


def _proven(connection: Connection, versions: Versions, spans: pl.DataFrame) -> pl.DataFrame:
    """For each span after the day that was asked for, the start of a period that proves the day."""
    if (later := spans.filter("is_later")).is_empty():
        return _PROVEN.to_frame()
    sql = dialect_of(connection)
    condition, ids = bulk.holds(connection, later["report_id"].alias("p.report_id"))
    reported_on = f"""(SELECT {sql.iso_date.format("r.data_date")} FROM source_records r
        WHERE r.source_id = p.report_id / {BLOCK} AND r.moment = p.since)"""
    proven = proven_since(sql, "f", f"'{versions.day}'", reported_on)
    query = f"""SELECT p.report_id, p.since, {proven}
        FROM report_spans p JOIN report_fields f ON f.report_id = p.report_id WHERE {condition}"""
    found = bulk.gather(connection, query, _PROVEN, **ids).collect(engine="in-memory")
    # A report that comes and goes has spans before the day too.
    return found.join(later, ["report_id", "since"], "semi")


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
        .filter(~pl.col("is_repeat") | pl.struct("run", *_NUMBERS).is_first_distinct())
        .collect(engine="in-memory")
    )
