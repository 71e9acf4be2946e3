"""The parties of hulls: who each source says owns, operates or charters them, and when."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import reports
from ebisu_analysis.reports import Evidence, Report
from ebisu_core.errors import ConfigError
from ebisu_core.queries.typed import Day, distinct, grouped, rows_for
from ebisu_core.vessels.parties import Party, named_in
from ebisu_core.vessels.party_rows import is_former


class Named(Evidence):
    """A party in one role, as one source has named it for a hull."""

    party: str
    party_keys: list[str]
    is_common: bool
    role: str
    #: The version that was asked for names it.
    is_current: bool
    first_seen: Day
    last_seen: Day


class Keyed(TypedDict):
    party_key: str


class _Stored(Keyed):
    report_id: int
    role: str
    party: str
    is_common: bool


class _Hull(TypedDict):
    hull_id: str


class _Had(_Hull, Keyed):
    pass


def sought(name: str) -> tuple[Party, ...]:
    """The parties that a user names."""
    if not (found := named_in(name)):
        raise ConfigError(f"{name!r} names no party: it is a placeholder, or only general words")
    return found


def of_hulls(
    connection: Connection, histories: Mapping[str, list[Report]]
) -> dict[str, list[Named]]:
    """From all the reports of each hull. Present parties come first."""
    query = f"""SELECT {", ".join(_Stored.__annotations__)} FROM report_parties
        WHERE report_id IN :keys ORDER BY report_id, role, party_key"""
    ids = (report["report_id"] for own in histories.values() for report in own)
    stored = grouped(rows_for(connection, _Stored, query, ids), lambda row: row["report_id"])

    def of_hull(own: list[Report]) -> list[Named]:
        every = (
            _named(report, keyed)
            for report in own
            for keyed in grouped(stored.get(report["report_id"], ()), _spelling).values()
        )
        same = grouped(every, lambda one: (one["source"], one["role"], one["party_keys"][0]))
        return sorted(map(_latest, same.values()), key=lambda one: not one["is_current"])

    return {hull_id: of_hull(own) for hull_id, own in histories.items()}


def hull_ids(connection: Connection, keys: Iterable[str]) -> list[str]:
    """The hulls that ever had one of these parties."""
    query = "SELECT DISTINCT hull_id FROM vessel_parties WHERE party_key IN :keys"
    return sorted(distinct(row["hull_id"] for row in rows_for(connection, _Hull, query, keys)))


def by_key(connection: Connection, hulls: Iterable[str]) -> dict[str, list[str]]:
    """These hulls, under the key of every party that they ever had."""
    query = "SELECT DISTINCT party_key, hull_id FROM vessel_parties WHERE hull_id IN :keys"
    found = grouped(rows_for(connection, _Had, query, hulls), lambda row: row["party_key"])
    return {key: [row["hull_id"] for row in some] for key, some in found.items()}


def forms(named: Named) -> list[Party]:
    return [Party(named["party"], key, named["is_common"]) for key in named["party_keys"]]


def _spelling(row: _Stored) -> tuple[str, str]:
    return row["role"], row["party"]


def _named(report: Report, keyed: list[_Stored]) -> Named:
    return {
        "party": keyed[0]["party"],
        "party_keys": [row["party_key"] for row in keyed],
        "is_common": keyed[0]["is_common"],
        "role": keyed[0]["role"],
        "is_current": report["stands"] and not is_former(keyed[0]["role"]),
        "first_seen": report["valid_from"],
        "last_seen": report["last_seen"],
        **reports.evidence(report),
    }


def _latest(same: list[Named]) -> Named:
    return {
        **max(same, key=lambda one: (one["is_current"], one["last_seen"])),
        "first_seen": min(one["first_seen"] for one in same),
        "last_seen": max(one["last_seen"] for one in same),
    }
