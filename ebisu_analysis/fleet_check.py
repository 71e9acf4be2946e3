"""Answers for each row of a user's own list: listed, authorised, confirmed, risky?"""

from collections.abc import Iterator, Mapping
from itertools import chain

from sqlalchemy import Connection

from ebisu_analysis import identifying, leads, party_leads, standing
from ebisu_analysis.archive import Archive
from ebisu_analysis.fleet_file import FleetFile, FleetRow
from ebisu_analysis.hull_answers import Hull, Hulls, OfHull
from ebisu_analysis.identifying import Identified, Match
from ebisu_analysis.leads import Cited, Lead
from ebisu_analysis.matcher import Listed
from ebisu_analysis.party_leads import PartyLead
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Versions
from ebisu_core.queries.hulls import is_imo
from ebisu_core.text import count

_BORROWED = "the hull's authorisations are not counted, since the row may be of another hull"
#: Of the listed hulls that a row is like, and that are not among its leads, this many are named.
_NAMED = 100


class Answer(OfHull):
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


def check(
    connection: Connection, versions: Versions, fleet: FleetFile, weights: Mapping[str, float]
) -> list[Answer]:
    """An answer for each row, in their order. Answers share their parts, so change none."""
    checker = Checker(connection, versions, fleet, weights)
    found = chain(*map(checker.answers, range(fleet.part_count)))
    answers: list[Answer] = [{**answer, "row": row} for rows, answer in found for row in rows]
    return sorted(answers, key=lambda answer: answer["row"])


class Checker:
    """Answers a part of the list at a time, so that memory holds only that part's hulls."""

    def __init__(
        self,
        connection: Connection,
        versions: Versions,
        fleet: FleetFile,
        weights: Mapping[str, float],
    ) -> None:
        self._connection, self._versions, self._fleet = connection, versions, fleet
        self._caveats = versions.caveats() + fleet.caveats()
        self._can_clear = versions.can_clear
        self._listed = Listed(connection, versions)
        self._pairs = leads.Pairs(connection, self._listed.marks)
        self._hulls = Hulls(connection, versions, weights)

    def answers(self, part: int) -> Iterator[tuple[list[int], Answer]]:
        """Each answer, after the numbers of the rows that it is for."""
        rows = self._fleet.part(part)
        archive, given = (
            Archive(self._connection, self._versions),
            [row.given.marks for row in rows],
        )
        found = identifying.each(archive, self._listed, self._pairs, given)
        hull_ids = [one.hull_id for one in found]
        hulls = dict(self._hulls.each(archive, filter(None, hull_ids)))
        by_party = self._hulls.listings.of_rows(list(zip(given, hull_ids, strict=True)))
        alike = leads.cited(archive, [one.leads for one in found], lambda hull: hull.listings)
        candidates = leads.cited(archive, [one.candidates for one in found], leads.registered)
        for row, one, own, guesses, through in zip(
            rows, found, alike, candidates, by_party, strict=True
        ):
            hull = hulls[one.hull_id] if one.hull_id else self._hulls.none
            yield row.numbers, self._answer(row, one, hull, own, guesses, through)

    def _answer(
        self,
        row: FleetRow,
        one: Identified,
        hull: Hull,
        own: Cited,
        guesses: Cited,
        by_party: list[PartyLead],
    ) -> Answer:
        imo, through = row.given.marks.imo, by_party + hull.party_leads
        answer: Answer = {
            "row": row.numbers[0],
            "given": row.cells,
            "match": one.match,
            "listed": standing.verdict(
                hull.answer["listed_on"],
                own.leads,
                is_tied=party_leads.has_alarm(through),
                is_checked=self._can_clear and bool(imo or one.hull_id) and row.given.is_readable,
            ),
            "imo": one.hull_id if one.hull_id and is_imo(one.hull_id) else imo,
            **hull.answer,
            "leads": own.leads,
            "party_leads": through,
            "candidates": guesses.leads,
            "problems": row.given.problems + one.problems + hull.left_out,
            "caveats": hull.caveats + self._caveats,
        }
        if one.is_borrowed and answer["authorised"]:
            answer["also_on"] = answer["authorised"] + answer["also_on"]
            answer["authorised"] = []
            answer["problems"].append(_BORROWED)
        if own.left_out:
            answer["problems"].append(_more_leads(own.left_out))
        return answer


def _more_leads(hull_ids: list[str]) -> str:
    named = ", ".join(hull_ids[:_NAMED]) + ", and more" * (len(hull_ids) > _NAMED)
    return f"its leads leave out {count(len(hull_ids), 'listed hull')}: {named}"
