"""A source's history as spans: report R stood for vessel V from one moment until another."""

from dataclasses import dataclass

import polars as pl

from ebisu_core.history.pairing import Matching, Pairing, occurs_in
from ebisu_core.history.traits import Describe

#: A span holds from `since` up to, and not at, `until`. A rejected report has no vessel.
SPANS = pl.Schema(
    dict.fromkeys(("report_id", "vessel_id", "since", "until", "successor_id"), pl.Int64)
)

#: Later than every moment.
NEVER = 2**62

_OPEN = pl.col("until").is_null()
LINK = ("vessel_id", "report_id")
DATED_LINK = (*LINK, "since", "until")


def standing_at(moment: int) -> pl.Expr:
    """True for the spans that hold at that moment."""
    return (pl.col("since") <= moment) & (_OPEN | (pl.col("until") > moment))


def changed_from(moment: int) -> pl.Expr:
    """True for the spans that begin or end at that moment, or after it."""
    return pl.max_horizontal("since", "until") >= moment


@dataclass(frozen=True)
class Step:
    """What one batch did. The frames pair `vessel_id` with `report_id`."""

    #: The touched vessels' reports, before the batch and after it.
    before: pl.DataFrame
    after: pl.DataFrame
    #: For new vessels with a past, its last reports, and the `former_id` that they stood for.
    earlier: pl.DataFrame
    #: The identifier that each paired vessel was `paired_on`.
    pairs: pl.DataFrame
    #: The `key` and hull number of each touched vessel whose key another hull has too.
    shared: pl.DataFrame
    #: How many of a delta's removals found no vessel to remove.
    idle_removals: int

    def reworded(self) -> pl.DataFrame:
        """The vessels that stayed, but with other reports: an `old_id` and a `new_id` of each."""
        if self.before.is_empty():
            return self.before.select("vessel_id", old_id="report_id", new_id="report_id")
        ids = pl.col("report_id").sort()
        old, new = (side.group_by("vessel_id").agg(ids) for side in (self.before, self.after))
        both = old.join(new, on="vessel_id").filter(
            pl.col("report_id") != pl.col("report_id_right")
        )
        return both.select(
            "vessel_id",
            old_id=pl.col("report_id").list.last(),
            new_id=pl.col("report_id_right").list.last(),
        )


