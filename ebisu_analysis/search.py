"""Finds ships by IMO number, call sign, MMSI, name, former name, owner or `vessel_id`."""

import re
from dataclasses import dataclass

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import clues
from ebisu_core.queries import hulls, reports
from ebisu_core.queries.rows import Row, distinct, grouped, pick, rows
from ebisu_core.queries.versions import Versions, is_baddie

#: A query that matches more reports than this in one way is too vague to list in full.
MOST_REPORTS = 300

#: Each way to match, strongest first: its table and its column.
_WAYS = {
    "IMO": ("report_fields", "imo"),
    "MMSI": ("report_fields", "mmsi"),
    "call sign": ("report_fields", "call_sign"),
    "name": ("report_fields", "name_key"),
    "former name": ("report_former_names", "name_key"),
    "owner": ("report_fields", "owner_key"),
}
_BY_START = {f"start of {way}": _WAYS[way] for way in ("name", "former name", "owner")}
_RANKS = ["vessel id", *_WAYS, *_BY_START]
_SHORTEST_START = 3


@dataclass(frozen=True)
class Found:
    #: The strongest matches first.
    candidates: list[Row]
    #: The query as an IMO number, if it is a valid one, whether or not a list has it.
    imo: str | None
    #: Whether some matches were left out.
    is_cut: bool
    #: Why a query that looks like an IMO number is not one.
    problem: str | None

    @property
    def exact(self) -> list[Row]:
        return [ship for ship in self.candidates if ship["matched_on"][0] not in _BY_START]

    @property
    def only(self) -> str | None:
        """The reference of the one ship that is meant, if that is beyond doubt."""
        by_imo = [ship for ship in self.candidates if "IMO" in ship["matched_on"]]
        best = by_imo or self.exact or self.candidates
        return best[0]["reference"] if len(best) == 1 else None


def search(connection: Connection, query: str) -> Found:
    versions = Versions.on(connection)
    given = dict.fromkeys(("name", "imo", "call_sign", "mmsi", "owner"), query)
    [clue] = clues.read(pl.DataFrame(given))
    matches = {way: _matching(connection, way, clue) for way in (*_WAYS, *_BY_START)}
    ids = (report_id for matched in matches.values() for report_id in matched[:MOST_REPORTS])
    spans = grouped(reports.find(connection, versions, "report_id", ids), "report_id")
    hits: list[Row] = [
        report | {"way": way}
        for way, matched in matches.items()
        for report_id in matched[:MOST_REPORTS]
        for report in spans.get(report_id, ())
    ]
    if hulls.is_vessel_id(query.strip()):
        survivors = hulls.surviving_ids(connection, [int(query)]).values()
        numbered = reports.find(connection, versions, "vessel_id", survivors)
        hits += [report | {"way": "vessel id"} for report in numbered[-1:]]

    nameless = (hit["vessel_id"] for hit in hits if not hit["imo"])
    references = hulls.references(connection, versions, nameless)
    for hit in hits:
        hit["reference"] = hit["imo"] or references[hit["vessel_id"]]
    candidates = [_candidate(group) for group in grouped(hits, "reference").values()]
    candidates.sort(
        key=lambda c: (_RANKS.index(c["matched_on"][0]), c["name"] or "", c["reference"])
    )
    meant_imo = re.fullmatch(r"(?i:IMO)?\s*[0-9]{7}", query.strip())
    return Found(
        candidates,
        clue["imo"],
        is_cut=any(len(matched) > MOST_REPORTS for matched in matches.values()),
        problem=next((p for p in clue["problems"] if meant_imo and p.startswith("imo")), None),
    )


def _matching(connection: Connection, way: str, clue: Row) -> list[int]:
    table, column = (_WAYS | _BY_START)[way]
    key = clue[column]
    if not key or (way in _BY_START and len(key) < _SHORTEST_START):
        return []
    # Match forms are ASCII, and `~` sorts after all that they hold.
    condition = f"{column} > :key AND {column} < :end" if way in _BY_START else f"{column} = :key"
    found = rows(
        connection,
        f"""SELECT report_id FROM {table} WHERE {condition}
        ORDER BY {column}, report_id LIMIT {MOST_REPORTS + 1}""",
        key=key,
        end=f"{key}~",
    )
    return distinct(found, "report_id")


def _candidate(hits: list[Row]) -> Row:
    """It is shown by a report that matched, so a past name shows as that name."""
    ways = sorted(distinct(hits, "way"), key=_RANKS.index)
    shown = hulls.label([hit for hit in hits if hit["way"] == ways[0]])
    return {
        **pick(shown, "reference", "name", "flag", "call_sign", "owner", *reports.EVIDENCE),
        "imo": shown["reference"] if hulls.is_imo(shown["reference"]) else None,
        "matched_on": ways,
        "sources": sorted(distinct(hits, "source")),
        "baddie_sources": sorted(distinct(filter(is_baddie, hits), "source")),
        "last_seen": max(hit["last_seen"] for hit in hits),
    }
