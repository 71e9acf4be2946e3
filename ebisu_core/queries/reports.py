"""Reports with their evidence, found through an index."""

from collections.abc import Iterable
from typing import Literal

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.rows import Row, among
from ebisu_core.queries.versions import Versions, stood
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import in_force, in_force_before
from ebisu_core.vessels import names
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS

Indexed = Literal["report_id", "vessel_id", "imo", "name_key", "call_sign", "mmsi"]

#: The version that holds a report, and the file and row where the report first came.
EVIDENCE = ("source", "data_date", "file_name", "row")


def find(
    connection: Connection, versions: Versions, column: Indexed, values: Iterable[object]
) -> list[Row]:
    """A row for each span of the reports that have one of these values, past ones too.

    `stands` says that `versions` hold the report, and `in_force` that it is in force there.
    """
    sql = dialect_of(connection)
    on_the_day = ""
    if versions.day:
        day = "CAST(:day AS text)"
        on_the_day = f"""{in_force(sql, "h", day)} AS is_valid,
            {in_force_before(sql, "h", day)} AS is_valid_before,"""
    found = among(
        connection,
        f"""
        SELECT h.source, h.category, h.vessel_id, h.report_id, h.since, h.until, h.valid_from,
            h.valid_to, h.is_current, h.in_force AS in_force_now, {on_the_day}
            h.file_name, h.row_number AS "row", {", ".join(f"h.{name}" for name in FIELDS)},
            h.extras, h.schemes, h.units, h.name_key, h.owner_key, h.vessel_key_hash,
            (SELECT r.data_date FROM source_records r
                WHERE r.source_id = h.source_id AND r.withdrawn_at IS NULL
                    AND (h.until IS NULL OR r.moment < h.until)
                ORDER BY r.moment DESC LIMIT 1
            ) AS last_seen
        FROM vessel_history h WHERE h.{column} IN :keys""",
        values,
        day=str(versions.day),
    )
    keys = _name_keys({name for report in found for name in report["previous_names"] or ()})
    for report in found:
        report["previous_name_keys"] = {keys[name]: name for name in report["previous_names"] or ()}
        _place(report, versions)
    return sorted(found, key=lambda report: (report["since"], report["report_id"]))


def _place(report: Row, versions: Versions) -> None:
    version = versions.by_source[report["source"]]
    valid = report["in_force_now"]
    if versions.day:
        valid = report["is_valid_before" if version["is_later"] else "is_valid"]
    report["stands"] = stands = stood(report, version["moment"])
    report["in_force"] = stands and valid
    report["is_later"] = version["is_later"] or report["since"] > version["moment"]
    report["data_date"] = version["data_date"] if stands else report["last_seen"]


def _name_keys(given: set[str]) -> dict[str, str]:
    if not given:
        return {}
    spellings = pl.Series(list(given))
    return dict(zip(spellings, names.name_key(spellings), strict=True))


def periods(report: Row) -> list[Row]:
    return [period for name in PERIOD_FIELDS for period in report[name] or ()]


def formerly_named(connection: Connection, name_keys: Iterable[str]) -> list[int]:
    """The reports that give one of these as a previous name."""
    query = "SELECT report_id FROM report_former_names WHERE name_key IN :keys"
    return [row["report_id"] for row in among(connection, query, name_keys)]
