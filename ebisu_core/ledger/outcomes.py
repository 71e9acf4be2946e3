"""Says in a Result what the pipeline did with a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import Record
from ebisu_core.text import rewritten

if TYPE_CHECKING:
    from ebisu_core.ledger.reports import Stored

_COUNTS = {"rejected", "new", "updated", "removed", "unchanged", "raw_changed", "high_risk"}
_PREVIEW = 10


def accepted(ledger: Ledger, file: Stored, *, changed: bool) -> Result:
    """`changed` says whether its replay changed anything."""
    if file.is_known and not changed:
        said = "read again, and nothing came out differently"
        return replace(unchanged(ledger, file.record), status="imported", message=said)
    if not file.is_known and ledger.records.is_repeat(file.record):
        return unchanged(ledger, file.record)
    return imported(ledger, file.record, file.partial_copies)


def imported(ledger: Ledger, record: Record, partial_copies: Iterable[Record] = ()) -> Result:
    batch = ledger.records.batch_of(record)
    message = f"data date {record.data_date} ({record.date_basis})"
    if not batch.is_current:
        message += (
            f"; a backfill, so the version of {ledger.records.batches[-1].data_date} stays current"
        )
    return replace(
        _about(ledger, record),
        message=message,
        notices=[
            *(
                f"batch {copy.record_id} was only the start of this file, and is withdrawn"
                for copy in partial_copies
            ),
            *batch.notices,
        ],
        **batch.model_dump(include=_COUNTS),
    )


def rebuilt(ledger: Ledger) -> str:
    outcome = rewritten(ledger.rewritten)
    return f"Ebisu, the plugin or the settings have changed, so the history was rebuilt: {outcome}"


def unchanged(ledger: Ledger, record: Record) -> Result:
    result = _about(ledger, record)
    batch = ledger.records.batch_of(record)
    since = ledger.session.get_one(Record, batch.batch_id).data_date
    message = f"the same file as batch {batch.batch_id}, of {since}"
    if record.record_id != batch.batch_id:
        message += f"; on record for {record.data_date} under id {record.record_id}"
    if not batch.is_current:
        message += f"; batch {ledger.records.batches[-1].record_id} stays current"
    return replace(result, status="unchanged", message=message, unchanged=batch.vessels)


def not_modified(ledger: Ledger, file: File) -> Result:
    """For a download whose server says that it is one already stored. It adds no record."""
    records = ledger.records.of_file(file.stored_hash)
    if not (standing := [record for record in records if not record.withdrawn_at]):
        return Result(ledger.row.name, "skipped", "not modified since it was withdrawn")
    result = unchanged(ledger, standing[-1])
    return replace(result, message=f"not modified: {result.message}")


def withdrawn(ledger: Ledger, record: Record) -> Result:
    name = ledger.row.name
    message = (
        f"this file was withdrawn; to bring it back: "
        f"ebisu rollback --source {name} --batch {record.record_id} --undo"
    )
    return Result(name, "skipped", message, as_of=record.data_date)


def previewed(ledger: Ledger, record: Record, unused: list[str], refusal: str | None) -> Result:
    from ebisu_core.queries import batches, changes, export

    connection, name = ledger.session.connection(), ledger.row.name
    result = imported(ledger, record)
    listed = next(filter(len, export.as_of(connection, name, moment=record.moment)), None)
    logged = changes.logged(connection, source=name, batch_id=result.batch_id)
    return replace(
        result,
        status="refused" if refusal else "imported",
        message=f"dry run, nothing written; {refusal or result.message}",
        batch_id=None,
        preview={
            "vessels": [] if listed is None else export.as_rows(listed.head(_PREVIEW)),
            "problems": batches.problems(connection, name, result.batch_id),
            "unused_columns": unused,
            "changes": list(islice(logged, 1000)),
        },
    )


def _about(ledger: Ledger, record: Record) -> Result:
    batch = ledger.records.batch_of(record)
    return Result(
        ledger.row.name,
        "imported",
        entity=ledger.row.entity,
        batch_id=batch.batch_id,
        as_of=record.data_date,
        rows=record.rows_read,
        rejected=batch.rejected,
        not_vessels=record.not_vessels,
        problems=batch.problems,
    )
