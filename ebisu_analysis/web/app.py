"""Puts the web view together, behind the checks that every request passes."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles

from ebisu_analysis.web import (
    api,
    downloads,
    edits,
    lists,
    mistakes,
    owner_pages,
    pages,
    source_pages,
)
from ebisu_analysis.web.site import Site
from ebisu_analysis.web.templating import compile_templates
from ebisu_core import __version__
from ebisu_core.api import Ebisu

LOOPBACK = ("localhost", "127.0.0.1", "::1")

#: No page has a script or an inline style, so text that slipped past the escaping could not run.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Under `no-referrer`, a browser would hide the origin of this site's own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def create_app(ebisu: Ebisu, hosts: Iterable[str] = (), *, can_edit: bool = False) -> FastAPI:
    """`hosts` are the names, beside loopback's, under which browsers may ask for it."""
    site = Site(ebisu, can_edit=can_edit)
    allowed = {host.lower().strip("[]") for host in (*LOOPBACK, *hosts)}

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        compile_templates()
        yield

    app = FastAPI(
        title="Ebisu",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for module in (pages, owner_pages, source_pages, lists, edits, api, downloads):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in mistakes.KINDS:
        app.add_exception_handler(kind, mistakes.explain)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = _refusal(request, allowed) or await answer(request)
        response.headers.update(HEADERS)
        # A user's list, and notes, stay out of the browser's cache.
        is_static = request.url.path.startswith("/static/")
        response.headers["Cache-Control"] = "no-cache" if is_static else "no-store"
        return response

    return app


def _refusal(request: Request, allowed: Collection[str]) -> Response | None:
    # Any web site can point its own name at 127.0.0.1, and would then read these pages.
    host = request.headers.get("host", "").lower()
    if re.sub(r":\d+$", "", host).strip("[]") not in allowed:
        return PlainTextResponse("Unknown host name. See `ebisu serve --allow-host`.", 400)
    if request.method not in ("GET", "HEAD") and not _is_own_form(request, host):
        return PlainTextResponse("Only forms on this site's own pages are accepted.", 403)
    return None


def _is_own_form(request: Request, host: str) -> bool:
    """No page can set these headers. Browsers send the first only to HTTPS and to loopback."""
    if sender := request.headers.get("sec-fetch-site"):
        return sender == "same-origin"
    return request.headers.get("origin", "").lower() in (f"http://{host}", f"https://{host}")
