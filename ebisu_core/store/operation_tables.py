"""The tables behind scheduling, downloads and alerts.

They name a source instead of pointing at it: one whose plugin never loaded has no row of its own.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Double
from sqlmodel import Field

from ebisu_core.store.columns import TEXT, TIME, Stored, now, partial_index, typed


class LastRun(Stored, table=True):
    """How a source's last run went, which decides when its next one is due."""

    __tablename__ = "last_runs"

    source: str = typed(TEXT, primary_key=True)
    #: When it last looked for files. Importing a file by name does not count.
    started_at: datetime | None = typed(TIME, default=None)
    finished_at: datetime = typed(TIME, default_factory=now)
    #: Runs in a row that had a refusal or a failure, and what went wrong in the last.
    failures: int = 0
    fault: str | None = typed(TEXT, default=None)
    #: Its server asked to be left alone until then.
    resume_at: datetime | None = typed(TIME, default=None)
    #: What has been alerted since the source last ran well.
    alerted: list[str] = typed(JSON, default_factory=list)
    #: A file given by name was refused, and no good one has come since.
    awaits_file: bool | None = None


class DownloadTag(Stored, table=True):
    """What a server called a file that is safely stored."""

    __tablename__ = "download_tags"

    source: str = typed(TEXT, primary_key=True)
    url_hash: str = typed(TEXT, primary_key=True)
    etag: str | None = typed(TEXT)
    last_modified: str | None = typed(TEXT)
    file_hash: str = typed(TEXT)


class Alert(Stored, table=True):
    __tablename__ = "alerts"
    __table_args__ = (partial_index("ix_alerts_waiting", "alert_id", "delivered_at IS NULL"),)

    alert_id: int = Field(default=None, primary_key=True)
    source: str = typed(TEXT)
    #: `change`, `notice`, `refused`, `failed`, `stale` or `recovered`.
    kind: str = typed(TEXT)
    #: `critical`, `warning` or `info`. An alert that 0.1.0 stored has none, and no details.
    severity: str | None = typed(TEXT, default="warning")
    #: What a webhook gets beside the message, such as the hull.
    details: dict[str, Any] | None = typed(JSON, default_factory=dict)
    #: Names an event that every later run would find again.
    event: str | None = typed(TEXT, default=None, unique=True)
    risk_score: float | None = typed(Double, default=None)
    message: str = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)
    #: A hash of each address that has it, so that one which is down repeats nothing at the others.
    sent_to: list[str] = typed(JSON, default_factory=list)
    delivered_at: datetime | None = typed(TIME, default=None)
    delivery_error: str | None = typed(TEXT, default=None)
