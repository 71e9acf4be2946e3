"""Vessels in force that cannot all be right. Those no longer in force are history."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict, get_args

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries import hulls
from ebisu_core.queries.findings import neighbours, suspects
from ebisu_core.queries.typed import distinct, grouped, rows_for
from ebisu_core.store.hull_candidates import WeighedPair
from ebisu_core.vessels.comparison import name_groups

NAME = "conflicts"

#: The gravest first.
Kind = Literal["several_imos", "shared_imo", "flags", "names"]

_TEXTS = pl.List(pl.String)
_CONFLICTS = pl.Schema(
    {
        "kind": pl.String(),
        "hull_ids": _TEXTS,
        "sources": _TEXTS,
        "report_ids": pl.List(pl.Int64),
        "reasons": _TEXTS,
    }
)


class Conflict(NamedTuple):
    """A row of a frame of conflicts: enough to count, filter and order them."""

    kind: Kind
    hull_ids: list[str]
    sources: list[str]
    report_ids: list[int]
    reasons: list[str]


class Said(TypedDict):
    name: str | None
    name_key: str | None
    flag: str | None


class _InForce(Said):
    vessel_id: int
    hull_id: str
    imo: str | None
    report_id: int
    source: str


def everywhere(connection: Connection) -> pl.DataFrame:
    found = neighbours.stored(connection, NAME)
    if found is None:
        disputed = suspects.disputed(neighbours.read(connection, neighbours.by_hull(connection)))
        return derive(connection, disputed, suspects.twins(connection))
    return found


def of_hull(connection: Connection, hull_id: str) -> pl.DataFrame:
    own = _in_force(connection, "hull_id", [hull_id])
    twins = suspects.twins(connection, pl.Series([r["vessel_id"] for r in own], dtype=pl.Int64))
    across = (found for found in _across_imos(connection, twins) if hull_id in found.hull_ids)
    return _ranked([*_within_hulls(own), *across])


def derive(
    connection: Connection,
    disputed: pl.DataFrame,
    twins: pl.DataFrame,
    others: Iterable[Conflict] = (),
) -> pl.DataFrame:
    """The conflicts of these suspects, ranked among some `others`."""
    within = _within_hulls(_in_force(connection, "hull_id", disputed["hull_id"]))
    return _ranked([*others, *within, *_across_imos(connection, twins)])


def update(
    connection: Connection,
    before: pl.DataFrame,
    outdated: pl.Series,
    disputed: pl.DataFrame,
    twins: pl.DataFrame,
) -> pl.DataFrame:
    """Judges the `outdated` hulls again, and all twins, since any ruling may answer those."""
    hull_ids = outdated.implode()
    holds = pl.col("kind") != "several_imos", ~pl.col("hull_ids").list.first().is_in(hull_ids)
    others = map(Conflict._make, before.filter(holds).rows())
    return derive(connection, disputed.filter(pl.col("hull_id").is_in(hull_ids)), twins, others)


def names(found: Iterable[Said]) -> int:
    """How many different names these reports give."""
    spellings = {(r["name"], r["name_key"]) for r in found if r["name"] and r["name_key"]}
    return len(set(name_groups(spellings).values()) if len(spellings) > 1 else spellings)


def flags(found: Iterable[Said]) -> int:
    return len(distinct(report["flag"] for report in found))


def _in_force(connection: Connection, column: str, keys: Iterable[object]) -> list[_InForce]:
    columns = ", ".join(_InForce.__annotations__)
    query = f"SELECT {columns} FROM vessel_history WHERE in_force AND {column} IN :keys"
    return rows_for(connection, _InForce, query, keys)


def _within_hulls(in_force: list[_InForce]) -> Iterator[Conflict]:
    for hull in grouped(in_force, lambda report: report["hull_id"]).values():
        lists = grouped(hull, lambda report: (report["source"], report["imo"]))
        sharing = [within for (_, imo), within in lists.items() if imo and names(within) > 1]
        yield from (_conflict("shared_imo", within) for within in sharing)
        if sharing and len(lists) == 1:
            continue
        if flags(hull) > 1:
            yield _conflict("flags", hull)
        elif names(hull) > 1:
            yield _conflict("names", hull)


def _across_imos(connection: Connection, twins: pl.DataFrame) -> Iterator[Conflict]:
    """Evidence that would have made one hull of two IMO numbers, and that no ruling answers."""
    strong = list(map(WeighedPair._make, twins.rows()))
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


def _conflict(kind: Kind, sides: list[_InForce], reasons: Sequence[str] = ()) -> Conflict:
    return Conflict(
        kind,
        sorted({side["hull_id"] for side in sides}),
        sorted({side["source"] for side in sides}),
        sorted({side["report_id"] for side in sides}),
        list(reasons),
    )


def _ranked(found: list[Conflict]) -> pl.DataFrame:
    order = get_args(Kind)
    found.sort(key=lambda c: (order.index(c.kind), -len(c.sources), c.hull_ids, c.report_ids))
    return pl.DataFrame(found, _CONFLICTS, orient="row")
