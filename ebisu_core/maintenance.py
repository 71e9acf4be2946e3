"""Edits and checks of stored history: rollback, verify and prune."""

from collections.abc import Iterator
from datetime import date

from sqlmodel import col, delete, select

from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.ledger import Ledger
from ebisu_core.store import kept_files
from ebisu_core.store.columns import now
from ebisu_core.store.tables import KeptFile, Record
from ebisu_core.text import count


def withdraw(ledger: Ledger, batch_id: int | None) -> Record:
    """Withdraws a batch, the newest by default, with the later records that only repeat it."""
    runs = [run for run in ledger.records.runs() if batch_id in (None, run[0].record_id)]
    if not runs:
        which = f"standing batch {batch_id}" if batch_id else "batch to withdraw"
        raise _no_such(ledger, which, named=bool(batch_id))
    withdrawn_at = now()
    for record in runs[-1]:
        record.withdrawn_at = withdrawn_at
    ledger.replay(runs[-1][0].moment)
    return runs[-1][0]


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
    kept = set(_kept(ledger))
    for file_hash in sorted(kept):
        try:
            kept_files.read(connection, ledger.row.source_id, file_hash)
        except EbisuError as error:
            yield str(error)
    if any(record.file_hash not in kept for record in ledger.records.batches[-1:]):
        yield "the current version's file is missing"
    if ledger.rebuilt and ledger.rewritten.total():
        yield "its plugin or settings have changed since its last run: run it, or `ebisu rebuild`"
        return
    if not ledger.rebuilt:
        ledger.rebuild()
    for what, number in ledger.rewritten.items():
        if number:
            yield f"{what}: {count(number, 'entry differs', 'entries differ')} from a rebuild"


def prune(ledger: Ledger, before: date) -> list[str]:
    """Drops the bytes of files last seen before a date, but never the current version's."""
    records = ledger.records
    needed = {r.file_hash for r in records.all if r.data_date >= before}
    # A delta's vessels rest on every file back to the last full one.
    for record in reversed(records.standing):
        needed.add(record.file_hash)
        if not record.is_partial:
            break
    dropped = sorted(set(_kept(ledger)) - needed)
    of_source = col(KeptFile.source_id) == ledger.row.source_id
    ledger.session.exec(delete(KeptFile).where(of_source, col(KeptFile.file_hash).in_(dropped)))
    return dropped


def _kept(ledger: Ledger) -> Iterator[str]:
    hashes = select(KeptFile.file_hash).where(KeptFile.source_id == ledger.row.source_id)
    return iter(ledger.session.exec(hashes).all())


def _no_such(ledger: Ledger, what: str, *, named: bool) -> EbisuError:
    name = ledger.row.name
    message = f"{name} has no {what}. See `ebisu batches --source {name}`."
    return ConfigError(message) if named else EbisuError(message)
