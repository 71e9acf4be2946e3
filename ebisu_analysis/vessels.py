"""Each vessel as its source has it: its reports there, read as `export` reads them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, Literal, TypeVar, cast, get_args

import polars as pl

from ebisu_analysis import past_days
from ebisu_core.queries.reports import Evidence, Period, Report, Stated, periods
from ebisu_core.queries.typed import Day, grouped
from ebisu_core.queries.versions import Categorised, Versions
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.fields import JSON_FIELDS, PERIOD_FIELDS
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

#: In the order in which vessels are shown.
State = Literal["in force", "not in force", "removed", "only later"]
IN_FORCE: Final = "in force"
NOT_IN_FORCE: Final = "not in force"
REMOVED: Final = "removed"
LATER: Final = "only later"

Shape = TypeVar("Shape", bound=Mapping[str, object])


class Vessel(Stated):
    state: State
    #: When its last period ends, if it is in force and that has an end.
    in_force_until: Day | None
    first_seen: Day


class Brief(Evidence, Categorised):
    """Who a vessel is, how it stands, and the evidence. A `Vessel` is one too."""

    vessel_id: int
    name: str | None
    imo: str | None
    flag: str | None
    call_sign: str | None
    state: State
    in_force: bool
    in_force_until: Day | None
    authorizations: list[Period] | None
    listings: list[Period] | None


def each(histories: Sequence[list[Report]], versions: Versions) -> list[Vessel]:
    """A vessel for each history: as `versions` have it, or else as it was nearest in time."""
    chosen = [past_days.overruling(history, versions) or _nearest(history) for history in histories]
    found = []
    for history, group, lead in zip(histories, chosen, _merged(chosen), strict=True):
        day = str(versions.day or lead["data_date"])
        vessel: Vessel = {
            **_only(Stated, lead),
            "state": _state(lead, day),
            "in_force_until": _until([report for report in group if report["in_force"]], day),
            "first_seen": min(report["valid_from"] for report in history),
            "last_seen": max(report["last_seen"] for report in history),
        }
        found.append(vessel)
    return found


def by_vessel(reports: Iterable[Report], versions: Versions) -> dict[int, Vessel]:
    return {vessel["vessel_id"]: vessel for vessel in each(histories(reports), versions)}


def histories(reports: Iterable[Report]) -> list[list[Report]]:
    """The reports of each vessel."""
    return list(grouped(reports, lambda report: report["vessel_id"]).values())


def ordered(vessels: Iterable[Vessel]) -> list[Vessel]:
    """Those in force first."""
    states = get_args(State)
    return sorted(vessels, key=lambda v: (states.index(v["state"]), v["source"], v["vessel_id"]))


def brief(vessel: Vessel) -> Brief:
    return _only(Brief, vessel)


def is_present(vessel: Brief, versions: Versions) -> bool:
    """Whether its list had it then, as far as can be told: an oldest version may be too young."""
    if vessel["state"] == LATER:
        return versions.by_source[vessel["source"]]["is_later"]
    return vessel["state"] != REMOVED


def _only(shape: type[Shape], row: Mapping[str, object]) -> Shape:
    return cast(Shape, {key: row[key] for key in shape.__annotations__})


def _nearest(history: list[Report]) -> list[Report]:
    if standing := [report for report in history if report["stands"]]:
        return standing
    if past := [report for report in history if not report["is_later"]]:
        last = max(report["until"] or 0 for report in past)
        return [report for report in past if report["until"] == last]
    first = min(report["since"] for report in history)
    return [report for report in history if report["since"] == first]


def _merged(groups: list[list[Report]]) -> Iterator[Report]:
    """For each group, the report that leads, with the periods of them all."""
    schema = pl.Schema({"report_id": pl.Int64(), "in_force": pl.Boolean()} | SCHEMA)
    several: list[tuple[int, Mapping[str, object]]] = [
        (place, report) for place, group in enumerate(groups) if group[1:] for report in group
    ]
    merged = {}
    if several:
        columns = {
            name: [
                r[name] and to_json(r[name]) if name in JSON_FIELDS else r[name] for _, r in several
            ]
            for name in schema
        }
        places = pl.Series("vessel_id", [place for place, _ in several])
        frame = merge_reports(pl.DataFrame(columns, schema).with_columns(places))
        merged = frame.select("vessel_id", "report_id", *PERIOD_FIELDS).rows_by_key(
            "vessel_id", unique=True
        )
    for place, group in enumerate(groups):
        if place not in merged:
            yield group[0]
            continue
        report_id, *united = merged[place]
        authorizations, listings = (text and json.loads(text) for text in united)
        lead = next(report for report in group if report["report_id"] == report_id)
        yield {**lead, "authorizations": authorizations, "listings": listings}


def _state(lead: Report, day: str) -> State:
    if lead["in_force"]:
        return IN_FORCE
    if lead["is_later"] and not any((p["from"] or p["to"] or "9") <= day for p in periods(lead)):
        return LATER
    return NOT_IN_FORCE if lead["stands"] or lead["is_later"] else REMOVED


def _until(in_force: list[Report], day: str) -> str | None:
    """When the last period that has begun ends. None if it is open, or there is none."""
    ends = [p["to"] for report in in_force for p in periods(report) if (p["from"] or "") <= day]
    return None if None in ends else max(filter(None, ends), default=None)
