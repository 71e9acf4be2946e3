"""Replays a source's batches, and writes the spans and counts that come out differently."""

import logging
from collections.abc import Iterator

import polars as pl
from sqlmodel import select

from ebisu_core.history import ids, sets
from ebisu_core.history.pairing import among
from ebisu_core.history.timeline import Step, Timeline
from ebisu_core.ledger import Ledger, change_log, keys, layouts, notices, spans
from ebisu_core.store import bulk
from ebisu_core.store.tables import (
    Batch,
    Change,
    FormerName,
    Record,
    Report,
    ReportFields,
    RetiredId,
    Span,
)
from ebisu_core.vessels import identity, risk
from ebisu_core.vessels.changes import CHANGES, Judge

log = logging.getLogger("ebisu")

#: Vessels are compared this many at a time, so that memory does not grow with the change.
CHUNK = 50_000


class Replay:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.source = ledger.row
        self.records = ledger.records
        self.session = ledger.session
        self.connection = ledger.connection
        self.keys = keys.load(ledger)
        self.layouts = layouts.stored(ledger)

    def run(self, moment: int) -> None:
        source_id, block = self.source.source_id, self.ledger.block
        stored = spans.load(self.session, source_id, moment)
        timeline = Timeline(self.keys, stored, keys.matching(self.ledger.binding))
        timeline.rewind(moment)

        batches = self.records.batches
        summaries, changes = [], [change_log.LOGGED.to_frame()]
        for previous, record in zip([None, *batches], batches, strict=False):
            if record.moment >= moment:
                log.info("%s: comparing the version of %s", self.source.name, record.data_date)
                summary, found = self._batch(timeline, record, previous)
                summaries.append(summary)
                changes.append(found)

        retired = bulk.read_block(self.connection, RetiredId, "vessel_id", block)
        issued = block.start + self.source.vessel_ids_issued
        settled = ids.settle(stored, timeline.spans, self.keys, retired, moment, issued)
        if settled is None:
            return self.run(0)
        self.source.vessel_ids_issued = settled.last_id - block.start
        bulk.sync(self.connection, RetiredId, "vessel_id", retired, settled.retired)
        wanted = settled.apply(timeline.spans)
        self.ledger.rewritten["spans"] += spans.save(
            self.session, source_id, stored, wanted, moment
        )
        self._write_summaries(summaries, moment)
        logged = settled.apply(settled.apply(pl.concat(changes)), "related_vessel_id")
        replayed = [record.record_id for record in self.records.all if record.moment >= moment]
        self.ledger.rewritten["changes"] += change_log.write(self.connection, replayed, logged)
        bulk.tune(self.connection, Report, ReportFields, FormerName, Span, Change)
        return None

    def _batch(
        self, timeline: Timeline, record: Record, previous: Record | None
    ) -> tuple[Batch, pl.DataFrame]:
        members = sets.unpack_ids(self.records.members(record))
        step = timeline.advance(record.moment, members, partial=record.is_partial)
        judge = Judge(
            {layout_id: row.unsupplied for layout_id, row in self.layouts.items()},
            baddie=self.source.category == "BADDIE",
            weights=self.ledger.binding.weights,
        )
        # A first batch counts as new, but nothing has changed.
        changes = pl.concat([CHANGES.to_frame(), *(self._changes(step, judge) if previous else ())])
        kinds = dict(changes["change_type"].value_counts().rows())
        present = timeline.present()
        vessels = present["vessel_id"].drop_nulls().n_unique()
        new, updated = kinds.get("NEW", 0) if previous else vessels, kinds.get("UPDATED", 0)

        reworded = step.reworded().filter(~among("vessel_id", changes))
        scores = self.keys.select("report_id", "completeness", "has_problem")
        listed = scores.filter(pl.col("report_id").is_in(members.implode()))
        summary = Batch(
            batch_id=record.record_id,
            source_id=record.source_id,
            previous_batch_id=previous.record_id if previous else None,
            is_current=False,
            reports=len(listed),
            rejected=listed["completeness"].null_count(),
            vessels=vessels,
            new=new,
            updated=updated,
            removed=kinds.get("REMOVED", 0),
            unchanged=vessels - new - updated,
            raw_changed=len(reworded),
            high_risk=int((changes["risk_score"] >= risk.HIGH).sum()),
            problems=int(listed["has_problem"].sum()),
            completeness=listed.select(pl.col("completeness").mean().round(3)).item(),
            notices=notices.about(self.ledger, record, previous, judge, reworded, vessels),
        )
        weak = pl.col("vessel_id").is_in(self._weak(step).implode())
        logged = changes.with_columns(batch_id=pl.lit(record.record_id, pl.Int64), is_weak=weak)
        return summary, logged

    def _changes(self, step: Step, judge: Judge) -> Iterator[pl.DataFrame]:
        sides = (step.before, step.after, step.earlier)
        touched = pl.concat([step.before, step.after]).select(pl.col("vessel_id").unique().sort())
        for vessels in touched.iter_slices(CHUNK):
            links = [side.filter(among("vessel_id", vessels)) for side in sides]
            wanted = pl.concat(side.select("report_id") for side in links)
            layout_ids = self.keys.select("report_id", "layout_id")
            fields = bulk.read(self.connection, ReportFields, wanted["report_id"]).join(
                layout_ids.filter(among("report_id", wanted)), on="report_id"
            )
            yield judge.changes(*(side.join(fields, on="report_id") for side in links))

    def _weak(self, step: Step) -> pl.Series:
        """The vessels that are known, or were paired, by name alone."""
        weak = list(filter(identity.is_weak, self.ledger.binding.identifiers))
        if not weak:
            return pl.Series(dtype=pl.Int64)
        by_name = pl.col("key").str.split(":").list.first().is_in(list(map(identity.label, weak)))
        named = self.keys.filter(by_name)
        known = pl.concat([step.before, step.after]).filter(among("report_id", named))
        paired = step.pairs.filter(pl.col("paired_on").is_in(list(map(identity.column, weak))))
        return pl.concat([known["vessel_id"], paired["vessel_id"]])

    def _write_summaries(self, summaries: list[Batch], moment: int) -> None:
        moments = {record.record_id: record.moment for record in self.records.all}
        of_source = select(Batch).where(Batch.source_id == self.source.source_id)
        stored = {batch.batch_id: batch for batch in self.session.exec(of_source)}
        before = {batch_id: batch.model_dump() for batch_id, batch in stored.items()}

        wanted = {key: batch for key, batch in stored.items() if moments[key] < moment}
        wanted |= {summary.batch_id: self.session.merge(summary) for summary in summaries}
        current = max(wanted, key=moments.__getitem__, default=None)
        for batch_id, batch in wanted.items():
            batch.is_current = batch_id == current
        for batch_id in stored.keys() - wanted.keys():
            self.session.delete(stored[batch_id])
        after = {batch_id: batch.model_dump() for batch_id, batch in wanted.items()}
        differing = (before.get(key) != after.get(key) for key in before.keys() | after.keys())
        self.ledger.rewritten["batch counts"] += sum(differing)
        self.session.flush()
