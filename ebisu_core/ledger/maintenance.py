"""Edits and checks of stored history: rollback, verify and prune."""

from collections.abc import Iterator
from datetime import date

from sqlmodel import col, update

from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.ledger import Ledger
from ebisu_core.store import kept_files
from ebisu_core.store.columns import now
from ebisu_core.store.tables import KeptFile, Record
from ebisu_core.text import count


def withdraw(ledger: Ledger, batch_id: int | None) -> Record:
    """Withdraws a record; by default the current batch.

    Repeats that came after a batch go with it. One that came before was a batch in its own right,
    and is one again.
    """
    runs = ledger.records.runs()
    named = [(r, run) for run in runs for r in run if r.record_id == batch_id]
    if not (named if batch_id else runs):
        which = f"standing batch {batch_id}" if batch_id else "batch to withdraw"
        raise _no_such(ledger, which, named=bool(batch_id))
    chosen, run = named[0] if batch_id else (runs[-1][0], runs[-1])
    withdrawn_at = now()
    for record in run if chosen is run[0] else [chosen]:
        if record.record_id >= chosen.record_id:
            record.withdrawn_at = withdrawn_at
    ledger.replay(chosen.moment)
    return chosen


def restore(ledger: Ledger, batch_id: int | None) -> Record:
    """Undoes a withdrawal, the latest by default."""
    withdrawn = [record for record in ledger.records.all if record.withdrawn_at]
    times = [
        r.withdrawn_at for r in withdrawn if r.withdrawn_at and batch_id in (None, r.record_id)
    ]
    if not times:
        raise _no_such(ledger, f"withdrawn batch {batch_id or ''}".strip(), named=bool(batch_id))
    together = [record for record in withdrawn if record.withdrawn_at == max(times)]
    for record in together:
        record.withdrawn_at = None
    first = min(together, key=lambda record: record.moment)
    ledger.replay(first.moment)
    return first


def faults(ledger: Ledger) -> Iterator[str]:
    """What is damaged, or differs from a rebuild. Open the ledger with `keep=False`."""
    connection = ledger.session.connection()
    for file_hash in sorted({record.file_hash for record in ledger.records.all}):
        try:
            kept_files.read(connection, ledger.row.source_id, file_hash)
        except EbisuError as error:
            yield str(error)
    if altered := ledger.reports.altered():
        yield f"reports that no longer match their hash: {len(altered):,}, first {altered[0]}"
    if ledger.rebuilt and ledger.rewritten.total():
        yield "its plugin or settings have changed since its last run: run it, or `ebisu rebuild`"
        return
    if not ledger.rebuilt:
        ledger.rebuild()
    for what, number in ledger.rewritten.items():
        if number:
            yield f"{what}: {count(number, 'entry differs', 'entries differ')} from a rebuild"


def prune(ledger: Ledger, before: date) -> int:
    """Drops the bytes of files last seen before a date, but never the current version's."""
    records = ledger.records
    needed = {r.file_hash for r in records.all if r.data_date >= before}
    # A delta's vessels rest on every file back to the last full one.
    for record in reversed(records.standing):
        needed.add(record.file_hash)
        if not record.is_partial:
            break
    old = update(KeptFile).where(
        col(KeptFile.source_id) == ledger.row.source_id,
        col(KeptFile.file_hash).not_in(needed),
        col(KeptFile.content).is_not(None),
    )
    return ledger.session.exec(old.values(content=None)).rowcount


def _no_such(ledger: Ledger, what: str, *, named: bool) -> EbisuError:
    name = ledger.row.name
    message = f"{name} has no {what}. See `ebisu batches --source {name}`."
    return ConfigError(message) if named else EbisuError(message)
