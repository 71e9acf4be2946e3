"""Runs one source: each of its files through the pipeline, with every attempt logged."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from traceback import format_exception

from sqlmodel import Session

from ebisu_core.config import Alerts, Config, redact, secrets
from ebisu_core.contract.files import File, NotModified
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, EbisuError, Refused, suggest
from ebisu_core.intake import http, inbox
from ebisu_core.intake.loading import EntryPoints
from ebisu_core.intake.plugins import Binding, Plugin
from ebisu_core.ledger import Ledger, outcomes
from ebisu_core.pipeline import Request, import_file
from ebisu_core.running.alerts import outbox
from ebisu_core.store import download_tags
from ebisu_core.store.database import Database
from ebisu_core.store.tables import Attempt
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS

log = logging.getLogger("ebisu")


def bind(config: Config, name: str, installed: EntryPoints) -> Binding:
    """Loads a source's plugin, and checks the settings that only the plugin can judge."""
    settings = config.settings(name)
    secrets.conceal(settings.model_dump_json(), settings.url or "", settings.headers)
    binding = Binding(config, name, Plugin.load(settings.plugin, installed))
    # A plugin's own `normalize` may give extras that it has not declared.
    if "normalize" not in binding.plugin.hooks:
        extras = (extra for layout in binding.source.declaration.layouts for extra in layout.extras)
        fields = {*FIELDS, *extras} - PERIOD_FIELDS.keys()
        for field in sorted(settings.lookups.keys() - fields):
            raise ConfigError(
                f"{config.path}: sources.{name}.lookups: {field!r} is not a field that takes "
                f"a lookup. {suggest(field, fields)}"
            )
    return binding


class Runner:
    def __init__(
        self, database: Database, binding: Binding, request: Request, alerts: Alerts | None = None
    ) -> None:
        self.database = database
        self.binding = binding
        self.source = binding.source
        self.request = request
        self.alerts = alerts
        self._fetched = binding.fetch()
        #: The hash of the source's current file, as last seen under the lock.
        self._current: str | None = None

    def start_fetch(self, tell: Callable[[bool], object]) -> None:
        """Sets `fetch` going in a thread of its own, up to its first file. `tell` hears when."""
        if not (self.source.settings.url or "fetch" in self.binding.plugin.hooks):
            return
        files, request = self._fetched, self.request
        afresh = request.force or request.dry_run or request.as_of
        tags = {} if afresh else download_tags.stored(self.database, self.source.name)
        thread = ThreadPoolExecutor(1, initializer=http.stored_tags.set, initargs=(tags,))

        def first() -> File | None:
            tell(True)
            try:
                return next(files, None)
            finally:
                tell(False)

        def one_by_one(coming: Future[File | None]) -> Iterator[File]:
            with thread:
                while file := coming.result():
                    origin = redact(file.origin or self.source.settings.url or "")
                    yield replace(file, origin=origin)
                    coming = thread.submit(next, files, None)

        self._fetched = one_by_one(thread.submit(first))

    def run(self, named: File | None = None) -> Iterator[Result]:
        """Imports the named file; or else those in the inbox, then those that `fetch` gives."""
        in_inbox: dict[Path, str] = {}
        results = []
        try:
            for file in [named] if named else chain(inbox.files(self.source), self._fetched):
                results.append(result := self._import(file))
                if result.ok and (path := self._inbox_path(file)):
                    with suppress(FileNotFoundError):
                        in_inbox[path] = file.sha256
                yield result
        except NotModified as error:
            # `fetch` looked into a download that it has yielded before.
            yield self._import(error.file)
        else:
            if not results:
                yield self._nothing_to_import()
        finally:
            if not self.request.dry_run:
                self._archive(in_inbox)

    def _inbox_path(self, file: File) -> Path | None:
        """Where a file lies, if it is one that a run may archive."""
        path = None if self.request.named else file.content
        return path if isinstance(path, Path) and path.parent == self.source.inbox else None

    def _import(self, file: File) -> Result:
        log.info("%s: reading %s", self.source.name, file.name)
        try:
            with Ledger.open(self.database, self.binding, keep=not self.request.dry_run) as ledger:
                result = _as_before(ledger, file) if file.not_modified else self._add(ledger, file)
                result.file = file.name
                log_attempt(ledger.session, result)
                self._current = next((r.file_hash for r in ledger.records.standing[-1:]), None)
        except ConfigError:
            raise
        except Exception as error:
            if isinstance(error, FileNotFoundError) and self._inbox_path(file):
                return Result(self.source.name, "skipped", "another run has archived it", file.name)
            return failure(self.database, self.source.name, error, self.request, file.name)
        return result

    def _add(self, ledger: Ledger, file: File) -> Result:
        """The pipeline, and what has to be committed with its batch or not at all."""
        known = {record.record_id for record in ledger.records.all}
        result = import_file(ledger, file, self.request)
        download_tags.remember(ledger.session, self.source.name, file)
        # Neither a file read again nor a backfill is news. A first batch has no changes.
        latest = {record.record_id for record in ledger.records.standing[-1:]}
        if self.alerts and result.batch_id and result.batch_id in latest - known:
            baddie = self.source.category == "BADDIE"
            outbox.add_changes(ledger.session, self.alerts, result.batch_id, baddie=baddie)
        return result

    def _nothing_to_import(self) -> Result:
        result = Result(self.source.name, "skipped", inbox.directions(self.source))
        if not self.request.dry_run:
            self.source.inbox.mkdir(parents=True, exist_ok=True)
            with Ledger.open(self.database, self.binding) as ledger:
                log_attempt(ledger.session, result)
        return result

    def _archive(self, hashes: dict[Path, str]) -> None:
        """Leaves the current file in the inbox, and any that was refused."""
        current = [path for path, file_hash in hashes.items() if file_hash == self._current][-1:]
        for path in hashes.keys() - current:
            inbox.archive(self.source, path)


def _as_before(ledger: Ledger, file: File) -> Result:
    """The result for a download that the server says is not modified. It adds no record."""
    file_hash = file.tag and file.tag.file_hash
    if not (same := [r for r in ledger.records.standing if r.file_hash == file_hash]):
        return Result(ledger.row.name, "skipped", "not modified since it was withdrawn")
    result = outcomes.unchanged(ledger, same[-1])
    return replace(result, message=f"not modified: {result.message}")


def log_attempt(session: Session, result: Result) -> None:
    attempt = Attempt(
        source=result.source,
        status=result.status,
        file_name=result.file,
        batch_id=result.batch_id,
        message=result.message.replace("\0", ""),
    )
    session.add(attempt)


def failure(
    database: Database, source: str, error: Exception, request: Request, file: str | None = None
) -> Result:
    """The result of an attempt that raised. It is logged, if the database will take it."""
    if log.isEnabledFor(logging.DEBUG):
        log.debug("%s: %s", source, redact("".join(format_exception(error))))
    expected = isinstance(error, EbisuError | OSError)
    message = str(error) if expected else f"{type(error).__name__}: {error}"
    # Neither database stores a lone surrogate, and PostgreSQL stores no NUL.
    message = redact(message).replace("\0", "").encode(errors="replace").decode()
    result = Result(source, "refused" if isinstance(error, Refused) else "failed", message, file)
    if not request.dry_run:
        with suppress(EbisuError, OSError), database.writing() as session:
            log_attempt(session, result)
    return result
