"""The original bytes of each accepted file."""

import hashlib

import zstandard
from sqlalchemy import Connection, insert, select
from sqlmodel import Session, col

from ebisu_core import limits
from ebisu_core.errors import EbisuError
from ebisu_core.store.tables import KeptFile, Record


def compress(data: bytes) -> bytes:
    return zstandard.compress(data)


def keep(session: Session, record: Record, compressed: bytes) -> None:
    connection = session.connection()
    which = {"source_id": record.source_id, "file_hash": record.file_hash}
    if not connection.scalar(select(col(KeptFile.file_hash)).filter_by(**which)):
        connection.execute(insert(KeptFile), {**which, "content": compressed})


def read(connection: Connection, source_id: int, file_hash: str) -> bytes | None:
    """The file byte for byte, checked against its hash; None if it was pruned."""
    which = select(col(KeptFile.content)).filter_by(source_id=source_id, file_hash=file_hash)
    if (compressed := connection.scalar(which)) is None:
        return None
    try:
        data = zstandard.ZstdDecompressor().stream_reader(compressed).read(limits.FILE_BYTES)
    except zstandard.ZstdError:
        data = None
    if data is None or hashlib.sha256(data).hexdigest() != file_hash:
        raise EbisuError(f"kept file {file_hash[:12]} is damaged: it does not match its hash")
    return data
