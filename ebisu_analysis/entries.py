"""An entry is what one source says of one vessel: its reports there, read as `export` does."""

import json
from collections.abc import Iterable

import polars as pl

from ebisu_analysis import hindsight
from ebisu_core.queries.reports import EVIDENCE, periods
from ebisu_core.queries.rows import Row, grouped, pick
from ebisu_core.queries.versions import Versions
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS, PERIOD_FIELDS
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

IN_FORCE, NOT_IN_FORCE, REMOVED, LATER = "in force", "not in force", "removed", "only later"
_STANDING = (IN_FORCE, NOT_IN_FORCE)
_STATES = (*_STANDING, REMOVED, LATER)

_SHOWN = (
    *EVIDENCE,
    "category",
    "vessel_id",
    "report_id",
    "in_force",
    *FIELDS,
    "name_key",
    "extras",
)
_BRIEF = (*EVIDENCE, "vessel_id", "name", "imo", "flag", "call_sign", "state", "in_force")
_MERGED = pl.Schema(
    {"vessel_id": pl.Int64(), "report_id": pl.Int64(), "in_force": pl.Boolean()} | SCHEMA
)


def by_vessel(reports: Iterable[Row], versions: Versions) -> dict[int, Row]:
    """An entry for each vessel: as `versions` have it, or else as it was nearest in time."""
    histories = grouped(reports, "vessel_id")
    chosen = {
        vessel_id: hindsight.overruling(history, versions) or _nearest(history)
        for vessel_id, history in histories.items()
    }
    merged = _merged([report for group in chosen.values() if group[1:] for report in group])
    entries = {}
    for vessel_id, group in chosen.items():
        united = merged.get(vessel_id, {})
        lead = next((r for r in group if r["report_id"] == united.get("report_id")), group[0])
        day = str(versions.day or lead["data_date"])
        entries[vessel_id] = {
            **pick(lead | united, *_SHOWN),
            "state": _state(lead, day),
            "in_force_until": _until([report for report in group if report["in_force"]], day),
            "first_seen": min(report["valid_from"] for report in histories[vessel_id]),
            "last_seen": max(report["last_seen"] for report in histories[vessel_id]),
        }
    return entries


def ordered(entries: Iterable[Row]) -> list[Row]:
    """Those in force first."""
    return sorted(entries, key=lambda e: (_STATES.index(e["state"]), e["source"], e["vessel_id"]))


def brief(entry: Row) -> Row:
    """Who, how it stands, and the evidence."""
    return pick(entry, *_BRIEF, "in_force_until", *PERIOD_FIELDS)


def is_present(entry: Row, versions: Versions) -> bool:
    """Whether its list had it then, as far as can be told: an oldest version may be too young."""
    too_young = versions.by_source[entry["source"]]["is_later"]
    return entry["state"] in _STANDING or (entry["state"] == LATER and too_young)


def _nearest(history: list[Row]) -> list[Row]:
    if standing := [report for report in history if report["stands"]]:
        return standing
    if past := [report for report in history if not report["is_later"]]:
        return grouped(past, "until")[max(report["until"] for report in past)]
    return grouped(history, "since")[min(report["since"] for report in history)]


def _merged(reports: list[Row]) -> dict[int, Row]:
    """For each of these vessels, which report leads, and the periods of them all."""
    if not reports:
        return {}
    columns = {
        name: [r[name] and to_json(r[name]) if name in JSON_FIELDS else r[name] for r in reports]
        for name in _MERGED
    }
    return {
        row["vessel_id"]: {"report_id": row["report_id"]}
        | {name: row[name] and json.loads(row[name]) for name in PERIOD_FIELDS}
        for row in merge_reports(pl.DataFrame(columns, _MERGED)).iter_rows(named=True)
    }


def _state(lead: Row, day: str) -> str:
    if lead["in_force"]:
        return IN_FORCE
    if lead["is_later"] and not any((p["from"] or p["to"] or "9") <= day for p in periods(lead)):
        return LATER
    return NOT_IN_FORCE if lead["stands"] or lead["is_later"] else REMOVED


def _until(in_force: list[Row], day: str) -> str | None:
    """When the last period that has begun ends. None if it is open, or there is none."""
    ends = [p["to"] for report in in_force for p in periods(report) if (p["from"] or "") <= day]
    return None if None in ends else max(ends, default=None)
