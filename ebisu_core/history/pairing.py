"""Pairs the vessels of one version with those of the next. Deterministic, never fuzzy."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ebisu_core.history import traits
from ebisu_core.history.traits import Describe

PAIRS = pl.Schema({"vessel_id": pl.Int64, "group": pl.String, "paired_on": pl.String})

#: The `paired_on` of a pair that no identifier made.
ON_TRAITS = "traits"


@dataclass(frozen=True)
class Matching:
    """The columns by which a source's reports are matched."""

    #: Strongest first.
    identifiers: Sequence[str]
    #: Two vessels that differ in the first of these that both have are never paired.
    anchors: Sequence[str]
    #: The number of the hull itself. One vessel never has two at a time.
    hull_number: str

    def grouped(self, reports: pl.DataFrame) -> pl.DataFrame:
        """One version's reports, with a `group` for each vessel: those that share a key.

        A key that is given to several hull numbers `is_shared`, and each number is a vessel.
        """
        number = pl.col(self.hull_number)
        if reports["key"].n_unique() == len(reports):
            return reports.with_columns(group=_group(number), is_shared=False)
        is_shared = (number.min() != number.max()).over("key").fill_null(False)
        own = pl.when(is_shared).then(number).otherwise(number.max().over("key"))
        return reports.with_columns(group=_group(own), is_shared=is_shared)

    def regrouped(self, reports: pl.DataFrame) -> pl.DataFrame:
        """Reports that have a `vessel_id`, with the `group` that they were in."""
        number = pl.col(self.hull_number)
        if reports["vessel_id"].n_unique() < len(reports):
            number = number.max().over("vessel_id")
        return reports.with_columns(group=_group(number))

    def resembles(self, reports: pl.DataFrame) -> pl.Expr:
        """True for a report that shares any identifier with one of these."""
        return pl.any_horizontal(occurs_in(column, reports) for column in self.identifiers)


class Pairing:
    """Pairs each old `vessel_id` with at most one new `group`, and the other way round.

    Both frames hold reports. Each step gets only those that the steps before have left over.
    """

    def __init__(
        self,
        old: pl.DataFrame,
        new: pl.DataFrame,
        matching: Matching,
        describe: Describe,
        *,
        after_absence: bool = False,
    ) -> None:
        """`after_absence` says that the old vessels had left, so their ids may have been reused."""
        self.old, self.new = old, new
        self.matching, self.describe, self.after_absence = matching, describe, after_absence
        self.pairs = PAIRS.to_frame()

    def on_identifiers(self) -> None:
        """An identifier pairs only if one vessel on each side has it."""
        for column in ("group", "key", *self.matching.identifiers):
            if self.old.is_empty() or self.new.is_empty():
                return
            sides = [_values(self.old, "vessel_id", column), _values(self.new, "group", column)]
            if column in self.matching.identifiers:
                sides = [side.filter(pl.col("value").is_unique()) for side in sides]
            candidates = sides[0].join(sides[1], on="value").drop("value").unique()
            if len(candidates):
                one_to_one = pl.col("vessel_id").is_unique() & pl.col("group").is_unique()
                self._keep(self._possible(candidates).filter(one_to_one), column)

    def on_traits(self) -> None:
        """For a source that knows vessels by name: the last try before one is called removed."""
        for propose in (traits.namesakes, traits.renamed):
            if self.old.is_empty() or self.new.is_empty():
                return
            old = traits.united(self.old, "vessel_id", self.describe)
            new = traits.united(self.new, "group", self.describe)
            proposed = pl.DataFrame(propose(old, new), list(PAIRS.items())[:2], orient="row")
            taken: set[object] = set()
            best = []
            for pair in self._possible(proposed).iter_rows():
                if taken.isdisjoint(pair):
                    taken.update(pair)
                    best.append(pair)
            self._keep(pl.DataFrame(best, proposed.schema, orient="row"), ON_TRAITS)

    def _keep(self, pairs: pl.DataFrame, paired_on: str) -> None:
        self.pairs = pl.concat([self.pairs, pairs.with_columns(paired_on=pl.lit(paired_on))])
        self.old = self.old.filter(~occurs_in("vessel_id", pairs))
        self.new = self.new.filter(~occurs_in("group", pairs))

    def _possible(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs that nothing rules out, in the same order."""
        anchors, number = self.matching.anchors, self.matching.hull_number
        # Null where either side lacks the anchor, so that the next one decides.
        agree = ((pl.col(name) == pl.col(f"{name}_new")).max().alias(name) for name in anchors)
        old = self.old.lazy().select("vessel_id", *anchors).unique()
        new = self.new.lazy().select("group", "is_shared", *anchors).unique()
        possible = (
            pairs.lazy()
            .with_row_index()
            .join(old, on="vessel_id")
            .join(new, on="group", suffix="_new")
            .group_by("index")
            .agg(*agree, pl.col("is_shared").first())
            # A key that several hulls share cannot show that a hull's number has changed.
            .filter(
                pl.coalesce(*anchors, True), pl.col(number).fill_null(True) | ~pl.col("is_shared")
            )
            .collect()
        )
        pairs = pairs[possible["index"].sort()]
        return self._recognised(pairs) if self.after_absence else pairs

    def _recognised(self, pairs: pl.DataFrame) -> pl.DataFrame:
        old, new = (
            traits.united(reports.filter(occurs_in(owner, pairs)), owner, self.describe)
            for reports, owner in ((self.old, "vessel_id"), (self.new, "group"))
        )
        known = [old[vessel_id].could_be(new[group]) for vessel_id, group in pairs.iter_rows()]
        return pairs.filter(pl.Series(known, dtype=pl.Boolean))


def occurs_in(column: str, among: pl.DataFrame | pl.Series) -> pl.Expr:
    """True where `column` has one of these values, or of those in the same column of a frame."""
    values = among if isinstance(among, pl.Series) else among[column]
    return pl.col(column).is_in(pl.lit(values).implode()).fill_null(False)


def _group(number: pl.Expr) -> pl.Expr:
    return pl.concat_str("key", number.fill_null(""), separator="|")


def _values(reports: pl.DataFrame, owner: str, column: str) -> pl.DataFrame:
    return reports.select(owner, value=column).drop_nulls().unique()
