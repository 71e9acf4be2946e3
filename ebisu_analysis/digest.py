"""What happened in a period, hull by hull and gravest first, for someone who has no Ebisu."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import news, party_leads, vessels
from ebisu_analysis.assessments import Assessment, Assessor
from ebisu_analysis.coverage import Compared, Coverage
from ebisu_analysis.sieve import Sieve
from ebisu_analysis.standing import LEAD, LISTED
from ebisu_analysis.verdicts import Judged
from ebisu_analysis.versions import Checked, is_baddie
from ebisu_core.config import Config
from ebisu_core.queries import changes, hulls
from ebisu_core.queries.changes import Change, CitedChange
from ebisu_core.queries.typed import Day, distinct, grouped, only, rows_for
from ebisu_core.queries.watched import watched_ids
from ebisu_core.slicing import in_parts
from ebisu_core.text import count

#: Gravest first. A hull comes once, under the first that fits it.
_TITLES = (
    _AUTHORISED := "Listed, yet authorised",
    _NEWLY_LISTED := "Newly listed",
    _WATCHED := "On the watch list",
    _STILL_LISTED := "Other news of listed hulls",
    _ALIKE := "Unconfirmed leads",
    _ONCE_LISTED := "Formerly listed, or listing in doubt",
    _RISKY := "New identities and other high risk",
)
#: However many hulls these have, each is named.
NEVER_CUT = _TITLES[:3]
_LESSER = {"NEW": "added", "UPDATED": "updated", "REMOVED": "removed"}


class _Logged(TypedDict):
    as_of: Day
    source: str
    risk_score: float
    file_name: str
    row: int


class Event(_Logged):
    what: str


class Item(Assessment):
    hull_id: str
    imo: str | None
    name: str | None
    flag: str | None
    is_watched: bool
    #: The sources whose listing, and whose authorisation, is in force.
    listed_on: list[str]
    authorised_by: list[str]
    #: Every one of those authorisations has run out since its list's date, unless renewed.
    has_ended: bool
    #: If the verdict is an unconfirmed lead, the gravest.
    lead: str | None
    events: list[Event]


class Section(TypedDict):
    title: str
    hulls: list[Item]


class Digest(TypedDict):
    since: Day
    until: Day | None
    made_on: Day
    #: Of vessels in the period, and those of them that the sections tell.
    change_count: int
    told_count: int
    sections: list[Section]
    compared: list[Compared]
    left_out: list[str]
    checked_against: list[Checked]
    caveats: list[str]


class _Member(TypedDict):
    vessel_id: int
    imo: str
    hull_id: str


def of(connection: Connection, config: Config, since: date, until: date | None = None) -> Digest:
    """Changes go by their data dates. Verdicts and risks are those of the current versions."""
    assessor, watched = Assessor(connection, config), set(watched_ids(connection))
    versions, coverage = assessor.versions, Coverage(connection, since, until)
    compared, sieve = coverage.compared(), Sieve(connection, versions)
    of_vessels = {one["source"] for one in compared}
    logged = changes.logged(connection, since=since, until=until)
    told: dict[str, list[Change]] = {}
    lesser: Counter[str] = Counter()
    for part in in_parts(change for change in logged if change["source"] in of_vessels):
        hull_ids = _hulls_of(connection, part)
        # An arrival may be news by its hull's risk alone, which takes a whole assessment.
        new = {own[0] for c, own in zip(part, hull_ids, strict=True) if c["change_type"] == "NEW"}
        assessed = assessor.of(new | sieve.held({key for own in hull_ids for key in own} - new))
        for change, own in zip(part, hull_ids, strict=True):
            on_list = is_baddie(versions.by_source[change["source"]])
            is_news = news.is_news(change, assessed.get(own[0]), on_baddie_list=on_list)
            concerned = own[:1] if is_news or change["vessel_id"] in watched else []
            concerned += [former for former in own[1:] if news.is_suspect(assessed.get(former))]
            for hull_id in concerned:
                told.setdefault(hull_id, []).append(change)
            lesser[change["change_type"]] += not concerned

    by_title = grouped(_items(assessor, told, watched), lambda titled: titled[0])
    told_count = len({change["change_id"] for own in told.values() for change in own})
    return {
        "since": str(since),
        "until": str(until) if until else None,
        "made_on": str(versions.today),
        "change_count": told_count + lesser.total(),
        "told_count": told_count,
        "sections": [
            {"title": title, "hulls": sorted((item for _, item in by_title[title]), key=_gravity)}
            for title in _TITLES
            if title in by_title
        ],
        "compared": compared,
        "left_out": [*_lesser(lesser), *coverage.gaps()],
        "checked_against": versions.checked_against,
        "caveats": versions.caveats(),
    }


def _hulls_of(connection: Connection, found: list[Change]) -> list[list[str]]:
    """For each change its hull and, if the IMO number changed, that of the former number."""
    query = "SELECT vessel_id, imo, hull_id FROM hull_members WHERE vessel_id IN :keys"
    members = rows_for(connection, _Member, query, (change["vessel_id"] for change in found))
    hull = {(member["vessel_id"], member["imo"] or None): member["hull_id"] for member in members}
    return [
        distinct(
            hull.get((change["vessel_id"], imo))
            for imo in (change["imo"], *change["changed_fields"].get("imo", ()))
        )
        for change in found
    ]


def _items(
    assessor: Assessor, told: dict[str, list[Change]], watched: set[int]
) -> Iterator[tuple[str, Item]]:
    """Each with the title of its section."""
    ids = (change["change_id"] for own in told.values() for change in own)
    cited = changes.with_evidence(assessor.connection, ids)
    for hull_id, hull in assessor.each(told):
        label, standing, own = vessels.label(hull.history), hull.judged.standing, told[hull_id]
        item: Item = {
            "hull_id": hull_id,
            "imo": hull_id if hulls.is_imo(hull_id) else None,
            "name": label["name"],
            "flag": label["flag"],
            **hull.assessment,
            # A reason's facts may quote an owner's cell, which may hold a home address.
            "risk_reasons": [said.partition(":")[0] for said in hull.assessment["risk_reasons"]],
            "is_watched": any(change["vessel_id"] in watched for change in own),
            "listed_on": distinct(v["source"] for v in standing.listings if v["in_force"]),
            "authorised_by": distinct(v["source"] for v in standing.authorised),
            "has_ended": {v["has_ended"] for v in standing.authorised} == {True},
            "lead": _lead(hull.judged) if hull.judged.verdict == LEAD else None,
            "events": [_event(cited[change["change_id"]]) for change in own],
        }
        yield _title(item, own, has_listings=bool(standing.listings)), item


def _lead(judged: Judged) -> str:
    if party_leads.has_alarm(judged.party_leads):
        tie = judged.party_leads[0]
        return f"a party ({', '.join(tie['roles'])}) {tie['reason']}"
    lead = judged.leads[0]
    who = f"{lead['name'] or '(no name)'} ({lead['state']} on {lead['source']})"
    return f"like {who} by {', '.join(lead['matched_on'])}"


def _event(change: CitedChange) -> Event:
    return {**only(_Logged, change), "what": news.in_words(change)}


def _title(item: Item, own: list[Change], *, has_listings: bool) -> str:
    is_listed = item["listed"] == LISTED
    if is_listed and item["authorised_by"]:
        return _AUTHORISED
    if is_listed and any(map(news.is_listing, own)):
        return _NEWLY_LISTED
    if item["is_watched"]:
        return _WATCHED
    if item["listed"] == LEAD:
        return _ALIKE
    if has_listings:
        return _STILL_LISTED if is_listed else _ONCE_LISTED
    return _RISKY


def _gravity(item: Item) -> tuple[bool, float, float, str]:
    """The watched first, then by the gravest change, then by the whole history."""
    gravest = max(event["risk_score"] for event in item["events"])
    return not item["is_watched"], -gravest, -item["risk_score"], item["name"] or ""


def _lesser(counts: Counter[str]) -> Iterator[str]:
    if counts.total():
        kinds = ", ".join(f"{counts[key]:,} {word}" for key, word in _LESSER.items() if counts[key])
        yield (
            f"{count(counts.total(), 'lesser change')} ({kinds}), such as renewals, one more "
            "body's listing of a listed hull, or an unlisted hull's new name, flag or owner alone."
        )
    yield "Hulls that did not change, even if they are listed."
