"""Vessels on a BADDIE list that are also on another list."""

from collections.abc import Iterable

from sqlalchemy import Connection

from ebisu_analysis import entries, leads
from ebisu_core.queries import reports
from ebisu_core.queries.rows import Row, distinct, grouped, pick, rows
from ebisu_core.queries.versions import Versions, is_baddie
from ebisu_core.store.tables import BLOCK


def hits(connection: Connection, versions: Versions) -> list[Row]:
    """A row for each hull, matched by IMO number whatever its name.

    Those in force on both sides come first, then those whose listing is.
    """
    imos = distinct(_listed(connection, versions), "imo")
    known = entries.by_vessel(reports.find(connection, versions, "imo", imos), versions)
    found = []
    for imo, hull in grouped(_present(known.values(), versions), "imo").items():
        listed = [entries.brief(e) for e in entries.ordered(hull) if is_baddie(e)]
        others = [entries.brief(e) for e in entries.ordered(hull) if not is_baddie(e)]
        if listed and others:
            found.append({"imo": imo} | _sides(listed, others))
    return sorted(found, key=lambda hit: (*_urgency(hit), hit["imo"]))


def unconfirmed(connection: Connection, versions: Versions) -> list[Row]:
    """A row for each listed vessel that is like one on another list, shaped like a hit."""
    ids = distinct(_listed(connection, versions), "vessel_id")
    listed = reports.find(connection, versions, "vessel_id", ids)
    known = entries.by_vessel(listed, versions)
    sought = {key: leads.Marks.of(found) for key, found in grouped(listed, "vessel_id").items()}
    found = [
        pick(known[vessel_id], "imo") | _sides([entries.brief(known[vessel_id])], others)
        for vessel_id, alike in leads.find(connection, versions, sought, listed=False).items()
        if entries.is_present(known[vessel_id], versions) and (others := _present(alike, versions))
    ]
    return sorted(
        found,
        key=lambda lead: (
            *_urgency(lead),
            -leads.strength(lead["also_on"][0]),
            lead["listed_on"][0]["flag"] not in distinct(lead["also_on"], "flag"),
            lead["listed_on"][0]["vessel_id"],
        ),
    )


def _present(found: Iterable[Row], versions: Versions) -> list[Row]:
    return [entry for entry in found if entries.is_present(entry, versions)]


def _sides(listed: list[Row], others: list[Row]) -> Row:
    return {
        "name": listed[0]["name"],
        "listing_in_force": any(entry["in_force"] for entry in listed),
        "other_in_force": any(entry["in_force"] for entry in others),
        "listed_on": listed,
        "also_on": others,
    }


def _urgency(hit: Row) -> tuple[bool, bool]:
    return not hit["listing_in_force"], not hit["other_in_force"]


def _listed(connection: Connection, versions: Versions) -> list[Row]:
    """The `vessel_id` and `imo` of each report in these versions of the BADDIE lists, or later."""
    return [
        report
        for version in versions.baddies
        for report in rows(
            connection,
            """SELECT vessel_id, imo FROM vessel_history WHERE report_id BETWEEN :first AND :last
                AND (until IS NULL OR until > :moment)""",
            first=version["source_id"] * BLOCK,
            last=(version["source_id"] + 1) * BLOCK - 1,
            moment=version["moment"],
        )
    ]
