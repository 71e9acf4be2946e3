"""The pages of the sources, and of the rows that their numbers count."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from ebisu_analysis import quality, source_pages
from ebisu_analysis.paging import Paging
from ebisu_analysis.web import api, drawing
from ebisu_analysis.web.parameters import Paged, TheSite
from ebisu_analysis.web.rendering import render
from ebisu_core.entities import VESSEL
from ebisu_core.queries import batches

router = APIRouter(prefix="/sources", include_in_schema=False)


def _batch(
    site: TheSite, name: str, batch: Annotated[int | None, Query(ge=1)] = None
) -> batches.Batch:
    with site.reading(name) as connection:
        return batches.find(connection, name, str(batch) if batch else None)


Batch = Annotated[batches.Batch, Depends(_batch)]


@router.get("")
def source_list(request: Request, site: TheSite) -> Response:
    with site.reading() as connection:
        current = {batch["source"]: batch for batch in quality.over_time(connection, last=1)}
    return render(request, "sources", sources=api.source_health(site), quality=current)


@router.get("/{name}")
def source(request: Request, site: TheSite, name: str, paging: Paged) -> Response:
    with site.reading(name) as connection:
        standing = batches.standing(connection, name)
        runs = source_pages.runs(connection, name, Paging(size=5))
        rollbacks = source_pages.rollbacks(connection, name)
    return render(
        request,
        "source",
        source=next(row for row in api.source_health(site) if row["source"] == name),
        found=paging.through(standing[::-1]),
        quality={batch["batch_id"]: batch for batch in api.source_quality(site, name)},
        runs=runs,
        rollbacks=rollbacks,
        chart=drawing.stacked_bars(api.changes_over_time(site, name)),
    )


@router.get("/{name}/runs")
def runs(request: Request, site: TheSite, name: str, paging: Paged) -> Response:
    with site.reading(name) as connection:
        found = source_pages.runs(connection, name, paging)
    return render(request, "runs", name=name, found=found)


@router.get("/{name}/vessels")
def vessels(request: Request, site: TheSite, batch: Batch, paging: Paged) -> Response:
    with site.reading() as connection:
        if batch["entity"] != VESSEL.word:
            others = source_pages.entities(connection, batch, paging)
            return render(request, "entities", batch=batch, found=others)
        found = source_pages.vessels(connection, batch, paging)
        verdicts = site.verdicts(connection, found.items)
    return render(request, "batch", batch=batch, found=found, verdicts=verdicts)


@router.get("/{name}/problems")
def problems(
    request: Request, site: TheSite, batch: Batch, paging: Paged, rejected: bool = False
) -> Response:
    with site.reading() as connection:
        found = source_pages.problem_rows(connection, batch, paging, rejected=rejected)
    return render(request, "problems", batch=batch, found=found, rejected=rejected)


@router.get("/{name}/agreement")
def agreement(request: Request, site: TheSite, batch: Batch, paging: Paged) -> Response:
    with site.reading() as connection:
        found = source_pages.compared(connection, batch, paging)
    return render(request, "agreement", batch=batch, found=found)
