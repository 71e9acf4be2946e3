"""Where each accepted file came from, and the file itself as it was kept."""

import hashlib
import io

from sqlmodel import select

from ebisu_core.contract.files import File
from ebisu_core.contract.parts import Bundle
from ebisu_core.ledger import Ledger
from ebisu_core.store import kept_files
from ebisu_core.store.tables import Lineage, Record


def store(ledger: Ledger, file: File, part: str | None = None, whole: int | None = None) -> int:
    """A row for the file, and one for each of its parts. Gives the first one's id."""
    lineage = Lineage(
        source_id=ledger.row.source_id,
        source_file_hash=file.sha256,
        file_name=file.name,
        file_size=len(file.data),
        origin=file.origin,
        plugin=ledger.profile.plugin,
        plugin_version=ledger.profile.plugin_version,
        part=part,
        part_of=whole,
    )
    ledger.session.add(lineage)
    ledger.session.flush()
    for name, member in file.parts.items() if isinstance(file, Bundle) else ():
        store(ledger, member, name, lineage.lineage_id)
    return lineage.lineage_id


def of(ledger: Ledger, record: Record) -> Lineage:
    return ledger.session.get_one(Lineage, record.lineage_id)


def of_parts(ledger: Ledger, record: Record) -> dict[str, Lineage]:
    """By the parts' names, in order. Empty for a version that is one file."""
    rows = ledger.session.exec(select(Lineage).filter_by(part_of=record.lineage_id))
    return {row.part: row for row in sorted(rows, key=lambda row: row.lineage_id) if row.part}


def kept_file(ledger: Ledger, record: Record) -> File | None:
    """None if it was pruned."""
    import zipfile

    data = kept_files.read(ledger.connection, record.source_id, record.file_hash)
    if data is None:
        return None
    if not (parts := of_parts(ledger, record)):
        whole = of(ledger, record)
        return File(whole.file_name, data, whole.origin, is_delta=record.is_partial)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {hashlib.sha256(m).hexdigest(): m for m in map(archive.read, archive.infolist())}
    files = {n: File(p.file_name, members[p.source_file_hash], p.origin) for n, p in parts.items()}
    return Bundle(files, is_delta=record.is_partial)
