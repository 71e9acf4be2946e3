"""A source's history as spans: report R stood for vessel V from one moment until another."""

from dataclasses import dataclass

import polars as pl

from ebisu_core.history.pairing import Matching, occurs_in

#: A span holds from `since` up to, and not at, `until`. A rejected report has no vessel.
SPANS = pl.Schema(
    dict.fromkeys(("report_id", "vessel_id", "since", "until", "successor_id"), pl.Int64)
)

_OPEN = pl.col("until").is_null()
_LINK = ("vessel_id", "report_id")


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

    def __init__(self, reports: pl.DataFrame, spans: pl.DataFrame, matching: Matching) -> None:
        """`reports` holds every report's `report_id`, its `key`, and the matching's columns."""
        self.reports = reports
        self.spans = spans
        self.matching = matching
        self._ids_issued = 0

    def rewind(self, moment: int) -> None:
        """Forgets the batches at and after `moment`."""
        ended = pl.col("until") < moment
        self.spans = self.spans.filter(pl.col("since") < moment).with_columns(
            pl.when(ended).then(pl.col("until", "successor_id"))
        )

    def present(self) -> pl.DataFrame:
        return self.spans.filter(_OPEN).select(_LINK)

    def advance(self, moment: int, members: pl.Series, *, partial: bool) -> Step:
        """Applies the batch that lists these reports. Work grows with what changed."""
        present = self.present()
        listed, stood = (
            pl.col("report_id").is_in(members.implode()),
            occurs_in("report_id", present),
        )
        live = self.reports.with_columns(listed=listed, stood=stood)
        listed, stood = pl.col("listed"), pl.col("stood")
        moved = live.filter(listed != stood)

        named = live.filter(listed) if partial else moved
        touched = occurs_in("key", named) if len(present) else pl.col("key").is_not_null()
        new = live.filter(listed & touched)
        if partial:
            touched = occurs_in("key", live.filter(stood & self.matching.resembles(new)))
        old = live.filter(stood & touched).join(present, on="report_id")
        pairs = self.matching.pair(old, new)
        if partial:
            old = old.filter(occurs_in("vessel_id", pairs) | occurs_in("key", new))

        unpaired = new.filter(~occurs_in("key", pairs))
        departed = self._departed(unpaired, present)
        returns = self.matching.pair(departed, unpaired)
        unpaired = unpaired.filter(~occurs_in("key", returns))
        new_ids = self._provisional_ids(unpaired)
        ids = pl.concat([pairs, returns, new_ids], how="diagonal")

        before = old.select(_LINK)
        after = new.select("report_id", "key").join(ids, on="key").select(_LINK)
        returned = departed.filter(occurs_in("vessel_id", returns))
        earlier = [
            returned.select(*_LINK, former_id="vessel_id"),
            self._predecessors(unpaired, new_ids),
        ]
        rejected = moved.filter(pl.col("key").is_null())
        self._move(moment, before, after, rejected.filter(stood), rejected.filter(listed))
        return Step(before, after, pl.concat(earlier), pl.concat([pairs, returns]))

    def _departed(self, unpaired: pl.DataFrame, present: pl.DataFrame) -> pl.DataFrame:
        """The last reports of removed vessels that an unpaired report might be about."""
        closed = self.spans.filter(~_OPEN)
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
            last.select(_LINK), "report_id"
        )

    def _provisional_ids(self, unpaired: pl.DataFrame) -> pl.DataFrame:
        keys = unpaired.select(pl.col("key").unique(maintain_order=True))
        first, self._ids_issued = self._ids_issued + 1, self._ids_issued + len(keys)
        return keys.with_columns(vessel_id=-pl.int_range(first, self._ids_issued + 1))

    def _predecessors(self, unpaired: pl.DataFrame, new_ids: pl.DataFrame) -> pl.DataFrame:
        """For each new vessel, the latest report of a related one."""
        if self.spans.is_empty() or unpaired.is_empty():
            return pl.DataFrame(schema=dict.fromkeys((*_LINK, "former_id"), pl.Int64))
        related_by = self.matching.related_by
        relatives = self.reports.filter(occurs_in(related_by, unpaired))
        latest = (
            self.spans.filter(occurs_in("report_id", relatives))
            .drop_nulls("vessel_id")
            .join(relatives.select("report_id", "key", "hash", related_by), on="report_id")
            .sort("until", "since", "key", "hash", descending=True)
            .unique(related_by, keep="first", maintain_order=True)
            .select(related_by, "report_id", former_id="vessel_id")
        )
        return (
            latest.join(unpaired.select(related_by, "key"), on=related_by, maintain_order="left")
            .unique("key", keep="first")
            .join(new_ids, on="key")
            .select(*_LINK, "former_id")
        )

    def _move(
        self,
        moment: int,
        before: pl.DataFrame,
        after: pl.DataFrame,
        rejects_gone: pl.DataFrame,
        rejects_come: pl.DataFrame,
    ) -> None:
        opened = after.join(before, on=_LINK, how="anti") if len(before) else after
        closed = before.join(after, on=_LINK, how="anti") if len(before) else before
        closing = _OPEN & (occurs_in("report_id", closed) | occurs_in("report_id", rejects_gone))
        continuing = after.filter(occurs_in("vessel_id", closed))
        successors = continuing.group_by("vessel_id").agg(successor_id=pl.col("report_id").max())
        ended = (
            self.spans.filter(closing)
            .drop("successor_id")
            .with_columns(until=pl.lit(moment, pl.Int64))
        )
        begun = pl.concat([opened, rejects_come.select("report_id")], how="diagonal")
        self.spans = pl.concat(
            [
                self.spans.filter(~closing),
                ended.join(successors, on="vessel_id", how="left"),
                begun.with_columns(since=pl.lit(moment, pl.Int64)),
            ],
            how="diagonal",
        )
