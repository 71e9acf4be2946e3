"""What a reader should know before relying on one source's word for a vessel."""

from collections.abc import Iterator

from ebisu_analysis.reports import Report, is_withdrawn
from ebisu_analysis.versions import Version
from ebisu_core.queries.freshness import age_in_words
from ebisu_core.text import count


def of(report: Report) -> Iterator[str]:
    """Where a report cannot be read, or contradicts itself."""
    listings = report["listings"] or []
    if report["unread_status"]:
        yield f"its status, {report['unread_status']!r}, cannot be read"
    for what, periods in (("listing", listings), ("authorisation", report["authorizations"])):
        for doubt in sorted({period["doubt"] for period in periods or () if "doubt" in period}):
            yield f"the dates of its {what} are in doubt ({doubt})"
    if is_withdrawn(report) and (unended := [one for one in listings if not one["to"]]):
        bodies = ", ".join(filter(None, (listing["body"] for listing in unended)))
        left = f"{count(len(unended), 'listing')} with no end{f' ({bodies})' if bodies else ''}"
        yield f"it is marked as no longer listed, but has {left}"
    if is_listed_past_its_end(report):
        yield "it is marked as listed, but each of its listings has ended"
    start = min((listing["from"] or "" for listing in listings), default="")
    if report["in_force"] and start > report["data_date"]:
        yield f"its listing begins on {start}, after the date of the list"


def of_age(version: Version, ended_on: str | None) -> Iterator[str]:
    """Why a list's word that a vessel is in force may be out of date."""
    if ended_on:
        age = age_in_words(version["changed_on"] or "", version["age_days"] or 0)
        yield f"the authorisation ended on {ended_on} unless renewed, and {age}"
    elif version["staleness"]:
        yield f"the list is stale: {version['staleness']}"


def is_listed_past_its_end(report: Report) -> bool:
    """The list calls it listed, though by the list's own date each of its listings had ended."""
    ends = [listing["to"] for listing in report["listings"] or ()]
    is_over = bool(ends) and all(end and end < report["data_date"] for end in ends)
    return is_over and report["status"] == "active"
