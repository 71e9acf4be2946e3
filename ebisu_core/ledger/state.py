"""What a plugin's `fetch` remembers from run to run, such as a "modified since" cursor.

It is stored on the record of the file that brought it. So it moves only when that file is
committed, and a rollback takes it back.
"""

import json
from datetime import UTC, datetime
from typing import Any, TypedDict

from sqlalchemy import Connection
from sqlmodel import Session, col, select

from ebisu_core.contract.files import File
from ebisu_core.ledger import Ledger
from ebisu_core.store.columns import now
from ebisu_core.store.tables import Lineage, Record, SourceRow


class _Saved(TypedDict):
    #: Not the record's own time: a file that comes again brings a later state to its record.
    at: float
    state: dict[str, Any]


def remember(ledger: Ledger, file: File) -> None:
    if file.state is None:
        return
    saved = json.dumps(_Saved(at=now().timestamp(), state=dict(file.state)))
    standing = [r for r in ledger.records.of_file(file.stored_hash) if not r.withdrawn_at]
    if standing:
        standing[-1].state = saved


def stored(connection: Connection, source: str) -> dict[str, Any]:
    """The latest state that rests on no withdrawn file, whose changes must be fetched again."""
    query = (
        select(Record.state, Lineage.received_at, Record.withdrawn_at)
        .join(Lineage, col(Lineage.lineage_id) == col(Record.lineage_id))
        .join(SourceRow, col(SourceRow.source_id) == col(Record.source_id))
        .where(SourceRow.name == source)
    )
    with Session(connection) as session:
        records = session.exec(query).all()
    gaps = [(_seconds(came), _seconds(went)) for _, came, went in records if went]
    saved: list[_Saved] = [json.loads(state) for state, _, went in records if state and not went]
    sound = (each for each in saved if not any(came <= each["at"] <= went for came, went in gaps))
    latest = max(sound, key=lambda each: each["at"], default=None)
    return latest["state"] if latest else {}


def _seconds(time: datetime) -> float:
    """SQLite keeps no zone."""
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
