"""A source's list of accepted files, in the order that its history follows."""

from __future__ import annotations

from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING

from sqlmodel import Session, select

from ebisu_core.store.tables import ARRIVALS, Batch, Members, Record, end_of

if TYPE_CHECKING:
    import polars as pl


class Records:
    def __init__(self, session: Session, source_id: int) -> None:
        self.session = session
        self.source_id = source_id
        self.all = list(session.exec(select(Record).where(Record.source_id == source_id)))
        self._file_at_first = self.current_file

    @property
    def standing(self) -> list[Record]:
        """Those not withdrawn, in order."""
        return sorted((r for r in self.all if not r.withdrawn_at), key=lambda r: r.moment)

    @property
    def batches(self) -> list[Record]:
        return [group[0] for group in self.with_repeats()]

    @property
    def current_file(self) -> str | None:
        """The hash of the current version's file."""
        return next((record.file_hash for record in reversed(self.standing)), None)

    @property
    def has_new_version(self) -> bool:
        """Whether another file has become the current one since these were loaded."""
        return self.current_file != self._file_at_first

    def with_repeats(self) -> list[list[Record]]:
        """Each batch, followed by the records that repeat its bytes under later dates."""
        alike = groupby(self.standing, key=lambda record: (record.file_hash, record.is_partial))
        return [list(group) for _, group in alike]

    def around(self, record: Record) -> tuple[Record | None, Record, list[Record]]:
        """The batch that a standing record is or repeats, the one before, and those after."""
        batches = self.batches
        place = sum(batch.moment <= record.moment for batch in batches) - 1
        before = batches[place - 1] if place else None
        return before, batches[place], batches[place + 1 :]

    def is_repeat(self, record: Record) -> bool:
        return self.around(record)[1] is not record

    def batch_of(self, record: Record) -> Batch:
        return self.session.get_one(Batch, self.around(record)[1].record_id)

    def of_file(self, file_hash: str) -> list[Record]:
        """The records of these bytes, withdrawn or not, in order."""
        return sorted((r for r in self.all if r.file_hash == file_hash), key=lambda r: r.moment)

    def last_until(self, day: date) -> Record | None:
        return next((r for r in reversed(self.standing) if r.data_date <= day), None)

    def next_moment(self, day: date) -> int:
        """After every record of that day."""
        taken = (record.moment for record in self.all if record.data_date == day)
        return max(taken, default=end_of(day) - ARRIVALS + 1) + 1

    def put_last(self, record: Record) -> None:
        """Makes a new or known record the last standing one of its day."""
        record.withdrawn_at = None
        if any(r.data_date == record.data_date and r.moment > record.moment for r in self.standing):
            record.moment = self.next_moment(record.data_date)
        if not record.record_id:
            self.all.append(record)
        self.session.add(record)
        self.session.flush()

    def add_repeat(self, record: Record, last: Record) -> None:
        """Records that a file has the bytes of the one before it."""
        record.sqlmodel_update(last.model_dump(include={"layout_id", "rows_read", "not_vessels"}))
        self.put_last(record)
        # A backfill may yet come between the two, and make this one a batch.
        self.set_members(record, self._members(last))

    def report_ids(self, record: Record) -> pl.Series:
        """Of the file's rows, in order."""
        from ebisu_core.history import sets  # It brings Polars, which a repeat does not need.

        return sets.unpack_ids(self._members(record))

    def _members(self, record: Record) -> bytes:
        return self.session.get_one(Members, record.record_id).report_ids

    def set_members(self, record: Record, report_ids: bytes) -> None:
        self.session.merge(Members(record_id=record.record_id, report_ids=report_ids))
