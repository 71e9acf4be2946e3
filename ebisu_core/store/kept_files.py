"""The original bytes of each accepted file."""

import hashlib

import zstandard
from sqlalchemy import Connection, LargeBinary, cast, select
from sqlmodel import Session, col

from ebisu_core import limits
from ebisu_core.errors import EbisuError
from ebisu_core.store.tables import KeptFile, Record


def keep(session: Session, record: Record, compressed: bytes) -> None:
    """Takes it as zstd. Also puts back a file that was pruned or damaged."""
    session.merge(
        KeptFile(source_id=record.source_id, file_hash=record.file_hash, content=compressed)
    )


def read(connection: Connection, source_id: int, file_hash: str) -> bytes | None:
    """The file byte for byte, checked against its hash; None if it was pruned."""
    which = select(cast(col(KeptFile.content), LargeBinary))
    kept = connection.execute(which.filter_by(source_id=source_id, file_hash=file_hash)).first()
    if kept is None:
        raise EbisuError(f"kept file {file_hash[:12]} is missing")
    if kept[0] is None:
        return None
    try:
        data = zstandard.ZstdDecompressor().stream_reader(kept[0]).read(limits.FILE_BYTES)
    except zstandard.ZstdError:
        data = None
    if data is None or hashlib.sha256(data).hexdigest() != file_hash:
        raise EbisuError(f"kept file {file_hash[:12]} is damaged: it does not match its hash")
    return data
