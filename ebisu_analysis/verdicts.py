"""The verdicts of many hulls at once, each as its dossier gives it."""

from collections.abc import Collection
from typing import Final

from sqlalchemy import Connection

from ebisu_analysis import leads, marks, reports, standing
from ebisu_analysis.matcher import Listed
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Versions

WORST_FIRST: Final[tuple[Verdict, ...]] = (
    *("listed", "unconfirmed lead", "formerly listed", "on a later list"),
    *("unknown", "not listed"),
)


def of_hulls(
    connection: Connection,
    versions: Versions,
    hull_ids: Collection[str],
    listed: Listed | None = None,
) -> dict[str, Verdict]:
    """`listed` is for a caller that keeps them."""
    listed = listed or Listed(connection, versions)
    hulls = standing.of_each(reports.of_hulls(connection, versions, hull_ids), versions)
    unlisted = [hull_id for hull_id, hull in hulls.items() if not hull.listings]
    pairs = leads.Pairs(connection, unlisted)
    with_leads = {
        hull_id
        for hull_id, own in marks.of_hulls(connection, versions, unlisted).items()
        if pairs.leads(hull_id, own, listed.like(own), listed.marks)
    }
    return {key: hull.verdict(has_leads=key in with_leads) for key, hull in hulls.items()}
