"""Pairs the vessels of one version with those of the next. Deterministic, never fuzzy."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

PAIRS = pl.Schema({"vessel_id": pl.Int64, "key": pl.String, "paired_on": pl.String})


@dataclass(frozen=True)
class Matching:
    """The columns by which a source's reports are matched."""

    #: Strongest first.
    identifiers: Sequence[str]
    #: Two vessels that differ in the first of these that both have are never paired.
    anchors: Sequence[str]
    #: A new vessel is compared with the last one that had its value of this column.
    related_by: str

    def pair(self, old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
        """Pairs each old `vessel_id` with at most one new `key`, and the other way round.

        Both frames hold reports. Each identifier gets only the leftovers of the one before.
        """
        found = [PAIRS.to_frame()]
        for column in ("key", *self.identifiers):
            if old.is_empty() or new.is_empty():
                break
            candidates = _sole(old, "vessel_id", column).join(_sole(new, "key", column), on="value")
            if candidates.is_empty():
                continue
            pairs = candidates.select("vessel_id", "key").unique()
            pairs = pairs.filter(pl.col("vessel_id").is_unique() & pl.col("key").is_unique())
            pairs = self._compatible(pairs, old, new)
            found.append(pairs.with_columns(paired_on=pl.lit(column)))
            old = old.filter(~occurs_in("vessel_id", pairs))
            new = new.filter(~occurs_in("key", pairs))
        return pl.concat(found)

    def resembles(self, reports: pl.DataFrame) -> pl.Expr:
        """True for a report that shares any identifier with one of these."""
        return pl.any_horizontal(occurs_in(column, reports) for column in self.identifiers)

    def _compatible(
        self, pairs: pl.DataFrame, old: pl.DataFrame, new: pl.DataFrame
    ) -> pl.DataFrame:
        # Null where either side lacks the anchor, so that the next one decides.
        agree = (
            (pl.col(anchor) == pl.col(f"{anchor}_new")).max().alias(anchor)
            for anchor in self.anchors
        )
        return (
            pairs.lazy()
            .join(old.lazy().select("vessel_id", *self.anchors).unique(), on="vessel_id")
            .join(new.lazy().select("key", *self.anchors).unique(), on="key", suffix="_new")
            .group_by("vessel_id", "key")
            .agg(agree)
            .filter(pl.coalesce(*self.anchors, True))
            .select("vessel_id", "key")
            .collect()
        )


def occurs_in(column: str, frame: pl.DataFrame) -> pl.Expr:
    """True where `column` has a value that the same column of `frame` has."""
    return pl.col(column).is_in(pl.lit(frame[column]).implode()).fill_null(False)


among = occurs_in


def _sole(reports: pl.DataFrame, owner: str, column: str) -> pl.DataFrame:
    """The values of `column` that belong to one owner only."""
    held = reports.select(owner, value=column).drop_nulls().unique()
    return held.filter(pl.col("value").is_unique())
