"""Decides what is worth an alert, and stores it in the caller's transaction."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypedDict

from sqlmodel import Session, col, select

from ebisu_core.config import Alerts, Config
from ebisu_core.contract.results import Result
from ebisu_core.ledger import Ledger, losses
from ebisu_core.queries import changes, freshness, status
from ebisu_core.queries.typed import rows_for
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import Alert, LastRun
from ebisu_core.text import count
from ebisu_core.vessels.personal import is_personal
from ebisu_core.vessels.risk import HIGH, RULES

_LISTED = {RULES[rule][1] for rule in ("listed", "relisted", "maybe_listed")}
_DETAILS = {
    *("batch_id", "as_of", "change_id", "change_type", "risk_reasons"),
    *("vessel_id", "name", "imo", "flag"),
}


class _Event(TypedDict):
    event: str


def add_batch(ledger: Ledger, alerts: Alerts) -> None:
    """The current batch's risky changes, listings, heavy losses and changes to watched hulls."""
    # It brings in Polars, which a run that finds nothing new never needs.
    from ebisu_core.queries.hulls import hulls_of
    from ebisu_core.queries.watched import of_parties, watched_changes

    session, connection = ledger.session, ledger.connection
    record = ledger.records.batches[-1]
    batch_id = record.record_id
    watched = {change["change_id"]: change for change in watched_changes(connection, batch_id)}
    least = None if ledger.row.category == "BADDIE" else alerts.min_risk
    notable = {
        change["change_id"]: change
        for change in changes.logged(connection, batch_id=batch_id, min_risk=least)
        if _is_notable(change, alerts.min_risk)
    }
    found, parties = [], of_parties(connection) if watched else {}
    alerted = notable | watched
    hulls = hulls_of(connection, {str(change["vessel_id"]) for change in alerted.values()})
    for change_id, change in alerted.items():
        party = parties.get(change["vessel_id"])
        message = _describe(change, watched=change_id in watched, party=party)
        found.append(alert := _once(change["source"], "change", message, change["vessel_id"]))
        alert.risk_score = change["risk_score"]
        alert.severity = "critical" if _is_notable(change, HIGH) else "warning"
        alert.details = _details(change) | {
            "entity": ledger.row.entity,
            "hull_id": hulls[str(change["vessel_id"])] if ledger.row.entity == "vessel" else None,
            "is_watched": change_id in watched,
        }
    for notice in ledger.records.batch_of(record).notices:
        if notice.startswith(losses.PREFIX):
            found.append(alert := _once(ledger.row.name, "notice", f"{record.data_date} {notice}"))
            alert.details = {"batch_id": batch_id, "as_of": str(record.data_date)}
    session.add_all(_not_stored(session, found))


def add_faults(session: Session, last: LastRun, faults: Iterable[Result]) -> None:
    """Each refused file and each failure once, until the source has run well again."""
    for fault in faults:
        # Some servers put the time in a file's name, so the same cause is the same event too.
        marks = [f"{fault.status} {fault.file}", f"{fault.status}: {fault.message}"]
        if not set(marks).intersection(last.alerted):
            last.alerted = [*last.alerted, *marks]
            alert = Alert(source=fault.source, kind=fault.status, message=fault.summary)
            alert.details = {"file": fault.file}
            session.add(alert)


def add_recovery(session: Session, last: LastRun) -> None:
    """For a source that has just run well, if its faults were alerted."""
    if last.alerted:
        said = f"it runs well again, after {count(last.failures, 'run')} with a fault"
        session.add(_recovered(last.source, "failing", said))


def add_stale(database: Database, config: Config, names: Iterable[str], now: datetime) -> None:
    """Once for each version that stays unchanged for longer than it may, and once when that ends.

    An alert of staleness keeps its `event` until its source has recovered.
    """
    with database.reading() as connection, Session(connection) as session:
        stale = [
            Alert(
                source=row["source"],
                kind="stale",
                event=f"{row['source']} stale since {row['changed_on']}",
                message=f"stale: {row['staleness']}",
                details={key: row[key] for key in ("changed_on", "age_days", "max_age_days")},
            )
            for row in status.health(connection, config, now, names)
            if row["stale"]
        ]
        # Most runs end here, and so never wait for another run's transaction.
        if not (_not_stored(session, stale) or _fresh_again(session, config, now)):
            return
    with database.writing("stale sources") as session:
        for name, said in _fresh_again(session, config, now).items():
            session.add(_recovered(name, "stale", f"it is no longer stale: {said}"))
            for alert in _open_staleness(session):
                if alert.source == name:
                    alert.event = None
        session.add_all(_not_stored(session, stale))


def _open_staleness(session: Session) -> list[Alert]:
    query = select(Alert).where(Alert.kind == "stale", col(Alert.event).is_not(None))
    return list(session.exec(query))


def _fresh_again(session: Session, config: Config, now: datetime) -> dict[str, str]:
    """The age of each source that was alerted as stale, and is not."""
    if not (names := {alert.source for alert in _open_staleness(session)}):
        return {}
    return {
        row["source"]: freshness.age_in_words(row["changed_on"], row["age_days"] or 0)
        for row in status.health(session.connection(), config, now, sorted(names))
        if row["enabled"] and row["changed_on"] and not row["stale"]
    }


def _recovered(source: str, was: str, said: str) -> Alert:
    said, details = f"recovered: {said}", {"was": was}
    return Alert(source=source, kind="recovered", severity="info", message=said, details=details)


def _is_notable(change: changes.Change, min_risk: float) -> bool:
    return change["risk_score"] >= min_risk or not _LISTED.isdisjoint(change["risk_reasons"])


def _details(change: changes.Change) -> dict[str, Any]:
    fields = change["changed_fields"].items()
    return {key: value for key, value in change.items() if key in _DETAILS} | {
        "changed_fields": {name: None if is_personal(name) else both for name, both in fields}
    }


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
