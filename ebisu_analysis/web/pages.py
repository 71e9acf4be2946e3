"""The pages about hulls and changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from ebisu_analysis import (
    change_pages,
    conflicts,
    dossier,
    identities,
    notebook,
    notes,
    rulings,
    screening,
    search,
    side_by_side,
)
from ebisu_analysis.paging import Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_analysis.web import api, drawing
from ebisu_analysis.web.parameters import (
    ChangeFilter,
    Day,
    Hull,
    InForce,
    Kind,
    Leads,
    Paged,
    Source,
    TheSite,
)
from ebisu_analysis.web.rendering import render
from ebisu_analysis.web.templating import address
from ebisu_core.entities import VESSEL, entity_of
from ebisu_core.queries import entities, status
from ebisu_core.vessels.risk import HIGH

router = APIRouter(include_in_schema=False)


def _source_names(site: TheSite) -> list[str]:
    with site.reading() as connection:
        return status.names(connection, site.config.sources)


Names = Annotated[list[str], Depends(_source_names)]
VesselId = Annotated[int | None, Query(ge=1, le=2**63 - 1)]


@router.get("/")
def overview(request: Request, site: TheSite) -> Response:
    with site.reading() as connection:
        hits = site.screening(connection)
    return render(
        request,
        "overview",
        sources=api.source_health(site),
        hits=len(hits),
        urgent=len(screening.in_force(hits)),
        risky=api.change_log(site, change_pages.Filter(min_risk=HIGH), Paging(size=6)),
        chart=drawing.stacked_bars(api.changes_over_time(site)),
        heat=drawing.heat_map(api.overlaps(site)),
    )


@router.get("/changes")
def change_log(
    request: Request,
    site: TheSite,
    sources: Names,
    wanted: ChangeFilter,
    paging: Paged,
    watched: bool = False,
) -> Response:
    with site.reading() as connection:
        other = entities.listed_by(connection, wanted.source)
    entity = entity_of(other["entity"]) if other else VESSEL
    found = api.change_log(site, wanted, paging)
    return render(
        request,
        "changes",
        found=found,
        wanted=wanted,
        watched=watched,
        entity=entity,
        sources=sources,
    )


@router.get("/search")
def candidates(
    request: Request, found: Annotated[api.Candidates, Depends(api.candidates)]
) -> Response:
    if sole := (found.total == 1 and found.only) or (not found.total and found.imo):
        return RedirectResponse(f"/vessels/{sole}", 303)
    return render(request, "search", found=found)


@router.get("/vessels/{reference:path}")
def vessel(request: Request, site: TheSite, reference: str) -> Response:
    """A valid IMO number has a page even if no list has it. Any other text is searched for."""
    with site.reading() as connection:
        listed = site.listed(connection)
        if hull := dossier.of(connection, reference, site.config, listed):
            return render(request, "vessel", hull=hull)
        found = search.search(connection, reference, listed)
        if found.imo != reference:
            return RedirectResponse(address("/search", q=reference), 303)
        written = notebook.written(connection, reference).get(reference)
        versions = Versions.on(connection, config=site.config)
    return render(
        request,
        "unlisted",
        200 if written else 404,
        imo=reference,
        mentions=len(found.candidates),
        written=written or notebook.BLANK,
        versions=versions,
    )


@router.get("/confirmations")
def confirmations(
    request: Request,
    site: TheSite,
    sources: Names,
    paging: Paged,
    source: Source = None,
    other: Source = None,
    hull: Hull = "",
) -> Response:
    both = list(filter(None, (source, other)))
    with site.reading(*both) as connection:
        if hull:
            found = identities.of_hull(connection, hull, both, paging)
        else:
            found = identities.shared(connection, both, paging)
    return render(request, "confirmations", found=found, sources=sources, both=both, hull=hull)


@router.get("/conflicts")
def conflict_list(
    request: Request,
    site: TheSite,
    sources: Names,
    paging: Paged,
    kind: Kind = None,
    source: Source = None,
) -> Response:
    with site.reading(source) as connection:
        every = site.conflicts(connection)
        found = conflicts.page(connection, every, paging, kind=kind, source=source)
    counts = conflicts.by_kind(every, source)
    return render(request, "conflicts", found=found, counts=counts, sources=sources)


@router.get("/screening")
def hits(
    request: Request,
    site: TheSite,
    paging: Paged,
    on: Day = None,
    leads: Leads = False,
    in_force: InForce = False,
) -> Response:
    with site.reading() as connection:
        every = site.screening(connection, on, leads=leads)
    return render(
        request,
        "screening",
        found=api.hits(site, paging, on, leads, in_force),
        every=len(every),
        urgent=len(screening.in_force(every)),
        on=on,
        leads=leads,
        in_force=in_force,
    )


@router.get("/notebook")
def noted(
    request: Request, site: TheSite, found: Annotated[Page[object], Depends(api.notebook_list)]
) -> Response:
    with site.reading() as connection:
        return render(request, "notebook", found=found, parties=notes.watched_parties(connection))


@router.get("/review")
def review(
    request: Request,
    site: TheSite,
    sources: Names,
    paging: Paged,
    source: Source = None,
    one: VesselId = None,
    other: VesselId = None,
    ruled: int | None = None,
) -> Response:
    """The queue, or else the two vessels that are named."""
    with site.reading(source) as connection:
        if one and other:
            found, ids = None, [(one, other)]
        else:
            found = rulings.to_review(connection, None, source, paging)
            ids = [(pair["vessel_id"], pair["other_vessel_id"]) for pair in found.items]
        pairs = side_by_side.of(connection, ids)
        just_made = (
            [r for r in rulings.made(connection) if r["ruling_id"] == ruled] if ruled else []
        )
    return render(request, "review", found=found, pairs=pairs, sources=sources, ruled=just_made)


@router.get("/rulings")
def ruling_list(request: Request, site: TheSite, paging: Paged) -> Response:
    with site.reading() as connection:
        return render(request, "rulings", found=paging.through(rulings.made(connection)[::-1]))


@router.get("/api")
def reference(request: Request) -> Response:
    """FastAPI's own page of this would load its scripts from another site."""
    return render(request, "api", routes=request.app.openapi()["paths"])
