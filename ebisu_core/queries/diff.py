"""The net difference between any two versions of a source."""

import json
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.entities import entity_of
from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import LINK, standing_at
from ebisu_core.ledger import spans
from ebisu_core.ledger.comparing import Comparison
from ebisu_core.queries import batches
from ebisu_core.queries.batches import Batch
from ebisu_core.queries.changes import Difference
from ebisu_core.queries.typed import rows, rows_for
from ebisu_core.store.tables import block_of
from ebisu_core.text import fold
from ebisu_core.vessels.changes import ChangeFinder


class CellDifference(TypedDict):
    change_type: str
    #: None for a rejected row.
    vessel_id: int | None
    name: str | None
    column: str
    old: str | None
    new: str | None


class _Layout(TypedDict):
    layout_id: int
    unsupplied: list[str]
    category: str


class _Label(TypedDict):
    report_id: int
    name: str | None
    imo: str | None
    flag: str | None


class _Report(TypedDict):
    report_id: int
    cells: list[str | None]
    headers: list[str]
    name: str | None


def vessels(
    connection: Connection, old: Batch, new: Batch, weights: Mapping[str, float]
) -> list[Difference]:
    """What changed in meaning from one batch to another, shaped like the change log."""
    history = _spans(connection, new)
    touched = history.filter(occurs_in("vessel_id", pl.concat(_differing(history, old, new))))
    before, after = (side.drop_nulls() for side in _versions(touched, old, new))
    days = {b["moment"]: b["data_date"] for b in batches.standing(connection, new["source"])}
    finder = _finder(connection, new, weights)
    comparison = Comparison(connection, finder, history, days, old["moment"], new["moment"])
    changes = comparison.of(before, after, before.clear()).changes.with_columns(
        report_id=pl.coalesce("current_report_id", "previous_report_id")
    )
    query = "SELECT report_id, name, imo, flag FROM report_fields WHERE report_id IN :keys"
    labels = {r["report_id"]: r for r in rows_for(connection, _Label, query, changes["report_id"])}
    return [
        Difference(
            source=new["source"],
            as_of=new["data_date"],
            change_type=change["change_type"],
            vessel_id=change["vessel_id"],
            name=labels[change["report_id"]]["name"],
            imo=labels[change["report_id"]]["imo"],
            flag=labels[change["report_id"]]["flag"],
            risk_score=change["risk_score"],
            changed_fields=json.loads(change["changed_fields"]),
            risk_reasons=json.loads(change["risk_reasons"]),
        )
        for change in changes.iter_rows(named=True)
    ]


def cells(connection: Connection, old: Batch, new: Batch) -> Iterator[CellDifference]:
    """Each cell that differs, in spelling or in meaning, tracked or not."""
    gone, come = _differing(_spans(connection, new), old, new)
    links = pl.concat([gone.with_columns(is_old=True), come.with_columns(is_old=False)])
    query = """SELECT r.report_id, r.cells, y.headers, f.name FROM reports r
        JOIN source_layouts y ON y.layout_id = r.layout_id
        LEFT JOIN report_fields f ON f.report_id = r.report_id WHERE r.report_id IN :keys"""
    reports = {r["report_id"]: r for r in rows_for(connection, _Report, query, links["report_id"])}
    ids, is_old = pl.col("report_id"), pl.col("is_old")
    # Rejected rows belong to no vessel, so nothing pairs them.
    grouped = links.group_by("vessel_id", owner=pl.coalesce("vessel_id", -ids)).agg(
        old=ids.filter(is_old).sort(), new=ids.filter(~is_old).sort()
    )
    for vessel_id, _, *sides in grouped.sort("owner").iter_rows():
        # A vessel's old rows are paired with its new ones in the order of their cells.
        before, after = (
            sorted((reports[i] for i in side), key=lambda report: sorted(_filled(report).items()))
            for side in sides
        )
        for one, other in zip_longest(before, after):
            yield from _differences(vessel_id, one, other)


def _finder(connection: Connection, batch: Batch, weights: Mapping[str, float]) -> ChangeFinder:
    query = """SELECT y.layout_id, y.unsupplied, s.category FROM source_layouts y
        JOIN original_sources_vessels s USING (source_id) WHERE source_id = :source_id"""
    layouts = rows(connection, _Layout, query, source_id=batch["source_id"])
    unsupplied = {layout["layout_id"]: set(layout["unsupplied"]) for layout in layouts}
    entity = entity_of(batch["entity"])
    rules = entity.rules(layouts[0]["category"])
    return ChangeFinder(unsupplied, entity.differences, rules, weights)


def _spans(connection: Connection, batch: Batch) -> pl.DataFrame:
    return spans.load(connection, block_of(batch["source_id"]), batch["moment"])


def _versions(history: pl.DataFrame, *both: Batch) -> list[pl.DataFrame]:
    return [history.filter(standing_at(batch["moment"])).select(LINK) for batch in both]


def _differing(history: pl.DataFrame, old: Batch, new: Batch) -> list[pl.DataFrame]:
    """The links that only the first version has, and those that only the second has."""
    in_one = history.filter(standing_at(old["moment"]) != standing_at(new["moment"]))
    versions = _versions(in_one, old, new)
    pairs = zip(versions, reversed(versions), strict=True)
    return [one.join(other, on=LINK, how="anti", nulls_equal=True) for one, other in pairs]


def _filled(report: _Report | None) -> dict[str, tuple[str, str]]:
    """The header and cell of each filled column, under a name that outlasts a respelt header."""
    named = zip(report["headers"], report["cells"], strict=True) if report else ()
    return {fold(header) or header: (header, cell) for header, cell in named if cell is not None}


def _differences(
    vessel_id: int | None, one: _Report | None, other: _Report | None
) -> Iterator[CellDifference]:
    kind = "UPDATED" if one and other else "NEW" if other else "REMOVED"
    name = next(report["name"] for report in (other, one) if report)
    before, after = _filled(one), _filled(other)
    for column, (header, _) in (before | after).items():
        old, new = (side[column][1] if column in side else None for side in (before, after))
        if old != new:
            yield CellDifference(
                change_type=kind, vessel_id=vessel_id, name=name, column=header, old=old, new=new
            )
