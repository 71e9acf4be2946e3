"""What a file is to its source's history, as far as its bytes and its date can tell."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date

from ebisu_core.contract.files import DataDate, File
from ebisu_core.contract.results import Result
from ebisu_core.errors import Refused
from ebisu_core.ledger import Ledger, lineage, outcomes
from ebisu_core.ledger.sweep import Sweep
from ebisu_core.store.columns import now
from ebisu_core.store.tables import Record


@dataclass(frozen=True)
class Request:
    """How the caller wants a file imported."""

    as_of: date | None = None
    label: str | None = None
    #: Overrides the guards that can be wrong, and reads a known file again.
    force: bool = False
    dry_run: bool = False
    #: The file was named by hand, so it comes back even if it was withdrawn.
    named: bool = False
    sweep: Sweep = field(default_factory=Sweep)


@dataclass(frozen=True)
class Arrival:
    file: File
    dated: DataDate
    request: Request

    def if_seen_before(self, ledger: Ledger) -> Result | None:
        """The result for a file that needs no reading. A new date for it is put on record."""
        known = self._known(ledger)
        if known and known.withdrawn_at:
            # A rollback puts a cursor back so that the changes after it are fetched again.
            is_refetched = self.file.state is not None and self._is_delta(ledger)
            is_wanted = self.request.force or self.request.named or is_refetched
            return None if is_wanted else outcomes.withdrawn(ledger, known)
        if known:
            is_wanted = self.request.force or self._is_return(ledger, known)
            return None if is_wanted else outcomes.unchanged(ledger, known)
        self._refuse_doubtful_date(ledger)
        before = ledger.records.last_until(self.dated.day)
        if before and (before.file_hash, before.is_partial) == (
            self.file.sha256,
            self._is_delta(ledger),
        ):
            ledger.records.add_repeat(record := self.record(ledger), before)
            return outcomes.unchanged(ledger, record)
        return None

    def record(self, ledger: Ledger) -> Record:
        """The one that this file already has; or a new one, of which only the lineage is stored."""
        record = self._known(ledger)
        if record and not record.withdrawn_at and self._is_return(ledger, record):
            record = self._on_this_date(ledger)
        record = record or self._draft(ledger)
        record.label = self.request.label or record.label
        return record

    def withdraw_partial_copies(self, ledger: Ledger) -> list[Record]:
        """Withdraws what was imported of this very file while it was still being written."""
        same_day = (r for r in ledger.records.standing if r.data_date == self.dated.day)
        copies = [record for record in same_day if self._begins_with(ledger, record)]
        for record in copies:
            record.withdrawn_at = now()
        return copies

    def _known(self, ledger: Ledger) -> Record | None:
        """The record of these bytes under this date, or under any if this one is a guess."""
        records = ledger.records.of_file(self.file.sha256)
        # A withdrawn file is served again, or copied in again, each day under a new date.
        is_withdrawn = records and records[-1].withdrawn_at and not self._is_current(ledger)
        if is_withdrawn and (self.dated.is_guess or self.dated.basis == "download"):
            return self._on_this_date(ledger) or records[-1]
        if self.dated.is_guess:
            return next((record for record in reversed(records) if not record.withdrawn_at), None)
        return self._on_this_date(ledger)

    def _on_this_date(self, ledger: Ledger) -> Record | None:
        records = ledger.records.of_file(self.file.sha256)
        return next((record for record in records if record.data_date == self.dated.day), None)

    def _is_current(self, ledger: Ledger) -> bool:
        return ledger.records.current_file == self.file.sha256

    def _is_delta(self, ledger: Ledger) -> bool:
        return ledger.profile.source.is_delta(self.file)

    def _is_return(self, ledger: Ledger, known: Record) -> bool:
        """Whether the list has gone back to these bytes, as against this being an old copy."""
        current, changed_at = ledger.records.standing[-1], self.file.changed_at
        if self._is_current(ledger) or self.request.as_of or self.dated.day < current.data_date:
            return False
        if changed_at is None:
            is_fetched = self.file.tag or self.file.state is not None
            return bool(is_fetched) or self.dated.basis == "download"
        received_at = lineage.of(ledger, known).received_at
        received_at = received_at.replace(tzinfo=received_at.tzinfo or UTC)
        if changed_at <= received_at and self.dated.day <= known.data_date:
            return False
        has_replaced_it = self.file.name == lineage.of(ledger, current).file_name
        if self.dated.is_guess and not (has_replaced_it or self.request.force):
            raise Refused(
                f"this is the file of {known.data_date} again, and nothing says whether the list "
                "has gone back to it or it is an old copy. If the list has, give its date with "
                "--as-of or in the file's name; otherwise take the file away"
            )
        return has_replaced_it

    def _refuse_doubtful_date(self, ledger: Ledger) -> None:
        # An address may keep a year in its name while the list moves on. Once a file of that name
        # has been accepted, a later download is dated by its day.
        last = ledger.records.last_until(self.dated.day)
        is_usual = last and lineage.of(ledger, last).file_name == self.file.name
        if self.dated.doubt and not (is_usual and self.dated.basis == "download"):
            raise Refused(
                f"{self.dated.doubt}. Give the date of its data with --as-of, "
                "or in its name as YYYY-MM-DD"
            )

    def _begins_with(self, ledger: Ledger, record: Record) -> bool:
        earlier, data = lineage.of(ledger, record), self.file.data
        size = earlier.file_size
        if not self.file.changed_at or earlier.file_name != self.file.name or size >= len(data):
            return False
        # Rows added to the end of an undated list are news, unless they undo its removals.
        is_cut = data[size - 1] not in b"\r\n" and data[size] not in b"\r\n"
        if self.dated.is_guess and not (is_cut or ledger.records.batch_of(record).removed):
            return False
        return hashlib.sha256(memoryview(data)[:size]).hexdigest() == record.file_hash

    def _draft(self, ledger: Ledger) -> Record:
        return Record(
            source_id=ledger.row.source_id,
            lineage_id=lineage.store(ledger, self.file),
            file_hash=self.file.sha256,
            data_date=self.dated.day,
            date_basis=self.dated.basis,
            moment=ledger.records.next_moment(self.dated.day),
            is_partial=self._is_delta(ledger),
        )
