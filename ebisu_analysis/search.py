"""Finds hulls by any identifier, a name or a part of one, an owner or a `vessel_id`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import given, matcher, reports, vessels
from ebisu_analysis.likeness import SIMILAR_NAME, compare
from ebisu_analysis.marks import CODES, FORMER_NAME, NAME, OWNER, Marks
from ebisu_analysis.matcher import Listed
from ebisu_analysis.reports import Evidence, Report
from ebisu_analysis.versions import Versions, is_baddie
from ebisu_core.hulls import names
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import Day, distinct, grouped, rows
from ebisu_core.vessels.parties import named_in

#: A query that matches more reports than this in one way is too vague to list in full.
MOST_REPORTS = 300

#: Where each kind of text is stored.
_TEXTS = {
    NAME: ("report_fields", "name_key"),
    FORMER_NAME: ("report_former_names", "name_key"),
    OWNER: ("report_parties", "party_key"),
}
_PART = "part of name"
#: The ways to match, strongest first.
_EXACT = distinct(
    ["vessel id", "IMO", "MMSI", "call sign", NAME, FORMER_NAME, *CODES.values(), OWNER]
)
_WAYS = [*_EXACT, *(f"start of {way}" for way in _TEXTS), SIMILAR_NAME, _PART]
_SHORTEST_PART = 3


class Candidate(Evidence):
    """A hull, shown by a report that matched, so that a past name shows as that name."""

    hull_id: str
    reference: str
    imo: str | None
    name: str | None
    flag: str | None
    call_sign: str | None
    owner: str | None
    matched_on: list[str]
    sources: list[str]
    baddie_sources: list[str]
    last_seen: Day


class _Id(TypedDict):
    report_id: int


@dataclass(frozen=True)
class Found:
    #: The strongest matches first.
    candidates: list[Candidate]
    #: The query as an IMO number, if it is a valid one, whether or not a list has it.
    imo: str | None
    #: Whether some matches were left out.
    is_cut: bool
    #: Why a query that looks like an IMO number is not one.
    problem: str | None

    @property
    def exact(self) -> list[Candidate]:
        return [hull for hull in self.candidates if hull["matched_on"][0] in _EXACT]

    @property
    def only(self) -> str | None:
        """The one hull that is meant, if that is beyond doubt. A similar name never is."""
        by_imo = [hull for hull in self.candidates if hull["imo"] and hull["imo"] == self.imo]
        best = by_imo or self.exact or self.candidates
        is_sure = len(best) == 1 and best[0]["matched_on"][0] != SIMILAR_NAME
        return best[0]["hull_id"] if is_sure else None


def search(connection: Connection, query: str, listed: Listed | None = None) -> Found:
    """`listed` is for a caller that keeps them, since they take longer than all the rest."""
    versions, query = Versions.on(connection), query.strip()
    fields = (name for name in given.FIELDS if name not in ("previous_names", "flag"))
    [read] = given.read(pl.DataFrame({"query": [query]}), (("query", name) for name in fields))
    matches: dict[str, list[int]] = {way: [] for way in _WAYS}
    for way, ids in _stored(connection, read.marks):
        matches[way] += ids
    if not matches["IMO"]:
        for way, report_id in _listed(listed or Listed(connection, versions), read.marks):
            matches[way].append(report_id)
    if not any(matches.values()) and not hulls.is_vessel_id(query):
        matches[_PART] = _containing(connection, read.marks)

    kept = {way: distinct(ids)[:MOST_REPORTS] for way, ids in matches.items()}
    found = reports.find(connection, versions, "report_id", (i for w in kept.values() for i in w))
    spans = grouped(found, lambda report: report["report_id"])
    hits = [(way, span) for way, ids in kept.items() for i in ids for span in spans.get(i, ())]
    if hulls.is_vessel_id(query):
        survivors = hulls.surviving_ids(connection, [int(query)]).values()
        numbered = reports.find(connection, versions, "vessel_id", survivors)
        hits[:0] = [("vessel id", report) for report in numbered[-1:]]

    candidates = map(_candidate, grouped(hits, lambda hit: hit[1]["hull_id"]).values())
    meant_imo = re.fullmatch(r"(?i:IMO)?\s*[0-9]{7}", query)
    return Found(
        sorted(candidates, key=_rank),
        read.marks.imo,
        is_cut=any(len(set(ids)) > MOST_REPORTS for ids in matches.values()),
        problem=next((p for p in read.problems if meant_imo and p.startswith("imo")), None),
    )


def _stored(connection: Connection, sought: Marks) -> Iterator[tuple[str, list[int]]]:
    """The reports that the database's indexes lead to, in each way."""

    def ids(table: str, column: str, condition: str, **values: object) -> list[int]:
        query = f"""SELECT report_id FROM {table} WHERE {condition.format(column)}
            ORDER BY {column}, report_id LIMIT {MOST_REPORTS + 1}"""
        return [row["report_id"] for row in rows(connection, _Id, query, **values)]

    for column, value in matcher.code_keys(sought):
        yield CODES[column], ids("report_fields", column, "{} = :key", key=value)
    name_keys = [key for some in matcher.name_keys(sought.names).values() for key in some]
    owner_keys = [party.key for cell in sought.owners for party in named_in(cell)]
    for way, place in _TEXTS.items():
        if keys := list(filter(None, owner_keys if way == OWNER else name_keys)):
            yield way, ids(*place, "{} IN :keys", keys=keys)
        if keys and len(keys[0]) >= _SHORTEST_PART:
            start = {"start": keys[0], "end": keys[0] + matcher.LAST}
            yield f"start of {way}", ids(*place, "{0} > :start AND {0} < :end", **start)
    near = (
        key for some in matcher.similar_names(connection, sought.names).values() for key in some
    )
    if keys := [key for key in _alike(sought, near) if key not in name_keys]:
        yield SIMILAR_NAME, ids(*_TEXTS[NAME], "{} IN :keys", keys=keys)


