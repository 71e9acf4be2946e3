"""The one path that every file takes.

    fetch -> parse -> normalize -> key -> store -> pair -> guard -> commit

The first four are the plugin's hooks, and run with no lock held. The rest is one transaction.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import Refused
from ebisu_core.intake import bundling
from ebisu_core.intake.binding import Binding
from ebisu_core.ledger import Ledger, outcomes, state
from ebisu_core.ledger.arrivals import Arrival, Request
from ebisu_core.ledger.completing import completed
from ebisu_core.store import download_tags, kept_files
from ebisu_core.store.database import Database

# Whatever brings in Polars is imported where it is used: most runs find nothing new to read.
if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.ledger.reading import Reading


@dataclass(frozen=True)
class Pipeline:
    database: Database
    binding: Binding
    request: Request
    #: Adds what must be committed with a file or not at all, such as its alerts.
    before_commit: Callable[[Ledger, File, Result], None] | None = None

    def fetch(self) -> Iterator[File]:
        """The publisher's files. A server is asked to send one only if it is not stored yet."""
        name, request = self.binding.source.name, self.request
        afresh = request.force or request.dry_run or request.as_of
        tags = {} if afresh else download_tags.stored(self.database, name)
        if self.database.file and not self.database.file.exists():
            return self.binding.fetch({}, tags)
        with self.database.reading() as connection:
            return self.binding.fetch(state.stored(connection, name), tags)

    def import_file(self, file: File) -> Result:
        if file.not_modified:
            with self.ledger() as ledger:
                return self.commit(ledger, file, outcomes.not_modified(ledger, file))

        file = bundling.as_version(self.binding.source.parts, file)
        dated = self.binding.data_date(file, self.request.as_of)
        with self.ledger() as ledger:
            file = completed(ledger, file, dated.day, force=self.request.force)
            arrival = Arrival(file, dated, self.request)
            if result := arrival.if_seen_before(ledger):
                return self.commit(ledger, file, result)
            stored_rows = ledger.row_hashes()

        reading = self.read(file, stored_rows)
        with self.ledger() as ledger:
            # Another run may have imported the same file meanwhile.
            result = arrival.if_seen_before(ledger) or self.add(ledger, arrival, reading)
            return self.commit(ledger, file, result)

    def read(self, file: File, stored_rows: pl.DataFrame) -> Reading:
        """A row that the source has published before is neither normalized nor keyed again."""
        from ebisu_core.history import sets
        from ebisu_core.intake import steps
        from ebisu_core.ledger import chunks
        from ebisu_core.ledger.guards.partial import Ending
        from ebisu_core.ledger.reading import Chunk, Reading

        parsed = steps.parse(self.binding, file)
        hashes = steps.row_hashes(self.binding, parsed.cells, parsed.layout)
        new_rows = sets.find(hashes, stored_rows).is_null().arg_true()

        def read_chunk(chunk: slice) -> Chunk:
            cells = parsed.cells[new_rows[chunk]]
            normalized = steps.normalize(self.binding, cells, parsed.layout)
            return Chunk.of(cells, steps.key(self.binding, normalized, new_rows[chunk]))

        return Reading(
            parsed.layout,
            parsed.not_vessels,
            hashes,
            list(chunks.in_background(read_chunk, chunks.slices(len(new_rows)))),
            kept_files.compress(file.data),
            Ending.of(file, parsed),
        )

    def add(self, ledger: Ledger, arrival: Arrival, reading: Reading) -> Result:
        from ebisu_core.ledger import guards, reports

        # Store.
        partial_copies = arrival.withdraw_partial_copies(ledger)
        record = arrival.record(ledger)
        is_known = bool(record.record_id)
        stored = reports.store(ledger, record, reading)
        reading.chunks.clear()  # Pairing needs the memory.

        # Pair each version's vessels with those of the one before, and log what changed.
        changed = ledger.replay(min([stored, *(copy.moment for copy in partial_copies)]))

        # Guard. A refusal undoes the transaction.
        refusal = guards.refusal(ledger, record, reading.ending, force=self.request.force)
        if self.request.dry_run:
            return outcomes.previewed(ledger, record, reading.layout.unused, refusal)
        if refusal:
            raise Refused(refusal)
        if is_known and not changed:
            return outcomes.read_again(ledger, record)
        return outcomes.imported(ledger, record, partial_copies)

    def commit(self, ledger: Ledger, file: File, result: Result) -> Result:
        """Completes the transaction, which is committed as the ledger closes."""
        result.file = file.name
        download_tags.remember(ledger.session, result.source, file)
        state.remember(ledger, file)
        if self.before_commit:
            self.before_commit(ledger, file, result)
        return result

    def ledger(self) -> AbstractContextManager[Ledger]:
        return Ledger.open(self.database, self.binding, keep=not self.request.dry_run)
