"""Decides what is worth an alert, and stores it in the caller's transaction."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session, select

from ebisu_core.config import Alerts, Config
from ebisu_core.contract.results import Result
from ebisu_core.ledger import Ledger
from ebisu_core.queries import changes, status
from ebisu_core.queries.rows import Row
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import Alert, LastRun
from ebisu_core.vessels.risk import RULES

_LISTED = {RULES[rule][1] for rule in ("listed", "relisted")}


def add_batch(ledger: Ledger, alerts: Alerts) -> None:
    """The current batch's risky changes and new listings, and any change to a watched hull."""
    # It brings in Polars, which a run that finds nothing new never needs.
    from ebisu_core.queries.watched import watched_changes

    session, connection = ledger.session, ledger.connection
    batch_id = ledger.records.batches[-1].record_id
    watched = {change["change_id"]: change for change in watched_changes(connection, batch_id)}
    least = None if ledger.row.category == "BADDIE" else alerts.min_risk
    notable = {
        change["change_id"]: change
        for change in changes.logged(connection, batch_id=batch_id, min_risk=least)
        if change["risk_score"] >= alerts.min_risk or _LISTED.intersection(change["risk_reasons"])
    }
    session.add_all(
        Alert(
            source=change["source"],
            kind="change",
            risk_score=change["risk_score"],
            message=_describe(change, watched=change_id in watched),
        )
        for change_id, change in (notable | watched).items()
    )


def add_faults(session: Session, last: LastRun, faults: Iterable[Result]) -> None:
    """Each refused file and each failure once, until the source has run well again."""
    for fault in faults:
        # Some servers put the time in a file's name, so the same cause is the same event too.
        marks = [f"{fault.status} {fault.file}", f"{fault.status}: {fault.message}"]
        if not set(marks).intersection(last.alerted):
            last.alerted = [*last.alerted, *marks]
            session.add(Alert(source=fault.source, kind=fault.status, message=fault.summary))


def add_stale(database: Database, config: Config, names: Iterable[str], now: datetime) -> None:
    """Once for each version that outlives its source's `max_age`."""
    limited = [name for name in names if config.settings(name).max_age]
    with database.reading() as connection:
        found = [row for row in status.health(connection, config, now, limited) if row["stale"]]
        events = {f"{row['source']} stale at batch {row['batch_id']}": row for row in found}
        with Session(connection) as session:
            unsaid = [event for event in events if not _is_stored(session, event)]
    # Most runs end here, and so never wait for another run's transaction.
    for event in unsaid:
        with database.writing("stale sources") as session:
            if not _is_stored(session, event):
                source, message = events[event]["source"], f"stale: {events[event]['staleness']}"
                session.add(Alert(source=source, kind="stale", event=event, message=message))


def _is_stored(session: Session, event: str) -> bool:
    return session.exec(select(Alert.alert_id).where(Alert.event == event)).first() is not None


def _describe(change: Row, *, watched: bool) -> str:
    marks = [
        change["imo"] and f"IMO {change['imo']}",
        change["flag"],
        "watched" if watched else None,
    ]
    vessel = change["name"] or f"vessel {change['vessel_id']}"
    vessel += f" ({', '.join(filter(None, marks))})" if any(marks) else ""
    parts = [f"{change['as_of']} {change['change_type']} {vessel}"]
    if change["risk_score"]:
        parts.append(f"risk {change['risk_score']:g}: {', '.join(change['risk_reasons'])}")
    for name, (old, new) in change["changed_fields"].items():
        is_list = isinstance(old, list) or isinstance(new, list)
        parts.append(f"{name} changed" if is_list else f"{name}: {old or 'none'} → {new or 'none'}")
    return "; ".join(parts)
