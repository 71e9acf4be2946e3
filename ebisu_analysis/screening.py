"""Hulls on a BADDIE list that are on another list too, or are like one that is."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import companies, leads, matcher, parties, party_leads, standing, vessels
from ebisu_analysis.archive import Archive
from ebisu_analysis.leads import Lead, Matched
from ebisu_analysis.party_leads import PartyLead
from ebisu_analysis.standing import Standing
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Vessel
from ebisu_core.queries.hulls import is_imo, links


class Hit(TypedDict):
    """A listed hull, and what the other lists have of it. For a lead: what they have like it."""

    hull_id: str
    imo: str | None
    name: str | None
    listing_in_force: bool
    other_in_force: bool
    listed_on: list[vessels.Brief]
    also_on: Sequence[Matched]


class PartyHit(TypedDict):
    """A hull on a register that is not listed, but has a listed party or a listed hull's."""

    hull_id: str
    imo: str | None
    name: str | None
    flag: str | None
    authorised: list[vessels.Brief]
    party_leads: list[PartyLead]


def hits(connection: Connection, versions: Versions) -> list[Hit]:
    """Those in force on both sides come first, then those whose listing is."""
    listed = _listed(Archive(connection, versions), matcher.listed_ids(connection, versions))
    found = []
    for hull_id, hull in listed.items():
        if others := _present(leads.registered(hull), versions):
            listings = _present(hull.listings, versions)
            found.append(_hit(hull_id, listings, _members(connection, hull_id, listings, others)))
    return sorted(found, key=lambda hit: (not hit["listing_in_force"], not hit["other_in_force"]))


def in_force(found: Iterable[Hit]) -> list[Hit]:
    """Those that are in force on both sides."""
    return [hit for hit in found if hit["listing_in_force"] and hit["other_in_force"]]


def unconfirmed(connection: Connection, versions: Versions) -> list[Hit]:
    """Each listed hull that is like one elsewhere. Listings in force first, strongest first."""
    ids = sorted(set(matcher.listed_ids(connection, versions)))
    archive = Archive(connection, versions)
    known = archive.marks(ids)
    near = matcher.stored(connection, [known[hull_id] for hull_id in ids])
    pairs = leads.Pairs(connection, ids)
    wanted = {other for some in (*near, *map(pairs.in_review, ids)) for other in some}
    known |= archive.marks(wanted - known.keys())
    alike = {
        hull_id: some
        for hull_id, candidates in zip(ids, near, strict=True)
        if (some := pairs.leads(hull_id, known[hull_id], candidates, known))
    }
    listed = _listed(archive, alike)

    def unlisted(hull: Standing) -> list[Vessel]:
        return (
            [] if hull.verdict() == standing.LISTED else _present(leads.registered(hull), versions)
        )

    cited = leads.cited(archive, [alike[hull_id] for hull_id in listed], unlisted)
    best = {hull_id: own.leads for hull_id, own in zip(listed, cited, strict=True) if own.leads}
    found = (
        _hit(hull_id, _present(listed[hull_id].listings, versions), best[hull_id])
        for hull_id in sorted(best, key=lambda hull_id: -max(map(_urgency, best[hull_id])))
    )
    return sorted(found, key=lambda lead: not lead["listing_in_force"])


def _urgency(lead: Lead) -> float:
    """A lapsed vessel matters less, and its call sign has often been issued again."""
    return lead["score"] + 2 * lead["in_force"]


def through_parties(connection: Connection, versions: Versions) -> list[PartyHit]:
    """Those whose party is itself listed come first, then those that are authorised."""
    keys = parties.by_key(connection, matcher.listed_ids(connection, versions))
    ids = parties.hull_ids(connection, [*keys, *companies.shared_keys(connection, versions)])
    archive = Archive(connection, versions)
    every = archive.reports(ids)
    hulls = {
        hull_id: hull
        for hull_id, hull in standing.of_each(every, versions).items()
        if hull.verdict() != standing.LISTED and _present(leads.registered(hull), versions)
    }
    named = parties.of_hulls(connection, {hull_id: every[hull_id] for hull_id in hulls})
    found: list[PartyHit] = [
        {
            "hull_id": hull_id,
            "imo": hull_id if is_imo(hull_id) else None,
            "name": (label := vessels.label(every[hull_id]))["name"],
            "flag": label["flag"],
            "authorised": list(map(vessels.brief, hulls[hull_id].authorised)),
            "party_leads": own,
        }
        for hull_id, own in party_leads.Listings(connection, versions).of_hulls(named).items()
        if party_leads.has_alarm(own)
    ]

    def rank(hit: PartyHit) -> tuple[bool, bool, str]:
        first = hit["party_leads"][0]
        return not first["companies"], not hit["authorised"], first["party"].upper()

    return sorted(found, key=rank)


def _listed(archive: Archive, ids: Iterable[str]) -> dict[str, Standing]:
    """Those of these hulls that a BADDIE list has in these versions, in order."""
    versions = archive.versions
    hulls = standing.of_each(archive.reports(set(ids)), versions)
    return {key: hulls[key] for key in sorted(hulls) if _present(hulls[key].listings, versions)}


def _present(found: Iterable[Vessel], versions: Versions) -> list[Vessel]:
    return [vessel for vessel in found if vessels.is_present(vessel, versions)]


def _members(
    connection: Connection, hull_id: str, listings: list[Vessel], others: list[Vessel]
) -> list[Matched]:
    """Each of the other vessels, and why it is of the listed hull."""
    imos = {listing["imo"] for listing in listings} - {None}
    is_plain = all(vessel["imo"] in imos for vessel in others)
    ties = [] if is_plain else [tie for tie in links(connection, hull_id) if tie["basis"] != "imo"]
    best = {side: tie for tie in reversed(ties) for side in (str(tie["vessel_id"]), tie["other"])}

    def matched(vessel: Vessel) -> Matched:
        basis, reasons = "IMO", ["same IMO" if vessel["imo"] in imos else "same IMO, at one time"]
        if ties and vessel["imo"] not in imos:
            tie = best.get(str(vessel["vessel_id"]), ties[0])
            basis, reasons = tie["basis"], tie["reasons"]
        return {**vessels.brief(vessel), "matched_on": [basis], "shared": {}, "reasons": reasons}

    return list(map(matched, others))


def _hit(hull_id: str, listings: Sequence[Vessel], others: Sequence[Matched]) -> Hit:
    return {
        "hull_id": hull_id,
        "imo": hull_id if is_imo(hull_id) else None,
        "name": listings[0]["name"],
        "listing_in_force": any(vessel["in_force"] for vessel in listings),
        "other_in_force": any(vessel["in_force"] for vessel in others),
        "listed_on": list(map(vessels.brief, listings)),
        "also_on": others,
    }
