"""Runs a list of sources: their downloads side by side, and their imports one by one."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from logging import LogRecord
from typing import NamedTuple, TypeAlias

from ebisu_core.config import Config
from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.loading import EntryPoints
from ebisu_core.intake.plugins import Plugin
from ebisu_core.ledger.arrivals import Request
from ebisu_core.queries import status
from ebisu_core.running.alerts import outbox
from ebisu_core.running.attempts import failure
from ebisu_core.running.runner import Runner
from ebisu_core.store.claims import claim
from ebisu_core.store.database import Database
from ebisu_core.store.operation_tables import LastRun

#: However long a pause a server asks for, a source is tried again after this many seconds.
_LONGEST_PAUSE = 86_400


@dataclass(frozen=True)
class Job:
    config: Config
    sources: tuple[str, ...]
    request: Request = field(default_factory=Request)
    #: Runs a source only if it is due, and no other scheduler has it.
    due: bool = False
    #: Runs a source only if it is of this category.
    category: str | None = None
    #: How far the caller's clock is ahead of the system's. A clock cannot go to another process.
    skew: timedelta = timedelta()
    #: How many sources may be downloading at once.
    side_by_side: int = 8

    def now(self) -> datetime:
        return datetime.now(UTC) + self.skew


class Turn(NamedTuple):
    """This source's code runs from now on."""

    source: str


class Fetching(NamedTuple):
    """This source's `fetch` has begun, or has stopped, running beside the one whose turn it is."""

    source: str
    active: bool


class Done(NamedTuple):
    source: str


#: What a job tells of its progress. A ConfigError follows the Result that reports it.
Event: TypeAlias = Turn | Fetching | Result | ConfigError | Done | LogRecord


@dataclass
class JobRunner:
    database: Database
    job: Job
    tell: Callable[[Event], object]

    def run(self, named: File | None = None) -> None:
        waiting: deque[Iterator[bool]] = deque()
        for name in self.job.sources:
            if next(run := self._source(name, named), False):
                waiting.append(run)
            if len(waiting) == self.job.side_by_side:
                next(waiting.popleft(), None)
        for run in waiting:
            next(run, None)

    def _source(self, name: str, named: File | None) -> Iterator[bool]:
        """One source. It pauses once, with its download under way, until its turn to import."""
        started, results, pause = self.job.now(), [], 0.0
        self.tell(Turn(name))
        with ExitStack() as claims:
            try:
                if runner := self._runner(name, claims):
                    if not named:
                        runner.start_fetch(lambda active: self.tell(Fetching(name, active)))
                    yield True
                    self.tell(Turn(name))
                    for result in runner.run(named):
                        results.append(result)
                        self.tell(result)
            except Exception as error:
                results.append(failure(self.database, name, error, self.job.request))
                self.tell(results[-1])
                if isinstance(error, ConfigError):
                    self.tell(ConfigError(results[-1].message))
                if isinstance(error, DownloadError):
                    pause = min(error.retry_after, _LONGEST_PAUSE)
            if results:
                conclude(self.database, self.job, name, started, results, pause)
        self.tell(Done(name))

    def _runner(self, name: str, claims: ExitStack) -> Runner | None:
        """None for a source that is not this job's to run."""
        job = self.job
        if job.category and job.config.settings(name).category not in (None, job.category):
            return None
        if job.due and (skipped := self._claim_if_due(name, claims)):
            self.tell(skipped)
            return None
        binding = Binding(job.config, name, self._installed)
        if job.category not in (None, binding.source.category):
            return None
        return Runner(self.database, binding, job.request, job.config.alerts)

    def _claim_if_due(self, name: str, claims: ExitStack) -> Result | None:
        if not claims.enter_context(claim(self.database, f"source {name}")):
            return Result(name, "skipped", "another scheduler is running it")
        # Another may have had it, and finished, since the job was drawn up.
        return not_due(self.database, self.job, name)

    @cached_property
    def _installed(self) -> EntryPoints:
        return Plugin.installed()


def not_due(database: Database, job: Job, name: str) -> Result | None:
    """The result for a source that is not due, or None for one that is."""
    settings, now = job.config.settings(name), job.now()
    with database.reading() as connection:
        next_run = status.next_run(settings, status.last_run(connection, name), now)
    if next_run is None:
        return Result(name, "skipped", "it has no schedule")
    if next_run > now:
        return Result(name, "skipped", f"not due until {next_run:%Y-%m-%d %H:%M} UTC")
    return None


def conclude(
    database: Database,
    job: Job,
    name: str,
    started: datetime,
    results: list[Result],
    pause: float = 0,
) -> None:
    """Stores how a source's run went, if the database will take it, with an alert if it failed.

    `pause` is for how many seconds its server asked to be left alone.
    """
    if job.request.dry_run:
        return
    faults = [result for result in results if not result.ok]
    with suppress(EbisuError, OSError), database.writing(f"the last run of {name}") as session:
        last = session.get(LastRun, name) or LastRun(source=name)
        if job.request.named and not (faults or last.failures):
            return
        if not job.request.named:
            last.started_at = started
            last.resume_at = job.now() + timedelta(seconds=pause) if pause else None
        last.finished_at = job.now()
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
