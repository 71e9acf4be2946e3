"""The net difference between any two versions of a source."""

import json
from collections.abc import Iterator, Mapping
from itertools import zip_longest

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.rows import Row, rows
from ebisu_core.store import bulk
from ebisu_core.store.tables import BLOCK, ReportFields
from ebisu_core.text import fold
from ebisu_core.vessels.changes import ChangeFinder

_LINKS = pl.Schema(
    {"vessel_id": pl.Int64, "report_id": pl.Int64, "layout_id": pl.Int64}
    | {"is_old": pl.Boolean, "is_new": pl.Boolean}
)


def vessels(connection: Connection, old: Row, new: Row, weights: Mapping[str, float]) -> list[Row]:
    """What changed in meaning from one batch to another, shaped like the change log."""
    links = _links(connection, old, new).drop_nulls("vessel_id")
    reports = links.join(bulk.read(connection, ReportFields, links["report_id"]), on="report_id")
    layouts = rows(
        connection,
        """SELECT y.layout_id, y.unsupplied, s.category FROM source_layouts y
        JOIN original_sources_vessels s ON s.source_id = y.source_id WHERE s.name = :source""",
        source=new["source"],
    )
    unsupplied = {layout["layout_id"]: layout["unsupplied"] for layout in layouts}
    finder = ChangeFinder(unsupplied, layouts[0]["category"] == "BADDIE", weights)
    changes = finder.changes(reports.filter("is_old"), reports.filter("is_new"), reports.clear())
    labels = reports.select("report_id", "name", "imo", "flag").unique()
    labelled = changes.with_columns(
        report_id=pl.coalesce("current_report_id", "previous_report_id")
    ).join(labels, on="report_id", maintain_order="left")
    shown = ("change_type", "vessel_id", "name", "imo", "flag", "risk_score")
    return [
        {"source": new["source"], "as_of": new["data_date"]}
        | {name: change[name] for name in shown}
        | {name: json.loads(change[name]) for name in ("changed_fields", "risk_reasons")}
        for change in labelled.iter_rows(named=True)
    ]


def cells(connection: Connection, old: Row, new: Row) -> Iterator[Row]:
    """Each cell that differs, in spelling or in meaning, tracked or not."""
    links = _links(connection, old, new).filter(pl.col("is_old") != pl.col("is_new"))
    condition, values = bulk.among(connection, links["report_id"].alias("r.report_id"))
    found = rows(
        connection,
        f"""SELECT r.report_id, r.cells, y.headers, f.name FROM reports r
        JOIN source_layouts y ON y.layout_id = r.layout_id
        LEFT JOIN report_fields f ON f.report_id = r.report_id WHERE {condition}""",
        **values,
    )
    reports = {report["report_id"]: report for report in found}
    sides = (pl.col("report_id").filter(side).sort().alias(side) for side in ("is_old", "is_new"))
    # Rejected rows belong to no vessel, so nothing pairs them.
    owner = pl.coalesce("vessel_id", -pl.col("report_id")).alias("owner")
    grouped = links.group_by(owner, "vessel_id").agg(sides).sort("owner").drop("owner")
    for vessel_id, old_ids, new_ids in grouped.iter_rows():
        before, after = ([reports[i] for i in ids] for ids in (old_ids, new_ids))
        for one, other in _aligned(before, after):
            about = {
                "change_type": "UPDATED" if one and other else "NEW" if other else "REMOVED",
                "vessel_id": vessel_id,
                "name": (other or one)["name"],
            }
            yield from (about | cell for cell in _differences(one, other))


def _aligned(before: list[Row], after: list[Row]) -> Iterator[tuple[Row, ...]]:
    """Pairs a vessel's old rows with its new ones, in the order of their cells."""
    ordered = (
        sorted(side, key=lambda row: str(sorted(_named(row).items()))) for side in (before, after)
    )
    return zip_longest(*ordered, fillvalue={})


def _named(report: Row) -> dict[str, tuple[str, str]]:
    named = zip(report.get("headers", ()), report.get("cells", ()), strict=True)
    return {fold(header) or header: (header, cell) for header, cell in named if cell is not None}


def _differences(one: Row, other: Row) -> Iterator[Row]:
    before, after = _named(one), _named(other)
    for column, (header, _) in (before | after).items():
        old, new = (side[column][1] if column in side else None for side in (before, after))
        if old != new:
            yield {"column": header, "old": old, "new": new}


def _links(connection: Connection, old: Row, new: Row) -> pl.DataFrame:
    """The reports, in either version, of the vessels whose reports differ between the two."""

    def stood(span: str, moment: str) -> str:
        return f"({span}.since <= :{moment} AND ({span}.until IS NULL OR {span}.until > :{moment}))"

    def in_source(span: str) -> str:
        return f"{span}.report_id BETWEEN :first AND CAST(:first AS bigint) + {BLOCK - 1}"

    moved = f"{in_source('x')} AND {stood('x', 'old')} <> {stood('x', 'new')}"
    links = bulk.query(
        connection,
        f"""
        SELECT p.vessel_id, p.report_id, r.layout_id, {stood("p", "old")}, {stood("p", "new")}
        FROM report_spans p JOIN reports r ON r.report_id = p.report_id
        WHERE p.vessel_id IN (SELECT x.vessel_id FROM report_spans x WHERE {moved})
        UNION ALL
        SELECT NULL, x.report_id, NULL, {stood("x", "old")}, {stood("x", "new")}
        FROM report_spans x WHERE {moved} AND x.vessel_id IS NULL""",
        _LINKS,
        first=new["source_id"] * BLOCK,
        old=old["moment"],
        new=new["moment"],
    )
    # A report that left and came back has one span in each version.
    merged = links.group_by("vessel_id", "report_id", "layout_id").agg(pl.all().any())
    return merged.filter(pl.col("is_old") | pl.col("is_new"))
