"""Fills the templates. Every value is escaped: registry text is never markup."""

from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ebisu_analysis.change_pages import TELLING
from ebisu_analysis.vessels import dated, in_words
from ebisu_core import __version__
from ebisu_core.cli.output import as_text
from ebisu_core.queries.changes import list_changes
from ebisu_core.text import count
from ebisu_core.vessels.fao import spelt_out
from ebisu_core.vessels.risk import HIGH


def render(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    def link(path: str = request.url.path, **changed: object) -> str:
        """This page's query with some parameters changed, from its first page again."""
        query = dict(request.query_params) | {"page": None} | changed
        return f"{path}?{urlencode({k: v for k, v in query.items() if v})}".removesuffix("?")

    page = _TEMPLATES.get_template(f"{template}.html")
    shared: dict[str, object] = {
        "link": link,
        "asked": request.query_params,
        "path": request.url.path,
    }
    return HTMLResponse(page.render(shared | values), status)


_TEMPLATES = Environment(
    loader=PackageLoader("ebisu_analysis.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: "" if value is None else value,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(
    version=__version__,
    count=count,
    HIGH=HIGH,
    TELLING=TELLING,
    list_changes=list_changes,
    spelt_out=spelt_out,
)
_TEMPLATES.filters.update(
    text=as_text,
    dated=dated,
    in_words=in_words,
    number=lambda number: "" if number is None else f"{number:,}",
    percent=lambda share, decimals: f"{share:.{decimals}%}",
    at=lambda place: f"{place:.2f}%",
)
_TEMPLATES.tests["list"] = lambda value: isinstance(value, list)
_TEMPLATES.tests["troubled"] = lambda source: (
    source["failing"] or source["stale"] or source["last_status"] in ("refused", "failed")
)


def compile_templates() -> None:
    """So that no page is slow for being the first."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)
