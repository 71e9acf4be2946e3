"""The change log."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from ebisu_core.queries.paging import Page, Paging
from ebisu_core.queries.rows import Row, among, distinct, grouped, rows, stream, where
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import BLOCK

#: The fields that say who a vessel is and how it stands. A short account shows only these.
TELLING = ("name", "imo", "flag", "call_sign", "mmsi", "owner", "operator", "status", "listings")

_KINDS = ["new", "updated", "removed"]
_PART = 10_000

Tally = Callable[[Connection], list[Row]]


def logged(
    connection: Connection,
    *,
    source: str | None = None,
    since: date | None = None,
    min_risk: float | None = None,
    batch_id: int | None = None,
    vessel_ids: list[int] | None = None,
) -> Iterator[Row]:
    """Oldest first."""
    conditions = {
        "source = :source": source,
        "as_of >= :since": since,
        "risk_score >= :min_risk": min_risk,
        "current_batch_id = :batch_id": batch_id,
        dialect_of(connection).among_ids.format("vessel_id", ":vessel_ids"): vessel_ids,
    }
    return stream(
        connection,
        f"""
        SELECT change_id, source, as_of, current_batch_id AS batch_id, change_type, vessel_id,
            name, imo, flag, changed_fields, risk_score, risk_reasons,
            is_returning, is_weak, related_vessel_id
        FROM intelligence_change_log {where(conditions)}
        ORDER BY as_of, source, moment, vessel_id""",
        source=source,
        since=since and str(since),
        min_risk=min_risk,
        batch_id=batch_id,
        vessel_ids=_joined(vessel_ids),
    )


@dataclass(frozen=True)
class Filter:
    source: str | None = None
    change_type: str | None = None
    since: date | None = None
    until: date | None = None
    min_risk: float | None = None
    vessel_ids: list[int] | None = None


def tally(connection: Connection, vessel_ids: list[int] | None = None) -> list[Row]:
    """How many `changes` each batch has of each type and score: all that a filter can ask."""
    conditions = {
        "retraction_id IS NULL": True,
        dialect_of(connection).among_ids.format("vessel_id", ":vessel_ids"): vessel_ids,
    }
    # `+ 0` keeps a planner from walking the index of batches to save itself a sort.
    return rows(
        connection,
        f"""SELECT batch_id + 0 AS batch_id, change_type, risk_score, count(*) AS changes
        FROM vessel_changes {where(conditions)} GROUP BY 1, 2, 3""",
        vessel_ids=_joined(vessel_ids),
    )


def newest(
    connection: Connection, wanted: Filter, paging: Paging, whole_tally: Tally = tally
) -> Page:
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


def newest_in_parts(connection: Connection, wanted: Filter) -> Iterator[list[Row]]:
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
    conditions = {
        "previous_batch_id IS NOT NULL": True,
        "rfmo_shortname = :source": wanted.source,
        "data_date >= :since": wanted.since,
        "data_date <= :until": wanted.until,
    }
    batches = rows(
        connection,
        f"""SELECT batch_id, data_date, new_count, updated_count, removed_count
        FROM intelligence_import_batches {where(conditions)} ORDER BY data_date DESC""",
        source=wanted.source,
        since=str(wanted.since),
        until=str(wanted.until),
    )
    kinds = [wanted.change_type.lower()] if wanted.change_type else _KINDS
    counts: Counter[int] = Counter()
    if wanted.min_risk or wanted.vessel_ids is not None:
        vessel_ids, min_risk = wanted.vessel_ids, wanted.min_risk or 0
        for row in whole_tally(connection) if vessel_ids is None else tally(connection, vessel_ids):
            if row["risk_score"] >= min_risk and row["change_type"].lower() in kinds:
                counts[row["batch_id"]] += row["changes"]
    else:
        counts.update({b["batch_id"]: sum(b[f"{kind}_count"] for kind in kinds) for b in batches})
    dates = grouped((batch for batch in batches if counts[batch["batch_id"]]), "data_date")
    by_date = (distinct(group, "batch_id") for group in dates.values())
    return [(batch_ids, sum(counts[key] for key in batch_ids)) for batch_ids in by_date]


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
    found = stream(
        connection,
        f"""SELECT change_id FROM vessel_changes {where(conditions)}
        ORDER BY risk_score DESC, change_id LIMIT :size OFFSET :skipped""",
        batch_ids=_joined(batch_ids),
        vessel_ids=_joined(wanted.vessel_ids),
        change_type=wanted.change_type,
        min_risk=wanted.min_risk,
        size=size,
        skipped=skipped,
    )
    return distinct(found, "change_id")


def _in_order(connection: Connection, change_ids: list[int]) -> list[Row]:
    details = with_evidence(connection, change_ids)
    return [details[change_id] for change_id in change_ids]


def with_evidence(connection: Connection, change_ids: Iterable[int]) -> dict[int, Row]:
    """These changes, retracted or not, with the file and row of the report that shows each."""
    found = among(
        connection,
        f"""
        SELECT c.change_id, s.name AS source, b.data_date AS as_of, c.batch_id, c.change_type,
            c.vessel_id, f.name, f.imo, f.flag, c.changed_fields, c.risk_score, c.risk_reasons,
            c.is_returning, c.is_weak, c.related_vessel_id, l.file_name, r.row_number AS "row"
        FROM vessel_changes c
        LEFT JOIN source_records b ON b.record_id = c.batch_id
        LEFT JOIN original_sources_vessels s ON s.source_id = c.vessel_id / {BLOCK}
        LEFT JOIN reports r ON r.report_id = coalesce(c.current_report_id, c.previous_report_id)
        LEFT JOIN report_fields f ON f.report_id = r.report_id
        LEFT JOIN source_records came ON came.record_id = r.record_id
        LEFT JOIN data_lineage l ON l.lineage_id = came.lineage_id
        WHERE c.change_id IN :keys""",
        change_ids,
    )
    return {change["change_id"]: change for change in found}


def over_time(connection: Connection, source: str | None = None, most: int = 30) -> list[Row]:
    """How many changes each data date brought, or each month if there are over `most` dates."""
    batches = rows(
        connection,
        f"""
        SELECT data_date, new_count AS new, updated_count AS updated, removed_count AS removed,
            high_risk_count AS high_risk
        FROM intelligence_import_batches
        {where({"previous_batch_id IS NOT NULL": True, "rfmo_shortname = :source": source})}
        ORDER BY data_date""",
        source=source,
    )
    by_month = len(distinct(batches, "data_date")) > most
    dated = (b | {"period": b["data_date"][: 7 if by_month else None]} for b in batches)
    return [
        {"period": period, "since": group[0]["data_date"], "until": group[-1]["data_date"]}
        | {kind: sum(b[kind] for b in group) for kind in (*_KINDS, "high_risk")}
        for period, group in grouped(dated, "period").items()
    ][-most:]


def list_changes(old: list[object], new: list[object]) -> Iterator[tuple[str, object]]:
    """What a changed list lost, under `-`, and what it gained, under `+`."""
    yield from (("-", item) for item in old if item not in new)
    yield from (("+", item) for item in new if item not in old)


def _joined(ids: list[int] | None) -> str:
    return ",".join(map(str, ids or ()))
