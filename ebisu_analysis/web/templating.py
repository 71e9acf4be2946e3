"""The templates, which need no server. Every value is escaped: registry text is never markup."""

import re
from datetime import UTC, datetime
from importlib.resources import files
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from ebisu_analysis.change_pages import TELLING
from ebisu_analysis.dossier import SIDE_BY_SIDE, CitedPeriod, Dossier
from ebisu_analysis.vessels import dated, in_words
from ebisu_analysis.web import drawing
from ebisu_core import __version__
from ebisu_core.cli.output import as_text
from ebisu_core.entities import VESSEL, entity_of
from ebisu_core.queries.changes import list_changes
from ebisu_core.queries.status import Health
from ebisu_core.text import count
from ebisu_core.vessels.fao import spelt_out
from ebisu_core.vessels.personal import is_personal
from ebisu_core.vessels.risk import HIGH


def fill(template: str, **values: object) -> str:
    """The values given here are those of a page that no server is behind."""
    shared = {"style": None, "can_edit": False, "new_tabs": False, "now": datetime.now(UTC)}
    return _TEMPLATES.get_template(f"{template}.html").render(shared | values)


def as_file(template: str, **values: object) -> str:
    """One file that needs nothing else: its style is in it, and it has no links and no folds."""
    style = files(__package__).joinpath("static/ebisu.css").read_text(encoding="utf-8")
    page = fill(template, style=style, **values)
    # Only a template can have written these, since a value's quotes and brackets are escaped.
    return re.sub(r' href="/[^"]*"', "", page).replace("<details>", "<details open>")


def dossier_file(hull: Dossier) -> str:
    return as_file("vessel", hull=hull)


def address(path: str, /, **query: object) -> str:
    """A link within the site. Parameters with no value are left out."""
    given = {name: "true" if value is True else value for name, value in query.items() if value}
    return f"{quote(path)}?{urlencode(given)}".removesuffix("?")


def compile_templates() -> None:
    """So that no page is slow for being the first."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def _has_failed(source: Health) -> bool:
    return source["failing"] or source["last_status"] in ("refused", "failed")


def _period_state(period: CitedPeriod, now: datetime) -> str:
    """A list's word `active` is about the vessel, and says nothing of one of its periods."""
    today = str(now.date())
    if period["to"] and period["to"] < period["data_date"]:
        return "ended"
    if not period["is_current"]:
        return "no longer stated"
    if period["status"] == "withdrawn":
        return "withdrawn"
    if "doubt" in period:
        return "dates in doubt"
    if period["to"] and period["to"] < today:
        return "ended unless renewed"
    if "body" not in period and period["from"] and period["from"] > today:
        return "not begun"
    return "running" if period["in_force"] else "not in force"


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
    SIDE_BY_SIDE=SIDE_BY_SIDE,
    zip=zip,
    address=address,
    drawing=drawing,
    entity_of=lambda row: entity_of(row["entity"] or VESSEL.word),
    VESSEL=VESSEL,
    is_personal=is_personal,
    list_changes=list_changes,
    spelt_out=spelt_out,
)
_TEMPLATES.filters.update(
    text=as_text,
    dated=dated,
    in_words=in_words,
    period_state=_period_state,
    number=lambda number: "" if number is None else f"{number:,}",
    percent=lambda share, decimals: f"{share:.{decimals}%}",
    at=lambda place: f"{place:.2f}%",
    minute=lambda time: f"{time[:10]} {time[11:16]} UTC",
)
_TEMPLATES.tests.update(
    list=lambda value: isinstance(value, list),
    failed=_has_failed,
    troubled=lambda source: source["stale"] or _has_failed(source),
)
