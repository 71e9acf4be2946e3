"""Each vessel as its source has it: its reports there, read as `export` reads them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sys import intern
from typing import Final, Literal, TypedDict, TypeVar, get_args

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import caveats, past_days
from ebisu_analysis.past_days import Answer
from ebisu_analysis.reports import Evidence, Period, Report, Stated, dates, find, is_withdrawn
from ebisu_analysis.versions import Categorised, Checked, Versions, is_baddie
from ebisu_core.queries.typed import Day, distinct, grouped, only
from ebisu_core.store.in_force import NO_END
from ebisu_core.text import count
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.fields import JSON_FIELDS, PERIOD_FIELDS
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

#: In the order in which vessels are shown.
State = Literal["in force", "uncertain", "not in force", "removed", "only later"]
IN_FORCE: Final = "in force"
UNCERTAIN: Final = "uncertain"
NOT_IN_FORCE: Final = "not in force"
REMOVED: Final = "removed"
LATER: Final = "only later"
_STATES = get_args(State)


class _Judged(TypedDict):
    state: State
    #: When its last period ends, if it is in force and that has an end.
    in_force_until: Day | None
    #: An authorisation that was in force on its list's date has run out since.
    has_ended: bool
    #: How long the version that holds it had gone unchanged, today or on the day in question.
    age_days: int | None
    caveats: list[str]


class Vessel(Stated, _Judged):
    first_seen: Day


class Brief(Evidence, Categorised, _Judged):
    """Who a vessel is, how it stands, and the evidence. A `Vessel` is one too."""

    hull_id: str
    vessel_id: int
    name: str | None
    imo: str | None
    flag: str | None
    call_sign: str | None
    in_force: bool
    authorizations: list[Period] | None
    listings: list[Period] | None


Shown = TypeVar("Shown", bound=Brief)


def each(histories: Sequence[list[Report]], versions: Versions) -> list[Vessel]:
    """A vessel for each history: as `versions` have it, or else as it was nearest in time."""
    answers = [past_days.answer(history, versions) for history in histories]
    leads = _merged([answer.reports for answer in answers])
    return [_vessel(*parts, versions) for parts in zip(histories, answers, leads, strict=True)]


def by_vessel(reports: Iterable[Report], versions: Versions) -> dict[int, Vessel]:
    return {vessel["vessel_id"]: vessel for vessel in each(histories(reports), versions)}


def with_ids(connection: Connection, vessel_ids: Iterable[int]) -> dict[int, Vessel]:
    """As the current versions have them."""
    versions = Versions.on(connection)
    return by_vessel(find(connection, versions, "vessel_id", vessel_ids), versions)


def histories(reports: Iterable[Report]) -> list[list[Report]]:
    """The reports of each vessel."""
    return list(grouped(reports, lambda report: report["vessel_id"]).values())


def ordered(vessels: Iterable[Shown]) -> list[Shown]:
    """Those in force first."""
    return sorted(vessels, key=lambda v: (_STATES.index(v["state"]), v["source"], v["vessel_id"]))


def brief(vessel: Vessel) -> Brief:
    return only(Brief, vessel)


def is_present(vessel: Brief, versions: Versions) -> bool:
    """Whether its list had it then, as far as can be told: an oldest version may be too young."""
    if vessel["state"] == LATER:
        return versions.by_source[vessel["source"]]["is_later"]
    return vessel["state"] != REMOVED


def in_words(vessel: Brief) -> str:
    until = vessel["in_force_until"]
    if vessel["has_ended"]:
        return f"ended on {until} unless renewed"
    return f"{vessel['state']} until {until}" if until else vessel["state"]


def dated(row: Brief | Checked) -> str:
    """A list's date and age, to show wherever it vouches for something."""
    age = row["age_days"]
    return row["data_date"] if age is None else f"{row['data_date']}, {count(age, 'day')} old"


def lists_in_words(checked: Iterable[Checked]) -> list[str]:
    return [f"{version['source']} of {dated(version)}" for version in checked]


def caveats_of(vessels: Iterable[Brief]) -> list[str]:
    """Their caveats as sentences, each under the name of its source."""
    return distinct(intern(f"{v['source']}: {said}.") for v in vessels for said in v["caveats"])


def label(reports: list[Report]) -> Report:
    """The report to name a hull by: in force if any is, as most sources have it, and recent."""
    backers = {(r["name_key"], r["flag"], r["source"]) for r in reports if r["in_force"]}
    backing = Counter((name, flag) for name, flag, _ in backers)

    def rank(report: Report) -> tuple[bool, int, bool, str, int]:
        named, backed = report["name"] is not None, backing[report["name_key"], report["flag"]]
        return named, backed, report["in_force"], report["last_seen"], -report["report_id"]

    return max(reports, key=rank)


def _vessel(history: list[Report], answer: Answer, lead: Report, versions: Versions) -> Vessel:
    version = versions.by_source[lead["source"]]
    day = versions.day_of(version)
    in_force = [report for report in answer.reports if report["in_force"]]
    until = max((report["in_force_until"] or NO_END for report in in_force), default=NO_END)
    # A listing stays until its list says otherwise, and a question about a day is not about today.
    holds_today = any(report["in_force_today"] for report in answer.reports if report["stands"])
    may_lapse = not is_baddie(lead) and not versions.day and until < str(versions.today)
    vessel: Vessel = {
        **only(Stated, lead),
        "state": _state(lead, answer, day),
        "in_force_until": None if until == NO_END else until,
        "has_ended": may_lapse and not holds_today,
        "age_days": version["age_days"] if lead["data_date"] == version["data_date"] else None,
        "caveats": [answer.doubt] if answer.doubt else [],
        "first_seen": min(report["valid_from"] for report in history),
        "last_seen": max(report["last_seen"] for report in history),
    }
    if vessel["state"] != REMOVED:
        vessel["caveats"] += caveats.of(lead)
    if vessel["in_force"] and not is_baddie(lead):
        vessel["caveats"] += map(
            intern, caveats.of_age(version, until if vessel["has_ended"] else None)
        )
    return vessel


def _state(lead: Report, answer: Answer, day: str) -> State:
    if lead["in_force"]:
        return IN_FORCE
    if answer.doubt or any(map(_is_in_doubt, answer.reports)):
        return UNCERTAIN
    if lead["is_later"]:
        return NOT_IN_FORCE if any(stated <= day for stated in dates(lead)) else LATER
    return NOT_IN_FORCE if lead["stands"] else REMOVED


def _is_in_doubt(report: Report) -> bool:
    """For a report that is not in force: whether the version that holds it leaves that open."""
    if not report["stands"] or report["is_later"] or is_withdrawn(report):
        return False
    # All that can keep an authorisation that covers the day out of force is an unreadable cell.
    return report["may_cover"] or caveats.is_listed_past_its_end(report)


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
