"""Compares two versions of a source, vessel by vessel, for the change log and for `diff`.

A vessel's state is what `export` gives for the version, so that the two never disagree.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import LINK, standing_at
from ebisu_core.ledger import remeasuring, states
from ebisu_core.vessels.changes import CHANGES, ChangeFinder


@dataclass(frozen=True)
class Compared:
    changes: pl.DataFrame = field(default_factory=CHANGES.to_frame)
    #: For how many vessels each field was in another scheme.
    incomparable: Counter[str] = field(default_factory=Counter)
    delisted: int = 0
    #: How many vessels were remeasured under each flag, or under None in the whole list.
    remeasured: dict[str | None, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    connection: Connection
    finder: ChangeFinder
    spans: pl.DataFrame
    #: The data date of each of the source's batches, by its moment.
    days: Mapping[int, str]
    #: The moments of the two versions.
    old: int
    new: int

    def of(self, before: pl.DataFrame, after: pl.DataFrame, earlier: pl.DataFrame) -> Compared:
        """The frames are as in `timeline.Step`, and hold each vessel whose reports differ."""
        present = self.spans.filter(standing_at(self.new)).select(LINK).drop_nulls()
        turned = self._turned(present.filter(~occurs_in("vessel_id", after)))
        before, after = (
            pl.concat([side, turned]).with_columns(day=pl.lit(self.days[moment]))
            for side, moment in ((before, self.old), (after, self.new))
        )
        sides = [before, after, self._when_last_seen(earlier)]
        changes = self._changes(self.finder, sides)

        remeasured = remeasuring.fleets(self.connection, changes, present)
        for vessels in remeasured.values():
            weights = {**self.finder.weights, "resized": 0}
            lenient = replace(self.finder, weights=weights, incomparable=Counter(), met=Counter())
            theirs = [side.filter(occurs_in("vessel_id", vessels)) for side in sides]
            changes = changes.update(self._changes(lenient, theirs), on="vessel_id")
        counts = {flag: len(vessels) for flag, vessels in remeasured.items()}
        return Compared(changes, self.finder.incomparable, self.finder.met["delisted"], counts)

    def _turned(self, untouched: pl.DataFrame) -> pl.DataFrame:
        """The vessels that have the same reports, but not the same ones in force."""
        several = untouched.filter(states.HAS_SEVERAL_REPORTS)
        turned = states.turned(self.connection, several, self.days[self.old], self.days[self.new])
        return several.filter(occurs_in("report_id", turned).any().over("vessel_id"))

    def _changes(self, finder: ChangeFinder, sides: list[pl.DataFrame]) -> pl.DataFrame:
        touched = pl.concat(sides[:2]).select(pl.col("vessel_id").unique().sort())
        found = [CHANGES.to_frame()]
        for vessels in touched.iter_slices(states.CHUNK):
            links = (side.filter(occurs_in("vessel_id", vessels)) for side in sides)
            before, after, earlier = states.read(self.connection, *links)
            older = self._older(self._with_a_new_column([before, earlier], after))
            found.append(finder.changes(before, after, earlier, older))
        return pl.concat(found)

    def _with_a_new_column(self, last: list[pl.DataFrame], after: pl.DataFrame) -> pl.DataFrame:
        """The vessels whose layout now has a field that their last one lacked."""
        columns, unsupplied = ("vessel_id", "layout_id"), self.finder.unsupplied
        both = pl.concat(side.select(columns) for side in last).join(
            after.select(columns), on="vessel_id", suffix="_new"
        )
        moves = both.group_by("layout_id", "layout_id_new")
        gained = (vessels for (old, new), vessels in moves if unsupplied[old] - unsupplied[new])
        return pl.concat([both.clear(), *gained])

    def _older(self, vessels: pl.DataFrame) -> list[pl.DataFrame]:
        """For each layout, the last reports that these vessels had in it."""
        if vessels.is_empty():
            return []
        ended = self.spans.filter(pl.col("until") <= self.old, occurs_in("vessel_id", vessels))
        ended = ended.join(states.layouts(self.connection, ended), on="report_id")
        is_last = pl.col("until") == pl.col("until").max().over("vessel_id", "layout_id")
        by_layout = ended.filter(is_last).partition_by("layout_id")
        dated = [self._dated(links.select(*LINK, "until")) for links in by_layout]
        return states.read(self.connection, *dated) if dated else []

    def _when_last_seen(self, earlier: pl.DataFrame) -> pl.DataFrame:
        """Each link with the `day` of the last version that had its report."""
        spans = self.spans.filter(occurs_in("report_id", earlier), pl.col("since") <= self.old)
        ends = spans.group_by("report_id").agg(pl.col("until").fill_null(self.new).max())
        return self._dated(earlier.join(ends, on="report_id"))

    def _dated(self, links: pl.DataFrame) -> pl.DataFrame:
        """With the `day` of the last version before `until`."""
        versions = pl.DataFrame(sorted(self.days.items()), ["moment", "day"], orient="row")
        places = versions["moment"].search_sorted(links["until"], "left").cast(pl.Int64) - 1
        return links.with_columns(day=versions["day"].gather(places))
