"""Under which identity, and when, each source had the IMO numbers that several have or had."""

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.findings import neighbours
from ebisu_core.store.tables import BLOCK

NAME, SAMPLE = "shared IMO numbers", "sample of shared IMO numbers"


def current(connection: Connection) -> pl.DataFrame:
    found = neighbours.stored(connection, NAME)
    if found is None:
        return of(neighbours.read(connection, neighbours.by_value(connection, "imo")))
    return found


def current_sample(connection: Connection) -> pl.DataFrame:
    found = neighbours.stored(connection, SAMPLE)
    return sample(current(connection)) if found is None else found


def of(spans: pl.DataFrame) -> pl.DataFrame:
    """From all the spans under some IMO numbers. As numbers, they compare far quicker."""
    found = spans.drop_nulls(["imo", "own_identity", "since"]).select(
        pl.col("imo").cast(pl.UInt32),
        pl.col("own_identity").str.to_integer(base=16, dtype=pl.UInt64).alias("identity"),
        (pl.col("report_id") // BLOCK).alias("source_id"),
        "since",
        "until",
    )
    is_shared = pl.min("source_id").over("imo") < pl.max("source_id").over("imo")
    return found.filter(is_shared).sort(pl.all())


def sample(spans: pl.DataFrame) -> pl.DataFrame:
    """One IMO number of all those that have the same history, with how many those are as `weight`.

    Large lists have most of their hulls for the same time, so this is far smaller.
    """
    identity = pl.struct("imo", "identity").rle_id()
    is_first = (pl.col("imo") != pl.col("imo").shift()).fill_null(True)
    nth_identity = identity - pl.when(is_first).then(identity).forward_fill()
    history = pl.struct("source_id", "since", "until", nth_identity=nth_identity).hash()
    weights = (
        spans.select("imo", history=history.cast(pl.UInt128))
        .group_by("imo")
        .agg(pl.sum("history"))
        .group_by("history")
        .agg(pl.min("imo"), weight=pl.len())
    )
    return spans.join(weights.drop("history"), on="imo", maintain_order="left")
