"""The watch list, and the changes that concern it."""

from sqlalchemy import Connection

from ebisu_core.analysis import changes, hulls, notes, reports
from ebisu_core.analysis.rows import Row, distinct
from ebisu_core.analysis.versions import Versions
from ebisu_core.errors import ConfigError
from ebisu_core.store.analyst_tables import Watch


def watch(connection: Connection, reference: str, reason: str | None = None) -> None:
    """Watching a ship again changes at most its reason."""
    held = notes.attached(connection, Watch, reference)
    if reason or not held:
        notes.detach(connection, Watch, distinct(held, "watch_id"))
        notes.attach(connection, Watch, reference, reason=reason)


def unwatch(connection: Connection, reference: str) -> None:
    held = notes.attached(connection, Watch, reference)
    if not notes.detach(connection, Watch, distinct(held, "watch_id")):
        raise ConfigError(f"{reference} is not on the watch list. See `ebisu watch`.")


def watched_ids(connection: Connection) -> list[int]:
    """The `vessel_id`s that the watched ships have, or had, in any source."""
    watches = notes.attached(connection, Watch)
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
