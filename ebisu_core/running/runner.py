"""Runs one source: each of its files through the pipeline, with every attempt logged."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ebisu_core.config import Alerts
from ebisu_core.contract.files import File, NotModified
from ebisu_core.contract.parts import files_in
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError
from ebisu_core.intake import inbox
from ebisu_core.intake.binding import Binding
from ebisu_core.ledger import Ledger, outcomes
from ebisu_core.ledger.arrivals import Request
from ebisu_core.pipeline import Pipeline
from ebisu_core.running import attempts
from ebisu_core.running.alerts import outbox
from ebisu_core.store.database import Database

log = logging.getLogger("ebisu")


class Runner:
    def __init__(
        self, database: Database, binding: Binding, request: Request, alerts: Alerts | None = None
    ) -> None:
        self.database = database
        self.source = binding.source
        self.request = request
        self.alerts = alerts
        self.pipeline = Pipeline(database, binding, request, self._before_commit)
        self._fetched: Iterator[File] = iter(())
        #: The hashes of the last file to be committed, and of the source's current one then.
        self._last: str | None = None
        self._current: str | None = None

    def start_fetch(self, tell: Callable[[bool], object]) -> None:
        """Sets `fetch` going in a thread of its own, up to its first file. `tell` hears when."""
        if not (self.source.settings.urls or "fetch" in self.pipeline.binding.plugin.hooks):
            return
        files, thread = self.pipeline.fetch(), ThreadPoolExecutor(1)

        def first() -> File | None:
            tell(True)
            try:
                return next(files, None)
            finally:
                tell(False)

        def one_by_one(coming: Future[File | None]) -> Iterator[File]:
            with thread:
                while file := coming.result():
                    yield file
                    coming = thread.submit(next, files, None)

        self._fetched = one_by_one(thread.submit(first))

    def run(self, named: File | None = None) -> Iterator[Result]:
        """Imports the named file; or else those in the inbox, then those that `fetch` gives."""
        notices = []
        if not self.request.dry_run:
            with self.pipeline.ledger() as ledger:
                notices = [outcomes.rebuilt(ledger)] if ledger.rebuilt else []
        for result in self._import_all(named):
            yield replace(result, notices=notices + result.notices)
            notices = []

    def _import_all(self, named: File | None) -> Iterator[Result]:
        accepted: dict[Path, inbox.Seen] = {}
        result, has_gap = None, False
        try:
            for file in [named] if named else chain(inbox.files(self.source), self._fetched):
                if has_gap and file.state is not None:
                    return  # Its state would move past what was not imported.
                result = self._import(file)
                if result.ok and self._last:
                    for path, part in self._in_inbox(file).items():
                        accepted[path] = inbox.Seen(self._last, part.changed_at)
                yield result
                has_gap |= not (result.ok or self._in_inbox(file))
                if has_gap and file.state is not None:
                    return
        except NotModified as error:
            # `fetch` looked into a download that it has yielded before.
            yield self._import(error.file)
        else:
            if not result:
                yield self._nothing_to_import()
        finally:
            if not self.request.dry_run:
                inbox.tidy(self.source, accepted, self._current)

    def _in_inbox(self, file: File) -> dict[Path, File]:
        """Where a file or its parts lie, if a run may archive them."""
        return {
            part.content: part
            for part in ([] if self.request.named else files_in(file))
            if isinstance(part.content, Path) and part.content.parent == self.source.inbox
        }

    def _import(self, file: File) -> Result:
        name = self.source.name
        log.info("%s: reading %s", name, file.name)
        self._last = None
        try:
            if any(map(inbox.is_being_written, self._in_inbox(file))):
                said = "it is still being written, so a later run will read it"
                return Result(name, "skipped", said, file.name)
            return self.pipeline.import_file(file)
        except ConfigError:
            raise
        except Exception as error:
            if isinstance(error, FileNotFoundError) and self._in_inbox(file):
                return Result(name, "skipped", "another run has archived it", file.name)
            return attempts.failure(self.database, name, error, self.request, file.name)

    def _before_commit(self, ledger: Ledger, file: File, result: Result) -> None:
        attempts.record(ledger.session, result)
        self._last, self._current = (
            None if file.not_modified else file.sha256,
            ledger.records.current_file,
        )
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
