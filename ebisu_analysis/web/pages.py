"""The pages."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from ebisu_analysis import change_pages, conflicts
from ebisu_analysis.dossier import Dossier
from ebisu_analysis.paging import Page, Paging
from ebisu_analysis.web import api, drawing
from ebisu_analysis.web.parameters import Source, TheSite
from ebisu_analysis.web.rendering import render
from ebisu_core.queries import status
from ebisu_core.vessels.risk import HIGH

router = APIRouter(include_in_schema=False)


def _source_names(site: TheSite) -> list[str]:
    with site.reading() as connection:
        return status.names(connection, site.config.sources)


Health = Annotated[list[status.Health], Depends(api.source_health)]
Names = Annotated[list[str], Depends(_source_names)]


@router.get("/")
def overview(request: Request, site: TheSite, sources: Health) -> Response:
    with site.reading() as connection:
        hits = site.screening(connection)
    return render(
        request,
        "overview",
        sources=sources,
        hits=hits,
        risky=api.change_log(site, change_pages.Filter(min_risk=HIGH), Paging(size=6)),
        chart=drawing.stacked_bars(api.changes_over_time(site)),
        heat=drawing.heat_map(api.overlaps(site)),
    )


@router.get("/sources")
def source_list(request: Request, site: TheSite, sources: Health) -> Response:
    current = {batch["source"]: batch for batch in api.source_quality(site) if batch["is_current"]}
    return render(request, "sources", sources=sources, quality=current)


@router.get("/sources/{name}")
def source(request: Request, site: TheSite, sources: Health, name: str) -> Response:
    return render(
        request,
        "source",
        batches=api.source_quality(site, name),
        source=next(row for row in sources if row["source"] == name),
        chart=drawing.stacked_bars(api.changes_over_time(site, name)),
    )


@router.get("/changes")
def change_log(
    request: Request, sources: Names, found: Annotated[Page[object], Depends(api.change_log)]
) -> Response:
    return render(request, "changes", found=found, sources=sources)


@router.get("/search")
def search(request: Request, found: Annotated[api.Candidates, Depends(api.candidates)]) -> Response:
    if found.total == 1 and found.only:
        return RedirectResponse(f"/vessels/{found.only}", 303)
    return render(request, "search", found=found)


@router.get("/vessels/{reference}")
def vessel(request: Request, hull: Annotated[Dossier, Depends(api.vessel)]) -> Response:
    return render(request, "vessel", hull=hull)


@router.get("/conflicts")
def conflict_list(
    request: Request,
    site: TheSite,
    sources: Names,
    found: Annotated[Page[object], Depends(api.conflict_list)],
    source: Source = None,
) -> Response:
    with site.reading() as connection:
        counts = conflicts.by_kind(site.conflicts(connection), source)
    return render(request, "conflicts", found=found, counts=counts, sources=sources)


@router.get("/screening")
def screening(
    request: Request,
    found: Annotated[api.Screening, Depends(api.screening)],
    leads: bool = False,
) -> Response:
    return render(request, "screening", found=found, leads=leads)


@router.get("/notebook")
def notebook(
    request: Request, found: Annotated[Page[object], Depends(api.notebook_list)]
) -> Response:
    return render(request, "notebook", found=found)


@router.get("/api")
def reference(request: Request) -> Response:
    """FastAPI's own page of this would load its scripts from another site."""
    return render(request, "api", routes=request.app.openapi()["paths"])
