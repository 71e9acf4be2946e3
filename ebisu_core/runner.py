"""Runs one source: each of its files through the pipeline, with every attempt logged."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from sqlmodel import Session

from ebisu_core.errors import ConfigError, EbisuError, Refused
from ebisu_core.files import File
from ebisu_core.intake import inbox
from ebisu_core.ledger import Ledger
from ebisu_core.pipeline import Request, import_file
from ebisu_core.plugins import Binding
from ebisu_core.results import Result
from ebisu_core.store.database import Database
from ebisu_core.store.tables import Attempt

log = logging.getLogger("ebisu")


class Runner:
    def __init__(self, database: Database, binding: Binding, request: Request) -> None:
        self.database = database
        self.binding = binding
        self.source = binding.source
        self.request = request
        #: The hash of the source's current file, as last seen under the lock.
        self._current: str | None = None

    def run(self, named: File | None = None) -> Iterator[Result]:
        """Imports the named file; or else those in the inbox, then those that `fetch` gives."""
        files = [named] if named else chain(inbox.files(self.source), self.binding.fetch())
        in_inbox: dict[Path, str] = {}
        results = []
        for file in files:
            results.append(result := self._import(file))
            path = file.content
            if (
                result.ok
                and not named
                and isinstance(path, Path)
                and path.parent == self.source.inbox
            ):
                with suppress(FileNotFoundError):
                    in_inbox[path] = file.sha256
            yield result
        if not results:
            yield self._nothing_to_import()
        if not self.request.dry_run:
            self._archive(in_inbox)
            if self.source.settings.cleaned:
                self._write_cleaned(results)

    def _import(self, file: File) -> Result:
        log.info("%s: reading %s", self.source.name, file.name)
        try:
            with Ledger.open(self.database, self.binding, keep=not self.request.dry_run) as ledger:
                result = import_file(ledger, file, self.request)
                result.file = file.name
                log_attempt(ledger.session, result)
                self._current = next((r.file_hash for r in ledger.records.standing[-1:]), None)
        except ConfigError:
            raise
        except Exception as error:
            if isinstance(error, FileNotFoundError) and not self.request.named:
                return Result(self.source.name, "skipped", "another run has archived it", file.name)
            return failure(self.database, self.source.name, error, self.request, file.name)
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

    def _write_cleaned(self, results: list[Result]) -> None:
        from ebisu_core import exports
        from ebisu_core.analysis import batches, vessels

        name = self.source.name
        for result in (result for result in results if result.ok and result.batch_id):
            with self.database.reading() as connection:
                batch = batches.find(connection, name, str(result.batch_id))
                stem = f"{name.upper()}_{batch['data_date']}_batch{result.batch_id}"
                path = self.source.folder / "cleaned" / f"{stem}.csv"
                if result.status == "imported" or not path.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    exports.save(
                        vessels.as_of(connection, name, moment=batch["moment"]), "csv", path
                    )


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
    log.debug("%s: the attempt ended in an exception", source, exc_info=error)
    expected = isinstance(error, EbisuError | OSError)
    message = str(error) if expected else f"{type(error).__name__}: {error}"
    result = Result(source, "refused" if isinstance(error, Refused) else "failed", message, file)
    if not request.dry_run:
        with suppress(EbisuError, OSError), database.writing() as session:
            log_attempt(session, result)
    return result
