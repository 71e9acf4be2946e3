"""Remembers what servers call the files that are stored, so that none is downloaded twice."""

from sqlmodel import Session, select

from ebisu_core.contract.files import File, Tag
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import DownloadTag


def stored(database: Database, source: str) -> dict[str, Tag]:
    with database.reading() as connection, Session(connection) as session:
        return {
            row.url_hash: Tag(row.url_hash, row.etag, row.last_modified, row.file_hash)
            for row in session.exec(select(DownloadTag).where(DownloadTag.source == source))
        }


def remember(session: Session, source: str, file: File) -> None:
    """Call it in the transaction that accepts the file: a refused one must be fetched again."""
    if file.tag and not file.not_modified:
        tag = file.tag._replace(file_hash=file.sha256)
        session.merge(DownloadTag(source=source, **tag._asdict()))
