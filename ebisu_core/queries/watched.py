"""The changes that concern the watch list. Alerts are stored with them, in one transaction."""

from collections.abc import Iterable
from operator import itemgetter
from typing import TypedDict, TypeVar

from sqlalchemy import Connection

from ebisu_core.queries import changes, hulls
from ebisu_core.queries.typed import grouped, rows, rows_for
from ebisu_core.vessels.parties import named_in


class Attached(TypedDict):
    """A note, tag or watch, which is about an IMO number or about a vessel."""

    imo: str | None
    vessel_id: int | None


class _Party(TypedDict):
    party: str


class _Bearer(TypedDict):
    party_key: str
    vessel_id: int


class _Called(TypedDict):
    vessel_id: int
    hull_id: str
    call_sign: str
    name_key: str


About = TypeVar("About", bound=Attached)


def by_hull(connection: Connection, found: Iterable[About]) -> dict[str, list[About]]:
    """The analyst's rows, under the hull that each is about today."""

    def subject(row: Attached) -> str:
        return row["imo"] or str(row["vessel_id"])

    found = list(found)
    hull_ids = hulls.hulls_of(connection, map(subject, found))
    return grouped(found, lambda row: hull_ids[subject(row)])


def party_keys(connection: Connection) -> dict[str, str]:
    """The name of the watched party that has each key."""
    watches = rows(connection, _Party, "SELECT party FROM analyst_party_watches ORDER BY watch_id")
    return {party.key: watch["party"] for watch in watches for party in named_in(watch["party"])}


def of_parties(connection: Connection) -> dict[int, str]:
    """A watched party's name, under each vessel of the hulls that have or had it.

    A listed company of that name is among them, by its own id.
    """
    names = party_keys(connection)
    query = """
        SELECT DISTINCT p.party_key, coalesce(other.vessel_id, s.vessel_id) AS vessel_id
        FROM report_parties p JOIN report_spans s ON s.report_id = p.report_id
        LEFT JOIN hull_members own ON own.vessel_id = s.vessel_id
        LEFT JOIN hull_members other ON other.hull_id = own.hull_id
        WHERE p.party_key IN :keys ORDER BY 1"""
    found = rows_for(connection, _Bearer, query, names)
    return {row["vessel_id"]: names[row["party_key"]] for row in found}


def watched_ids(connection: Connection) -> list[int]:
    """The vessels that are watched for their hull or for a party."""
    return sorted(_of_hulls(connection).union(of_parties(connection)))


def _of_hulls(connection: Connection) -> set[int]:
    """The vessels of the watched hulls, and those that a change may just have parted from one.

    New facts can weaken a link, or give a vessel an IMO number of its own, just when it has to
    alert. So a likely vessel counts, and so does one that had a watched name and call sign.
    """
    watches = rows(connection, Attached, "SELECT imo, vessel_id FROM analyst_watches")
    watched = list(by_hull(connection, watches))
    if not watched:
        return set()
    near = {pair[side] for pair in hulls.likely(connection, watched) for side in hulls.HULL_IDS}
    found = {
        vessel_id
        for vessel_ids in hulls.vessel_ids(connection, near.union(watched)).values()
        for vessel_id in vessel_ids
    }
    apart = hulls.ruled_apart(connection)
    query = """SELECT vessel_id, hull_id, call_sign, name_key FROM vessel_history
        WHERE call_sign IS NOT NULL AND name_key IS NOT NULL AND {} IN :keys"""
    own = rows_for(connection, _Called, query.format("hull_id"), watched)
    bearers = grouped(own, itemgetter("call_sign", "name_key"))
    query = query.format("imo IS NULL AND call_sign")
    found.update(
        other["vessel_id"]
        for other in rows_for(connection, _Called, query, (row["call_sign"] for row in own))
        for row in bearers.get((other["call_sign"], other["name_key"]), ())
        if {other["hull_id"], row["hull_id"]} not in apart
    )
    return found


def watched_changes(connection: Connection, batch_id: int) -> list[changes.Change]:
    ids = watched_ids(connection)
    return list(changes.logged(connection, batch_id=batch_id, vessel_ids=ids)) if ids else []
