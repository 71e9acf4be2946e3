"""Answers for each row of a user's own list: listed, authorised, confirmed, risky?"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import (
    confirmed,
    hull_risk,
    identifying,
    leads,
    parties,
    party_leads,
    reports,
    standing,
    vessels,
)
from ebisu_analysis.fleet_file import FleetFile
from ebisu_analysis.identifying import Match
from ebisu_analysis.leads import Lead
from ebisu_analysis.party_leads import PartyLead
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Standing, Verdict
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Brief
from ebisu_core.queries.confirmations import Confirmation
from ebisu_core.queries.hulls import is_imo
from ebisu_core.vessels.parties import named_in

_BORROWED = "the hull's authorisations are not counted, since the row may be of another hull"


class _OfHull(TypedDict):
    """The part of an answer that is the same for every row of one hull."""

    hull_id: str | None
    reference: str | None
    name: str | None
    flag: str | None
    listed_on: list[Brief]
    authorised: list[Brief]
    also_on: list[Brief]
    confirmation_count: int
    confirmations: list[Confirmation]
    risk_score: float | None
    risk_reasons: list[str]


class Answer(_OfHull):
    row: int
    given: dict[str, str | None]
    match: Match
    imo: str | None
    listed: Verdict
    leads: list[Lead]
    party_leads: list[PartyLead]
    candidates: list[Lead]
    problems: list[str]
    caveats: list[str]


@dataclass(frozen=True)
class _Hull:
    standing: Standing
    answer: _OfHull
    caveats: list[str]


def check(
    connection: Connection, versions: Versions, fleet: FleetFile, weights: Mapping[str, float]
) -> list[Answer]:
    """An answer for each row, in their order."""
    found = identifying.each(connection, versions, [row.given.marks for row in fleet.rows])
    histories = reports.of_hulls(connection, versions, {f.hull_id for f in found if f.hull_id})
    by_party = party_leads.of_hulls(connection, versions, parties.of_hulls(connection, histories))
    given = (p.key for row in fleet.rows for cell in row.given.marks.owners for p in named_in(cell))
    listings = party_leads.Listings(connection, versions, given)
    # Risk is of today, whatever day was asked for.
    today = _party_leads_today(connection, histories) if versions.day else by_party
    hulls = _hulls(connection, versions, histories, weights, today)
    alike = leads.cited(connection, versions, [f.leads for f in found], lambda h: h.listings)
    candidates = leads.cited(connection, versions, [f.candidates for f in found], leads.registered)
    caveats = versions.caveats() + fleet.caveats()

    answers = []
    for row, one, own_leads, guesses in zip(fleet.rows, found, alike, candidates, strict=True):
        hull, imo = hulls[one.hull_id], row.given.marks.imo
        is_checked = bool(imo or one.hull_id) and row.given.is_readable
        through = listings.of_cells(row.given.marks.owners, one.hull_id)
        through += by_party.get(one.hull_id or "", [])
        has_leads = bool(own_leads) or party_leads.has_alarm(through)
        answer: Answer = {
            "row": row.number,
            "given": row.cells,
            "match": one.match,
            "listed": hull.standing.verdict(has_leads=has_leads, is_identified=is_checked),
            "imo": one.hull_id if one.hull_id and is_imo(one.hull_id) else imo,
            **hull.answer,
            "leads": own_leads,
            "party_leads": through,
            "candidates": guesses,
            "problems": row.given.problems + one.problems,
            "caveats": hull.caveats + caveats,
        }
        if one.is_borrowed and answer["authorised"]:
            answer["also_on"] = answer["authorised"] + answer["also_on"]
            answer["authorised"] = []
            answer["problems"].append(_BORROWED)
        answers.append(answer)
    return answers


def _party_leads_today(
    connection: Connection, hull_ids: Collection[str]
) -> dict[str, list[PartyLead]]:
    versions = Versions.on(connection)
    named = parties.of_hulls(connection, reports.of_hulls(connection, versions, hull_ids))
    return party_leads.of_hulls(connection, versions, named)


def _hulls(
    connection: Connection,
    versions: Versions,
    histories: Mapping[str, list[Report]],
    weights: Mapping[str, float],
    by_party: Mapping[str, list[PartyLead]],
) -> dict[str | None, _Hull]:
    """What is known of each hull, and under None the little that is said of no hull."""
    confirmations = confirmed.of_hulls(connection, histories)
    risks = hull_risk.of_each(connection, histories, weights, by_party)
    every: dict[str | None, list[Report]] = {None: []}
    every.update(histories.items())
    hulls = {}
    for hull_id, own in standing.of_each(every, versions).items():
        label = vessels.label(histories[hull_id]) if hull_id else None
        identities, risk = confirmations.get(hull_id or "", []), risks.get(hull_id or "")
        answer: _OfHull = {
            "hull_id": hull_id,
            "reference": hull_id,
            "name": label["name"] if label else None,
            "flag": label["flag"] if label else None,
            "listed_on": list(map(vessels.brief, own.listings)),
            "authorised": list(map(vessels.brief, own.authorised)),
            "also_on": list(map(vessels.brief, own.others)),
            "confirmation_count": identities[0]["confirmation_count"] if identities else 0,
            "confirmations": identities,
            "risk_score": risk["risk_score"] if risk else None,
            "risk_reasons": risk["risk_reasons"] if risk else [],
        }
        hulls[hull_id] = _Hull(own, answer, own.caveats)
    return hulls
