"""All that is known of one party: its spellings, its hulls, and whom it shares them with."""

from collections.abc import Collection, Mapping
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import (
    companies,
    hull_risk,
    parties,
    standing,
    verdicts,
    vessels,
)
from ebisu_analysis.companies import Company
from ebisu_analysis.hull_risk import Risk
from ebisu_analysis.matcher import LAST, Listed
from ebisu_analysis.parties import Named
from ebisu_analysis.party_leads import PartyLead
from ebisu_analysis.reports import Report
from ebisu_analysis.verdicts import Judged
from ebisu_analysis.versions import Checked, Versions
from ebisu_analysis.vessels import Brief
from ebisu_core.config import Config
from ebisu_core.queries import watched
from ebisu_core.queries.hulls import is_imo
from ebisu_core.queries.typed import distinct, grouped, rows, rows_for

MOST_SIMILAR = 20

_NO_COMPANY_LIST = "No list of sanctioned companies has been imported, so none has been checked."
_COMMON = "This name is too common to tie hulls together: they may belong to different people."


class Spelling(TypedDict):
    party: str
    sources: list[str]


class OwnedHull(Risk):
    hull_id: str
    imo: str | None
    name: str | None
    flag: str | None
    #: Some source's current version names the party.
    is_current: bool
    roles: list[Named]
    listed: standing.Verdict
    listed_on: list[Brief]
    authorised: list[Brief]
    party_leads: list[PartyLead]


class OtherParty(TypedDict):
    party: str
    roles: list[str]
    hull_ids: list[str]
    companies: list[Company]


class Owner(TypedDict):
    query: str
    party_keys: list[str]
    spellings: list[Spelling]
    #: The listed companies that have this name.
    companies: list[Company]
    #: The listed ones first, then the present ones.
    hulls: list[OwnedHull]
    other_parties: list[OtherParty]
    #: Other parties whose names start as this one does.
    similar: list[str]
    is_watched: bool
    checked_against: list[Checked]
    caveats: list[str]


class _Name(TypedDict):
    party: str


class _Spelt(_Name):
    source: str
    is_common: bool


def of(connection: Connection, name: str, config: Config, listed: Listed | None = None) -> Owner:
    """`listed` is as for `search`. A name that is nobody's, such as Unknown, is a ConfigError."""
    keys = [party.key for party in parties.sought(name)]
    versions = Versions.on(connection, config=config)
    judged = verdicts.judge(connection, versions, parties.hull_ids(connection, keys), listed)
    histories = {hull_id: hull.history for hull_id, hull in judged.items()}
    by_party = {hull_id: hull.party_leads for hull_id, hull in judged.items()}
    risks = hull_risk.of_each(connection, histories, config.risk, by_party)
    hulls = (_hull(h, vessels.label(histories[h]), judged[h], risks[h], keys) for h in judged)
    query = "SELECT DISTINCT party, source, is_common FROM vessel_parties WHERE party_key IN :keys"
    spelt = sorted(
        rows_for(connection, _Spelt, query, keys), key=lambda s: (s["party"], s["source"])
    )
    caveats = [_COMMON] * (any(row["is_common"] for row in spelt) and len(histories) > 1)
    caveats += [_NO_COMPANY_LIST] * (not versions.company_lists)
    return {
        "query": name,
        "party_keys": keys,
        "spellings": [
            {"party": party, "sources": distinct(row["source"] for row in same)}
            for party, same in grouped(spelt, lambda row: row["party"]).items()
        ],
        "companies": [
            c for some in companies.called(connection, versions, keys).values() for c in some
        ],
        "hulls": sorted(hulls, key=_rank),
        "other_parties": _others(connection, versions, judged, keys),
        "similar": _similar(connection, keys[0]),
        "is_watched": not watched.party_keys(connection).keys().isdisjoint(keys),
        "checked_against": versions.parties_checked_against,
        "caveats": caveats + versions.caveats(),
    }


def _hull(
    hull_id: str, label: Report, judged: Judged, risk: Risk, keys: Collection[str]
) -> OwnedHull:
    roles = [one for one in judged.parties if _is_among(one, keys)]
    return {
        "hull_id": hull_id,
        "imo": hull_id if is_imo(hull_id) else None,
        "name": label["name"],
        "flag": label["flag"],
        "is_current": any(one["is_current"] for one in roles),
        "roles": roles,
        "listed": judged.verdict,
        "listed_on": list(map(vessels.brief, judged.standing.listings)),
        "authorised": list(map(vessels.brief, judged.standing.authorised)),
        "party_leads": judged.party_leads,
        **risk,
    }


def _rank(hull: OwnedHull) -> tuple[bool, bool, str]:
    return hull["listed"] != standing.LISTED, not hull["is_current"], hull["name"] or ""


def _others(
    connection: Connection,
    versions: Versions,
    judged: Mapping[str, Judged],
    keys: Collection[str],
) -> list[OtherParty]:
    """Listed ones first, then those that share the most hulls."""
    pairs = ((h, one) for h in judged for one in judged[h].parties if not _is_among(one, keys))
    by_key = grouped(pairs, lambda pair: pair[1]["party_keys"][0])
    listed = companies.called(connection, versions, by_key)
    others: list[OtherParty] = [
        {
            "party": same[0][1]["party"],
            "roles": distinct(one["role"] for _, one in same),
            "hull_ids": distinct(hull_id for hull_id, _ in same),
            "companies": listed.get(key, []),
        }
        for key, same in by_key.items()
    ]
    return sorted(others, key=lambda o: (not o["companies"], -len(o["hull_ids"]), o["party"]))


def _similar(connection: Connection, key: str) -> list[str]:
    query = f"""SELECT min(party) AS party FROM report_parties
        WHERE party_key > :start AND party_key < :end
        GROUP BY party_key ORDER BY party_key LIMIT {MOST_SIMILAR}"""
    return distinct(
        row["party"] for row in rows(connection, _Name, query, start=key, end=key + LAST)
    )


def _is_among(named: Named, keys: Collection[str]) -> bool:
    return any(key in keys for key in named["party_keys"])
