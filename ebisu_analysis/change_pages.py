"""The change log for a reader: newest first, page by page, and counted over time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis.paging import Page, Paging
from ebisu_core.queries.changes import CitedChange, with_evidence
from ebisu_core.queries.typed import Day, grouped, joined, rows, where
from ebisu_core.store.dialects import dialect_of

#: The fields that say who a vessel is and how it stands. A short account shows only these.
TELLING = ("name", "imo", "flag", "call_sign", "mmsi", "owner", "operator", "status", "listings")

_PART = 10_000


class Tallied(TypedDict):
    batch_id: int
    change_type: str
    risk_score: float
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


Tally = Callable[[Connection], list[Tallied]]


@dataclass(frozen=True)
class Filter:
    source: str | None = None
    change_type: str | None = None
    since: date | None = None
    until: date | None = None
    min_risk: float | None = None
    vessel_ids: list[int] | None = None
    batch_id: int | None = None


def tally(connection: Connection, vessel_ids: list[int] | None = None) -> list[Tallied]:
    """How many `changes` each batch has of each type and score: all that a filter can ask."""
    conditions = {
        "retraction_id IS NULL": True,
        dialect_of(connection).among_ids.format("vessel_id", ":vessel_ids"): vessel_ids,
    }
    # `+ 0` keeps a planner from walking the index of batches to save itself a sort.
    return rows(
        connection,
        Tallied,
        f"""SELECT batch_id + 0 AS batch_id, change_type, risk_score, count(*) AS changes
        FROM vessel_changes {where(conditions)} GROUP BY 1, 2, 3""",
        vessel_ids=joined(vessel_ids),
    )


def newest(
    connection: Connection, wanted: Filter, paging: Paging, whole_tally: Tally = tally
) -> Page[CitedChange]:
    """The newest data date first, and within it the riskiest.

    Only the dates that the page falls on are sorted, so it costs the same however long the log
    is. A filter on risk needs the `tally` of the whole log, which a caller may have at hand.
    """
    dates = _counted_dates(connection, wanted, whole_tally)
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
    for batch_ids, held in _counted_dates(connection, wanted, tally):
        ids = _riskiest(connection, wanted, batch_ids, held)
        for start in range(0, len(ids), _PART):
            yield _in_order(connection, ids[start : start + _PART])


def _counted_dates(
    connection: Connection, wanted: Filter, whole_tally: Tally
) -> list[tuple[list[int], int]]:
    """For each data date, newest first: the batches with wanted changes, and how many those are."""
    batches = _batches(connection, wanted)
    counts: Counter[tuple[int, str]] = Counter()
    if wanted.min_risk or wanted.vessel_ids is not None:
        vessel_ids, min_risk = wanted.vessel_ids, wanted.min_risk or 0
        for row in whole_tally(connection) if vessel_ids is None else tally(connection, vessel_ids):
            if row["risk_score"] >= min_risk:
                counts[row["batch_id"], row["change_type"]] += row["changes"]
    else:
        for batch in batches:
            counts[batch["batch_id"], "NEW"] = batch["new"]
            counts[batch["batch_id"], "UPDATED"] = batch["updated"]
            counts[batch["batch_id"], "REMOVED"] = batch["removed"]
    held: Counter[int] = Counter()
    for (batch_id, change_type), changes in counts.items():
        if wanted.change_type in (None, change_type):
            held[batch_id] += changes
    dates = grouped((b for b in reversed(batches) if held[b["batch_id"]]), lambda b: b["data_date"])
    by_date = ([batch["batch_id"] for batch in group] for group in dates.values())
    return [(batch_ids, sum(held[key] for key in batch_ids)) for batch_ids in by_date]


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
    found = rows(
        connection,
        _Id,
        f"""SELECT change_id FROM vessel_changes {where(conditions)}
        ORDER BY risk_score DESC, change_id LIMIT :size OFFSET :skipped""",
        batch_ids=joined(batch_ids),
        vessel_ids=joined(wanted.vessel_ids),
        change_type=wanted.change_type,
        min_risk=wanted.min_risk,
        size=size,
        skipped=skipped,
    )
    return [row["change_id"] for row in found]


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
