"""One source's history, open for editing inside a transaction.

History is a function of the source's records. Import, backfill, rollback, rebuild and verify are
one mechanism: edit the list of records, then replay from the first one affected.
"""

from __future__ import annotations

import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlmodel import Session, select

from ebisu_core.entities import VESSEL, entity_of
from ebisu_core.errors import ConfigError
from ebisu_core.intake.profile import Profile
from ebisu_core.intake.reader import Reader
from ebisu_core.intake.reading import Known
from ebisu_core.ledger.records import Records
from ebisu_core.ledger.sweep import Sweep
from ebisu_core.store import segments
from ebisu_core.store.columns import table_of
from ebisu_core.store.database import Database
from ebisu_core.store.tables import KeySegment, LayoutRow, Record, SourceRow, block_of

if TYPE_CHECKING:
    import polars as pl

log = logging.getLogger("ebisu")


class Ledger:
    def __init__(self, session: Session, reader: Reader, sweep: Sweep) -> None:
        self.session = session
        self.connection = session.connection()
        self.reader, self.profile = reader, reader.profile
        self.row = _register(session, self.profile)
        #: The ids of this source's reports and vessels.
        self.block = block_of(self.row.source_id)
        self.records = Records(session, self.row.source_id)
        #: How many rows this ledger has had to change, by what they hold.
        self.rewritten: Counter[str] = Counter()
        self.rebuilt = False
        self.sweep, self.has_derived_all = sweep, False
        #: Its reports' keys, once `keys.load` has read them; and its spans, after a replay.
        self.keys: pl.DataFrame | None = None
        self.spans: pl.DataFrame

    @classmethod
    @contextmanager
    def open(
        cls,
        database: Database,
        reader: Reader,
        *,
        keep: bool = True,
        sweep: Sweep | None = None,
    ) -> Iterator[Ledger]:
        """Locks the source, and first rebuilds its history if the rules have changed.

        Leaving the block commits, unless it raises or `keep` is false.
        """
        with database.writing(f"source {reader.profile.source.name}", keep=keep) as session:
            ledger = cls(session, reader, sweep or Sweep())
            if ledger.has_new_rules:
                ledger.rebuild()
            yield ledger
        # Not before, since a ledger that fails undoes what it derived.
        ledger.sweep.has_derived_all |= ledger.has_derived_all

    @property
    def has_new_rules(self) -> bool:
        return self.row.rules_hash != self.profile.rules_hash

    @cached_property
    def layouts(self) -> dict[int, LayoutRow]:
        """By their ids, oldest first."""
        rows = select(LayoutRow).filter_by(source_id=self.row.source_id).order_by("layout_id")
        return {row.layout_id: row for row in self.session.exec(rows)}

    def known(self) -> Known:
        return Known(self.key_segments(), [row.headers for row in self.layouts.values()])

    def key_segments(self) -> list[bytes]:
        """In the order of the reports' ids."""
        return segments.read(self.connection, table_of(KeySegment), self.block)

    # The imports below bring in Polars, which a run that finds nothing new never needs.

    def replay(self, moment: int) -> bool:
        """Derives spans, changes and counts again from `moment` on. True if any span changed."""
        from ebisu_core.ledger.replay import Replay

        before = self.rewritten["spans"]
        Replay(self).run(moment)
        return self.rewritten["spans"] > before

    def rebuild(self) -> None:
        """Derives everything again from the stored cells."""
        from ebisu_core.ledger.rebuild import derive_again

        log.info("%s: rebuilding from the stored reports", self.row.name)
        derive_again(self)
        self.replay(0)
        self.row.rules_hash, self.rebuilt = self.profile.rules_hash, True


def _register(session: Session, profile: Profile) -> SourceRow:
    source = profile.source
    row = session.exec(select(SourceRow).where(SourceRow.name == source.name)).first()
    if row:
        _refuse_other_entity(session, row, profile)
    facts: dict[str, Any] = {
        "entity": profile.entity.word,
        "own_fields": None if profile.entity is VESSEL else json.dumps(profile.kinds),
        "category": source.category,
        "publisher": source.publisher,
        "origin": source.settings.origin or source.declaration.origin or source.name,
        "plugin": profile.plugin,
        "max_age_days": source.max_age_days,
    }
    row = row or SourceRow(name=source.name, rules_hash=profile.rules_hash, **facts)
    session.add(row.sqlmodel_update(facts))
    session.flush()
    return row


def _refuse_other_entity(session: Session, row: SourceRow, profile: Profile) -> None:
    """Notes, rulings and hulls rest on a vessel's id. Any other word is only a name."""
    stored, wanted = entity_of(row.entity), profile.entity
    records = select(Record.record_id).filter_by(source_id=row.source_id).limit(1)
    if (stored is VESSEL) != (wanted is VESSEL) and session.exec(records).first():
        raise ConfigError(
            f"source {row.name} has a history of {stored.plural}, and cannot become a list of "
            f"{wanted.plural}: set `entity: {stored.word}`, or give the source a new name"
        )
