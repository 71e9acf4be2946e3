"""The verdicts of many hulls at once, each as its dossier gives it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from ebisu_analysis import leads, parties, party_leads, reports, standing
from ebisu_analysis.leads import Lead
from ebisu_analysis.matcher import Listed
from ebisu_analysis.parties import Named
from ebisu_analysis.party_leads import PartyLead, has_alarm
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Standing, Verdict
from ebisu_analysis.versions import Versions

WORST_FIRST: Final[tuple[Verdict, ...]] = (
    *("listed", "unconfirmed lead", "formerly listed", "on a later list"),
    *("unknown", "not listed"),
)


@dataclass(frozen=True)
class Judged:
    """All that a hull's verdict rests on."""

    standing: Standing
    leads: list[Lead]
    parties: list[Named]
    party_leads: list[PartyLead]

    @property
    def verdict(self) -> Verdict:
        return self.standing.verdict(has_leads=bool(self.leads) or has_alarm(self.party_leads))


def judge(
    connection: Connection,
    versions: Versions,
    histories: Mapping[str, list[Report]],
    listed: Listed | None = None,
) -> dict[str, Judged]:
    """From all the reports of each hull. `listed` is for a caller that keeps them."""
    alike = leads.of_hulls(connection, versions, list(histories), listed)
    named = parties.of_hulls(connection, histories)
    by_party = party_leads.of_hulls(connection, versions, named)
    return {
        hull_id: Judged(hull, alike.get(hull_id, []), named[hull_id], by_party[hull_id])
        for hull_id, hull in standing.of_each(histories, versions).items()
    }


def of_hulls(
    connection: Connection,
    versions: Versions,
    hull_ids: Collection[str],
    listed: Listed | None = None,
) -> dict[str, Verdict]:
    judged = judge(connection, versions, reports.of_hulls(connection, versions, hull_ids), listed)
    return {hull_id: hull.verdict for hull_id, hull in judged.items()}
