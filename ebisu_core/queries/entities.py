"""Lists of things other than vessels, on their own fields."""

import json
from collections.abc import Iterable, Iterator
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.typed import rows
from ebisu_core.vessels.fields import LIST_KINDS, NUMBER_KINDS, Kind

#: The columns beside its fields. A field of such a name gets the entity's word before it.
STANDARD = ("source", "entity_id", "data_date", "report_id")

_TYPES: dict[Kind, pl.DataType] = {
    **dict.fromkeys(NUMBER_KINDS, pl.Float64()),
    **dict.fromkeys(LIST_KINDS, pl.List(pl.String)),
    "year": pl.Int64(),
}


class Listed(TypedDict):
    entity: str
    #: JSON as text, so that the fields keep their declared order.
    own_fields: str


def listed_by(connection: Connection, source: str | None) -> Listed | None:
    """What a source lists, unless that is vessels."""
    query = """SELECT entity, own_fields FROM original_sources_vessels
        WHERE name = :source AND entity <> 'vessel'"""
    return next(iter(rows(connection, Listed, query, source=source or "")), None)


def on_own_fields(stored: Iterable[pl.DataFrame], listed: Listed) -> Iterator[pl.DataFrame]:
    """An empty frame and then the whole list, with a column for each field in `extras`."""
    kept = pl.concat(
        frame.rename({"vessel_id": "entity_id"}).select(*STANDARD, "extras") for frame in stored
    )
    kinds: dict[str, Kind] = json.loads(listed["own_fields"])
    # A plugin's own `normalize` may give fields that it has not declared.
    given = {name for extras in kept["extras"] for name in json.loads(extras)}
    names = [*kinds, *sorted(given - kinds.keys())]
    types = {name: _TYPES.get(kinds.get(name, "text"), pl.String()) for name in names}
    fields = kept["extras"].str.json_decode(pl.Struct(types)).struct.unnest()
    own = (f.alias(f"{listed['entity']}_{f.name}") if f.name in STANDARD else f for f in fields)
    table = kept.select(*STANDARD[:2], *own, *STANDARD[2:])
    yield table.clear()
    yield table
