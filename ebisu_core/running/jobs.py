"""Runs a list of sources: their plugins side by side, and their transactions one by one."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ebisu_core.config import Config
from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.reader import Reader
from ebisu_core.ledger.arrivals import Request
from ebisu_core.queries import status
from ebisu_core.running import turns
from ebisu_core.running.alerts import outbox
from ebisu_core.running.attempts import failure
from ebisu_core.running.runner import Runner
from ebisu_core.store.claims import claim
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import LastRun

log = logging.getLogger("ebisu")

#: However long a pause a server asks for, a source is tried again after this many seconds.
_LONGEST_PAUSE = 86_400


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
                    pause = min(error.retry_after, _LONGEST_PAUSE)
            if results := [result for result in self.results if result.source == name]:
                _conclude(self, name, started, results, pause)
        return None

    def _claim_if_due(self, name: str, held: ExitStack) -> Result | None:
        if not held.enter_context(claim(self.database, f"source {name}")):
            return Result(name, "skipped", "another scheduler is running it")
        # Another may have had it, and finished, since the job was drawn up.
        return not_due(self.database, self.config, name, self.clock())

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


def _conclude(job: Job, name: str, started: datetime, results: list[Result], pause: float) -> None:
    """Stores how a source's run went, if the database will take it, with an alert if it failed.

    `pause` is for how many seconds its server asked to be left alone.
    """
    if job.request.dry_run:
        return
    faults = [result for result in results if not result.ok]
    with suppress(EbisuError, OSError), job.database.writing(f"the last run of {name}") as session:
        last = session.get(LastRun, name) or LastRun(source=name)
        if job.request.named and not (faults or last.failures):
            return
        if not job.request.named:
            last.started_at = started
            last.resume_at = job.clock() + timedelta(seconds=pause) if pause else None
        last.finished_at = job.clock()
        # A bad file in the inbox is met again by each run. One that was named is not.
        has_good_file = any(result.status == "imported" for result in results)
        if job.request.named or has_good_file:
            last.awaits_file = job.request.named and bool(faults)
        if faults:
            last.failures, last.fault = last.failures + 1, faults[-1].summary
        elif last.awaits_file:
            last.failures += 1
        else:
            if job.config.alerts:
                outbox.add_recovery(session, last)
            last.failures, last.fault, last.alerted = 0, None, []
        if job.config.alerts:
            outbox.add_faults(session, last, faults)
        session.add(last)
