"""Reports with their evidence, found through an index."""

from collections.abc import Collection, Iterable
from datetime import date
from sys import intern
from typing import Literal, NamedTuple, NotRequired, TypedDict, cast

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis.versions import Categorised, Versions
from ebisu_core.queries.typed import Day, grouped, only, rows_for, stream
from ebisu_core.slicing import in_parts
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import (
    in_force,
    in_force_until,
    may_cover,
    proven_since,
    unread_status,
)
from ebisu_core.store.tables import end_of
from ebisu_core.vessels import names
from ebisu_core.vessels.fields import FIELDS

Indexed = Literal[
    "report_id",
    "vessel_id",
    "hull_id",
    "registration",
    "registry_id",
    "imo",
    "name_key",
    "call_sign",
    "mmsi",
]

#: An authorisation has a `scope`, and a listing has a `body` and a `reason`.
Period = TypedDict(
    "Period",
    {
        "scope": NotRequired[str | None],
        "body": NotRequired[str | None],
        "from": str | None,
        "to": str | None,
        "reason": NotRequired[str | None],
        # Why one of its dates could not be read.
        "doubt": NotRequired[str],
    },
)


class Evidence(TypedDict):
    """The version that holds a report, and the file and row where the report first came."""

    source: str
    data_date: Day
    file_name: str
    row: int


EVIDENCE = tuple(Evidence.__annotations__)


class Fields(TypedDict):
    """The canonical fields, as in `vessels.fields.FIELDS`."""

    registry_id: str | None
    name: str | None
    imo: str | None
    flag: str | None
    call_sign: str | None
    mmsi: str | None
    registration: str | None
    external_marking: str | None
    port: str | None
    vessel_type: str | None
    gear: str | None
    length_m: float | None
    gross_tonnage: float | None
    engine_power_kw: float | None
    year_built: int | None
    owner: str | None
    operator: str | None
    previous_names: list[str] | None
    previous_flags: list[str] | None
    status: str | None
    authorizations: list[Period] | None
    listings: list[Period] | None


class Stated(Evidence, Categorised, Fields):
    """What a source states of a vessel, and where."""

    hull_id: str
    vessel_id: int
    report_id: int
    name_key: str | None
    extras: dict[str, object] | None
    #: In force in the versions that were asked for.
    in_force: bool
    #: The data date of the last version that had it.
    last_seen: Day


class _Stored(Stated):
    #: The moments, and the data dates, of the first version that had it and the first that did not.
    since: int
    until: int | None
    valid_from: Day
    valid_to: Day | None
    is_current: bool
    #: In force in its source's current version.
    in_force_now: bool
    #: What `store.in_force` says of the day that was asked for, or else of its version's date.
    in_force_until: Day | None
    may_cover: bool
    proven_since: Day | None
    #: Whether its periods, as they are, would keep it in force today.
    in_force_today: bool
    unread_status: str | None
    schemes: dict[str, str] | None
    units: dict[str, str] | None
    owner_key: str | None
    vessel_key_hash: str | None


class Report(_Stored):
    """One span of a report, seen from the versions that were asked for."""

    #: Those versions hold it.
    stands: bool
    #: It came after the day that was asked for.
    is_later: bool
    #: Each previous name under its match form.
    previous_name_keys: dict[str, str]


class Extent(NamedTuple):
    """A span, which may be drawn out over those that repeat it."""

    report_id: int
    since: int
    until: int | None


def find(
    connection: Connection, versions: Versions, column: Indexed, values: Iterable[object]
) -> list[Report]:
    """A row for each span of the reports that have one of these values, past ones too."""
    if not versions.by_source:
        return []
    query = f"{_select(connection, versions)} WHERE h.{column} IN :keys"
    return _each_placed(rows_for(connection, _Stored, query, values), versions)


def of_hulls(
    connection: Connection, versions: Versions, hull_ids: Collection[str]
) -> dict[str, list[Report]]:
    """Every report, past and present, of each of these hulls."""
    found = grouped(find(connection, versions, "hull_id", hull_ids), lambda r: r["hull_id"])
    return {hull_id: found.get(hull_id, []) for hull_id in hull_ids}


