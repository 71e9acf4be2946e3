"""The sources' health in Prometheus's text format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ebisu_core.queries.status import Health


def _seconds(time: str | None) -> float | None:
    return datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp() if time else None


#: Each gauge's name, its meaning, and how a source's row gives it. None leaves a source out.
GAUGES: list[tuple[str, str, Callable[[Health], float | None]]] = [
    ("failing", "1 if its last run had a refusal or a failure.", lambda row: row["failing"]),
    ("failures", "Such runs in a row.", lambda row: row["failures"]),
    ("stale", "1 if it has gone unchanged for longer than it should.", lambda row: row["stale"]),
    (
        "data_timestamp_seconds",
        "The data date of its current batch.",
        lambda row: _seconds(row["data_date"]),
    ),
    (
        "last_checked_timestamp_seconds",
        "Its last attempt.",
        lambda row: _seconds(row["last_checked_at"]),
    ),
    ("next_run_timestamp_seconds", "When it is due.", lambda row: _seconds(row["next_run_at"])),
    (
        "vessels",
        "Vessels in its current batch.",
        lambda row: row["vessels"] if row["entity"] == "vessel" else None,
    ),
    (
        "rejected_rows",
        "Rows of its current batch that have no identifier.",
        lambda row: row["rejected"],
    ),
]


def lines(sources: Sequence[Health], alerts_waiting: int) -> Iterator[str]:
    for name, meaning, get in GAUGES:
        yield from _heading(f"ebisu_source_{name}", meaning)
        for row in sources:
            if (value := get(row)) is not None:
                # A name from sources.yaml is letters, digits, _ and -, so it needs no escaping.
                yield f'ebisu_source_{name}{{source="{row["source"]}"}} {int(value)}'
    yield from _heading("ebisu_alerts_waiting", "Alerts that have yet to be delivered.")
    yield f"ebisu_alerts_waiting {alerts_waiting}"


def _heading(name: str, meaning: str) -> tuple[str, str]:
    return f"# HELP {name} {meaning}", f"# TYPE {name} gauge"
