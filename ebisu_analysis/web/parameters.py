"""The parameters that pages, downloads and the API share."""

from datetime import date
from typing import Annotated, Literal, cast

from fastapi import Depends, Query, Request
from pydantic import BeforeValidator, Field

from ebisu_analysis import change_pages, conflicts
from ebisu_analysis.paging import Paging
from ebisu_analysis.web.site import Site
from ebisu_core.queries import hulls
from ebisu_core.queries.watched import watched_ids

#: A form sends a field that was left blank as empty text.
_BLANK = BeforeValidator(lambda text: text or None)

Source = Annotated[str | None, _BLANK, Query(description="Only this source.")]
Day = Annotated[date | None, _BLANK, Query(description="Answer for this day.")]
Leads = Annotated[bool, Query(description="The unconfirmed leads instead of the hits.")]
InForce = Annotated[bool, Query(description="Only those in force on both sides.")]
Hull = Annotated[str, Query(pattern="^[0-9]{0,18}$", description="Only this hull.")]
Kind = Annotated[conflicts.Kind | None, _BLANK, Query(description="Only this kind.")]


def site_of(request: Request) -> Site:
    return cast(Site, request.app.state.site)


TheSite = Annotated[Site, Depends(site_of)]


def _paging(
    page: Annotated[int, Query(ge=1, le=10**9, description="From 1.")] = 1,
    size: Annotated[int, Query(ge=1, le=1000, description="Items on a page.")] = 50,
) -> Paging:
    return Paging(page, size)


def _filter(
    site: TheSite,
    source: Source = None,
    change_type: Annotated[
        Literal["NEW", "UPDATED", "REMOVED"] | None, _BLANK, Query(description="Only this type.")
    ] = None,
    since: Annotated[date | None, _BLANK, Query(description="From this data date on.")] = None,
    until: Annotated[date | None, _BLANK, Query(description="Up to this data date.")] = None,
    min_risk: Annotated[
        Annotated[float, Field(ge=0, le=1)] | None, _BLANK, Query(description="0.5 and up is high.")
    ] = None,
    watched: Annotated[bool, Query(description="Only watched vessels.")] = False,
    hull: Hull = "",
    batch: Annotated[int | None, Query(ge=1, le=2**31 - 1, description="Only this batch.")] = None,
) -> change_pages.Filter:
    with site.reading(source) as connection:
        vessel_ids = watched_ids(connection) if watched else None
        if hull:
            [own] = hulls.vessel_ids(connection, [hulls.hull_of(connection, hull)]).values()
            vessel_ids = own if vessel_ids is None else sorted(set(own) & set(vessel_ids))
    return change_pages.Filter(source, change_type, since, until, min_risk, vessel_ids, batch)


Paged = Annotated[Paging, Depends(_paging)]
ChangeFilter = Annotated[change_pages.Filter, Depends(_filter)]
