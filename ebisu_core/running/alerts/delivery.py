"""Sends the waiting alerts through Apprise, as one digest for each address."""

import hashlib
import logging
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlmodel import Session, col, select

from ebisu_core.config import Alerts, expand, redact
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.queries.typed import as_time
from ebisu_core.store.claims import claim
from ebisu_core.store.columns import now
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import Alert
from ebisu_core.text import count

log = logging.getLogger("ebisu")

_MOST_LINES = 100
_LONGEST_LINE = 400
_SECONDS = 60
#: A receiver rejects a body that is too large for it, and would go on doing so.
_MOST_RECORDS = 1000
#: The gravest first, each with the type that Apprise shows as a colour, an icon or a priority.
_TYPES = {"critical": "failure", "warning": "warning", "info": "success"}


class Delivery(NamedTuple):
    """How a message to one address went. It is named by its place, since it is a secret."""

    address: str
    error: str | None


class _Digest(NamedTuple):
    title: str
    lines: list[str]
    alerts: Sequence[Alert] = ()

    @property
    def severity(self) -> str:
        return min(map(_severity, self.alerts), key=list(_TYPES).index, default="info")

    def body(self, room: int) -> str:
        """A service rejects a message that is too long for it, and would go on doing so."""
        for shown in range(min(len(self.lines), _MOST_LINES), 0, -1):
            more = len(self.lines) - shown
            rest = [f"And {more:,} more: see `ebisu status` and `ebisu changes`."] if more else []
            if len(body := "\n".join(self.lines[:shown] + rest)) <= room:
                break
        return body[:room]

    def fields(self) -> dict[str, Any]:
        records = [_record(alert) for alert in self.alerts[:_MOST_RECORDS]]
        return {"severity": self.severity, "count": len(self.alerts), "alerts": records}


def deliver(database: Database, alerts: Alerts) -> None:
    """Sends what each address lacks. Whatever does not arrive waits for the next call."""
    if not _waiting(database):
        return
    with claim(database, "the alerts", wait=True):
        waiting = _waiting(database)
        keys = [hashlib.sha256(url.encode()).hexdigest()[:12] for url in alerts.urls]
        for place, key in enumerate(keys):
            if not (unsent := [alert for alert in waiting if key not in alert.sent_to]):
                continue
            sent = _send(alerts, place, _Digest(_title(unsent), [*map(_line, unsent)], unsent))
            if sent.error:
                log.warning("%s not sent to %s: %s", count(len(unsent), "alert"), *sent)
            else:
                log.info("%s sent to %s", count(len(unsent), "alert"), sent.address)
            with database.writing() as session:
                session.add_all(unsent)
                for alert in unsent:
                    if sent.error:
                        alert.delivery_error = f"{sent.address}: {sent.error}"
                    else:
                        alert.sent_to = [*alert.sent_to, key]
        with database.writing() as session:
            for alert in (alert for alert in waiting if set(keys) <= set(alert.sent_to)):
                alert.delivered_at, alert.delivery_error = now(), None
                session.add(alert)


def send_test(alerts: Alerts) -> list[Delivery]:
    digest = _Digest("Ebisu: a test alert", ["Alerts from Ebisu reach this address."])
    return [_send(alerts, place, digest) for place in range(len(alerts.urls))]


def _waiting(database: Database) -> list[Alert]:
    with database.reading() as connection, Session(connection) as session:
        found = session.exec(select(Alert).where(col(Alert.delivered_at).is_(None)))
        return sorted(found, key=_place)


def _place(alert: Alert) -> tuple[float, ...]:
    """News of sources first, as it happened; then the gravest changes, since a digest is cut."""
    if alert.kind != "change":
        return (0, alert.alert_id)
    return (1, list(_TYPES).index(_severity(alert)), -(alert.risk_score or 0), alert.alert_id)


def _title(alerts: Sequence[Alert]) -> str:
    changes = sum(alert.kind == "change" for alert in alerts)
    troubled = len({a.source for a in alerts if a.kind not in ("change", "recovered")})
    recovered = len({alert.source for alert in alerts if alert.kind == "recovered"})
    parts = [
        f"{count(troubled, 'source needs', 'sources need')} attention" if troubled else "",
        f"{count(recovered, 'source has', 'sources have')} recovered" if recovered else "",
        f"{count(changes, 'change')} to look at" if changes else "",
    ]
    return f"Ebisu: {', '.join(filter(None, parts))}"


def _line(alert: Alert) -> str:
    """Registry text can neither start a line of its own nor, as @everyone, page a whole chat."""
    text = f"{alert.source}: {alert.message}".replace("@", "@\N{ZERO WIDTH SPACE}")
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+", " ", text)
    return text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 1]}…"


def _record(alert: Alert) -> dict[str, Any]:
    return {
        **alert.model_dump(include={"alert_id", "kind", "source", "message", "risk_score"}),
        "severity": _severity(alert),
        "created_at": as_time(alert.created_at),
        **(alert.details or {}),
    }


def _severity(alert: Alert) -> str:
    return alert.severity or "warning"


def _send(alerts: Alerts, place: int, digest: _Digest) -> Delivery:
    address = f"alerts.urls.{place}"
    try:
        _notify(expand(alerts.urls[place]), digest)
    except EbisuError as error:
        return Delivery(address, str(error))
    return Delivery(address, None)


def _notify(url: str, digest: _Digest) -> None:
    try:
        import apprise
        from apprise.plugins.custom_json import NotifyJSON
    except ImportError:
        raise ConfigError("alerts need Apprise: pip install apprise") from None
    # Apprise and the library under it log addresses, and the tokens in them.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).propagate = False
    if not (service := apprise.Apprise.instantiate(url)):
        raise ConfigError("Apprise does not know this kind of address, or a part of it is wrong")
    # Declared as text, it is escaped for a service that reads HTML or Markdown, which takes room.
    body = digest.body(service.body_maxlen * 3 // 4)
    if isinstance(service, NotifyJSON):
        # These are the `:key=value` of its address, which win.
        service.payload_extras = digest.fields() | service.payload_extras
    sender = apprise.Apprise(service)
    kind = apprise.NotifyType(_TYPES[digest.severity] if digest.alerts else "info")
    with sender.notify(body, digest.title, kind, body_format="text", timeout=_SECONDS) as result:
        if not result:
            said = " ".join(entry.message for entry in result.logs()) or "it gave no answer"
            for part in re.findall(r"[\w-]{6,}", url.partition("://")[2]):
                said = said.replace(part, "***")
            raise EbisuError(redact(said))
