"""The sources' health in Prometheus's text format."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime

from ebisu_core.cli.output import Row


def _seconds(key: str) -> Callable[[Row], object]:
    return lambda row: row[key] and datetime.fromisoformat(row[key]).replace(tzinfo=UTC).timestamp()


#: Each gauge's name, its meaning, and how a source's row gives it. None leaves a source out.
GAUGES: list[tuple[str, str, str | Callable[[Row], object]]] = [
    ("failing", "1 if its last run had a refusal or a failure.", "failing"),
    ("failures", "Such runs in a row.", "failures"),
    ("stale", "1 if its data is older than its max_age.", "stale"),
    ("data_timestamp_seconds", "The data date of its current batch.", _seconds("data_date")),
    ("last_checked_timestamp_seconds", "Its last attempt.", _seconds("last_checked_at")),
    ("next_run_timestamp_seconds", "When it is due.", _seconds("next_run_at")),
    ("vessels", "Vessels in its current batch.", "vessels"),
    ("rejected_rows", "Rows of its current batch that have no identifier.", "rejected"),
]


def lines(sources: Sequence[Row], alerts_waiting: int) -> Iterator[str]:
    for name, meaning, get in GAUGES:
        yield from _heading(f"ebisu_source_{name}", meaning)
        for row in sources:
            if isinstance(value := row[get] if isinstance(get, str) else get(row), int | float):
                # A name from sources.yaml is letters, digits, _ and -, so it needs no escaping.
                yield f'ebisu_source_{name}{{source="{row["source"]}"}} {int(value)}'
    yield from _heading("ebisu_alerts_waiting", "Alerts that have yet to be delivered.")
    yield f"ebisu_alerts_waiting {alerts_waiting}"


def _heading(name: str, meaning: str) -> tuple[str, str]:
    return f"# HELP {name} {meaning}", f"# TYPE {name} gauge"
