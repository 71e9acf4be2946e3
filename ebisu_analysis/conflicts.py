"""Vessels in force that cannot all be right. Those no longer in force are history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict, get_args

import polars as pl
from sqlalchemy import Connection, text

from ebisu_analysis import reports
from ebisu_analysis.paging import ALL, Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.hulls.evidence import STRONG
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import distinct, grouped, rows_for
from ebisu_core.store import hull_candidates
from ebisu_core.vessels.comparison import name_groups

Kind = Literal["several_imos", "shared_imo", "flags", "names"]

#: The gravest first.
KINDS: dict[Kind, str] = {
    "several_imos": "one hull, by the evidence, under different IMO numbers",
    "shared_imo": "one IMO number on differently named vessels in one list",
    "flags": "one hull under different flags",
    "names": "one hull under different names",
}

# Only a hull with several vessels, or a vessel with several current reports, can disagree.
_DISPUTED = """
    SELECT hull_id FROM vessel_history WHERE is_current AND hull_id IN (
        SELECT hull_id FROM hull_members GROUP BY hull_id HAVING min(vessel_id) <> max(vessel_id)
        UNION SELECT hull_id FROM hull_members WHERE vessel_id IN (
            SELECT vessel_id FROM report_spans WHERE until IS NULL
            GROUP BY vessel_id HAVING count(*) > 1))
    GROUP BY hull_id HAVING min(name_key) <> max(name_key) OR min(flag) <> max(flag)"""


class Conflict(NamedTuple):
    """Enough to count, filter and order conflicts. `page` adds the evidence."""

    kind: Kind
    hull_ids: tuple[str, ...]
    sources: tuple[str, ...]
    report_ids: tuple[int, ...]
    reasons: Sequence[str] = ()


class _Identity(TypedDict):
    vessel_id: int
    hull_id: str
    name: str | None
    imo: str | None
    flag: str | None


class _InForce(_Identity):
    report_id: int
    source: str
    name_key: str | None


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


def everywhere(connection: Connection) -> list[Conflict]:
    disputed = _in_force(connection, "hull_id", connection.scalars(text(_DISPUTED)))
    return _ranked([*_within_hulls(disputed), *_across_imos(connection, None)])


def of_hull(connection: Connection, hull_id: str) -> list[Described]:
    own = _in_force(connection, "hull_id", [hull_id])
    across = _across_imos(connection, pl.Series([r["vessel_id"] for r in own], dtype=pl.Int64))
    found = [*_within_hulls(own), *(c for c in across if hull_id in c.hull_ids)]
    return page(connection, _ranked(found)).items


def by_kind(found: Sequence[Conflict], source: str | None = None) -> dict[Kind, int]:
    counted = Counter(c.kind for c in found if not source or source in c.sources)
    return {kind: counted[kind] for kind in KINDS}


def page(
    connection: Connection,
    found: Sequence[Conflict],
    paging: Paging = ALL,
    *,
    kind: str | None = None,
    source: str | None = None,
) -> Page[Described]:
    """The conflicts of a kind, or that a source is part of, each with its sides."""
    found = [c for c in found if kind in (None, c.kind) and source in (None, *c.sources)]
    shown = paging.cut(found)
    ids = (report_id for conflict in shown for report_id in conflict.report_ids)
    spans = reports.find(connection, Versions.on(connection), "report_id", ids)
    by_id = {report["report_id"]: report for report in spans if report["stands"]}
    described = [_described(c, [by_id[i] for i in c.report_ids]) for c in shown]
    return paging.of(described, len(found))


def _described(conflict: Conflict, found: list[reports.Report]) -> Described:
    def order(r: reports.Report) -> tuple[str, ...]:
        return r["imo"] or "", r["flag"] or "", r["name_key"] or "", r["source"]

    sides = [alike[0] for _, alike in sorted(grouped(found, order).items())]
    imos = sorted(distinct(side["imo"] for side in sides))
    counts = {"imo": len(imos), "name": _names(sides), "flag": _flags(sides)}
    return Described(
        kind=conflict.kind,
        description=KINDS[conflict.kind],
        hull_ids=list(conflict.hull_ids),
        imos=imos,
        differing=[name for name, count in counts.items() if count > 1],
        reasons=list(conflict.reasons),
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


def _in_force(connection: Connection, column: str, keys: Iterable[object]) -> list[_InForce]:
    columns = ", ".join(_InForce.__annotations__)
    query = f"SELECT {columns} FROM vessel_history WHERE in_force AND {column} IN :keys"
    return rows_for(connection, _InForce, query, keys)


def _within_hulls(in_force: list[_InForce]) -> Iterator[Conflict]:
    for hull in grouped(in_force, lambda report: report["hull_id"]).values():
        lists = grouped(hull, lambda report: (report["source"], report["imo"]))
        sharing = [within for (_, imo), within in lists.items() if imo and _names(within) > 1]
        yield from (_conflict("shared_imo", within) for within in sharing)
        if sharing and len(lists) == 1:
            continue
        if _flags(hull) > 1:
            yield _conflict("flags", hull)
        elif _names(hull) > 1:
            yield _conflict("names", hull)


def _across_imos(connection: Connection, vessel_ids: pl.Series | None) -> Iterator[Conflict]:
    """Evidence that would have made one hull of two IMO numbers, and that no ruling answers."""
    strong = [p for p in hull_candidates.across_imos(connection, vessel_ids) if p.score >= STRONG]
    ids = (vessel_id for pair in strong for vessel_id in pair.vessel_ids)
    known = grouped(_in_force(connection, "vessel_id", ids), lambda report: report["vessel_id"])
    apart = hulls.ruled_apart(connection)
    in_force = [pair for pair in strong if known.keys() >= set(pair.vessel_ids)]
    by_hulls = grouped(in_force, lambda p: frozenset(known[v][0]["hull_id"] for v in p.vessel_ids))
    for hull_ids, pairs in by_hulls.items():
        if len(hull_ids) > 1 and hull_ids not in apart:
            sides = [report for pair in pairs for v in pair.vessel_ids for report in known[v]]
            best = max(pairs, key=lambda pair: (pair.score, pair.reasons))
            yield _conflict("several_imos", sides, best.reasons)


def _names(found: Iterable[_InForce | reports.Report]) -> int:
    spellings = ((r["name"], r["name_key"]) for r in found if r["name"] and r["name_key"])
    return len(set(name_groups(spellings).values()))


def _flags(found: Iterable[_InForce | reports.Report]) -> int:
    return len(distinct(report["flag"] for report in found))


def _conflict(kind: Kind, sides: list[_InForce], reasons: Sequence[str] = ()) -> Conflict:
    return Conflict(
        kind,
        tuple(sorted({side["hull_id"] for side in sides})),
        tuple(sorted({side["source"] for side in sides})),
        tuple(sorted({side["report_id"] for side in sides})),
        reasons,
    )


def _ranked(found: list[Conflict]) -> list[Conflict]:
    order = get_args(Kind)
    return sorted(
        found, key=lambda c: (order.index(c.kind), -len(c.sources), c.hull_ids, c.report_ids)
    )
