"""Runs a list of sources: their plugins side by side, and their transactions one by one."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime

from ebisu_core.config import Config
from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.reader import Reader
from ebisu_core.ledger.arrivals import Request
from ebisu_core.queries import status
from ebisu_core.running import last_runs, turns
from ebisu_core.running.attempts import failure
from ebisu_core.running.runner import Runner
from ebisu_core.store.claims import claim
from ebisu_core.store.database import Database

log = logging.getLogger("ebisu")


@dataclass
class Job:
    database: Database
    config: Config
    clock: Callable[[], datetime]
    after_import: Callable[[Result], None]
    request: Request = field(default_factory=Request)
    #: Runs a source only if it is due, and no other scheduler has it.
    due: bool = False
    #: Runs a source only if it is of this category.
    category: str | None = None
    results: list[Result] = field(default_factory=list)
    #: What some of those results say is wrong with sources.yaml.
    mistakes: list[ConfigError] = field(default_factory=list)

    def run(self, readers: Mapping[str, Reader], named: File | None = None) -> None:
        turns.run(
            turns.Task(self._source(name, reader, named), reader.is_slow)
            for name, reader in readers.items()
        )
        # A result's notices say if its source was rebuilt.
        has_replayed = any(r.status == "imported" or r.notices for r in self.results)
        if self.request.sweep.postpones_findings and has_replayed:
            self._settle_findings()

    def _settle_findings(self) -> None:
        from ebisu_core.queries.findings import upkeep

        try:
            with self.database.writing() as session:
                upkeep.settle(session.connection())
        except (EbisuError, OSError) as error:
            log.warning("some answers will be slower until the next import: %s", error)

    async def _source(self, name: str, reader: Reader, named: File | None) -> None:
        started, pause = self.clock(), 0.0
        with ExitStack() as held:
            held.callback(reader.close)
            try:
                if self.due and (skipped := self._claim_if_due(name, held)):
                    return self._tell(skipped)
                # Not awaited at first, so that new sources get their ids in their order.
                wait([reader.loading], turns.SLOW)
                if self.category not in (None, (await reader.loading).source.category):
                    return None
                runner = Runner(self.database, reader, self.request, self.config.alerts, self._tell)
                await runner.run(named)
            except Exception as error:
                self._tell(result := failure(self.database, name, error, self.request))
                if isinstance(error, ConfigError):
                    self.mistakes.append(ConfigError(result.message))
                if isinstance(error, DownloadError):
                    pause = error.retry_after
            if results := [result for result in self.results if result.source == name]:
                self._conclude(last_runs.Run(name, results, started, self.clock(), pause))
        return None

    def _claim_if_due(self, name: str, held: ExitStack) -> Result | None:
        if not held.enter_context(claim(self.database, f"source {name}")):
            return Result(name, "skipped", "another scheduler is running it")
        # Another may have had it, and finished, since the job was drawn up.
        return not_due(self.database, self.config, name, self.clock())

    def _conclude(self, run: last_runs.Run) -> None:
        """Stores how it went, if the database will take it."""
        if not self.request.dry_run:
            lock, alerts = f"the last run of {run.source}", bool(self.config.alerts)
            with suppress(EbisuError, OSError), self.database.writing(lock) as session:
                last_runs.store(session, run, named=self.request.named, alerts=alerts)

    def _tell(self, result: Result) -> None:
        self.results.append(result)
        level = logging.INFO if result.ok else logging.ERROR
        log.log(level, "%s: %s", result.source, result.summary, extra={"result": result})
        if result.status == "imported" and not self.request.dry_run:
            self.after_import(result)


def not_due(database: Database, config: Config, name: str, now: datetime) -> Result | None:
    """The result for a source that is not due, or None for one that is."""
    with database.reading() as connection:
        next_run = status.next_run(config.settings(name), status.last_run(connection, name), now)
    if next_run is None:
        return Result(name, "skipped", "it has no schedule")
    if next_run > now:
        return Result(name, "skipped", f"not due until {next_run:%Y-%m-%d %H:%M} UTC")
    return None
