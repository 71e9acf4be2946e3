"""The JSON API. The pages show the answers of these same functions."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from ebisu_analysis import change_pages, conflicts, dossier, notebook, search
from ebisu_analysis.paging import Page
from ebisu_analysis.quality import Quality
from ebisu_analysis.screening import Hit
from ebisu_analysis.versions import Checked, Versions
from ebisu_analysis.web.parameters import ChangeFilter, Day, Kind, Leads, Paged, Source, TheSite
from ebisu_core.queries import feed, status
from ebisu_core.queries.changes import CitedChange
from ebisu_core.queries.confirmations import Overlap

router = APIRouter(prefix="/api")
# Before Python 3.12, pydantic cannot make a response model of a TypedDict.
_get = partial(router.get, response_model=None)


@dataclass(frozen=True)
class Candidates(Page[search.Candidate]):
    #: The one hull that is meant, if that is beyond doubt.
    only: str | None
    is_cut: bool
    problem: str | None


@dataclass(frozen=True)
class Screening(Page[Hit]):
    checked_against: list[Checked]
    caveats: list[str]


@_get("/sources")
def source_health(site: TheSite) -> list[status.Health]:
    """Each source's data date, size, last run, and whether it is stale or failing."""
    with site.reading() as connection:
        return status.health(connection, site.config, datetime.now(UTC))


@_get("/quality")
def source_quality(site: TheSite, source: Source = None) -> list[Quality]:
    """Completeness, problems and agreement with other sources, for the latest batches."""
    with site.reading(source) as connection:
        return [batch for batch in site.quality(connection) if source in (None, batch["source"])]


@_get("/overlaps")
def overlaps(site: TheSite) -> list[Overlap]:
    """How many identities each pair of sources shares."""
    with site.reading() as connection:
        return site.overlaps(connection)


@_get("/changes")
def change_log(site: TheSite, wanted: ChangeFilter, paging: Paged) -> Page[CitedChange]:
    """Changes, the newest data date first, and within it the riskiest."""
    with site.reading() as connection:
        return change_pages.newest(connection, wanted, paging, site.tally)


@_get("/changes/over-time")
def changes_over_time(site: TheSite, source: Source = None) -> list[change_pages.Period]:
    """How many changes each data date brought, or each month if there are many dates."""
    with site.reading(source) as connection:
        return change_pages.over_time(connection, source)


@_get("/feed")
def change_feed(
    site: TheSite,
    after: Annotated[int, Query(ge=0, description="The last cursor handled.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most events.")] = 200,
) -> feed.Feed:
    """Changes added and retracted since a cursor, in the order of their commits."""
    with site.reading() as connection:
        return feed.after(connection, after, limit)


@_get("/search")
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
    page = paging.through(found.candidates)
    return Candidates(**vars(page), only=found.only, is_cut=found.is_cut, problem=found.problem)


@_get("/vessels/{reference}")
def vessel(
    site: TheSite,
    reference: Annotated[str, Path(description="An IMO number or a vessel id.")],
) -> dossier.Dossier:
    """One hull in every source, with its confirmations, timeline, conflicts and risk."""
    with site.reading() as connection:
        hull = dossier.of(connection, reference, site.config, site.listed(connection))
    if hull is None:
        raise HTTPException(404, f"No list has, or has had, the vessel {reference}.")
    return hull


@_get("/conflicts")
def conflict_list(
    site: TheSite, paging: Paged, kind: Kind = None, source: Source = None
) -> Page[conflicts.Described]:
    """Vessels in force that cannot all be right, the gravest kind first."""
    with site.reading(source) as connection:
        found = site.conflicts(connection)
        return conflicts.page(connection, found, paging, kind=kind, source=source)


@_get("/screening")
def screening(site: TheSite, paging: Paged, on: Day = None, leads: Leads = False) -> Screening:
    """Hulls on an IUU or sanctions list and on another, those in force on both sides first."""
    with site.reading() as connection:
        page = paging.through(site.screening(connection, on, leads=leads))
        versions = Versions.on(connection, on, site.config)
    return Screening(
        **vars(page), checked_against=versions.checked_against, caveats=versions.caveats()
    )


@_get("/notebook")
def notebook_list(
    site: TheSite,
    paging: Paged,
    tag: Annotated[str, Query(description="Only hulls with this tag.")] = "",
) -> Page[notebook.NotedHull]:
    """The hulls that are watched, tagged or noted."""
    with site.reading() as connection:
        return notebook.page(connection, paging=paging, tags=[tag] if tag else [])