def _alike(sought: Marks, name_keys: Iterable[str]) -> Iterator[str]:
    for key, (form, *_) in sorted(names.forms(name_keys).items()):
        if any(names.likeness(own, form) for own in sought.names):
            yield key


def _listed(listed: Listed, sought: Marks) -> Iterator[tuple[str, int]]:
    """A listed hull is also found by what no index holds, such as its second call sign."""
    for hull_id in listed.like(sought, is_typed=True):
        for way, mark in compare(sought, listed.marks[hull_id], is_typed=True).shared.items():
            if mark.report_id:
                yield way, mark.report_id


def _containing(connection: Connection, sought: Marks) -> list[int]:
    """This reads a whole index, so it is the last resort."""
    for key, *_ in matcher.name_keys(list(sought.names)[:1]).values():
        if len(key) >= _SHORTEST_PART and key.isalnum():
            query = f"""SELECT report_id FROM report_fields WHERE name_key LIKE :part
                AND name_key IS NOT NULL ORDER BY name_key, report_id LIMIT {MOST_REPORTS + 1}"""
            return [row["report_id"] for row in rows(connection, _Id, query, part=f"%{key}%")]
    return []


def _candidate(hits: list[tuple[str, Report]]) -> Candidate:
    ways, found = distinct(way for way, _ in hits), [report for _, report in hits]
    shown = vessels.label([report for way, report in hits if way == ways[0]])
    return {
        "hull_id": shown["hull_id"],
        "reference": shown["hull_id"],
        "imo": shown["hull_id"] if hulls.is_imo(shown["hull_id"]) else None,
        "name": shown["name"],
        "flag": shown["flag"],
        "call_sign": shown["call_sign"],
        "owner": shown["owner"],
        **reports.evidence(shown),
        "matched_on": ways,
        "sources": sorted({report["source"] for report in found}),
        "baddie_sources": sorted({report["source"] for report in found if is_baddie(report)}),
        "last_seen": max(report["last_seen"] for report in found),
    }


def _rank(hull: Candidate) -> tuple[int, str, str]:
    return _WAYS.index(hull["matched_on"][0]), hull["name"] or "", hull["hull_id"]
