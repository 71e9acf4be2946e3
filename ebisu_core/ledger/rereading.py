"""Parses a source's kept files again, after a change to how they are split into cells."""

from collections.abc import Callable
from typing import NamedTuple

from ebisu_core.contract.files import File
from ebisu_core.errors import Refused
from ebisu_core.intake.reading import Known, Reading
from ebisu_core.ledger import Ledger, lineage, reports


class Reread(NamedTuple):
    files: int
    #: Their bytes are gone, so they stay as they were first read.
    pruned: int


def reread(ledger: Ledger, read: Callable[[File, Known], Reading]) -> Reread:
    """All the files or none, since two ways of parsing would differ by false changes."""
    files = pruned = 0
    records = sorted(ledger.records.all, key=lambda record: record.moment)
    for file_hash in dict.fromkeys(record.file_hash for record in records):
        same = ledger.records.of_file(file_hash)
        if not (file := lineage.kept_file(ledger, same[0])):
            pruned += 1
            continue
        try:
            reading = read(file, ledger.known())
        except Refused as refusal:
            if all(record.withdrawn_at for record in same):
                continue
            raise Refused(
                f"{file.name}, of batch {same[0].record_id}, is now refused, so nothing was "
                f"changed: {refusal}"
            ) from None
        reports.store_rows(ledger, same, reading)
        files += 1
    ledger.replay(0)
    return Reread(files, pruned)
