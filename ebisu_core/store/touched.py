"""What a replay has changed, so that all that is derived across sources can follow it."""

from typing import NamedTuple, Self

import polars as pl

from ebisu_core.history.timeline import changed_from


class Touched(NamedTuple):
    vessel_ids: pl.Series
    #: Every report that those vessels have, or had before the replay.
    report_ids: pl.Series
    #: The ids of the source, whose new data date may put any of its vessels in or out of force.
    block: range

    @classmethod
    def by_replay(cls, block: range, moment: int, *spans: pl.DataFrame) -> Self:
        """From the source's `spans`, as they were and as they are."""

        def ids(column: str, condition: pl.Expr) -> pl.Series:
            return pl.concat(some.filter(condition)[column] for some in spans).drop_nulls().unique()

        vessel_ids = ids("vessel_id", changed_from(moment))
        is_theirs = pl.col("vessel_id").is_in(vessel_ids.implode())
        return cls(vessel_ids, ids("report_id", is_theirs), block)

    @classmethod
    def by_ruling(cls) -> Self:
        return cls(pl.Series(dtype=pl.Int64), pl.Series(dtype=pl.Int64), range(0))
