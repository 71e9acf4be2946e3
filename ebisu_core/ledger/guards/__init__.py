"""Refuses a file that parses, but cannot be the list's next version.

Guards judge an incoming file by what it would do to the history. They never judge a replay.
"""

from collections.abc import Iterator, Sequence

from ebisu_core.intake.endings import Ending
from ebisu_core.ledger import Ledger
from ebisu_core.ledger.guards import identifiers, partial
from ebisu_core.ledger.guards.difference import Difference
from ebisu_core.ledger.reports import Stored
from ebisu_core.store.tables import Record
from ebisu_core.text import count


def refusal(ledger: Ledger, file: Stored, beside: Sequence[Stored], *, force: bool) -> str | None:
    """Why a file that has just been replayed, `beside` any others, must not be kept, if so."""
    record = file.record
    if not ledger.records.batch_of(record).reports and not record.is_partial:
        others = f", only {count(record.not_vessels, 'other row')}" if record.not_vessels else ""
        return f"the file has no rows of {ledger.profile.entity.plural}{others}"
    if force or (not file.is_known and ledger.records.is_repeat(record)):
        return None
    unjudged = {other.record.record_id for other in beside}
    return next(_doubts(ledger, record, file.ending, unjudged), None)


def _doubts(ledger: Ledger, record: Record, ending: Ending, unjudged: set[int]) -> Iterator[str]:
    """Those that name a cause come before those that only count."""
    batch, levels = ledger.records.batch_of(record), ledger.profile.source.settings.guards
    if batch.rejected > levels.max_rejected * batch.reports:
        yield (
            f"{batch.rejected:,} of {count(batch.reports, 'row')} would be rejected for having no "
            f"identifier, which is over {levels.max_rejected:.0%}. --dry-run lists them; "
            "if the file is right, use --force"
        )
    yield from identifiers.shared(ledger, record)
    before, this, later = ledger.records.around(record)
    if before:
        difference = Difference(ledger, before, this)
        yield from identifiers.moved(difference)
        yield from partial.second_part(difference)
        yield from partial.missing_rows(difference)
        yield from partial.missing_end_mark(difference, ending)
        yield from partial.too_many_removed(difference)
        yield from partial.another_list(difference)
        yield from identifiers.lost(difference)
        yield from identifiers.replaced(difference)
        yield from identifiers.delisted(difference)
    elif after := next((batch for batch in later if batch.record_id not in unjudged), None):
        yield from partial.start_of_a_later_version(Difference(ledger, after, this))
    yield from partial.cut_in_last_cell(ending)
