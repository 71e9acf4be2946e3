"""A source's list of accepted files, in the order that its history follows."""

from datetime import date

from sqlmodel import Session, select

from ebisu_core.contract.files import DataDate
from ebisu_core.store.tables import ARRIVALS, Batch, Members, Record, end_of


class Records:
    def __init__(self, session: Session, source_id: int) -> None:
        self.session = session
        self.source_id = source_id
        self.all = list(session.exec(select(Record).where(Record.source_id == source_id)))

    @property
    def standing(self) -> list[Record]:
        """Those not withdrawn, in order."""
        return sorted((r for r in self.all if not r.withdrawn_at), key=lambda r: r.moment)

    @property
    def batches(self) -> list[Record]:
        return [run[0] for run in self.runs()]

    def runs(self) -> list[list[Record]]:
        """Each batch, followed by the records that repeat its bytes under later dates."""
        runs: list[list[Record]] = []
        for record in self.standing:
            if runs and _repeats(record, runs[-1][0]):
                runs[-1].append(record)
            else:
                runs.append([record])
        return runs

    def batch_of(self, record: Record) -> Batch:
        """The batch that a standing record is, or repeats."""
        first = next(run[0] for run in self.runs() if any(record is other for other in run))
        return self.session.get_one(Batch, first.record_id)

    def known(self, file_hash: str, dated: DataDate) -> Record | None:
        """The record that this file under this date would only say again."""
        same = sorted((r for r in self.all if r.file_hash == file_hash), key=lambda r: r.moment)
        standing = [record for record in same if not record.withdrawn_at]
        exact = next((record for record in same if record.data_date == dated.day), None)
        if dated.is_guess:
            return next(reversed(standing or same), None)
        # A publisher goes on serving a withdrawn file, each day under a new download date.
        is_current = any(record.file_hash == file_hash for record in self.standing[-1:])
        if dated.basis == "download" and same and same[-1].withdrawn_at and not is_current:
            return exact or same[-1]
        return exact

    def twins(self, record: Record) -> list[Record]:
        """The records of the same bytes, this one among them."""
        return [other for other in self.all if other.file_hash == record.file_hash]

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

    def add_if_repeat(self, record: Record) -> bool:
        """Records a file that only repeats the one before it, which needs no reading."""
        last = next((r for r in reversed(self.standing) if r.moment < record.moment), None)
        if not last or not _repeats(record, last):
            return False
        record.sqlmodel_update(last.model_dump(include={"layout_id", "rows_read", "not_vessels"}))
        self.put_last(record)
        # A backfill may yet come between the two, and make this one a batch.
        self.set_members(record, self.members(last))
        return True

    def members(self, record: Record) -> bytes:
        return self.session.get_one(Members, record.record_id).report_ids

    def set_members(self, record: Record, report_ids: bytes) -> None:
        self.session.merge(Members(record_id=record.record_id, report_ids=report_ids))


def _repeats(record: Record, other: Record) -> bool:
    return (record.file_hash, record.is_partial) == (other.file_hash, other.is_partial)
