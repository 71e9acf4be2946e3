"""Entries in force that cannot all be right. Those no longer in force are history."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection

from ebisu_core.queries import reports
from ebisu_core.queries.paging import ALL, Page, Paging
from ebisu_core.queries.rows import Row, among, distinct, grouped, pick, rows
from ebisu_core.queries.versions import Versions

Kind = Literal["several_imos", "shared_imo", "flags", "names"]

#: The gravest first.
KINDS: dict[Kind, str] = {
    "several_imos": "one name, flag and call sign under different IMO numbers",
    "shared_imo": "one IMO number on differently named ships in one list",
    "flags": "one IMO number under different flags",
    "names": "one IMO number under different names",
}
_COMPARED = {"imo": "imo", "name": "name_key", "flag": "flag"}
_SHOWN = ("vessel_id", "name", "imo", "flag", "call_sign", *reports.EVIDENCE)


class Conflict(NamedTuple):
    """Enough to count, filter and order conflicts. `page` adds the evidence."""

    kind: Kind
    imos: tuple[str, ...]
    sources: tuple[str, ...]
    report_ids: tuple[int, ...]


def everywhere(connection: Connection) -> list[Conflict]:
    # Few reports need be read: in a long history, the current ones; otherwise, those whose value
    # occurs twice, which an index alone can tell.
    few = "report_id IN (SELECT report_id FROM report_spans WHERE until IS NULL)"
    if _is_mostly_current(connection):
        few = """{0} IN (SELECT {0} FROM report_fields WHERE {0} IS NOT NULL
            GROUP BY {0} HAVING count(*) > 1)"""

    def disputed(column: str, *compared: str) -> list[Row]:
        differs = " OR ".join(f"min({name}) <> max({name})" for name in compared)
        values = rows(
            connection,
            f"""SELECT {column} FROM report_fields WHERE {few.format(column)}
                AND {column} IS NOT NULL GROUP BY {column} HAVING {differs}""",
        )
        query = f"""SELECT report_id, source, imo, name_key, flag, call_sign FROM vessel_history
            WHERE in_force AND {column} IN :keys"""
        return among(connection, query, distinct(values, column))

    hulls, signs = disputed("imo", "name_key", "flag"), disputed("call_sign", "imo")
    return _ranked([*_under_one_imo(hulls), *_over_several_imos(signs)])


def _is_mostly_current(connection: Connection) -> bool:
    [spans] = rows(connection, "SELECT count(*) AS stored, count(until) AS past FROM report_spans")
    return bool(2 * spans["past"] < spans["stored"])


def of_ship(connection: Connection, versions: Versions, found: list[Row]) -> list[Row]:
    """The conflicts that one ship's reports are part of."""
    own = [report for report in found if report["in_force"]]
    signed = reports.find(connection, versions, "call_sign", distinct(own, "call_sign"))
    ids = set(distinct(own, "report_id"))
    near = [*_under_one_imo(own), *_over_several_imos([r for r in signed if r["in_force"]])]
    return page(connection, _ranked([c for c in near if ids.intersection(c.report_ids)])).items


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
) -> Page:
    """The conflicts of a kind, or that a source is part of, each with its entries."""
    if kind:
        found = [conflict for conflict in found if conflict.kind == kind]
    if source:
        found = [conflict for conflict in found if source in conflict.sources]
    shown = paging.cut(found)
    ids = (report_id for conflict in shown for report_id in conflict.report_ids)
    spans = reports.find(connection, Versions.on(connection), "report_id", ids)
    by_id = {report["report_id"]: report for report in spans if report["stands"]}

    def describe(conflict: Conflict) -> Row:
        sides = grouped(
            map(by_id.__getitem__, conflict.report_ids), "source", "imo", "name_key", "flag"
        )
        entries = sorted(
            (group[0] for group in sides.values()),
            key=lambda r: (r["imo"], r["flag"] or "", r["name_key"] or "", r["source"]),
        )
        return {
            "kind": conflict.kind,
            "description": KINDS[conflict.kind],
            "imos": list(conflict.imos),
            "differing": [name for name, key in _COMPARED.items() if distinct(entries, key)[1:]],
            "entries": [pick(entry, *_SHOWN) for entry in entries],
        }

    return paging.of(list(map(describe, shown)), len(found))


def _under_one_imo(in_force: list[Row]) -> Iterator[Conflict]:
    for imo, hull in grouped(in_force, "imo").items():
        if imo is None or len(hull) == 1:
            continue
        lists = grouped(hull, "source").values()
        sharing = [within for within in lists if len(distinct(within, "name_key")) > 1]
        yield from (_conflict("shared_imo", within) for within in sharing)
        if sharing and len(lists) == 1:
            continue
        if len(distinct(hull, "flag")) > 1:
            yield _conflict("flags", hull)
        elif len(distinct(hull, "name_key")) > 1:
            yield _conflict("names", hull)


def _over_several_imos(in_force: list[Row]) -> Iterator[Conflict]:
    numbered = (report for report in in_force if report["imo"])
    for identity, alike in grouped(numbered, "name_key", "flag", "call_sign").items():
        if None not in identity and len(distinct(alike, "imo")) > 1:
            yield _conflict("several_imos", alike)


def _conflict(kind: Kind, sides: list[Row]) -> Conflict:
    columns = ("imo", "source", "report_id")
    return Conflict(kind, *(tuple(sorted(distinct(sides, column))) for column in columns))


def _ranked(found: list[Conflict]) -> list[Conflict]:
    order = get_args(Kind)
    return sorted(found, key=lambda c: (order.index(c.kind), -len(c.sources), c.imos, c.report_ids))
