"""Which of a vessel's reports answer for a day.

Versions may be years apart. A licence or a listing that began or ended between two of them shows
only in the dates that the later one states, and if it states none, the day is in doubt.
"""

from typing import NamedTuple

from ebisu_analysis.reports import Report, dates, is_withdrawn, stood
from ebisu_analysis.versions import Version, Versions, is_baddie


class Answer(NamedTuple):
    reports: list[Report]
    #: What happened between the two versions around the day, and so perhaps before it.
    doubt: str | None = None


def answer(history: list[Report], versions: Versions) -> Answer:
    """From all the reports of one vessel."""
    nearest = _nearest(history)
    version = versions.by_source[history[0]["source"]]
    if not version["next_moment"]:
        return Answer(nearest)
    day = versions.day_of(version)
    following = [report for report in history if stood(report, version["next_moment"])]
    is_between = version["last_date"] != day
    later = [report for report in history if report["since"] > version["moment"]]

    if any(report["in_force"] for report in nearest):
        if ended := _ended(history, later, day):
            return Answer(ended)
        has_left = is_between and all(is_withdrawn(r) and not r["proven_since"] for r in following)
        return Answer(nearest, f"it left the list {_when(version)}" if has_left else None)
    if begun := _begun(later, version):
        return Answer(begun)

    # Of a vessel that both versions mark as withdrawn, the later one says nothing new.
    was_known = any(report["stands"] and not report["is_later"] for report in nearest)
    arrived = [
        report
        for report in following
        if report["is_later"] and report["may_cover"] and not (was_known and is_withdrawn(report))
    ]
    if not (arrived and is_between):
        return Answer(nearest)
    if all(map(is_withdrawn, arrived)):
        return Answer(arrived, f"it was withdrawn {_when(version)}")
    event = "was listed" if is_baddie(version) else "came into force"
    return Answer(arrived, f"it {event} {_when(version)}")


def _when(version: Version) -> str:
    if version["last_date"]:
        return f"at some time between {version['last_date']} and {version['next_date']}"
    return f"at some time up to {version['next_date']}"


def _nearest(history: list[Report]) -> list[Report]:
    """The reports that stood, or else the last before them, or else the first after."""
    if standing := [report for report in history if report["stands"]]:
        return standing
    if past := [report for report in history if not report["is_later"]]:
        last = max(report["until"] or 0 for report in past)
        return [report for report in past if report["until"] == last]
    return _first(history)


def _first(reports: list[Report]) -> list[Report]:
    since = min((report["since"] for report in reports), default=None)
    return [report for report in reports if report["since"] == since]


def _ended(history: list[Report], later: list[Report], day: str) -> list[Report]:
    """The vessel as it was next reported, if all its periods there were over before the day."""
    if not later:
        return []
    since = min(report["since"] for report in later)
    edited = [report for report in history if stood(report, since)]
    is_over = all(not r["may_cover"] and max(dates(r)) < day for r in edited)
    return edited if is_over else []


def _begun(later: list[Report], version: Version) -> list[Report]:
    """The first later reports whose dates show that they were in force on the day."""
    # A licence that the day's version left out may have been suspended. A listing, though, is
    # often published long after it began.
    after = "" if is_baddie(version) else version["data_date"]
    proven = [report for report in later if (report["proven_since"] or "") > after]
    return [{**report, "in_force": True} for report in _first(proven)]
