"""Spots a file that looks like a failed download. Guards judge incoming files, never replays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ebisu_core.contract.files import File
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import Record
from ebisu_core.text import ROW, count

if TYPE_CHECKING:
    from ebisu_core.intake.steps import Parsed


def refusal(ledger: Ledger, record: Record, cut: str | None, *, force: bool) -> str | None:
    """Why the batch that has just been replayed must not be kept, if so."""
    batch, levels = ledger.records.batch_of(record), ledger.binding.source.settings.guards
    if not batch.reports and not record.is_partial:
        others = f", only {count(record.not_vessels, 'other row')}" if record.not_vessels else ""
        return f"the file has no rows of vessels{others}"
    if force:
        return None
    if batch.rejected > levels.max_rejected * batch.reports:
        return (
            f"{batch.rejected:,} of {count(batch.reports, 'row')} would be rejected for having no "
            f"identifier, which is over {levels.max_rejected:.0%}. --dry-run lists them; "
            "if the file is right, use --force"
        )
    before = batch.removed + batch.updated + batch.unchanged
    if batch.removed >= levels.min_removed and batch.removed > levels.max_removed * before:
        return (
            f"{batch.removed:,} of {count(before, 'vessel')} would be removed, which is over "
            f"{levels.max_removed:.0%}: the file may be incomplete. If it is right, use --force"
        )
    return cut


def cut_off(file: File, table: Parsed) -> str | None:
    """No line end follows the last cell, and it is the start of what others say at full width."""
    if len(table.cells) < 10 or not table.layout.headers:
        return None
    column = table.cells.to_series(-1)
    if not (last := column[-1]) or not file.data.endswith(last.encode()):
        return None
    others = column.head(-1).drop_nulls()
    if not ((others.str.len_chars() > len(last)).all() and others.str.starts_with(last).any()):
        return None
    return (
        f"the file looks cut off in the last cell of line {table.cells[ROW][-1]}. "
        "If it is whole, use --force"
    )
