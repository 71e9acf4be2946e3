"""The changes that concern the watch list. Alerts are stored with them, in one transaction."""

from sqlalchemy import Connection

from ebisu_core.queries import changes, hulls, reports
from ebisu_core.queries.rows import Row, distinct, rows
from ebisu_core.queries.versions import Versions
from ebisu_core.store.analyst_tables import Watch
from ebisu_core.store.bulk import Model, table_of


def attached(connection: Connection, model: Model, reference: str | None = None) -> list[Row]:
    """The analyst's rows, oldest first, each with the `reference` that its ship has today."""
    found = rows(connection, f"SELECT * FROM {table_of(model).name} ORDER BY 1")
    survivors = hulls.surviving_ids(connection, (r["vessel_id"] for r in found if r["vessel_id"]))
    today = (
        hulls.references(connection, Versions.on(connection), survivors.values())
        if survivors
        else {}
    )
    for row in found:
        vessel_id = survivors.get(row["vessel_id"], 0)
        row["reference"] = row["imo"] or today.get(vessel_id, str(row["vessel_id"]))
    return [row for row in found if reference in (None, row["reference"])]


def watched_ids(connection: Connection) -> list[int]:
    """The `vessel_id`s that the watched ships have, or had, in any source."""
    watches = attached(connection, Watch)
    if not watches:
        return []
    versions = Versions.on(connection)
    ships = hulls.gather(connection, versions, distinct(watches, "reference"))
    found = [report for history in ships.values() for report in history]
    # An entry without an IMO number leaves its hull when it is removed or renamed, which is
    # just when it has to alert. So any that ever bore a watched name and call sign counts.
    borne = {(report["name_key"], report["call_sign"]) for report in found}
    signed = reports.find(connection, versions, "call_sign", distinct(found, "call_sign"))
    found += [r for r in signed if not r["imo"] and (r["name_key"], r["call_sign"]) in borne]
    return distinct(found, "vessel_id")


def watched_changes(connection: Connection, batch_id: int) -> list[Row]:
    """The batch's changes to watched vessels, shaped like `changes.logged`."""
    ids = watched_ids(connection)
    return list(changes.logged(connection, batch_id=batch_id, vessel_ids=ids)) if ids else []
