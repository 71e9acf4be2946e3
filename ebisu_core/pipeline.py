"""The one path that every file takes. The caller holds the source's lock and one transaction.

file hash -> parse -> normalize -> key -> pair and diff -> guards
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

from ebisu_core.contract.files import DataDate, File, date_of, refuse_future
from ebisu_core.contract.results import Result
from ebisu_core.errors import Refused
from ebisu_core.intake.loading import blame
from ebisu_core.ledger import Ledger, guards, outcomes
from ebisu_core.store import kept_files


@dataclass(frozen=True)
class Request:
    """How the caller wants a file imported."""

    as_of: date | None = None
    label: str | None = None
    #: Overrides the guards that judge by proportion, and reads a known file again.
    force: bool = False
    dry_run: bool = False
    #: The file was named by hand, so it comes back even if it was withdrawn.
    named: bool = False


def import_file(ledger: Ledger, file: File, request: Request) -> Result:
    dated = _data_date(ledger, file, request)
    known = ledger.records.known(file.sha256, dated)
    if known and not request.force:
        if not known.withdrawn_at:
            return outcomes.unchanged(ledger, known)
        if not request.named:
            return outcomes.withdrawn(ledger, known)

    record = known or ledger.draft(file, dated)
    record.label = request.label or record.label
    if not known and ledger.records.add_if_repeat(record):
        return outcomes.unchanged(ledger, record)

    table = ledger.reports.reader.parse(file)
    layout, cut_off = table.layout, guards.cut_off(file, table)
    earliest = ledger.accept(record, table)
    del table  # What follows needs as much memory again.
    with ThreadPoolExecutor(1) as background:
        compressed = background.submit(kept_files.compress, file.data)
        moved = ledger.replay(earliest)
        kept_files.keep(ledger.session, record, compressed.result())

    refusal = guards.refusal(ledger, record, cut_off, force=request.force)
    if request.dry_run:
        return outcomes.previewed(ledger, record, layout.unused, refusal)
    if refusal:
        raise Refused(refusal)
    return outcomes.imported(ledger, record, reread=bool(known) and not moved)


def _data_date(ledger: Ledger, file: File, request: Request) -> DataDate:
    find = ledger.binding.source.declaration.data_date
    with blame(ledger.binding.plugin, "data_date"):
        found = find(file) if find and not request.as_of else None
    dated = date_of(file, request.as_of, found)
    refuse_future(dated)
    return dated
