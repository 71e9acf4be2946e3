"""The change log for a reader: newest first, page by page, and counted over time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis.paging import Page, Paging
from ebisu_core.queries.changes import CitedChange, with_evidence
from ebisu_core.queries.typed import Day, grouped, joined, rows, where
from ebisu_core.slicing import in_parts
from ebisu_core.store.dialects import dialect_of
from ebisu_core.vessels.risk import HIGH

#: The fields that say who a vessel is and how it stands. A short account shows only these.
TELLING = ("name", "imo", "flag", "call_sign", "mmsi", "owner", "operator", "status", "listings")

_PART = 10_000


class _Held(TypedDict):
    batch_id: int
    changes: int


class _Counts(TypedDict):
    new: int
    updated: int
    removed: int
    high_risk: int


class Interval(_Counts):
    period: str
    since: Day
    until: Day


class _Batch(_Counts):
    batch_id: int
    data_date: Day


class _Id(TypedDict):
    change_id: int


@dataclass(frozen=True)
class Filter:
    source: str | None = None
    change_type: str | None = None
    since: date | None = None
    until: date | None = None
    min_risk: float | None = None
    vessel_ids: list[int] | None = None
    batch_id: int | None = None


def newest(connection: Connection, wanted: Filter, paging: Paging) -> Page[CitedChange]:
    """The newest data date first, and within it the riskiest.

    Only the dates that the page falls on are sorted, so it costs the same however long the log is.
    """
    dates = _counted_dates(connection, wanted)
    total = sum(held for _, held in dates)
    size = paging.size or total
    skipped = (paging.page - 1) * size
    ids: list[int] = []
    for batch_ids, held in dates:
        if skipped < held and len(ids) < size:
            ids += _riskiest(connection, wanted, batch_ids, size - len(ids), skipped)
        skipped = max(skipped - held, 0)
    return paging.of(_in_order(connection, ids), total)


def newest_in_parts(connection: Connection, wanted: Filter) -> Iterator[list[CitedChange]]:
    """All the same changes, without holding them all. The first part is empty."""
    yield []
    for batch_ids, held in _counted_dates(connection, wanted):
        for part in in_parts(_riskiest(connection, wanted, batch_ids, held), _PART):
            yield _in_order(connection, part)


def _counted_dates(connection: Connection, wanted: Filter) -> list[tuple[list[int], int]]:
    """For each data date, newest first: the batches with wanted changes, and how many those are."""
    batches = _batches(connection, wanted)
    held = _held(connection, wanted, batches)
    dates = grouped((b for b in reversed(batches) if held[b["batch_id"]]), lambda b: b["data_date"])
    by_date = ([batch["batch_id"] for batch in group] for group in dates.values())
    return [(batch_ids, sum(held[key] for key in batch_ids)) for batch_ids in by_date]


def _held(connection: Connection, wanted: Filter, batches: list[_Batch]) -> Counter[int]:
    """How many wanted changes each batch has. Its own counts answer the usual filters."""
    if wanted.vessel_ids is None and not wanted.min_risk:
        return Counter({b["batch_id"]: _of_type(b, wanted.change_type) for b in batches})
    if wanted.vessel_ids is None and wanted.min_risk == HIGH and not wanted.change_type:
        return Counter({b["batch_id"]: b["high_risk"] for b in batches})
    batch_ids = [b["batch_id"] for b in batches if b["high_risk"] or (wanted.min_risk or 0) < HIGH]
    changes, values = _changes(connection, wanted, batch_ids)
    query = f"SELECT batch_id, count(*) AS changes FROM {changes} GROUP BY batch_id"
    return Counter({r["batch_id"]: r["changes"] for r in rows(connection, _Held, query, **values)})


def _of_type(batch: _Batch, change_type: str | None) -> int:
    counts = {"NEW": batch["new"], "UPDATED": batch["updated"], "REMOVED": batch["removed"]}
    return counts[change_type] if change_type else sum(counts.values())


def _batches(connection: Connection, wanted: Filter) -> list[_Batch]:
    """Oldest first. A source's first batch changes nothing, and is left out.

    So is a list of other things than vessels, unless it is asked for.
    """
    conditions = {
        "previous_batch_id IS NOT NULL": True,
        "rfmo_shortname = :source" if wanted.source else "entity_type = 'vessel'": True,
        "data_date >= :since": wanted.since,
        "data_date <= :until": wanted.until,
        "batch_id = :batch_id": wanted.batch_id,
    }
    return rows(
        connection,
        _Batch,
        f"""SELECT batch_id, data_date, new_count AS new, updated_count AS updated,
            removed_count AS removed, high_risk_count AS high_risk
        FROM intelligence_import_batches {where(conditions)} ORDER BY data_date""",
        source=wanted.source,
        since=str(wanted.since),
        until=str(wanted.until),
        batch_id=wanted.batch_id,
    )


def _riskiest(
    connection: Connection, wanted: Filter, batch_ids: list[int], size: int, skipped: int = 0
) -> list[int]:
    changes, values = _changes(connection, wanted, batch_ids)
    query = f"""SELECT change_id FROM {changes}
        ORDER BY risk_score DESC, change_id LIMIT :size OFFSET :skipped"""
    found = rows(connection, _Id, query, size=size, skipped=skipped, **values)
    return [row["change_id"] for row in found]


def _changes(
    connection: Connection, wanted: Filter, batch_ids: list[int]
) -> tuple[str, dict[str, object]]:
    """SQL, with its values, for the wanted changes of these batches."""
    among_ids = dialect_of(connection).among_ids
    # A few vessels have fewer changes than any batch, and `+ 0` keeps a planner to their index.
    batch = "batch_id" if wanted.vessel_ids is None else "batch_id + 0"
    conditions = {
        "retraction_id IS NULL": True,
        among_ids.format(batch, ":batch_ids"): True,
        among_ids.format("vessel_id", ":vessel_ids"): wanted.vessel_ids,
        "change_type = :change_type": wanted.change_type,
        "risk_score >= :min_risk": wanted.min_risk,
    }
    return f"vessel_changes {where(conditions)}", {
        "batch_ids": joined(batch_ids),
        "vessel_ids": joined(wanted.vessel_ids),
        "change_type": wanted.change_type,
        "min_risk": wanted.min_risk,
    }


def _in_order(connection: Connection, change_ids: list[int]) -> list[CitedChange]:
    details = with_evidence(connection, change_ids)
    return [details[change_id] for change_id in change_ids]


def over_time(connection: Connection, source: str | None = None, most: int = 30) -> list[Interval]:
    """How many changes each data date brought or, past `most` of those, each month or year."""
    batches = _batches(connection, Filter(source))
    dates = [batch["data_date"] for batch in batches]
    length = next((n for n in (10, 7) if len({day[:n] for day in dates}) <= most), 4)
    periods = grouped(batches, lambda batch: batch["data_date"][:length])
    return [
        Interval(
            period=period,
            since=group[0]["data_date"],
            until=group[-1]["data_date"],
            new=sum(batch["new"] for batch in group),
            updated=sum(batch["updated"] for batch in group),
            removed=sum(batch["removed"] for batch in group),
            high_risk=sum(batch["high_risk"] for batch in group),
        )
        for period, group in periods.items()
    ]