class Timeline:
    """Replays batches. New vessels get negative ids, which `ids.settle` makes permanent."""

    def __init__(
        self,
        reports: pl.DataFrame,
        spans: pl.DataFrame,
        moment: int,
        matching: Matching,
        describe: Describe,
        *,
        by_name: bool,
    ) -> None:
        """`reports` has each `report_id`, `hash`, `key`, `is_removal` and the matching's columns.

        Of the `spans`, it forgets what happened at and after `moment`.
        `by_name` says that the source knows some of its vessels by no more than a name.
        """
        self.reports = reports
        #: Kept apart, since a batch looks at the past only for vessels that it cannot pair.
        self._ended = spans.filter(pl.col("until") < moment)
        self._open = spans.filter(standing_at(moment - 1)).with_columns(
            pl.lit(None, pl.Int64).alias(name) for name in ("until", "successor_id")
        )
        self.matching = matching
        self.describe = describe
        self.by_name = by_name
        self._ids_issued = 0

    @property
    def spans(self) -> pl.DataFrame:
        return pl.concat([self._ended, self._open])

    def present(self) -> pl.DataFrame:
        return self._open.select(LINK)

    def advance(self, moment: int, members: pl.Series, *, partial: bool) -> Step:
        """Applies the batch that lists these reports. Work grows with what changed."""
        present = self.present()
        is_member = pl.col("report_id").is_in(members.implode())
        live = self.reports.with_columns(
            listed=is_member & ~pl.col("is_removal"),
            removes=is_member & pl.col("is_removal"),
            stood=occurs_in("report_id", present),
        ).filter(pl.any_horizontal("listed", "removes", "stood"))
        listed, stood = pl.col("listed"), pl.col("stood")
        moved = live.filter(listed != stood)

        named = live.filter(listed) if partial else moved
        touched = occurs_in("key", named) if len(present) else pl.col("key").is_not_null()
        new = self.matching.grouped(live.filter(listed & touched))
        if partial:
            touched = self._resembling(live, new)
        old = self._standing(live, touched, present)
        stayed = self._paired(old, new, after_absence=False)
        idle_removals = 0
        if partial:
            # A delta replaces the vessels that it names, and carries the rest.
            replaced = occurs_in("vessel_id", stayed.pairs) | occurs_in("group", new) | listed
            old = old.filter(replaced.any().over("vessel_id"))
            removals = self.matching.grouped(live.filter("removes"))
            gone = self._removed(live, present, removals).filter(~occurs_in("vessel_id", old))
            old = pl.concat([old, gone])
            idle_removals = removals["group"].n_unique() - gone["vessel_id"].n_unique()

        departed = self.matching.regrouped(self._departed(stayed.new, present))
        returns = self._paired(departed, stayed.new, after_absence=True)
        pairs = pl.concat([stayed.pairs, returns.pairs])
        new_ids = self._provisional_ids(returns.new)
        ids = pl.concat([pairs, new_ids], how="diagonal")

        before = old.select(LINK)
        after = new.select("report_id", "group").join(ids, on="group").select(LINK)
        returned = departed.filter(occurs_in("vessel_id", returns.pairs))
        earlier = [
            returned.select(*LINK, former_id="vessel_id"),
            self._predecessors(returns.new, new_ids),
        ]
        rejected = moved.filter(pl.col("key").is_null())
        self._move(moment, before, after, rejected.filter(stood), rejected.filter(listed))
        shared = new.filter("is_shared").select("key", self.matching.hull_number).unique()
        return Step(before, after, pl.concat(earlier), pairs, shared, idle_removals)

    def _resembling(self, live: pl.DataFrame, reports: pl.DataFrame) -> pl.Expr:
        """True for the key of each standing report that shares an identifier with these."""
        return occurs_in("key", live.filter(pl.col("stood") & self.matching.resembles(reports)))

    def _standing(self, live: pl.DataFrame, wanted: pl.Expr, present: pl.DataFrame) -> pl.DataFrame:
        return self.matching.regrouped(live.filter("stood", wanted).join(present, on="report_id"))

    def _removed(
        self, live: pl.DataFrame, present: pl.DataFrame, removals: pl.DataFrame
    ) -> pl.DataFrame:
        """The reports of the vessels that removals identify. Nothing but an identifier will do."""
        standing = self._standing(live, self._resembling(live, removals), present)
        pairing = Pairing(standing, removals, self.matching, self.describe)
        pairing.on_identifiers()
        return standing.filter(occurs_in("vessel_id", pairing.pairs))

    def _paired(self, old: pl.DataFrame, new: pl.DataFrame, *, after_absence: bool) -> Pairing:
        pairing = Pairing(old, new, self.matching, self.describe, after_absence=after_absence)
        pairing.on_identifiers()
        if self.by_name:
            pairing.on_traits()
        return pairing

    def _departed(self, unpaired: pl.DataFrame, present: pl.DataFrame) -> pl.DataFrame:
        """The last reports of removed vessels that an unpaired report might be about."""
        closed = self._ended
        if closed.is_empty() or unpaired.is_empty():
            return self.reports.clear().with_columns(vessel_id=pl.lit(None, pl.Int64))
        alike = self.reports.filter(occurs_in("report_id", closed))
        alike = alike.filter(self.matching.resembles(unpaired))
        vessels = closed.filter(occurs_in("report_id", alike))
        gone = closed.filter(occurs_in("vessel_id", vessels)).join(
            present, on="vessel_id", how="anti"
        )
        last = gone.filter(pl.col("until") == pl.col("until").max().over("vessel_id"))
        return self.reports.filter(occurs_in("report_id", last)).join(
            last.select(LINK), "report_id"
        )

    def _provisional_ids(self, unpaired: pl.DataFrame) -> pl.DataFrame:
        groups = unpaired.select(pl.col("group").unique(maintain_order=True))
        first, self._ids_issued = self._ids_issued + 1, self._ids_issued + len(groups)
        return groups.with_columns(vessel_id=-pl.int_range(first, self._ids_issued + 1))

    def _predecessors(self, unpaired: pl.DataFrame, new_ids: pl.DataFrame) -> pl.DataFrame:
        """For each new vessel, the latest report that had its hull number."""
        if self.spans.is_empty() or unpaired.is_empty():
            return pl.DataFrame(schema=dict.fromkeys((*LINK, "former_id"), pl.Int64))
        number = self.matching.hull_number
        relatives = self.reports.filter(occurs_in(number, unpaired))
        latest = (
            self.spans.filter(occurs_in("report_id", relatives))
            .drop_nulls("vessel_id")
            .join(relatives.select("report_id", "key", "hash", number), on="report_id")
            .sort("until", "since", "key", "hash", descending=True)
            .unique(number, keep="first", maintain_order=True)
            .select(number, "report_id", former_id="vessel_id")
        )
        return (
            latest.join(unpaired.select(number, "group"), on=number, maintain_order="left")
            .unique("group", keep="first")
            .join(new_ids, on="group")
            .select(*LINK, "former_id")
        )

    def _move(
        self,
        moment: int,
        before: pl.DataFrame,
        after: pl.DataFrame,
        rejects_gone: pl.DataFrame,
        rejects_come: pl.DataFrame,
    ) -> None:
        opened = after.join(before, on=LINK, how="anti") if len(before) else after
        closed = before.join(after, on=LINK, how="anti") if len(before) else before
        closing = occurs_in("report_id", closed) | occurs_in("report_id", rejects_gone)
        continuing = after.filter(occurs_in("vessel_id", closed))
        successors = continuing.group_by("vessel_id").agg(successor_id=pl.col("report_id").max())
        ended = (
            self._open.filter(closing)
            .drop("successor_id")
            .with_columns(until=pl.lit(moment, pl.Int64))
        )
        begun = pl.concat([opened, rejects_come.select("report_id")], how="diagonal")
        begun = begun.with_columns(since=pl.lit(moment, pl.Int64))
        self._ended = pl.concat([self._ended, ended.join(successors, on="vessel_id", how="left")])
        self._open = pl.concat([self._open.filter(~closing), begun], how="diagonal")
