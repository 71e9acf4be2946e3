"""One source's history, open for editing inside a transaction.

History is a function of the source's records. Import, backfill, rollback, rebuild and verify are
one mechanism: edit the list of records, then replay from the first one affected.
"""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlmodel import Session, select

from ebisu_core.contract.files import DataDate, File
from ebisu_core.intake.plugins import Binding
from ebisu_core.ledger.records import Records
from ebisu_core.store.database import Database
from ebisu_core.store.tables import Lineage, Record, SourceRow

if TYPE_CHECKING:
    from ebisu_core.intake.reading import Table
    from ebisu_core.ledger.reports import Reports

log = logging.getLogger("ebisu")


class Ledger:
    def __init__(self, session: Session, binding: Binding) -> None:
        self.session = session
        self.binding = binding
        self.row = _register(session, binding)
        self.records = Records(session, self.row.source_id)
        #: How many rows this ledger has had to change, by what they hold.
        self.rewritten: Counter[str] = Counter()
        self.rebuilt = False

    @classmethod
    @contextmanager
    def open(cls, database: Database, binding: Binding, *, keep: bool = True) -> Iterator[Ledger]:
        """Locks the source, and first rebuilds its history if the rules have changed."""
        with database.writing(f"source {binding.source.name}", keep=keep) as session:
            ledger = cls(session, binding)
            if ledger.row.rules_hash != binding.rules_hash:
                ledger.rebuild()
            yield ledger

    def draft(self, file: File, dated: DataDate) -> Record:
        """The record that a file would be, with its lineage already stored."""
        plugin = self.binding.plugin
        lineage = Lineage(
            source_id=self.row.source_id,
            source_file_hash=file.sha256,
            file_name=file.name,
            file_size=len(file.data),
            origin=file.origin,
            plugin=plugin.name,
            plugin_version=plugin.version,
        )
        self.session.add(lineage)
        self.session.flush()
        return Record(
            source_id=self.row.source_id,
            lineage_id=lineage.lineage_id,
            file_hash=file.sha256,
            data_date=dated.day,
            date_basis=dated.basis,
            moment=self.records.next_moment(dated.day),
            is_partial=self.binding.source.settings.mode == "partial",
        )

    def accept(self, record: Record, table: Table) -> int:
        """Stores a file's rows, and puts it last among its day's. Gives where to replay from."""
        layout = self.reports.layout_row(table.layout)
        # Reading a known file again mends every record of the same bytes.
        twins = self.records.twins(record) if record.record_id else [record]
        earliest = min(twin.moment for twin in twins)
        for twin in twins:
            twin.layout_id, twin.not_vessels = layout.layout_id, table.not_vessels
            twin.rows_read = len(table.cells) + table.not_vessels
        self.records.put_last(record)
        members = self.reports.add(table, layout, record.record_id)
        for twin in twins:
            self.records.set_members(twin, members)
        return earliest

    # The two imports below bring in Polars, which a run that finds nothing new never needs.

    @cached_property
    def reports(self) -> Reports:
        from ebisu_core.ledger.reports import Reports

        return Reports(self.session, self.binding, self.row.source_id, self.rewritten)

    def replay(self, moment: int) -> bool:
        """Derives spans, changes and counts again from `moment` on. True if any span changed."""
        from ebisu_core.ledger.replay import Replay

        before = self.rewritten["spans"]
        Replay(self.row, self.records, self.reports).run(moment)
        return self.rewritten["spans"] > before

    def rebuild(self) -> None:
        """Derives everything again from the stored cells."""
        log.info("%s: rebuilding from the stored reports", self.row.name)
        self.reports.derive_again()
        self.replay(0)
        self.row.rules_hash, self.rebuilt = self.binding.rules_hash, True


def _register(session: Session, binding: Binding) -> SourceRow:
    source = binding.source
    facts: dict[str, Any] = {
        "category": source.category,
        "publisher": source.publisher,
        "origin": source.settings.origin or source.name,
        "plugin": binding.plugin.name,
        "max_age_days": source.max_age_days,
    }
    row = session.exec(select(SourceRow).where(SourceRow.name == source.name)).first()
    row = row or SourceRow(name=source.name, rules_hash=binding.rules_hash, **facts)
    session.add(row.sqlmodel_update(facts))
    session.flush()
    return row
