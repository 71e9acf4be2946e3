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
    records = ledger.records
    if batch_id:
        chosen = next((r for r in records.standing if r.record_id == batch_id), None)
    else:
        chosen = next(reversed(records.batches), None)
    if not chosen:
        raise _no_such(ledger, "standing batch", batch_id)
    repeats = next((rest for first, *rest in records.with_repeats() if first is chosen), [])
    withdrawn_at = now()
    for record in (chosen, *repeats):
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
        raise _no_such(ledger, "withdrawn batch", batch_id)
    together = [record for record in withdrawn if record.withdrawn_at == max(times)]
    for record in together:
        record.withdrawn_at = None
    first = min(together, key=lambda record: record.moment)
    ledger.replay(first.moment)
    return first


def faults(ledger: Ledger) -> Iterator[str]:
    """What is damaged, or differs from a rebuild. Open the ledger with `keep=False`."""
    from ebisu_core.ledger import reports

    connection = ledger.connection
    for file_hash in sorted({record.file_hash for record in ledger.records.all}):
        try:
            kept_files.read(connection, ledger.row.source_id, file_hash)
        except EbisuError as error:
            yield str(error)
    if altered := reports.altered(ledger):
        yield f"reports that no longer match their hash: {len(altered):,}, first {altered[0]}"
    if ledger.rebuilt and ledger.rewritten.total():
        yield "its plugin or settings have changed since its last run: run it, or `ebisu rebuild`"
        return
    if not ledger.rebuilt:
        ledger.rebuild()
    for what, number in ledger.rewritten.items():
        if number:
            yield f"{what}: {count(number, 'row differs', 'rows differ')} from a rebuild"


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


def _no_such(ledger: Ledger, what: str, batch_id: int | None) -> EbisuError:
    name, number = ledger.row.name, f" {batch_id}" if batch_id else ""
    message = f"{name} has no {what}{number}. See `ebisu batches --source {name}`."
    return ConfigError(message) if batch_id else EbisuError(message)
