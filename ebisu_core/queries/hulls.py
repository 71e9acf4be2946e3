"""Which reports are about one ship.

A *reference* names a ship: its IMO number, or a `vessel_id` if no source gives it one.
"""

import re
from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from ebisu_core.queries import reports
from ebisu_core.queries.rows import Row, among, distinct, grouped
from ebisu_core.queries.versions import Versions


def is_imo(reference: str) -> bool:
    return re.fullmatch("[0-9]{7}", reference) is not None


def is_vessel_id(text: str) -> bool:
    return re.fullmatch("[1-9][0-9]{9,17}", text) is not None


def surviving_ids(connection: Connection, vessel_ids: Iterable[int]) -> dict[int, int]:
    """The id that each of these goes by now. A backfill can make an alias of an alias."""
    found = among(
        connection,
        """
        WITH RECURSIVE chain(given, vessel_id) AS (
            SELECT vessel_id, alias_of FROM retired_vessel_ids
            WHERE vessel_id IN :keys AND alias_of IS NOT NULL
            UNION SELECT c.given, r.alias_of FROM chain c
            JOIN retired_vessel_ids r ON r.vessel_id = c.vessel_id AND r.alias_of IS NOT NULL)
        SELECT given, vessel_id FROM chain c WHERE NOT EXISTS (
            SELECT 1 FROM retired_vessel_ids r
            WHERE r.vessel_id = c.vessel_id AND r.alias_of IS NOT NULL)""",
        given := list(vessel_ids),
    )
    return {old: old for old in given} | {row["given"]: row["vessel_id"] for row in found}


def references(
    connection: Connection, versions: Versions, vessel_ids: Iterable[int]
) -> dict[int, str]:
    """The reference of each of these vessels that has any report."""
    histories = grouped(reports.find(connection, versions, "vessel_id", vessel_ids), "vessel_id")
    known = {
        vessel_id: report["imo"]
        for vessel_id, history in histories.items()
        for report in history
        if report["imo"]
    }
    rest = histories.keys() - known.keys()
    for members in _identities(connection, (r for key in rest for r in histories[key])):
        ids = distinct(members, "vessel_id")
        known |= dict.fromkeys(rest.intersection(ids), members[0]["imo"] or str(min(ids)))
    return {vessel_id: known.get(vessel_id, str(vessel_id)) for vessel_id in histories}


def reference(connection: Connection, versions: Versions, given: str) -> str:
    """The reference for an IMO number or for any `vessel_id`, even an alias."""
    if not is_vessel_id(given):
        return given
    [vessel_id] = surviving_ids(connection, [int(given)]).values()
    return references(connection, versions, [vessel_id]).get(vessel_id, given)


def gather(
    connection: Connection, versions: Versions, wanted: Collection[str]
) -> dict[str, list[Row]]:
    """Every report, past and present, of each of these references.

    That takes in a vessel's reports from before it had its IMO number, and the vessels that
    confirm one of its identities without giving an IMO number. It leaves out what a vessel
    reported under another IMO number, which is another hull.
    """
    ids = [int(name) for name in wanted if is_vessel_id(name)]
    by_imo = reports.find(connection, versions, "imo", (name for name in wanted if is_imo(name)))
    by_id = reports.find(connection, versions, "vessel_id", ids)
    vessels: dict[str, set[int]] = {name: set() for name in wanted}
    for report in (*by_imo, *by_id):
        vessels[report["imo"] if report["imo"] in vessels else str(report["vessel_id"])].add(
            report["vessel_id"]
        )
    for members in _identities(connection, (*by_imo, *by_id)):
        joined = distinct(members, "vessel_id")
        for name in vessels.keys() & {members[0]["imo"], *map(str, joined)}:
            vessels[name].update(joined)
    found = reports.find(connection, versions, "vessel_id", set().union(*vessels.values()))
    histories = grouped(found, "vessel_id")
    return {
        name: [r for key in sorted(keys) for r in histories[key] if r["imo"] in (None, name)]
        for name, keys in vessels.items()
    }


def label(found: list[Row]) -> Row:
    """The report to name a ship by: in force if any is, as most sources have it, and recent."""
    in_force = grouped((report for report in found if report["in_force"]), "name_key", "flag")

    def rank(report: Row) -> tuple[object, ...]:
        backing = distinct(in_force.get((report["name_key"], report["flag"]), ()), "source")
        named = report["name"] is not None
        return named, len(backing), report["in_force"], report["last_seen"], -report["report_id"]

    return max(found, key=rank)


def _identities(connection: Connection, found: Iterable[Row]) -> Iterable[list[Row]]:
    """The members of each current identity that goes by the name of one of these reports."""
    members = among(
        connection,
        "SELECT vessel_key_hash, imo, vessel_id FROM current_identities WHERE name_key IN :keys",
        (report["name_key"] for report in found if report["is_current"]),
    )
    return grouped(members, "vessel_key_hash").values()
