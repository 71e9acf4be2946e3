"""What a file is to its source's history, as far as its bytes and its date can tell."""

from dataclasses import dataclass
from datetime import date

from ebisu_core.contract.files import DataDate, File
from ebisu_core.contract.results import Result
from ebisu_core.ledger import Ledger, outcomes
from ebisu_core.store.tables import Lineage, Record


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


@dataclass(frozen=True)
class Arrival:
    file: File
    dated: DataDate
    request: Request

    def if_seen_before(self, ledger: Ledger) -> Result | None:
        """The result for a file that needs no reading. A new date for it is put on record."""
        if known := self._known(ledger):
            if self.request.force or (known.withdrawn_at and self.request.named):
                return None
            outcome = outcomes.withdrawn if known.withdrawn_at else outcomes.unchanged
            return outcome(ledger, known)
        before = ledger.records.last_until(self.dated.day)
        if before and (before.file_hash, before.is_partial) == (self.file.sha256, _partial(ledger)):
            ledger.records.add_repeat(record := self.record(ledger), before)
            return outcomes.unchanged(ledger, record)
        return None

    def record(self, ledger: Ledger) -> Record:
        """The one that this file already has; or a new one, of which only the lineage is stored."""
        record = self._known(ledger) or self._draft(ledger)
        record.label = self.request.label or record.label
        return record

    def _known(self, ledger: Ledger) -> Record | None:
        """The record of these bytes under this date, or under any if this one means nothing."""
        records = ledger.records.of_file(self.file.sha256)
        if self.dated.is_guess:
            standing = [record for record in records if not record.withdrawn_at]
            return next(reversed(standing or records), None)
        same_date = next((r for r in records if r.data_date == self.dated.day), None)
        # A publisher goes on serving a withdrawn file, each day under a new download date.
        is_withdrawn = records and records[-1].withdrawn_at
        if self.dated.basis == "download" and is_withdrawn and not self._is_current(ledger):
            return same_date or records[-1]
        return same_date

    def _is_current(self, ledger: Ledger) -> bool:
        return ledger.records.current_file == self.file.sha256

    def _draft(self, ledger: Ledger) -> Record:
        file, plugin = self.file, ledger.binding.plugin
        lineage = Lineage(
            source_id=ledger.row.source_id,
            source_file_hash=file.sha256,
            file_name=file.name,
            file_size=len(file.data),
            origin=file.origin,
            plugin=plugin.name,
            plugin_version=plugin.version,
        )
        ledger.session.add(lineage)
        ledger.session.flush()
        return Record(
            source_id=ledger.row.source_id,
            lineage_id=lineage.lineage_id,
            file_hash=file.sha256,
            data_date=self.dated.day,
            date_basis=self.dated.basis,
            moment=ledger.records.next_moment(self.dated.day),
            is_partial=_partial(ledger),
        )


def _partial(ledger: Ledger) -> bool:
    return ledger.binding.source.settings.mode == "partial"
