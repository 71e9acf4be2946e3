"""The vessels behind a count of confirmations, or of the identities that two sources share."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection

from ebisu_analysis import reports, vessels
from ebisu_analysis.paging import Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.queries import hulls
from ebisu_core.queries.findings import identities
from ebisu_core.queries.typed import grouped, rows_for


class _Reported(TypedDict):
    vessel_key_hash: str
    name: str
    source: str
    origin: str
    vessel_id: int


class _Identity(NamedTuple):
    """A name, a flag and an IMO number, and who reports them now."""

    #: Sources of one origin confirm as one.
    origins: int
    sources: frozenset[str]
    vessel_ids: list[int]


class Confirmed(TypedDict):
    confirmation_count: int
    vessels: list[vessels.Brief]


def shared(connection: Connection, sources: Collection[str], paging: Paging) -> Page[Confirmed]:
    """Those of several sources, of which `sources` are some. The best confirmed come first."""
    every = identities.ranked(connection, sources=sources)
    shown = _identities(connection, dict(every[paging.part].select("identity", "name_key").rows()))
    return paging.of(_described(connection, shown), len(every))


def of_hull(
    connection: Connection, given: str, sources: Collection[str], paging: Paging
) -> Page[Confirmed]:
    """Those of a hull that all of `sources` report."""
    found = reports.find(
        connection, Versions.on(connection), "hull_id", [hulls.hull_of(connection, given)]
    )
    names = {r["vessel_key_hash"]: r["name_key"] for r in found if r["is_current"]}
    every = [one for one in _identities(connection, names) if one.sources.issuperset(sources)]
    return paging.of(_described(connection, paging.cut(every)), len(every))


def _described(connection: Connection, shown: list[_Identity]) -> list[Confirmed]:
    known = vessels.with_ids(connection, (key for one in shown for key in one.vessel_ids))
    return [
        Confirmed(
            confirmation_count=identity.origins,
            vessels=[vessels.brief(known[key]) for key in identity.vessel_ids],
        )
        for identity in shown
    ]


def _identities(connection: Connection, names: Mapping[str | None, str | None]) -> list[_Identity]:
    """`names` has the `name_key` of each `vessel_key_hash` that is wanted."""
    columns = ", ".join(_Reported.__annotations__)
    query = f"SELECT {columns} FROM current_identities WHERE name_key IN :keys"
    namesakes = rows_for(connection, _Reported, query, names.values())
    found = (row for row in namesakes if row["vessel_key_hash"] in names)
    by_name = sorted(found, key=lambda row: (row["name"], row["vessel_key_hash"]))
    every = (
        _Identity(
            len({row["origin"] for row in own}),
            frozenset(row["source"] for row in own),
            sorted({row["vessel_id"] for row in own}),
        )
        for own in grouped(by_name, lambda row: row["vessel_key_hash"]).values()
    )
    return sorted(every, key=lambda identity: -identity.origins)
