"""Answers a request with a page."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ebisu_analysis.paging import Page
from ebisu_analysis.web.templating import fill


def render(request: Request, template: str, status: int = 200, **values: object) -> Response:
    """A page past the end of what was `found` leads to the last."""

    def link(path: str = request.url.path, **changed: object) -> str:
        """This page's query with some parameters changed, from its first page again."""
        query = dict(request.query_params) | {"page": None} | changed
        return f"{path}?{urlencode({k: v for k, v in query.items() if v})}".removesuffix("?")

    found = values.get("found")
    if isinstance(found, Page) and found.page > found.pages:
        return RedirectResponse(link(page=found.pages), 303)
    shared: dict[str, object] = {
        "link": link,
        "asked": request.query_params,
        "path": request.url.path,
        "can_edit": request.app.state.site.can_edit,
    }
    return HTMLResponse(fill(template, **shared | values), status)
