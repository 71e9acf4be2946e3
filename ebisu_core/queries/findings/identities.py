"""The identities that several current reports have. Only reports of one name can share one."""

from collections.abc import Collection

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.findings import neighbours, totals
from ebisu_core.store.tables import BLOCK

NAME = "identities"


def ranked(
    connection: Connection, *, origins: int = 1, sources: Collection[str] = ()
) -> pl.DataFrame:
    """Those of several sources, of which `sources` are some. The best confirmed come first."""
    found = neighbours.stored(connection, NAME)
    if found is None:
        found = of(neighbours.read(connection, neighbours.by_value(connection, "name_key")))
    wanted = {
        source_ids: who.origins
        for source_ids, who in totals.reporters(connection, found["source_ids"].unique()).items()
        if len(who.sources) > 1 and who.origins >= origins and set(sources) <= set(who.sources)
    }
    counted = pl.col("source_ids").replace_strict(wanted, default=None, return_dtype=pl.Int32)
    chosen = found.select("name_key", "identity", origins=counted).drop_nulls("origins")
    return chosen.sort("origins", descending=True, maintain_order=True)


def of(spans: pl.DataFrame) -> pl.DataFrame:
    """From all the spans under some names. `source_ids` is as `totals` reads it."""
    source_id = pl.col("report_id") // BLOCK
    found = (
        spans.filter(neighbours.IS_CURRENT, pl.col("identity").is_not_null())
        .sort("report_id")
        .group_by("identity")
        .agg(pl.first("name_key"), pl.min("name"), source_ids=source_id.cast(pl.String))
        .filter(pl.col("source_ids").list.len() > 1)
    )
    source_ids = "[" + pl.col("source_ids").list.join(",") + "]"
    return found.select("name", "identity", "name_key", source_ids=source_ids).sort(pl.all())
