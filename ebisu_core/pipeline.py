"""The one path that every file takes.

    fetch -> parse -> normalize -> key -> store -> pair -> guard -> commit

The first four are the plugin's hooks. They run in a worker, which never sees the database, and
with no lock held. The rest is one transaction, in the process that started the run.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ebisu_core import background
from ebisu_core.contract.files import File, checked_date
from ebisu_core.contract.results import Result
from ebisu_core.errors import Refused
from ebisu_core.intake import bundling
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.reader import Reader
from ebisu_core.intake.reading import Known, Reading

# A worker never needs the database layer, and a run that finds nothing new never needs Polars.
# So each is imported where it is used.
if TYPE_CHECKING:
    from ebisu_core.ledger import Ledger
    from ebisu_core.ledger.arrivals import Arrival, Request
    from ebisu_core.store.database import Database


def read(binding: Binding, file: File, known: Known) -> Reading:
    """A row that the source has published before is neither normalized nor keyed again."""
    from ebisu_core.history import sets
    from ebisu_core.intake import chunks, shapes, steps
    from ebisu_core.intake.endings import Ending
    from ebisu_core.intake.packing import Chunk

    compressed = background.started(file.compressed)
    parsed = steps.parse(binding, file)
    layout, not_vessels, ending = parsed.layout, parsed.not_vessels, Ending.of(file, parsed)
    shape = shapes.of(binding, layout, known.headers)
    hashes = steps.row_hashes(binding, parsed.cells, layout)
    rows = sets.Matches.of(hashes, known.segments)
    new_rows = rows.new_rows(known.coming)
    waiting = chunks.of_rows(parsed.cells, new_rows)
    is_large = len(waiting) > chunks.FEW
    del parsed  # So that each chunk's cells are freed once it is read.

    def read_chunk(rows: chunks.Rows) -> Chunk:
        normalized = steps.normalize(binding, rows.cells, layout)
        keyed = steps.key(binding, normalized, rows.places)
        chunk = Chunk.of(rows.cells, shape.headers, keyed.hashed(hashes[rows.places]))
        return chunk.packed() if is_large else chunk

    found = list(background.mapped(read_chunk, chunks.drained(waiting), threads=2))
    return Reading(
        shape, layout.unused, not_vessels, rows, new_rows, found, compressed.result(), ending
    )


class Unread(NamedTuple):
    arrival: Arrival
    known: Known


@dataclass(frozen=True)
class Pipeline:
    database: Database
    reader: Reader
    request: Request
    #: Adds what must be committed with a file or not at all, such as its alerts.
    before_commit: Callable[[Ledger, Result], None]
    #: Waits until this source may store.
    turn: Callable[[], Awaitable[None]]

    async def receive(self, file: File) -> Unread | tuple[File, Result]:
        """For a file that needs no reading: the whole version that it is, and its result."""
        from ebisu_core.ledger import outcomes
        from ebisu_core.ledger.arrivals import Arrival
        from ebisu_core.ledger.completing import completed

        if file.not_modified:
            with self.ledger() as ledger:
                return file, self.commit(ledger, file, outcomes.not_modified(ledger, file))

        profile, given = self.reader.profile, self.request.as_of
        file = bundling.as_version(profile.source.parts, file)
        is_asked = profile.finds_dates and not given
        found = await self.reader.call(Binding.date_in, file) if is_asked else None
        dated = checked_date(file, given, found)
        with self.ledger() as ledger:
            file = completed(ledger, file, dated.day, force=self.request.force)
            arrival = Arrival(file, dated, self.request)
            if result := arrival.if_seen_before(ledger):
                return file, self.commit(ledger, file, result)
            return Unread(arrival, ledger.known())

    async def take(self, files: Sequence[Unread]) -> list[Result]:
        """Imports all of these files, oldest first, or none."""
        known, readings = files[0].known, []
        for file in files:
            readings.append((file.arrival, await self._read(file.arrival.file, known)))
            known = known.after(readings[-1][1])

        with self.ledger() as ledger:
            # Another run may have imported the same file meanwhile.
            seen = [arrival.if_seen_before(ledger) for arrival, _ in readings]
            new = [pair for pair, result in zip(readings, seen, strict=True) if not result]
            added = iter(self.add(ledger, new) if new else ())
            return [
                self.commit(ledger, file.arrival.file, result or next(added))
                for file, result in zip(files, seen, strict=True)
            ]

    async def _read(self, file: File, known: Known) -> Reading:
        coming = self.reader.call(read, file, known)
        await self.turn()
        # The rest of the writer loads while the worker reads.
        from ebisu_core.ledger import guards, replay  # noqa: F401

        return await coming

    def add(self, ledger: Ledger, files: Sequence[tuple[Arrival, Reading]]) -> list[Result]:
        from ebisu_core.ledger import guards, outcomes, reports

        stored = [reports.store(ledger, arrival, reading) for arrival, reading in files]

        # Pair each version's vessels with those of the one before, and log what changed.
        changed = ledger.replay(min(file.replay_from for file in stored))

        # Guard. A refusal undoes the transaction.
        results = []
        for file in stored:
            refusal = guards.refusal(ledger, file, stored, force=self.request.force)
            if self.request.dry_run:
                results.append(outcomes.previewed(ledger, file.record, file.unused, refusal))
            elif refusal:
                raise Refused(refusal)
            else:
                results.append(outcomes.accepted(ledger, file, changed=changed))
        return results

    def commit(self, ledger: Ledger, file: File, result: Result) -> Result:
        """Completes the transaction, which is committed as the ledger closes."""
        from ebisu_core.ledger import state
        from ebisu_core.store import download_tags

        result.file = file.name
        download_tags.remember(ledger.session, result.source, file)
        state.remember(ledger, file)
        self.before_commit(ledger, result)
        return result

    def ledger(self) -> AbstractContextManager[Ledger]:
        from ebisu_core.ledger import Ledger

        keep = not self.request.dry_run
        return Ledger.open(self.database, self.reader, keep=keep, sweep=self.request.sweep)
