"""Replays a source's batches, and writes the spans and counts that come out differently."""

import logging
from functools import partial

import polars as pl
from sqlmodel import select

from ebisu_core.entities import VESSEL
from ebisu_core.history import ids
from ebisu_core.history.pairing import ON_TRAITS, occurs_in
from ebisu_core.history.timeline import Step, Timeline
from ebisu_core.ledger import Ledger, across, change_log, keys, losses, notices, spans, states
from ebisu_core.ledger.comparing import Compared, Comparison
from ebisu_core.store import bulk
from ebisu_core.store.party_tables import ReportParty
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
from ebisu_core.vessels.changes import ChangeFinder

log = logging.getLogger("ebisu")


class Replay:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.source = ledger.row
        self.records = ledger.records
        self.session = ledger.session
        self.connection = ledger.connection
        self.keys = keys.load(ledger)
        self.unsupplied = {key: set(row.unsupplied) for key, row in ledger.layouts.items()}
        self.days = {record.moment: str(record.data_date) for record in self.records.batches}
        self.entity = ledger.profile.entity
        self.weak = self.entity.weak(ledger.profile.identifiers)

    def run(self, moment: int) -> None:
        source_id, block = self.source.source_id, self.ledger.block
        stored = spans.load(self.connection, block, moment)
        matching = self.entity.matching(self.ledger.profile.identifiers)
        describe = partial(states.describe, self.connection, self.weak)
        timeline = Timeline(self.keys, stored, moment, matching, describe, by_name=bool(self.weak))

        batches = self.records.batches
        of_source = select(Batch).where(Batch.source_id == source_id)
        counted = {batch.batch_id: batch for batch in self.session.exec(of_source)}
        summaries = [counted[record.record_id] for record in batches if record.moment < moment]
        changes = [change_log.LOGGED.to_frame()]
        for previous, record in zip([None, *batches], batches, strict=False):
            if record.moment >= moment:
                log.info("%s: comparing the version of %s", self.source.name, record.data_date)
                summary, found = self._batch(timeline, record, previous, summaries)
                summaries.append(summary)
                changes.append(found)

        retired = bulk.read_block(self.connection, RetiredId, "vessel_id", block)
        issued = block.start + self.source.vessel_ids_issued
        settled = ids.settle(stored, timeline.spans, self.keys, retired, moment, issued)
        if settled is None:
            return self.run(0)
        self.source.vessel_ids_issued = settled.last_id - block.start
        bulk.sync(self.connection, RetiredId, "vessel_id", retired, settled.retired)
        wanted = self.ledger.spans = settled.apply(timeline.spans)
        self.ledger.rewritten["spans"] += spans.save(self.connection, block, stored, wanted, moment)
        self._write_summaries(counted, summaries)
        logged = settled.apply(settled.apply(pl.concat(changes)), "related_vessel_id")
        replayed = [record.record_id for record in self.records.all if record.moment >= moment]
        self.ledger.rewritten["changes"] += change_log.write(self.connection, replayed, logged)
        bulk.tune(self.connection, Report, ReportFields, FormerName, ReportParty, Span, Change)
        if self.entity is not VESSEL:
            return None
        return across.update(self.ledger, moment, stored) if moment else across.rebuild(self.ledger)

    def _batch(
        self, timeline: Timeline, record: Record, previous: Record | None, earlier: list[Batch]
    ) -> tuple[Batch, pl.DataFrame]:
        members = self.records.report_ids(record)
        step = timeline.advance(record.moment, members, partial=record.is_partial)
        # A first batch counts as new, but nothing has changed.
        compared = self._compared(timeline, step, previous, record) if previous else Compared()
        changes = compared.changes
        kinds = dict(changes["change_type"].value_counts().rows())
        present = timeline.present()
        vessels = present["vessel_id"].drop_nulls().n_unique()
        new, updated = kinds.get("NEW", 0) if previous else vessels, kinds.get("UPDATED", 0)

        reworded = step.reworded().filter(~occurs_in("vessel_id", changes))
        counted = self.keys.select("key", "hash", "completeness", "has_problem", "is_removal")
        listed = counted.filter(self.keys["report_id"].is_in(members.implode()))
        scores = pl.col("completeness").filter(is_removal=False)
        sizes = [batch.vessels for batch in earlier]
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
            completeness=listed.select(scores.mean().round(3)).item(),
            notices=[
                *notices.of_layout(self.ledger, record, previous, reworded, vessels),
                *notices.of_comparison(compared),
                *notices.of_shared_keys(step.shared),
                *notices.of_idle_removals(self.entity, step.idle_removals),
                *notices.of_hidden_rows(self.entity, listed),
                *losses.notices(self.entity, sizes, vessels, compared.delisted),
            ],
        )
        weak = pl.col("vessel_id").is_in(self._known_by_name(step).implode())
        logged = changes.with_columns(batch_id=pl.lit(record.record_id, pl.Int64), is_weak=weak)
        return summary, logged

    def _compared(self, timeline: Timeline, step: Step, old: Record, new: Record) -> Compared:
        rules, weights = self.entity.rules(self.source.category), self.ledger.profile.weights
        finder = ChangeFinder(self.unsupplied, self.entity.differences, rules, weights)
        comparison = Comparison(
            self.connection, finder, timeline.spans, self.days, old.moment, new.moment
        )
        return comparison.of(step.before, step.after, step.earlier)

    def _known_by_name(self, step: Step) -> pl.Series:
        """The touched vessels that have no stronger identifier, or were paired without one."""
        if not self.weak:
            return pl.Series(dtype=pl.Int64)
        labels = list(map(identity.label, self.weak))
        named = self.keys.filter(pl.col("key").str.split(":").list.first().is_in(labels))
        known = pl.concat([step.before, step.after]).filter(occurs_in("report_id", named))
        weak_steps = [ON_TRAITS, *map(identity.column, self.weak)]
        paired = step.pairs.filter(pl.col("paired_on").is_in(weak_steps))
        return pl.concat([known["vessel_id"], paired["vessel_id"]])

    def _write_summaries(self, stored: dict[int, Batch], summaries: list[Batch]) -> None:
        """Makes the `summaries`, which are in order, the source's only ones."""
        differing = stored.keys() - {summary.batch_id for summary in summaries}
        for batch_id in differing:
            self.session.delete(stored[batch_id])
        for summary in summaries:
            old, is_current = stored.get(summary.batch_id), summary is summaries[-1]
            if summary is not old or summary.is_current != is_current:
                before = old and old.model_dump()
                summary.is_current = is_current
                if self.session.merge(summary).model_dump() != before:
                    differing.add(summary.batch_id)
        self.ledger.rewritten["batch counts"] += len(differing)
        self.session.flush()
