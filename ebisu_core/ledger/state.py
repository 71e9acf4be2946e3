"""What a plugin's `fetch` remembers from run to run, such as a "modified since" cursor.

It is stored on the record of the file that brought it. So it moves only when that file is
committed, and a rollback takes it back.
"""

import json
from typing import Any

from sqlalchemy import Connection
from sqlmodel import Session, col, select

from ebisu_core.contract.files import File
from ebisu_core.errors import PluginError
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import Lineage, Record, SourceRow


def remember(ledger: Ledger, file: File) -> None:
    if file.state is None or ledger.records.current_file != file.sha256:
        return
    try:
        ledger.records.standing[-1].state = json.dumps(dict(file.state))
    except (TypeError, ValueError) as error:
        raise PluginError(
            f"{ledger.binding.plugin} gave a state that is not JSON: {error}"
        ) from None


def stored(connection: Connection, source: str) -> dict[str, Any]:
    """The latest state that rests on no withdrawn file, whose changes must be fetched again."""
    query = (
        select(Record, Lineage.received_at)
        .join(Lineage, col(Lineage.lineage_id) == col(Record.lineage_id))
        .join(SourceRow, col(SourceRow.source_id) == col(Record.source_id))
        .where(SourceRow.name == source, col(Record.state).is_not(None))
        .order_by(col(Record.moment).desc())
    )
    with Session(connection) as session:
        found = session.exec(query).all()
    gaps = [(record.record_id, record.withdrawn_at) for record, _ in found if record.withdrawn_at]
    for record, received_at in found:
        if not any(gone <= record.record_id and received_at <= when for gone, when in gaps):
            return dict(json.loads(record.state or "{}"))
    return {}
