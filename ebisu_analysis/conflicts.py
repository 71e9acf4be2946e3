"""Conflicts for a reader: counted, filtered, and each with the evidence of its sides."""

from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import reports
from ebisu_analysis.paging import ALL, Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.queries.findings import conflicts
from ebisu_core.queries.findings.conflicts import Conflict, Kind, everywhere
from ebisu_core.queries.typed import distinct, grouped

__all__ = ["Kind", "everywhere"]

#: The gravest first.
KINDS: dict[Kind, str] = {
    "several_imos": "one hull, by the evidence, under different IMO numbers",
    "shared_imo": "one IMO number on differently named vessels in one list",
    "flags": "one hull under different flags",
    "names": "one hull under different names",
}


class _Identity(TypedDict):
    vessel_id: int
    hull_id: str
    name: str | None
    imo: str | None
    flag: str | None


class Side(_Identity, reports.Evidence):
    call_sign: str | None


class Described(TypedDict):
    kind: Kind
    description: str
    hull_ids: list[str]
    imos: list[str]
    differing: list[str]
    #: Why different IMO numbers seem to be one hull.
    reasons: list[str]
    entries: list[Side]


def of_hull(connection: Connection, hull_id: str) -> list[Described]:
    return page(connection, conflicts.of_hull(connection, hull_id)).items


def by_kind(found: pl.DataFrame, source: str | None = None) -> dict[Kind, int]:
    return {kind: len(_chosen(found, kind, source)) for kind in KINDS}


def page(
    connection: Connection,
    found: pl.DataFrame,
    paging: Paging = ALL,
    *,
    kind: str | None = None,
    source: str | None = None,
) -> Page[Described]:
    """The conflicts of a kind, or that a source is part of, each with its sides."""
    found = _chosen(found, kind, source)
    shown = list(map(Conflict._make, found[paging.part].rows()))
    ids = (report_id for conflict in shown for report_id in conflict.report_ids)
    spans = reports.find(connection, Versions.on(connection), "report_id", ids)
    by_id = {report["report_id"]: report for report in spans if report["stands"]}
    described = [_described(c, [by_id[i] for i in c.report_ids]) for c in shown]
    return paging.of(described, len(found))


def _chosen(found: pl.DataFrame, kind: str | None, source: str | None) -> pl.DataFrame:
    found = found.filter(kind=kind) if kind else found
    return found.filter(pl.col("sources").list.contains(source)) if source else found


def _described(conflict: Conflict, found: list[reports.Report]) -> Described:
    def order(r: reports.Report) -> tuple[str, ...]:
        return r["imo"] or "", r["flag"] or "", r["name_key"] or "", r["source"]

    sides = [alike[0] for _, alike in sorted(grouped(found, order).items())]
    imos = sorted(distinct(side["imo"] for side in sides))
    counts = {"imo": len(imos), "name": conflicts.names(sides), "flag": conflicts.flags(sides)}
    return Described(
        kind=conflict.kind,
        description=KINDS[conflict.kind],
        hull_ids=conflict.hull_ids,
        imos=imos,
        differing=[name for name, count in counts.items() if count > 1],
        reasons=conflict.reasons,
        entries=[
            Side(
                vessel_id=side["vessel_id"],
                hull_id=side["hull_id"],
                name=side["name"],
                imo=side["imo"],
                flag=side["flag"],
                call_sign=side["call_sign"],
                **reports.evidence(side),
            )
            for side in sides
        ],
    )
