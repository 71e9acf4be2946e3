"""Sees a job through, replacing its worker whenever a source hangs it or ends it."""

import logging
import signal
import time
from collections.abc import Callable
from dataclasses import replace

from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, PluginError
from ebisu_core.running.attempts import failure
from ebisu_core.running.jobs import Done, Event, Fetching, Job, JobRunner, Turn, conclude
from ebisu_core.running.worker import Worker
from ebisu_core.store.database import Database

log = logging.getLogger("ebisu")

#: Starting up is not counted against any source's timeout.
_SECONDS_TO_START = 120


class Supervisor:
    def __init__(
        self, database: Database, job: Job, after_import: Callable[[Result], None]
    ) -> None:
        self.database = database
        self.job = job
        self.after_import = after_import
        self.results: list[Result] = []
        #: What some of those results say is wrong with sources.yaml.
        self.mistakes: list[ConfigError] = []
        self._pending = list(job.sources)
        self._fetching: set[str] = set()
        self._turn = ""
        self._deadline = 0.0

    def run(self, named: File | None = None) -> None:
        # One file is not worth a process, and a database in memory is out of a worker's reach.
        if named or self.database.url.database == ":memory:":
            JobRunner(self.database, self.job, self._hear).run(named)
        while self._pending:
            started = self.job.now()
            cause = self._run_worker()
            if not self._pending:
                break
            if self._fetching - {self._turn} or self._turn not in self._pending:
                log.info("the worker stopped during a download; going on one source at a time")
                self.job = replace(self.job, side_by_side=1)
                continue
            name, error = self._turn, PluginError(cause)
            self._hear(result := failure(self.database, name, error, self.job.request))
            conclude(self.database, self.job, name, started, [result])
            self._pending.remove(name)

    def _run_worker(self) -> str:
        """Listens to a new worker until it ends or is late, and says which."""
        self._turn, self._fetching = self._pending[0], set()
        self._deadline = time.monotonic() + _SECONDS_TO_START
        worker = Worker(self.database, replace(self.job, sources=tuple(self._pending)))
        try:
            while event := worker.receive(self._deadline - time.monotonic()):
                self._hear(event)
        except TimeoutError:
            return f"it was stopped after {self._seconds(self._turn):g} s, which is its `timeout`"
        finally:
            code = worker.stop()
        how = f"exit code {code}" if code >= 0 else f"signal {-code}: {signal.strsignal(-code)}"
        return f"its process ended without a result ({how})"

    def _hear(self, event: Event) -> None:
        match event:
            case Turn(source):
                self._turn, self._deadline = source, time.monotonic() + self._seconds(source)
            case Fetching(source, active):
                (self._fetching.add if active else self._fetching.discard)(source)
            case Result():
                self.results.append(event)
                level = logging.INFO if event.ok else logging.ERROR
                log.log(level, "%s: %s", event.source, event.summary, extra={"result": event})
                if event.status == "imported" and not self.job.request.dry_run:
                    self.after_import(event)
            case ConfigError():
                self.mistakes.append(event)
            case Done(source):
                self._pending.remove(source)
            case logging.LogRecord():
                logging.getLogger(event.name).handle(event)

    def _seconds(self, source: str) -> float:
        return self.job.config.settings(source).timeout.total_seconds()
