"""The verdicts of many hulls at once, each as its dossier gives it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from ebisu_analysis import leads, parties, standing
from ebisu_analysis.archive import Archive
from ebisu_analysis.leads import Lead
from ebisu_analysis.matcher import Listed
from ebisu_analysis.parties import Named
from ebisu_analysis.party_leads import Listings, PartyLead, has_alarm
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Standing, Verdict
from ebisu_analysis.versions import Versions
from ebisu_core.slicing import in_parts

WORST_FIRST: Final[tuple[Verdict, ...]] = (
    *("listed", "unconfirmed lead", "formerly listed", "on a later list"),
    *("unknown", "not listed"),
)


@dataclass(frozen=True)
class Judged:
    """All that a hull's verdict rests on."""

    #: As `Archive.reports` gives it.
    history: list[Report]
    standing: Standing
    leads: list[Lead]
    parties: list[Named]
    party_leads: list[PartyLead]

    @property
    def verdict(self) -> Verdict:
        return self.standing.verdict(self.leads, is_tied=has_alarm(self.party_leads))


class Judge:
    """Holds what hulls are checked against. `listed` is for a caller that keeps them."""

    def __init__(
        self, connection: Connection, versions: Versions, listed: Listed | None = None
    ) -> None:
        self._connection, self._versions, self._listed = connection, versions, listed
        self._listings = Listings(connection, versions)

    def in_parts(self, hull_ids: Iterable[str]) -> Iterator[dict[str, Judged]]:
        for some in in_parts(hull_ids):
            archive = Archive(self._connection, self._versions)
            self._listed = self._listed or Listed(self._connection, self._versions)
            alike = leads.of_hulls(archive, some, self._listed)
            for histories in archive.in_parts(some):
                named = parties.of_hulls(self._connection, histories)
                by_party = self._listings.of_hulls(named)
                yield {
                    key: Judged(histories[key], hull, alike.get(key, []), named[key], by_party[key])
                    for key, hull in standing.of_each(histories, self._versions).items()
                }


def judge(
    connection: Connection,
    versions: Versions,
    hull_ids: Iterable[str],
    listed: Listed | None = None,
) -> dict[str, Judged]:
    parts = Judge(connection, versions, listed).in_parts(hull_ids)
    return {hull_id: hull for part in parts for hull_id, hull in part.items()}


def of_hulls(
    connection: Connection,
    versions: Versions,
    hull_ids: Iterable[str],
    listed: Listed | None = None,
) -> dict[str, Verdict]:
    parts = Judge(connection, versions, listed).in_parts(hull_ids)
    return {hull_id: hull.verdict for part in parts for hull_id, hull in part.items()}
