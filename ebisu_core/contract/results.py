"""What a run reports."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

Status = Literal["imported", "unchanged", "refused", "failed", "skipped"]


@dataclass
class Result:
    """What became of one file, or of a source that had none."""

    source: str
    status: Status
    message: str = ""
    file: str | None = None
    batch_id: int | None = None
    as_of: date | None = None
    #: Rows read: reports, rejected or not, and the rows that are not vessels.
    rows: int = 0
    rejected: int = 0
    not_vessels: int = 0
    new: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    #: Unchanged vessels whose cells differ all the same, in spelling or in an untracked column.
    raw_changed: int = 0
    problems: int = 0
    high_risk: int = 0
    #: Things to know about this batch, such as a column that came or went.
    notices: list[str] = field(default_factory=list)
    #: What a dry run would have stored.
    preview: dict[str, Any] | None = None
    #: What the counts count.
    entity: str = "vessel"

    @property
    def summary(self) -> str:
        """`refused list.csv: the file has no rows`."""
        return f"{' '.join(filter(None, [self.status, self.file]))}: {self.message}"

    @property
    def ok(self) -> bool:
        return self.status not in ("refused", "failed")
