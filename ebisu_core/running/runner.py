"""Runs one source: each of its files through the pipeline, with every attempt logged."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ebisu_core.config import Alerts
from ebisu_core.contract.files import File
from ebisu_core.contract.parts import files_in
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, TimedOut
from ebisu_core.intake import inbox
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.reader import Reader
from ebisu_core.ledger import Ledger, outcomes, state
from ebisu_core.ledger.arrivals import Request
from ebisu_core.pipeline import Pipeline, Unread
from ebisu_core.running import attempts, backfills
from ebisu_core.running.alerts import outbox
from ebisu_core.running.turns import Turn
from ebisu_core.store import download_tags
from ebisu_core.store.database import Database

log = logging.getLogger("ebisu")


class Runner:
    def __init__(
        self,
        database: Database,
        reader: Reader,
        request: Request,
        alerts: Alerts | None,
        tell: Callable[[Result], None],
    ) -> None:
        self.database, self.reader, self.request = database, reader, request
        self.source = reader.profile.source
        self.alerts, self.tell = alerts, tell
        self.pipeline = Pipeline(database, reader, request, self._before_commit, Turn)
        #: What the next result has to say besides.
        self._notices: list[str] = []
        self._last: Result | None = None
        self._accepted: dict[Path, inbox.Seen] = {}
        #: The hash of the source's current file, as of the last commit.
        self._current: str | None = None

    async def run(self, named: File | None = None) -> None:
        """Imports the named file; or else those in the inbox, then those that `fetch` gives."""
        newest = None
        if not self.request.dry_run:
            with self.pipeline.ledger() as ledger:
                self._notices = [outcomes.rebuilt(ledger)] if ledger.rebuilt else []
                # Files are grouped by the dates in their names, unless something outranks those.
                if not (self.request.as_of or self.reader.profile.finds_dates):
                    newest = max((r.data_date for r in ledger.records.standing), default=None)
        waiting = [named] if named else inbox.files(self.source)
        try:
            for files in backfills.grouped(waiting, newest):
                await self._import(files)
            if self.reader.profile.fetches and not named:
                await self._fetch()
        finally:
            if not self.request.dry_run:
                inbox.tidy(self.source, self._accepted, self._current)
        if not self._last:
            self._report(self._nothing_to_import())

    async def _fetch(self) -> None:
        """A server is asked to send a file only if it is not stored yet."""
        name, request, database = self.source.name, self.request, self.database
        afresh = request.force or request.dry_run or request.as_of
        tags, remembered = {} if afresh else download_tags.stored(database, name), {}
        if not database.file or database.file.exists():
            with database.reading() as connection:
                remembered = state.stored(connection, name)
        await self.reader.call(Binding.start_fetch, remembered, tags)
        has_gap = False
        while file := await self.reader.call(Binding.next_file):
            # After a gap, a state would move past what was not imported.
            if not (has_gap and file.state is not None):
                await self._import([file])
                has_gap |= not (self._last and self._last.ok)
            if has_gap and file.state is not None:
                return await self.reader.call(Binding.end_fetch)
        return None

    async def _import(self, files: Sequence[File]) -> None:
        unread = []
        for file in files:
            log.info("%s: reading %s", self.source.name, file.name)
            try:
                if any(map(inbox.is_being_written, self._in_inbox(file))):
                    said = "it is still being written, so a later run will read it"
                    self._report(Result(self.source.name, "skipped", said, file.name))
                elif isinstance(found := await self.pipeline.receive(file), Unread):
                    unread.append((file, found))
                else:
                    self._accept(file, *found)
            except Exception as error:
                self._fail(file, error)
        if unread:
            await self._take(unread)

    async def _take(self, files: Sequence[tuple[File, Unread]]) -> None:
        """If several fail together, halving them finds those that are at fault."""
        try:
            results = await self.pipeline.take([unread for _, unread in files])
        except Exception as error:
            if len(files) == 1 or isinstance(error, ConfigError | TimedOut):
                return self._fail(files[0][0], error)
            middle = len(files) // 2
            for half in (files[:middle], files[middle:]):
                await self._import([file for file, _ in half])
        else:
            for (file, unread), result in zip(files, results, strict=True):
                self._accept(file, unread.arrival.file, result)
        return None

    def _accept(self, file: File, version: File, result: Result) -> None:
        for path, part in self._in_inbox(file).items():
            self._accepted[path] = inbox.Seen(version.sha256, part.changed_at)
        self._report(result)

    def _fail(self, file: File, error: Exception) -> None:
        name = self.source.name
        if isinstance(error, ConfigError | TimedOut):
            raise error
        if isinstance(error, FileNotFoundError) and self._in_inbox(file):
            self._report(Result(name, "skipped", "another run has archived it", file.name))
        else:
            self._report(attempts.failure(self.database, name, error, self.request, file.name))

    def _report(self, result: Result) -> None:
        self._last, self._notices = replace(result, notices=self._notices + result.notices), []
        self.tell(self._last)

    def _in_inbox(self, file: File) -> dict[Path, File]:
        """Where a file or its parts lie, if a run may archive them."""
        return {
            part.content: part
            for part in ([] if self.request.named else files_in(file))
            if isinstance(part.content, Path) and part.content.parent == self.source.inbox
        }

    def _before_commit(self, ledger: Ledger, result: Result) -> None:
        attempts.record(ledger.session, result)
        self._current = ledger.records.current_file
        if self.alerts and ledger.records.has_new_version:
            outbox.add_batch(ledger, self.alerts)

    def _nothing_to_import(self) -> Result:
        has_asked = bool(self.source.settings.urls)
        said = "its publisher has nothing new" if has_asked else inbox.directions(self.source)
        result = Result(self.source.name, "skipped", said)
        if not self.request.dry_run:
            self.source.inbox.mkdir(parents=True, exist_ok=True)
            with self.database.writing() as session:
                attempts.record(session, result)
        return result
