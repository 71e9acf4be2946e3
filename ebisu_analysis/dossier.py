"""All that is known of one hull, source by source and never merged."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from ebisu_analysis import (
    change_pages,
    confirmed,
    conflicts,
    hull_risk,
    leads,
    notebook,
    parties,
    party_leads,
    reports,
    standing,
    timeline,
    verdicts,
    vessels,
)
from ebisu_analysis.hull_risk import Risk
from ebisu_analysis.matcher import Listed
from ebisu_analysis.paging import Paging
from ebisu_analysis.reports import Evidence, Period, Report
from ebisu_analysis.versions import Checked, Versions
from ebisu_analysis.vessels import Vessel
from ebisu_core.config import Config
from ebisu_core.queries import hulls
from ebisu_core.queries.changes import CitedChange
from ebisu_core.queries.confirmations import Confirmation
from ebisu_core.queries.hulls import Link
from ebisu_core.queries.typed import Day, grouped
from ebisu_core.vessels.comparison import same_name
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS
from ebisu_core.vessels.personal import WITHHELD, is_personal

MOST_CHANGES = 50

#: What is shown of each vessel side by side, and its label.
SIDE_BY_SIDE = {
    name: name.replace("_", " ")
    for name in (*FIELDS, "first_seen", "last_seen")
    if name not in PERIOD_FIELDS
} | {"imo": "IMO", "mmsi": "MMSI", "length_m": "length (m)", "engine_power_kw": "power (kW)"}


class Member(Vessel):
    #: Why this vessel is of this hull.
    belongs_by: list[str]
    #: The fields in which it departs from the report that the hull is named by.
    differing: list[str]


class CitedPeriod(Period, Evidence):
    is_current: bool
    #: These two are of the report that states it.
    status: str | None
    in_force: bool


class Dossier(Risk, notebook.Written):
    hull_id: str
    reference: str
    imo: str | None
    name: str | None
    flag: str | None
    call_sign: str | None
    first_seen: Day
    last_seen: Day
    listed: standing.Verdict
    checked_against: list[Checked]
    entries: list[Member]
    confirmations: list[Confirmation]
    authorizations: list[CitedPeriod]
    listings: list[CitedPeriod]
    timeline: list[timeline.Stretch]
    changes: list[CitedChange]
    change_count: int
    conflicts: list[conflicts.Described]
    leads: list[leads.Lead]
    parties: list[parties.Named]
    party_leads: list[party_leads.PartyLead]
    caveats: list[str]


def of(
    connection: Connection,
    given: str,
    config: Config,
    listed: Listed | None = None,
    *,
    most_changes: int | None = MOST_CHANGES,
) -> Dossier | None:
    """The dossier for an IMO number or a `vessel_id`. None if no version has ever had it."""
    if not (hulls.is_imo(given) or hulls.is_vessel_id(given)):
        return None
    versions = Versions.on(connection, config=config)
    hull_id = hulls.hull_of(connection, given)
    histories = reports.of_hulls(connection, versions, [hull_id])
    if not (found := histories[hull_id]):
        return None
    judged = verdicts.judge(connection, versions, histories, listed)[hull_id]
    hull, label = judged.standing, vessels.label(found)
    risks = hull_risk.of_each(connection, histories, config.risk, {hull_id: judged.party_leads})
    links = defaultdict(list)
    for link in hulls.links(connection, hull_id):
        for side in {str(link["vessel_id"]), link["other"]}:
            links[side].append(link)
    sources = {vessel["vessel_id"]: vessel["source"] for vessel in hull.vessels}
    own = change_pages.Filter(vessel_ids=list(sources))
    logged = change_pages.newest(connection, own, Paging(size=most_changes))
    return {
        "hull_id": hull_id,
        "reference": hull_id,
        "imo": hull_id if hulls.is_imo(hull_id) else None,
        "name": label["name"],
        "flag": label["flag"],
        "call_sign": label["call_sign"],
        "first_seen": min(vessel["first_seen"] for vessel in hull.vessels),
        "last_seen": max(vessel["last_seen"] for vessel in hull.vessels),
        "listed": judged.verdict,
        "checked_against": versions.checked_against,
        **risks[hull_id],
        "entries": [
            {
                **vessel,
                "belongs_by": _belongs_by(
                    vessel["vessel_id"], links[str(vessel["vessel_id"])], sources
                ),
                "differing": list(_differing(vessel, label)),
            }
            for vessel in hull.vessels
        ],
        "confirmations": confirmed.of_hulls(connection, histories)[hull_id],
        "authorizations": _cited([(r, p) for r in found for p in r["authorizations"] or ()]),
        "listings": _cited([(r, p) for r in found for p in r["listings"] or ()]),
        "timeline": timeline.of(found),
        "changes": logged.items,
        "change_count": logged.total,
        "conflicts": conflicts.of_hull(connection, hull_id),
        "leads": judged.leads,
        "parties": judged.parties,
        "party_leads": judged.party_leads,
        **notebook.written(connection, hull_id).get(hull_id, notebook.BLANK),
        "caveats": hull.caveats + versions.caveats(),
    }


def without_persons(hull: Dossier) -> Dossier:
    """For a file that is handed on."""

    def withheld(member: Member) -> Member:
        extras = (member["extras"] or {}).items()
        return {**member, "extras": {k: WITHHELD if is_personal(k) else v for k, v in extras}}

    return {**hull, "entries": list(map(withheld, hull["entries"]))}


def _belongs_by(vessel_id: int, own: list[Link], sources: dict[int, str]) -> list[str]:
    """Its rulings and its IMO number or, if it has neither, the best evidence."""
    certain = [reason for link in own if link["basis"] != "evidence" for reason in link["reasons"]]
    if certain or not own:
        return certain
    [other] = {own[0]["vessel_id"], int(own[0]["other"])} - {vessel_id}
    return [f"like {sources[other]}'s vessel {other}: {', '.join(own[0]['reasons'])}"]


def _differing(vessel: Vessel, label: Report) -> Iterator[str]:
    if vessel["name"] and label["name"]:
        spelt = (vessel["name"], vessel["name_key"] or ""), (label["name"], label["name_key"] or "")
        if not same_name(*spelt):
            yield "name"
    if vessel["flag"] and label["flag"] not in (None, vessel["flag"]):
        yield "flag"
    if vessel["call_sign"] and label["call_sign"] not in (None, vessel["call_sign"]):
        yield "call_sign"


def _cited(stated: list[tuple[Report, Period]]) -> list[CitedPeriod]:
    """Each period that a source has stated, with the last report to state it. Latest first."""
    stated.sort(key=lambda pair: (pair[0]["is_current"], pair[0]["since"], pair[0]["in_force"]))
    same = grouped(stated, lambda pair: (pair[0]["source"], *pair[1].items()))
    periods: list[CitedPeriod] = [
        {
            **period,
            **reports.evidence(r),
            "is_current": r["is_current"],
            "status": r["status"],
            "in_force": r["in_force"],
        }
        for *_, (r, period) in same.values()
    ]
    return sorted(periods, key=lambda p: (p["is_current"], p["to"] or "9999"), reverse=True)
