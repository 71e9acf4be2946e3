"""Decides what is worth an alert, and stores it in the caller's transaction."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict

from sqlmodel import Session

from ebisu_core.config import Alerts, Config
from ebisu_core.contract.results import Result
from ebisu_core.ledger import Ledger, losses
from ebisu_core.queries import changes, status
from ebisu_core.queries.typed import rows_for
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import Alert, LastRun
from ebisu_core.vessels.personal import is_personal
from ebisu_core.vessels.risk import RULES

_LISTED = {RULES[rule][1] for rule in ("listed", "relisted", "maybe_listed")}


class _Event(TypedDict):
    event: str


def add_batch(ledger: Ledger, alerts: Alerts) -> None:
    """The current batch's risky changes, listings, heavy losses and changes to watched hulls."""
    # It brings in Polars, which a run that finds nothing new never needs.
    from ebisu_core.queries.watched import of_parties, watched_changes

    session, connection = ledger.session, ledger.connection
    record = ledger.records.batches[-1]
    batch_id = record.record_id
    watched = {change["change_id"]: change for change in watched_changes(connection, batch_id)}
    least = None if ledger.row.category == "BADDIE" else alerts.min_risk
    notable = {
        change["change_id"]: change
        for change in changes.logged(connection, batch_id=batch_id, min_risk=least)
        if change["risk_score"] >= alerts.min_risk or _LISTED.intersection(change["risk_reasons"])
    }
    found, parties = [], of_parties(connection) if watched else {}
    for change_id, change in (notable | watched).items():
        party = parties.get(change["vessel_id"])
        message = _describe(change, watched=change_id in watched, party=party)
        found.append(_once(change["source"], "change", message, change["vessel_id"]))
        found[-1].risk_score = change["risk_score"]
    for notice in ledger.records.batch_of(record).notices:
        if notice.startswith(losses.PREFIX):
            found.append(_once(ledger.row.name, "notice", f"{record.data_date} {notice}"))
    session.add_all(_not_stored(session, found))


def add_faults(session: Session, last: LastRun, faults: Iterable[Result]) -> None:
    """Each refused file and each failure once, until the source has run well again."""
    for fault in faults:
        # Some servers put the time in a file's name, so the same cause is the same event too.
        marks = [f"{fault.status} {fault.file}", f"{fault.status}: {fault.message}"]
        if not set(marks).intersection(last.alerted):
            last.alerted = [*last.alerted, *marks]
            session.add(Alert(source=fault.source, kind=fault.status, message=fault.summary))


def add_stale(database: Database, config: Config, names: Iterable[str], now: datetime) -> None:
    """Once for each version that stays unchanged for longer than its source may."""
    with database.reading() as connection, Session(connection) as session:
        stale = [
            Alert(
                source=row["source"],
                kind="stale",
                event=f"{row['source']} stale since {row['changed_on']}",
                message=f"stale: {row['staleness']}",
            )
            for row in status.health(connection, config, now, names)
            if row["stale"]
        ]
        unsaid = _not_stored(session, stale)
    # Most runs end here, and so never wait for another run's transaction.
    if unsaid:
        with database.writing("stale sources") as session:
            session.add_all(_not_stored(session, unsaid))


def _once(source: str, kind: str, message: str, vessel_id: int | None = None) -> Alert:
    """An alert that a later file of the same date, such as a correction, does not repeat."""
    event = hashlib.sha256(f"{source} {vessel_id} {message}".encode()).hexdigest()
    return Alert(source=source, kind=kind, message=message, event=event)


def _not_stored(session: Session, alerts: list[Alert]) -> list[Alert]:
    query = "SELECT event FROM alerts WHERE event IN :keys"
    found = rows_for(session.connection(), _Event, query, (alert.event for alert in alerts))
    stored = {row["event"] for row in found}
    return [alert for alert in alerts if alert.event not in stored]


def _describe(change: changes.Change, *, watched: bool, party: str | None) -> str:
    marks = [
        change["imo"] and f"IMO {change['imo']}",
        change["flag"],
        f"watched party {party}" if party else "watched" if watched else None,
    ]
    vessel = change["name"] or f"vessel {change['vessel_id']}"
    vessel += f" ({', '.join(filter(None, marks))})" if any(marks) else ""
    parts = [f"{change['as_of']} {change['change_type']} {vessel}"]
    if change["risk_score"]:
        parts.append(f"risk {change['risk_score']:g}: {', '.join(change['risk_reasons'])}")
    for name, (old, new) in change["changed_fields"].items():
        if is_personal(name) or isinstance(old, list) or isinstance(new, list):
            parts.append(f"{name} changed")
        else:
            parts.append(f"{name}: {old or 'none'} → {new or 'none'}")
    return "; ".join(parts)
