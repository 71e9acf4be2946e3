"""Corrects the answer for a past day with the dates that later versions state.

Versions may be years apart, and a licence or a listing that began or ended between two of them
shows only in the dates that the later one states.
"""

from ebisu_core.queries.reports import Period, Report, periods, stood
from ebisu_core.queries.typed import grouped
from ebisu_core.queries.versions import Versions, is_baddie


def overruling(history: list[Report], versions: Versions) -> list[Report]:
    """Those of a vessel's later reports, if any, that show the day's version to be out of date."""
    version = versions.by_source[history[0]["source"]]
    later = [report for report in history if report["since"] > version["moment"]]
    if not later:
        return []
    if any(report["in_force"] for report in history):
        following = min(report["since"] for report in later)
        return _ended([r for r in history if stood(r, following)], str(versions.day))
    return _begun(later, version["data_date"], str(versions.day))


def _ended(following: list[Report], day: str) -> list[Report]:
    def is_over(report: Report) -> bool:
        return max((period["to"] or day for period in periods(report)), default=day) < day

    return following if all(map(is_over, following)) else []


def _begun(later: list[Report], data_date: str, day: str) -> list[Report]:
    def is_news(report: Report) -> bool:
        # A licence that the day's version left out may have been suspended. A listing, though,
        # is often published long after it began.
        return is_baddie(report) or any(data_date < (p["from"] or "") for p in covering(report))

    def covering(report: Report) -> list[Period]:
        return [p for p in periods(report) if (p["from"] or "") <= day <= (p["to"] or day)]

    valid = grouped((r for r in later if r["is_valid_before"] and is_news(r)), lambda r: r["since"])
    return [{**report, "in_force": True} for report in valid[min(valid)]] if valid else []