def of_spans(connection: Connection, versions: Versions, spans: Iterable[Extent]) -> list[Report]:
    """A row for each of these spans, which lasts as long as the span says."""
    # A row that comes and goes is one report with many spans. Their sum tells nearly all of them
    # apart, and neither database is quick with a list of pairs.
    query = f"""{_select(connection, versions)}
        WHERE h.report_id IN :ids AND (h.until IS NULL OR h.report_id + h.since IN :sums)"""
    found = []
    for part in in_parts(spans):
        ends = {(span.report_id, span.since): span.until for span in part}
        ids = sorted({report_id for report_id, _ in ends})
        sums = [sum(start) for start, until in ends.items() if until] or [0]
        for report in stream(connection, _Stored, query, ids=ids, sums=sums):
            if (start := (report["report_id"], report["since"])) in ends:
                report["until"] = ends[start]
                found.append(report)
    return _each_placed(found, versions)


def _select(connection: Connection, versions: Versions) -> str:
    sql = dialect_of(connection)
    days = (
        f"WHEN {v['source_id']} THEN '{versions.day_of(v)}'" for v in versions.by_source.values()
    )
    day = f"CASE h.source_id {' '.join(days)} END"
    return f"""
        SELECT h.source, h.category, h.hull_id, h.vessel_id,
            h.report_id, h.since, h.until, h.valid_from,
            h.valid_to, h.is_current,
            CASE WHEN h.is_current THEN h.in_force ELSE false END AS in_force_now,
            {in_force(sql, "h", day)} AS in_force,
            {in_force(sql, "h", f"'{versions.today}'")} AS in_force_today,
            {in_force_until(sql, "h", day)} AS in_force_until,
            {may_cover(sql, "h", day)} AS may_cover,
            {proven_since(sql, "h", day, sql.iso_date.format("h.valid_from"))} AS proven_since,
            {unread_status("h")} AS unread_status,
            h.valid_from AS data_date, h.file_name, h.row_number AS "row",
            {", ".join(f"h.{name}" for name in FIELDS)},
            h.extras, h.schemes, h.units, h.name_key, h.owner_key, h.vessel_key_hash,
            (SELECT r.data_date FROM source_records r
                WHERE r.source_id = h.source_id AND r.withdrawn_at IS NULL
                    AND r.moment < coalesce(h.until, {end_of(date.max)})
                ORDER BY r.moment DESC LIMIT 1
            ) AS last_seen
        FROM vessel_history h"""


def _each_placed(found: list[_Stored], versions: Versions) -> list[Report]:
    keys = _name_keys({name for report in found for name in report["previous_names"] or ()})
    placed = (_placed(report, versions, keys) for report in found)
    return sorted(placed, key=lambda report: (report["since"], report["report_id"]))


def _placed(stored: _Stored, versions: Versions, name_keys: dict[str, str]) -> Report:
    report, version = cast(Report, stored), versions.by_source[stored["source"]]
    valid = bool(report["proven_since"]) if version["is_later"] else report["in_force"]
    # Many answers are held at once, and the database makes each text anew.
    report["source"], report["category"] = version["source"], version["category"]
    report["file_name"] = intern(report["file_name"])
    report["stands"] = stands = stood(report, version["moment"])
    report["in_force"] = stands and valid
    report["is_later"] = version["is_later"] or report["since"] > version["moment"]
    report["data_date"] = version["data_date"] if stands else report["last_seen"]
    report["previous_name_keys"] = {name_keys[n]: n for n in report["previous_names"] or ()}
    return report


def _name_keys(given: set[str]) -> dict[str, str]:
    if not given:
        return {}
    spellings = pl.Series(list(given))
    return dict(zip(spellings, names.name_key(spellings), strict=True))


def stood(report: Report, moment: int) -> bool:
    return report["since"] <= moment and (report["until"] is None or report["until"] > moment)


def periods(report: Fields) -> list[Period]:
    return [*(report["authorizations"] or ()), *(report["listings"] or ())]


def dates(report: Fields) -> list[str]:
    """Every start and end that its periods state."""
    return [day for period in periods(report) for day in (period["from"], period["to"]) if day]


def is_withdrawn(report: Fields) -> bool:
    return report["status"] == "withdrawn"


def evidence(row: Evidence) -> Evidence:
    return only(Evidence, row)
