"""The vessels behind a count of confirmations, or of the identities that two sources share."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection

from ebisu_analysis import reports, vessels
from ebisu_analysis.paging import Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.queries import confirmations, hulls
from ebisu_core.queries.typed import grouped, rows, rows_for


class _Reported(TypedDict):
    vessel_key_hash: str
    name: str
    source: str
    origin: str
    vessel_id: int


class Identity(NamedTuple):
    """A name, a flag and an IMO number, and who reports them now."""

    #: Sources of one origin confirm as one.
    origins: int
    sources: frozenset[str]
    vessel_ids: list[int]


class Confirmed(TypedDict):
    confirmation_count: int
    vessels: list[vessels.Brief]


_SELECT = f"SELECT {', '.join(_Reported.__annotations__)} FROM current_identities WHERE name_key IN"


def shared(connection: Connection) -> list[Identity]:
    """Those that several sources report, the best confirmed first."""
    names = confirmations.in_several_sources(connection, "name_key")
    found = _identities(rows(connection, _Reported, f"{_SELECT} ({names})"))
    return [identity for identity in found if len(identity.sources) > 1]


def of_hull(connection: Connection, given: str) -> list[Identity]:
    found = reports.find(
        connection, Versions.on(connection), "hull_id", [hulls.hull_of(connection, given)]
    )
    names = {r["vessel_key_hash"]: r["name_key"] for r in found if r["is_current"]}
    namesakes = rows_for(connection, _Reported, f"{_SELECT} :keys", names.values())
    return _identities(row for row in namesakes if row["vessel_key_hash"] in names)


def page(
    connection: Connection, found: list[Identity], sources: Collection[str], paging: Paging
) -> Page[Confirmed]:
    """Those that all of `sources` report."""
    chosen = [identity for identity in found if identity.sources.issuperset(sources)]
    shown = paging.cut(chosen)
    known = vessels.with_ids(connection, (key for one in shown for key in one.vessel_ids))
    described = [
        Confirmed(
            confirmation_count=identity.origins,
            vessels=[vessels.brief(known[key]) for key in identity.vessel_ids],
        )
        for identity in shown
    ]
    return paging.of(described, len(chosen))


def _identities(found: Iterable[_Reported]) -> list[Identity]:
    by_name = sorted(found, key=lambda row: (row["name"], row["vessel_key_hash"]))
    identities = (
        Identity(
            len({row["origin"] for row in own}),
            frozenset(row["source"] for row in own),
            sorted({row["vessel_id"] for row in own}),
        )
        for own in grouped(by_name, lambda row: row["vessel_key_hash"]).values()
    )
    return sorted(identities, key=lambda identity: -identity.origins)
