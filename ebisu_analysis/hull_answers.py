"""The part of an answer that is the same for every row of one hull."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import confirmed, hull_risk, parties, standing, vessels
from ebisu_analysis.archive import Archive
from ebisu_analysis.hull_risk import Risk
from ebisu_analysis.party_leads import Listings, PartyLead
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Standing
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Brief, Vessel
from ebisu_core.queries.confirmations import Confirmation
from ebisu_core.queries.typed import grouped

#: A list that has a placeholder for an IMO number makes one hull of thousands of vessels. An answer
#: cites this many of each list in each way, and twice as many confirmations and party leads.
MOST = 5


class OfHull(TypedDict):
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


@dataclass(frozen=True)
class Hull:
    answer: OfHull
    party_leads: list[PartyLead]
    caveats: list[str]
    #: What the answer leaves out, in words.
    left_out: list[str]


class Hulls:
    def __init__(
        self, connection: Connection, versions: Versions, weights: Mapping[str, float]
    ) -> None:
        self.listings = Listings(connection, versions)
        #: The little that is said of no hull.
        self.none = _hull(None, Standing([], versions), [], None, [])
        self._weights = weights
        # Risk is of today, whatever day was asked for.
        self._today = Versions.on(connection) if versions.day else versions
        self._listings_today = Listings(connection, self._today)

    def each(self, archive: Archive, hull_ids: Iterable[str]) -> Iterator[tuple[str, Hull]]:
        connection = archive.connection
        for histories in archive.in_parts(hull_ids):
            by_party = at_present = self.listings.of_hulls(parties.of_hulls(connection, histories))
            if archive.versions.day:
                # The day decides how a lead stands, and not whether there is one.
                tied = Archive(connection, self._today).reports(
                    [h for h in by_party if by_party[h]]
                )
                at_present = by_party | self._listings_today.of_hulls(
                    parties.of_hulls(connection, tied)
                )
            risks = hull_risk.of_each(connection, histories, self._weights, at_present)
            confirmations = confirmed.of_hulls(connection, histories)
            for key, own in standing.of_each(histories, archive.versions).items():
                label = vessels.label(histories[key])
                yield key, _hull(label, own, confirmations[key], risks[key], by_party[key])


def _hull(
    label: Report | None,
    own: Standing,
    identities: list[Confirmation],
    risk: Risk | None,
    by_party: list[PartyLead],
) -> Hull:
    hull_id = label["hull_id"] if label else None
    answer: OfHull = {
        "hull_id": hull_id,
        "reference": hull_id,
        "name": label["name"] if label else None,
        "flag": label["flag"] if label else None,
        "listed_on": _cited(own.listings),
        "authorised": _cited(own.authorised),
        "also_on": _cited(own.others),
        "confirmation_count": identities[0]["confirmation_count"] if identities else 0,
        "confirmations": identities[: 2 * MOST],
        "risk_score": risk["risk_score"] if risk else None,
        "risk_reasons": risk["risk_reasons"] if risk else [],
    }
    cited = answer["listed_on"] + answer["authorised"] + answer["also_on"]
    more = {
        "vessels": len(own.vessels) - len(cited),
        "confirmations": len(identities) - 2 * MOST,
        "party leads": len(by_party) - 2 * MOST,
    }
    said = ", ".join(f"{number:,} of its {what}" for what, number in more.items() if number > 0)
    left_out = [f"this leaves out {said}: `ebisu vessel {hull_id}` has them"] if said else []
    caveats = vessels.caveats_of(vessels.ordered(cited))
    return Hull(answer, by_party[: 2 * MOST], caveats, left_out)


def _cited(found: list[Vessel]) -> list[Brief]:
    """The first of each list, so that no list goes unnamed. Those in force come first."""
    if len(found) > MOST:
        by_source = grouped(found, lambda vessel: vessel["source"]).values()
        found = vessels.ordered(vessel for own in by_source for vessel in own[:MOST])
    return list(map(vessels.brief, found))
