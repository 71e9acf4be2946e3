"""The built-in `table` plugin, for a source that sources.yaml declares with no Python."""

from ebisu_core.config.schema import ColumnEntry, Settings
from ebisu_core.contract.conditions import Condition, Conditions
from ebisu_core.contract.declaration import (
    Column,
    Constant,
    Declaration,
    Layout,
    Listing,
    Period,
    Spec,
)
from ebisu_core.contract.nesting import Nested
from ebisu_core.entities import VESSEL
from ebisu_core.errors import ConfigError
from ebisu_core.vessels.fields import PERIOD_FIELDS


def declaration(settings: Settings) -> Declaration:
    """An ordinary table, described in sources.yaml."""
    entity = settings.entity or VESSEL.word
    spec = _spec if entity == VESSEL.word else _column
    columns = {name: spec(name, entry) for name, entry in settings.columns.items()}
    columns |= {name: Constant(value) for name, value in settings.constants.items()}
    extras = {name: _column(name, entry) for name, entry in settings.extras.items()}
    only, removes = _where(settings.only), _where(settings.removes)
    return Declaration(
        category=settings.category or "OTHER",
        publisher="",
        entity=entity,
        layouts=[Layout(columns, extras=extras, only=only, removes=removes)],
        header=settings.header,
        withheld=[_column("withheld", entry) for entry in settings.withheld],
    )


def _where(conditions: Conditions) -> Column | None:
    return Condition(conditions) if conditions else None


def _spec(name: str, entry: ColumnEntry) -> Spec:
    def part(spellings: list[str] | None) -> Column | None:
        return Column(tuple(spellings), optional=entry.optional) if spellings else None

    given = entry.model_dump(by_alias=True)
    keys = {key: given[key][0] for key in PERIOD_FIELDS.get(name, ()) if given[key]}
    if entry.column and keys:
        return Nested(tuple(entry.column), keys, where=entry.where, optional=entry.optional)
    start, end = part(entry.start), part(entry.end)
    if name == "authorizations" and (entry.scope or start or end):
        return Period(scope=part(entry.scope), start=start, end=end)
    if name == "listings" and (entry.body or start or end or entry.reason):
        return Listing(body=part(entry.body), start=start, end=end, reason=part(entry.reason))
    if name in ("authorizations", "listings"):
        raise ConfigError(f"{name} takes the headers of its parts, as in {{from: Start, to: End}}")
    return _column(name, entry)


def _column(name: str, entry: ColumnEntry) -> Column:
    if not entry.column:
        raise ConfigError(f"{name} needs a header, as in {{column: LOA, unit: ft}}")
    arguments = entry.model_dump(include={"unit", "scheme", "kind", "optional"})
    if entry.pick is not None or entry.where:
        return Nested(tuple(entry.column), entry.pick or "", where=entry.where, **arguments)
    return Column(tuple(entry.column), **arguments)
