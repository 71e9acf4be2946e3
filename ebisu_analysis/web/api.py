"""The JSON API. The pages show the answers of these same functions."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from ebisu_analysis import (
    change_pages,
    conflicts,
    dossier,
    notebook,
    owners,
    quality,
    screening,
    search,
)
from ebisu_analysis.paging import Item, Page
from ebisu_analysis.quality import Quality
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Checked, Versions
from ebisu_analysis.web.parameters import (
    ChangeFilter,
    Day,
    InForce,
    Kind,
    Leads,
    Paged,
    Source,
    TheSite,
)
from ebisu_analysis.web.schemas import Documented
from ebisu_core.queries import confirmations, feed, hulls, status
from ebisu_core.queries.changes import CitedChange
from ebisu_core.queries.confirmations import Overlap
from ebisu_core.queries.findings import totals

#: The web view charts this many batches of each source.
BATCHES = 36

router = APIRouter(prefix="/api", route_class=Documented)


class Candidate(search.Candidate):
    listed: Verdict


@dataclass(frozen=True)
class Candidates(Page[Candidate]):
    #: The one hull that is meant, if that is beyond doubt.
    only: str | None
    #: The query as an IMO number, if it is a valid one.
    imo: str | None
    is_cut: bool
    problem: str | None


@dataclass(frozen=True)
class Screening(Page[Item]):
    checked_against: list[Checked]
    caveats: list[str]


@router.get("/sources")
def source_health(site: TheSite) -> list[status.Health]:
    """Each source's data date, size, last run, and whether it is stale or failing."""
    with site.reading() as connection:
        return status.health(connection, site.config, datetime.now(UTC))


@router.get("/quality")
def source_quality(site: TheSite, source: Source = None) -> list[Quality]:
    """Completeness, problems and agreement with other sources, for the latest batches."""
    with site.reading(source) as connection:
        return quality.over_time(connection, source, BATCHES)


@router.get("/overlaps")
def overlaps(site: TheSite) -> list[Overlap]:
    """How many identities each pair of sources shares."""
    with site.reading() as connection:
        return confirmations.overlaps(totals.current(connection))


@router.get("/changes")
def change_log(site: TheSite, wanted: ChangeFilter, paging: Paged) -> Page[CitedChange]:
    """Changes, the newest data date first, and within it the riskiest."""
    with site.reading() as connection:
        return change_pages.newest(connection, wanted, paging)


@router.get("/changes/over-time")
def changes_over_time(site: TheSite, source: Source = None) -> list[change_pages.Interval]:
    """How many changes each data date brought, or each month or year if there are many."""
    with site.reading(source) as connection:
        return change_pages.over_time(connection, source)


@router.get("/feed")
def change_feed(
    site: TheSite,
    after: Annotated[int, Query(ge=0, description="The last cursor handled.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most events.")] = 200,
) -> feed.Feed:
    """Changes added and retracted since a cursor, in the order of their commits."""
    with site.reading() as connection:
        return feed.after(connection, after, limit)


@router.get("/search")
def candidates(
    site: TheSite,
    paging: Paged,
    q: Annotated[
        str, Query(max_length=200, description="Any identifier, a name, an owner or a vessel id.")
    ] = "",
) -> Candidates:
    """The hulls that match, the strongest matches first."""
    with site.reading() as connection:
        found = search.search(connection, q, site.listed(connection))
        shown = paging.cut(found.candidates)
        verdicts = site.verdicts(connection, shown)
    judged = [Candidate(**hull, listed=verdicts[hull["hull_id"]]) for hull in shown]
    page = paging.of(judged, len(found.candidates))
    return Candidates(
        **vars(page), only=found.only, imo=found.imo, is_cut=found.is_cut, problem=found.problem
    )


@router.get("/vessels/{reference}")
def vessel(
    site: TheSite,
    reference: Annotated[str, Path(description="An IMO number or a vessel id.")],
) -> dossier.Dossier:
    """One hull in every source, with its confirmations, timeline, conflicts and risk."""
    reference = re.sub(r"(?i)^IMO\s*", "", reference)
    if not (hulls.is_imo(reference) or hulls.is_vessel_id(reference)):
        raise HTTPException(404, f"{reference!r} is no IMO number or vessel id. Try /api/search.")
    with site.reading() as connection:
        hull = dossier.of(connection, reference, site.config, site.listed(connection))
    if hull is None:
        raise HTTPException(404, f"No list has, or has had, the vessel {reference}.")
    return hull


@router.get("/conflicts")
def conflict_list(
    site: TheSite, paging: Paged, kind: Kind = None, source: Source = None
) -> Page[conflicts.Described]:
    """Vessels in force that cannot all be right, the gravest kind first."""
    with site.reading(source) as connection:
        found = site.conflicts(connection)
        return conflicts.page(connection, found, paging, kind=kind, source=source)


@router.get("/screening")
def hits(
    site: TheSite, paging: Paged, on: Day = None, leads: Leads = False, in_force: InForce = False
) -> Screening[screening.Hit]:
    """Hulls on an IUU or sanctions list and on another, those in force on both sides first."""
    with site.reading() as connection:
        found = site.screening(connection, on, leads=leads)
        versions = Versions.on(connection, on, site.config)
    page = paging.through(screening.in_force(found) if in_force else found)
    return Screening(
        **vars(page), checked_against=versions.checked_against, caveats=versions.caveats()
    )


@router.get("/owners")
def owner_leads(site: TheSite, paging: Paged, on: Day = None) -> Screening[screening.PartyHit]:
    """Unlisted hulls with a party that is listed, or that a listed hull has too."""
    with site.reading() as connection:
        page = paging.through(site.owner_leads(connection, on))
        versions = Versions.on(connection, on, site.config)
    return Screening(
        **vars(page), checked_against=versions.parties_checked_against, caveats=versions.caveats()
    )


@router.get("/owner")
def owner(
    site: TheSite, name: Annotated[str, Query(max_length=1000, description="In any spelling.")]
) -> owners.Owner:
    """One owner, operator or charterer, with its hulls."""
    with site.reading() as connection:
        return owners.of(connection, name, site.config, site.listed(connection))


@router.get("/notebook")
def notebook_list(
    site: TheSite,
    paging: Paged,
    tag: Annotated[str, Query(description="Only hulls with this tag.")] = "",
) -> Page[notebook.NotedHull]:
    """The hulls that are watched, tagged or noted."""
    with site.reading() as connection:
        return notebook.page(connection, paging=paging, tags=[tag] if tag else [])
